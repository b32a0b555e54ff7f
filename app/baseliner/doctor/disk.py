"""Whether answers can be kept, and results written."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from baseliner.doctor.checks import Check, Status, Topic
from baseliner.errors import BaselinerError, describe
from baseliner.files import atomic_file, held_alone, scratch_in
from baseliner.journal import Journal, Kind
from baseliner.language import translatable

ENOUGH_BYTES, LEAST_BYTES = 2 * 10**9, 100 * 10**6


def check_disk(data_folder: Path, results_folder: Path) -> Check:
    try:
        free = _try_a_journal(data_folder)
    except (OSError, sqlite3.Error, BaselinerError) as error:
        finding = translatable("Answers cannot be saved on this computer.")
        return Check(Topic.DISK, Status.FAILED, finding, describe(error))
    amount = f"{free / 1e9:,.1f} GB"
    if free < LEAST_BYTES:
        finding = translatable("The disk is full. Free some space before you begin.")
        return Check(Topic.DISK, Status.FAILED, finding, amount)
    try:
        _try_a_file(results_folder)
    except OSError as error:
        finding = translatable("Results cannot be saved in Documents. Choose another folder.")
        return Check(Topic.DISK, Status.WARNING, finding, describe(error))
    if free < ENOUGH_BYTES:
        finding = translatable("Little space is left for downloads and screenshots.")
        return Check(Topic.DISK, Status.WARNING, finding, amount)
    return Check(Topic.DISK, Status.OK, translatable("Answers and results can be saved."), amount)


def _try_a_journal(folder: Path) -> int:
    """As a sitting would, lock and all. Returns the bytes that are free."""
    folder.mkdir(parents=True, exist_ok=True)
    with (
        scratch_in(folder) as scratch,
        held_alone(scratch / "lock", "Files cannot be locked."),
        closing(Journal(scratch / "trial.sqlite", "trial", "trial")) as journal,
    ):
        journal.append(Kind.RUN_STARTED, None, {})
    return shutil.disk_usage(folder).free


def _try_a_file(folder: Path) -> None:
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    with (
        scratch_in(nearest) as scratch,
        atomic_file(scratch / "trial") as file,
    ):
        file.write(b"trial")
