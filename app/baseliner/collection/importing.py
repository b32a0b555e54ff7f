"""Importing attempts that were recorded elsewhere. They fill slots in file order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, col, delete, select

from baseliner.assignment.ledger import Ledger
from baseliner.collection.attempt_sheet import COLUMNS, Line, parse_lines
from baseliner.conditions import Condition
from baseliner.errors import BaselinerError
from baseliner.grading.verdicts import drop_verdicts, import_verdicts
from baseliner.ids import derived_id
from baseliner.journal import Outcome
from baseliner.language import tr
from baseliner.participants import all_participants
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.backups import Occasion
from baseliner.study.rows import fields_of, insert_all, read_all, stand_in
from baseliner.study.schema import Assignment, Attempt, Origin, Participant, Ruling
from baseliner.tables import ReadOptions, Table, id_key, read_table
from baseliner.tasks import all_tasks

_AS_GIVEN = ("participant_id", "answer", "outcome", "time_s", "difficulty", "condition")


@dataclass
class AttemptImport:
    table: Table
    n_added: int = 0
    n_known: int = 0
    n_new_participants: int = 0
    n_gave_up: int = 0
    n_reopened: int = 0
    n_withdrawn: int = 0
    """Rows that were passed over, because they are by someone who has withdrawn."""


def import_attempts(
    study: Study,
    path: Path,
    options: ReadOptions | None = None,
    *,
    replace: bool = False,
    rescored: bool = False,
    dry_run: bool = False,
    condition: Condition | None = None,
) -> AttemptImport:
    """A row that was imported before updates its attempt. `replace` drops those that are gone."""
    report = AttemptImport(read_table(path, COLUMNS, options))
    if not dry_run:
        study.back_up(Occasion.IMPORT)
    with study.writing() as session:
        tasks = {id_key(task.task_id): task for task in all_tasks(session)}
        if not tasks:
            raise BaselinerError(
                tr("The study has no tasks."), "Run `baseliner tasks import` first."
            )
        lines = _with_participants(session, parse_lines(report.table, tasks, condition), report)
        gone = set(map(id_key, study.withdrawals.noted()))
        report.n_withdrawn = sum(id_key(line.participant_id) in gone for line in lines)
        lines = [line for line in lines if id_key(line.participant_id) not in gone]
        rows = dict(zip(_attempt_ids(lines), lines, strict=True))
        # An attempt that is removed and comes back has the same id, and so keeps its verdicts.
        session.connection().exec_driver_sql("PRAGMA defer_foreign_keys=ON")
        versions = dict(session.exec(select(Attempt.attempt_id, Attempt.task_version)).all())
        if replace:
            _remove_imports(session, lines)
        _refuse_second_conditions(session, lines)
        attempts = _store_attempts(session, rows, versions, report)
        drop_verdicts(session, versions.keys() - set(session.exec(select(Attempt.attempt_id))))
        session.exec(
            delete(Ruling).where(col(Ruling.attempt_id).not_in(select(Attempt.attempt_id)))
        )
        if "correct" in report.table.headers:
            marks = (
                (attempt.attempt_id, line.task, line.correct)
                for line, attempt in zip(lines, attempts, strict=True)
                if attempt.outcome == Outcome.ANSWERED
            )
            report.n_reopened = len(import_verdicts(session, marks, rescored=rescored))
        details = {"added": report.n_added, "known": report.n_known, "replace": replace or None}
        note(session, Action.IMPORTED_ATTEMPTS, "", "", file=path.name, **details)
        if dry_run:
            session.rollback()
    if not dry_run:
        study.back_up(Occasion.WORK)  # No archive could bring these back.
    return report


def _with_participants(session: Session, lines: list[Line], report: AttemptImport) -> list[Line]:
    """Create those who are new, and spell each id as the study does."""
    ids = {id_key(each.participant_id): each.participant_id for each in all_participants(session)}
    n_known = len(ids)
    spelt = [ids.setdefault(id_key(line.participant_id), line.participant_id) for line in lines]
    new = [{"participant_id": each, "imported": True} for each in list(ids.values())[n_known:]]
    insert_all(session, Participant, new)
    report.n_new_participants = len(new)
    return [
        line if line.participant_id == person else line._replace(participant_id=person)
        for line, person in zip(lines, spelt, strict=True)
    ]


def _attempt_ids(lines: list[Line]) -> Iterator[str]:
    seen: Counter[tuple[object, ...]] = Counter()
    for line in lines:
        key = (
            line.participant_id,
            line.task.task_id,
            line.answer,
            line.outcome == Outcome.UNFINISHED,
        )
        check = () if line.condition == Condition.BASELINE else (line.condition,)
        seen[key] += 1
        yield derived_id(*key, seen[key], *check)


def _remove_imports(session: Session, lines: list[Line]) -> None:
    conditions, staying = (
        {line.condition for line in lines},
        {(line.participant_id, line.task.task_id) for line in lines},
    )
    for each in read_all(session, Assignment, col(Assignment.protocol_version).is_(None)):
        if (
            each.condition in conditions - {Condition.BASELINE}
            and (each.participant_id, each.task_id) not in staying
        ):
            person = session.get_one(Participant, each.participant_id)
            person.seen = [*person.seen, each.task_id]  # They may well have met it all the same.
    session.exec(
        delete(Attempt).where(
            col(Attempt.origin) == Origin.IMPORTED, col(Attempt.condition).in_(conditions)
        )
    )
    session.exec(
        delete(Assignment).where(
            col(Assignment.protocol_version).is_(None), col(Assignment.condition).in_(conditions)
        )
    )


def _refuse_second_conditions(session: Session, lines: list[Line]) -> None:
    met = {
        (each.participant_id, each.task_id): each.condition
        for each in read_all(session, Assignment)
    }
    for line in lines:
        if (
            first := met.setdefault((line.participant_id, line.task.task_id), line.condition)
        ) != line.condition:
            text = tr("Nothing was imported: {id} has task {task} under both {first} and {second}.")
            raise BaselinerError(
                text.format(
                    id=line.participant_id,
                    task=line.task.task_id,
                    first=first,
                    second=line.condition,
                )
            )


def _store_attempts(
    session: Session, rows: dict[str, Line], versions: dict[str, int], report: AttemptImport
) -> list[Attempt]:
    imported = session.exec(select(Attempt).where(Attempt.origin == Origin.IMPORTED))
    known = {attempt.attempt_id: attempt for attempt in imported}
    firsts = {
        (each.participant_id, each.task_id): each for each in known.values() if each.assignment_id
    }
    ledger, attempts = Ledger(session), []
    for attempt_id, line in rows.items():
        person, task_id = pair = line.participant_id, line.task.task_id
        if attempt := known.get(attempt_id):
            report.n_known += 1
            if "outcome" in report.table.headers or not line.answer:
                attempt.outcome = line.outcome
            attempt.time_s = attempt.time_s if line.time_s is None else line.time_s
            attempt.difficulty = line.difficulty or attempt.difficulty
        else:
            report.n_added += 1
            first, assignment = firsts.get(pair), None
            if first and line.answer and not first.answer and first.attempt_id not in rows:
                session.delete(firsts.pop(pair))  # A blank that has since been filled in.
            if pair not in firsts and line.outcome != Outcome.UNFINISHED:
                ledger.condition = line.condition
                assignment = ledger.by_task[task_id].get(person) or ledger.add(line.task, person, 1)
            attempt = stand_in(
                Attempt,
                **{name: getattr(line, name) for name in _AS_GIVEN},
                attempt_id=attempt_id,
                task_id=task_id,
                assignment_id=assignment and assignment.assignment_id,
                origin=Origin.IMPORTED,
                task_version=versions.get(attempt_id, line.task.version),
            )
            if assignment:
                firsts[pair] = attempt
        report.n_gave_up += attempt.outcome == Outcome.GAVE_UP
        attempts.append(attempt)
    ledger.save()
    insert_all(
        session, Attempt, [fields_of(each) for each in attempts if each.attempt_id not in known]
    )
    return attempts
