"""Finding what can be collected: in folders, under any name, and inside zip files."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from baseliner.errors import BaselinerError
from baseliner.journal import SUFFIX, is_results_file
from baseliner.language import tr
from baseliner.trail import bundle


class Found(NamedTuple):
    file: Path
    member: zipfile.ZipInfo | None = None

    @property
    def place(self) -> Path:
        """For show only."""
        if self.member is None:
            return self.file
        return self.file.joinpath(*filter(None, self.member.filename.split("/")))

    @property
    def is_screenshots(self) -> bool:
        if self.member is None:
            return bundle.is_bundle(self.file)
        return self.place.suffix.lower() == bundle.SUFFIX

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        if self.member is None:
            with self.file.open("rb") as file:
                yield file
            return
        refusal = tr("It cannot be read from its zip file. Unpack that, or ask for it again.")
        with zipfile.ZipFile(self.file) as archive:
            try:
                member = archive.open(self.member)
            except (zipfile.BadZipFile, RuntimeError) as error:  # A password, or a rare method.
                raise BaselinerError(refusal) from error
            try:
                with member:
                    yield cast(BinaryIO, member)
            except (zipfile.BadZipFile, zlib.error, EOFError) as error:
                raise BaselinerError(refusal) from error


def find_in(path: Path) -> list[Found]:
    """A file that is named is always tried, so that its fault gets reported."""
    if path.is_dir():
        return [each for file in visible_files(path) for each in _worth_trying(file)]
    return _worth_trying(path) or [Found(path)]


def visible_files(folder: Path) -> list[Path]:
    # Hidden files are half-written ones, or the "._" shadows that macOS leaves on shared drives.
    visible = (path for path in folder.rglob("*") if not path.name.startswith("."))
    return sorted(filter(Path.is_file, visible))


def holds_results(path: Path) -> bool:
    return any(map(collectable_in, visible_files(path) if path.is_dir() else [path]))


def collectable_in(file: Path) -> list[Found]:
    if is_results_file(file) or bundle.is_bundle(file):
        return [Found(file)]
    if file.suffix.lower() != ".zip":
        return []
    try:
        with zipfile.ZipFile(file) as archive:
            members = [Found(file, each) for each in archive.infolist()]
    except (zipfile.BadZipFile, UnicodeError, NotImplementedError):
        return [Found(file)]  # It may be results that were cut short, so it gets reported.
    return [
        each
        for each in members
        if each.place.suffix.lower() in (SUFFIX, bundle.SUFFIX)
        and not each.place.name.startswith(".")
    ]


def _worth_trying(file: Path) -> list[Found]:
    try:
        return collectable_in(file)
    except OSError:  # As when another program holds it. It may be results, so it gets reported.
        return [Found(file)]
