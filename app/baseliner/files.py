"""Writing files so that a reader finds the old one or the new one, never half of one."""

import hashlib
import io
import os
import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from baseliner.errors import BaselinerError
from baseliner.ids import new_id

# As in UTF-16 and ISO 2022, whose bytes can be valid UTF-8 too.
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{new_id()}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def staged_folder(folder: Path, replacing: Collection[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files replace their namesakes in `folder`, all or none.

    The files and folders named in `replacing` go in the same step.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        old.mkdir()
        yield new
        names = sorted(path.name for path in new.iterdir())
        going = {path for path in folder.iterdir() if path.name in replacing}
        going |= {folder / name for name in names if (folder / name).is_file()}
        moves = [(path, old / path.name) for path in sorted(going)]
        moves += [(new / name, folder / name) for name in names]
        made = []
        try:
            for source, target in moves:
                source.replace(target)
                made.append((source, target))
        except BaseException:
            # On Windows a table that is open in Excel cannot be moved.
            for source, target in reversed(made):
                target.replace(source)
            raise


@contextmanager
def held_alone(path: Path, if_taken: str) -> Iterator[None]:
    """A lock that the system releases when its process dies."""
    from filelock import FileLock, Timeout  # Slow to import, and most callers need no lock.

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BaselinerError(if_taken) from None
    try:
        yield
    finally:
        lock.release()


def text_of(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """As `read_text`, but plain UTF-8 is spared the detector, whose models are slow to load."""
    if not encoding and not _CONTROL.search(content := path.read_bytes()):
        with suppress(UnicodeError):
            return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read(), "utf-8"
    from baseliner.text import read_text

    return read_text(path, encoding)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
