"""Writing files so that a reader finds the old one or the new one, never half of one."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from baseliner.errors import BaselinerError
from baseliner.ids import new_id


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
def scratch_in(folder: Path) -> Iterator[Path]:
    """Not tempfile's, which on Windows tries for ever where it may not write."""
    scratch = folder / f".partial-{new_id()[:8]}"
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def staged_folder(folder: Path, replacing: Collection[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files replace their namesakes in `folder`, all or none.

    The files and folders named in `replacing` go in the same step.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        new, old = scratch / "new", scratch / "old"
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


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
