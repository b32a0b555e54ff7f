"""Going back to a backup. What participants sent is collected again, so no answer is lost."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session, SQLModel, col, select

from baseliner.collection.inbox import visible_files
from baseliner.collection.results_files import collect_one
from baseliner.errors import BaselinerError
from baseliner.files import atomic_file
from baseliner.ids import new_id
from baseliner.language import tr
from baseliner.participants.withdrawal import erase_in
from baseliner.phrases import some_of
from baseliner.progress import Progress, reporting, unreported
from baseliner.study import Study
from baseliner.study.audit import Action, latest_entry, note
from baseliner.study.backups import DamagedStudyError, Occasion, backups_in, make_backup, unpacked
from baseliner.study.layout import BACKUPS, DATABASE, SETTINGS, own_files
from baseliner.study.rows import read_all
from baseliner.study.schema import (
    Assignment,
    Attempt,
    Branch,
    Origin,
    Participant,
    ProtocolVersion,
    Task,
)
from baseliner.study.withdrawals import Withdrawals
from baseliner.tasks import questions_by_version

_OF_RETIREMENT = {"decision", "why_decided", "retired_us", "decided_version", "failed_checks"}


@dataclass
class Restored:
    n_files: int = 0
    refused: dict[Path, str] = field(default_factory=dict)
    without_events: list[str] = field(default_factory=list)
    """People whose answers the backup has, but whose results files are gone."""
    n_dropped: int = 0
    """Imported attempts that the backup did not have yet."""


def find_backup(folder: Path, which: str) -> Path:
    """By its number, its name or its path."""
    for backup in backups_in(folder):
        if which == backup.path.name or (which.isdecimal() and int(which) == backup.number):
            return backup.path
    if Path(which).is_file():
        return Path(which)
    raise BaselinerError(f"The study has no backup {which}. See `backups list`.")


def restore(
    folder: Path, backup: Path, progress: Progress = unreported, via: str = "python"
) -> Restored:
    """The study is rebuilt beside the present one, which it replaces in one step or not at all."""
    folder = folder.resolve()
    with unpacked(backup, folder) as scratch:
        rebuilt, present = Study(scratch, via), _if_sound(folder, via)
        rebuilt.key  # noqa: B018
        entry = _keep_issued_kits(rebuilt, present, folder)
        withdrawals = Withdrawals(folder, rebuilt.study_id)
        for person in withdrawals.noted():
            rebuilt.withdrawals.add(person)
        rebuilt.heed_withdrawals()
        report = _collect_again(rebuilt, folder, progress)
        for person in withdrawals.erased():
            erase_in(scratch / DATABASE, person)
        if present:
            report.n_dropped = _replace_contents(present, rebuilt, backup, entry)
        else:
            _replace_damaged(folder, rebuilt, backup)
    return report


def _if_sound(folder: Path, via: str) -> Study | None:
    try:
        study = Study(folder, via)
        with study.reading() as session:
            verdict = session.connection().exec_driver_sql("PRAGMA quick_check(1)").scalar()
    except DamagedStudyError:
        return None
    return study if verdict == "ok" else None


def _keep_issued_kits(rebuilt: Study, present: Study | None, folder: Path) -> int:
    """By the study as it is, or else by its newest backup. Returns its latest audit entry."""
    if present:
        with present.writing() as session:
            _carry_over_kits(rebuilt, session)
            return latest_entry(session)
    for newest in reversed(backups_in(folder)):
        try:
            with unpacked(newest.path, folder) as scratch, Study(scratch).reading() as session:
                _carry_over_kits(rebuilt, session)
            break
        except DamagedStudyError:
            continue
    return 0


def _carry_over_kits(rebuilt: Study, later: Session) -> None:
    """Results could not be collected for a kit that the study no longer knows.

    A slot of such a kit that was handed over stays so.
    """
    if Study.record(later).study_id != rebuilt.study_id:
        raise BaselinerError(tr("That backup is of another study."))
    with rebuilt.writing() as session:
        known = {each.assignment_id: each for each in session.exec(select(Assignment))}
        protocols = {None, *session.exec(select(ProtocolVersion.version))}
        questions = questions_by_version(session)
        for issued in read_all(later, Assignment, col(Assignment.issued_us).is_not(None)):
            if not (
                (own := known.get(issued.assignment_id))
                and issued.protocol_version in protocols
                and (issued.task_id, issued.task_version) in questions
            ):
                raise BaselinerError(
                    tr(
                        "Kits were written after that backup, and their results could not be "
                        "collected into it. Choose a backup from after the last new kits."
                    )
                )
            own.task_version, own.protocol_version = issued.task_version, issued.protocol_version
            if (
                issued.handed_over_us
                and issued.handed_over_us == (task := later.get_one(Task, own.task_id)).retired_us
            ):
                session.get_one(Task, own.task_id).sqlmodel_update(
                    task.model_dump(include=_OF_RETIREMENT)
                )
            own.issued_us, own.handed_over_us = issued.issued_us, issued.handed_over_us
            if issued.handed_over_us and later.get_one(Participant, own.participant_id).dropped_out:
                session.get_one(Participant, own.participant_id).dropped_out = True


def _collect_again(rebuilt: Study, folder: Path, progress: Progress) -> Restored:
    report = Restored()
    archives = (folder / rebuilt.archive(simulated=each).name for each in (False, True))
    files = [path for archive in archives for path in visible_files(archive)]
    # The longest first, so that older copies bring nothing new.
    for path in reporting(sorted(files, key=lambda path: -path.stat().st_size), progress):
        try:
            with path.open("rb") as file:
                collect_one(rebuilt, file, is_replay=True)
            report.n_files += 1
        except BaselinerError as error:
            report.refused[path] = str(error)
    with rebuilt.reading() as session:
        lacking = select(Attempt.participant_id).where(
            Attempt.origin == Origin.JOURNAL,
            col(Attempt.journal_id).not_in(select(Branch.journal_id)),
        )
        report.without_events = sorted(set(session.exec(lacking)))
    return report


def _replace_contents(present: Study, rebuilt: Study, backup: Path, entry: int) -> int:
    """In one transaction, so that a window or command at work sees the old study or the new."""
    tables = [each for each in SQLModel.metadata.sorted_tables if each.name != "audit"]
    with present.writing(other=rebuilt.folder / DATABASE) as session:
        if latest_entry(session) != entry:
            raise BaselinerError(
                tr("The study changed while the backup was being read. Try again.")
            )
        run = session.connection().exec_driver_sql
        lost = run(
            "SELECT DISTINCT participant_id FROM main.branches JOIN main.participants "
            "USING (participant_id) WHERE NOT simulated AND NOT withdrew AND NOT EXISTS ("
            " SELECT 1 FROM other.branches AS b JOIN other.events USING (branch_id)"
            " WHERE b.journal_id = branches.journal_id AND seq = branches.length"
            " AND hash = branches.head)"
        )
        if people := lost.scalars().all():
            text = tr(
                "Restoring would lose work by {people}, whose latest results files are not in the "
                "study's results folder. Collect those files again first. Nothing was changed."
            )
            raise BaselinerError(text.format(people=some_of(people)))
        imported = "SELECT attempt_id FROM {}.attempts WHERE origin = 'imported'"
        dropped = run(f"{imported.format('main')} EXCEPT {imported.format('other')}").all()
        make_backup(present.folder, Occasion.RESTORE)
        for table in reversed(tables):
            run(f"DELETE FROM main.{table.name}")
        for table in tables:
            run(f"INSERT INTO main.{table.name} SELECT * FROM other.{table.name}")
        note(session, Action.RESTORED, backup=backup.name)
        _replace_files(present.folder, rebuilt.folder)
    return len(dropped)


def _replace_damaged(folder: Path, rebuilt: Study, backup: Path) -> None:
    with rebuilt.writing() as session:
        note(session, Action.RESTORED, backup=backup.name)
    aside = folder / BACKUPS / f"damaged-{new_id()[:6]}"
    aside.mkdir(parents=True)
    for path in (*folder.glob(f"{DATABASE}*"), *folder.glob(SETTINGS)):
        shutil.move(path, aside)
    _replace_files(folder, rebuilt.folder)
    (rebuilt.folder / DATABASE).replace(folder / DATABASE)


def _replace_files(folder: Path, source: Path) -> None:
    wanted = {folder / path.relative_to(source): path for path in own_files(source)}
    for target, path in wanted.items():
        with atomic_file(target) as file:
            Path(file.name).chmod(0o600 if path.suffix == ".key" else 0o644)
            file.write(path.read_bytes())
    for path in set(own_files(folder)) - wanted.keys():
        path.unlink()
