"""Backups: the key, the settings, and the database without what results files give back.

Leaving the events out keeps a backup small and quick enough to make before every collection.
"""

import re
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from baseliner.errors import BaselinerError
from baseliner.files import atomic_file, scratch_in
from baseliner.language import tr, translatable
from baseliner.study.layout import BACKUPS, DATABASE, KEY, SETTINGS, own_files

KEEP_LATEST = 30
FROM_RESULTS = ("events", "branches", "collected_kits", "sightings", "visits", "queries", "efforts")
_NAME = re.compile(r"(\d+)-([a-z-]+)-(\d{4}-\d\d-\d\dT\d{6}Z)\.zip")
_TIME = "%Y-%m-%dT%H%M%S%z"


class DamagedStudyError(BaselinerError):
    """A file of the study is gone or unreadable, and a backup is the way out."""

    def __init__(self, message: str):
        super().__init__(message, hint="See `backups list` and `backups restore`.")


class Occasion(StrEnum):
    MIGRATION = translatable("before-update")
    IMPORT = translatable("before-import")
    COLLECTION = translatable("before-collect")
    KITS = translatable("after-kits")
    WORK = translatable("after-work")
    RESTORE = translatable("before-restore")
    ASKED = translatable("on-request")


class Backup(NamedTuple):
    number: int
    occasion: str
    made: datetime
    path: Path


def backups_in(folder: Path) -> list[Backup]:
    """Oldest first, by their numbers, since clocks can go back."""
    return sorted(
        Backup(int(found[1]), found[2], datetime.strptime(found[3], _TIME), path)  # noqa: DTZ007
        for path in (folder / BACKUPS).glob("*.zip")
        if (found := _NAME.fullmatch(path.name))
    )


def make_backup(folder: Path, occasion: Occasion) -> Backup:
    """The caller holds the database's write lock, so that no erasure can pass this by."""
    earlier, now = backups_in(folder), datetime.now(UTC).replace(microsecond=0)
    number = earlier[-1].number + 1 if earlier else 1
    path = folder / BACKUPS / f"{number:04}-{occasion}-{now:%Y-%m-%dT%H%M%SZ}.zip"
    with scratch_in(folder) as scratch:
        _copy_without_events(folder / DATABASE, scratch / DATABASE)
        pack(path, folder, scratch / DATABASE)
    for each in thinned_out(earlier):
        each.path.unlink(missing_ok=True)
    return Backup(number, occasion, now, path)


def thinned_out(backups: list[Backup]) -> list[Backup]:
    """All but the latest, each day's first and last, and those that were not routine."""
    days = [each.made.date() for each in backups]
    return [
        each
        for at, each in enumerate(backups[:-KEEP_LATEST])
        if at and days[at - 1] == days[at] == days[at + 1]
        if each.occasion in (Occasion.IMPORT, Occasion.COLLECTION, Occasion.KITS, Occasion.WORK)
    ]


def pack(path: Path, folder: Path, database: Path) -> None:
    with atomic_file(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        Path(file.name).chmod(0o600)  # It holds the key.
        archive.write(database, DATABASE, compresslevel=1)
        for each in own_files(folder):
            archive.writestr(each.relative_to(folder).as_posix(), each.read_bytes())


@contextmanager
def unpacked(path: Path, folder: Path) -> Iterator[Path]:
    """A scratch folder in the study that holds the backup, laid out as a study."""
    with scratch_in(folder) as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                for name in (DATABASE, SETTINGS, KEY):
                    archive.getinfo(name)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
            text = tr("{path} is damaged, or is not a backup of a study.")
            raise DamagedStudyError(text.format(path=path)) from error
        yield scratch


def _copy_without_events(source: Path, target: Path) -> None:
    """By the stored schema, so that it works on a database of any format."""
    with closing(sqlite3.connect(target, isolation_level=None)) as copy:
        copy.execute("ATTACH ? AS live", (str(source),))
        copy.executescript("PRAGMA main.synchronous=OFF; BEGIN")
        schema = "SELECT type, name, sql FROM live.sqlite_master WHERE sql NOTNULL ORDER BY 1 DESC"
        for kind, name, sql in copy.execute(schema).fetchall():
            if not name.startswith("sqlite_"):
                copy.execute(sql)
                if kind == "table" and name not in FROM_RESULTS:
                    copy.execute(f'INSERT INTO main."{name}" SELECT * FROM live."{name}"')
        copy.commit()
        copy.execute("PRAGMA main.journal_mode=WAL")
