"""A ZIP's members, and taking one out without trusting its name or its size."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from baseliner.documents.isolation import run_apart
from baseliner.documents.names import safe_name
from baseliner.errors import BaselinerError
from baseliner.language import recordable
from baseliner.progress import Progress

MAX_MEMBERS = 20_000
MAX_MEMBER_BYTES = 1 << 30
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Member(NamedTuple):
    place: int
    name: str
    size: int
    encrypted: bool


@dataclass(frozen=True)
class Archive:
    path: Path
    folder: Path
    members: tuple[Member, ...]

    def extract(self, member: Member, progress: Progress) -> Path:
        name = safe_name(member.name)
        if member.encrypted:
            raise BaselinerError(
                recordable("{name} is password-protected, and cannot be opened here.").format(
                    name=name
                )
            )
        if member.size > MAX_MEMBER_BYTES:
            raise BaselinerError(
                recordable("{name} unpacks to more than the limit of 1 GB.").format(name=name)
            )
        target = self.folder / str(member.place) / name
        if not target.exists():
            run_apart(partial(_extract, self.path, member, target), name, progress)
        return target


def _extract(path: Path, member: Member, target: Path, progress: Progress) -> None:
    with (
        unpacking(target.name),
        zipfile.ZipFile(path) as archive,
        archive.open(archive.infolist()[member.place]) as source,
    ):
        write_limited(source, target, MAX_MEMBER_BYTES, target.name)


def list_archive(path: Path, folder: Path) -> Archive:
    with unpacking(path.name), zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
    if len(entries) > MAX_MEMBERS:
        raise BaselinerError(
            recordable("{name} is over the limit of {n:,} files.").format(name=path, n=MAX_MEMBERS)
        )
    members = tuple(
        Member(place, name, entry.file_size, bool(entry.flag_bits & _ENCRYPTED))
        for place, (entry, name) in enumerate(zip(entries, _names(entries), strict=True))
        if not name.endswith(("/", "\\", ".DS_Store")) and not name.startswith("__MACOSX/")
    )
    if not members:
        raise BaselinerError(recordable("{name} has no files in it.").format(name=path))
    return Archive(path, folder, members)


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Unmarked names are in their maker's encoding, which is easier to tell from all together."""
    from baseliner.text import decode

    names = [entry.orig_filename for entry in entries]
    unmarked = [
        place
        for place, entry in enumerate(entries)
        if not entry.flag_bits & _UTF8_NAME and not names[place].isascii()
    ]
    listing = "\n".join(names[place] for place in unmarked).encode("cp437")
    with suppress(BaselinerError):
        decoded = decode(listing, "names").text.split("\n")
        if len(decoded) == len(unmarked):
            for place, name in zip(unmarked, decoded, strict=True):
                names[place] = name
    return names


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise BaselinerError(
            recordable("{name} is compressed in a way that does not open here.").format(name=name)
        ) from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
        raise BaselinerError(
            recordable("{name} is damaged or incomplete.").format(name=name)
        ) from error
    except OSError as error:
        cause = error.strerror or recordable("it is damaged")
        raise BaselinerError(
            recordable("{name} cannot be unpacked: {cause}.").format(name=name, cause=cause)
        ) from error


def write_limited(source: IO[bytes], target: Path, limit: int, name: str) -> Path:
    """The target appears only once it is whole."""
    target.parent.mkdir(exist_ok=True)
    unfinished = target.parent.with_suffix(".partial")
    try:
        with unfinished.open("wb") as file:
            while piece := source.read(1 << 16):
                file.write(piece)
                if file.tell() > limit:
                    raise BaselinerError(
                        recordable("{name} unpacks to more than the limit of {n:,} MB.").format(
                            name=name, n=limit >> 20
                        )
                    )
        return unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
