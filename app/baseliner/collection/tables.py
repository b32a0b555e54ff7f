"""Importing attempts that were recorded elsewhere. They fill slots in file order."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, select

from baseliner.assignment.ledger import Ledger
from baseliner.errors import BaselinerError
from baseliner.grading import Source, add_verdict
from baseliner.ids import derived_id
from baseliner.journal import Outcome
from baseliner.participants import all_participants
from baseliner.study import Study
from baseliner.study.schema import Attempt, Origin, Participant, Task, Verdict
from baseliner.tables import Column, ReadOptions, Row, Table, cells, clean_id, id_key, read_table
from baseliner.tasks import all_tasks

COLUMNS = (
    Column(
        "participant_id",
        "participant annotator_id annotator worker_id user_id subject_id 参与者编号 参与者",
        required=True,
    ),
    Column("task_id", "task question_id qid item_id 任务编号 题目编号 题号", required=True),
    Column("answer", "response participant_answer 回答 答案", required=True),
    Column("correct", "is_correct verdict 是否正确 正确"),
    Column("time_s", "time_sec time_seconds seconds duration_s duration_seconds 用时秒"),
    Column("difficulty", "difficulty_rating 难度"),
    Column("outcome", ""),
)


@dataclass
class AttemptImport:
    table: Table
    n_added: int = 0
    n_known: int = 0
    n_new_participants: int = 0
    n_gave_up: int = 0


class _Line(NamedTuple):
    participant_id: str
    task: Task
    answer: str
    outcome: Outcome
    correct: bool | None
    time_s: float | None
    difficulty: int | None


def import_attempts(study: Study, path: Path, options: ReadOptions | None = None) -> AttemptImport:
    """Importing a row again updates its verdict, time and difficulty, and adds nothing."""
    table = read_table(path, COLUMNS, options)
    mark = cells.decimal_mark(row.cells.get("time_s", "") for row in table.rows)
    with study.writing() as session:
        tasks = {id_key(task.task_id): task for task in all_tasks(session)}
        if not tasks:
            raise BaselinerError("The study has no tasks. Run `baseliner tasks import` first.")
        lines = []
        for row in table.rows:
            with table.checking(row):
                lines.append(_parse(row, tasks, mark))
        table.refuse_if_bad()
        report = AttemptImport(table)
        lines = _with_participants(session, lines, report)
        _store_verdicts(session, lines, _store_attempts(session, lines, report))
    return report


def _parse(row: Row, tasks: dict[str, Task], mark: str | None) -> _Line:
    task_id = clean_id(row.cells["task_id"], "task id")
    if id_key(task_id) not in tasks:
        raise ValueError(f"the study has no task {task_id}")
    answer, correct = row.cells["answer"], cells.parse_verdict(row.cells.get("correct", ""))
    stated = "_".join(row.cells.get("outcome", "").lower().replace("-", " ").split())
    if stated and stated not in set(Outcome):
        raise ValueError(f"outcome is {stated!r}; use one of {', '.join(Outcome)}")
    outcome = Outcome(stated or (Outcome.ANSWERED if answer or correct else Outcome.GAVE_UP))
    if correct and outcome != Outcome.ANSWERED:
        raise ValueError(f"it is marked correct, but its outcome is {outcome}")
    return _Line(
        clean_id(row.cells["participant_id"], "participant id"),
        tasks[id_key(task_id)],
        answer,
        outcome,
        correct,
        cells.parse_seconds(row.cells.get("time_s", ""), mark),
        cells.parse_difficulty(row.cells.get("difficulty", "")),
    )


def _with_participants(session: Session, lines: list[_Line], report: AttemptImport) -> list[_Line]:
    """Create those who are new, and spell each id as the study does."""
    ids = {id_key(each.participant_id): each.participant_id for each in all_participants(session)}
    for line in lines:
        if id_key(line.participant_id) not in ids:
            ids[id_key(line.participant_id)] = line.participant_id
            session.add(Participant(participant_id=line.participant_id))
            report.n_new_participants += 1
    session.flush()
    return [line._replace(participant_id=ids[id_key(line.participant_id)]) for line in lines]


def _store_attempts(session: Session, lines: list[_Line], report: AttemptImport) -> list[Attempt]:
    ledger = Ledger(session)
    imported = session.exec(select(Attempt).where(Attempt.origin == Origin.IMPORTED))
    known = {attempt.attempt_id: attempt for attempt in imported}
    tried = {(attempt.participant_id, attempt.task_id) for attempt in known.values()}
    repeats: Counter[tuple[str, str, str]] = Counter()
    attempts = []
    for line in lines:
        person, task_id = pair = line.participant_id, line.task.task_id
        repeats[*pair, line.answer] += 1
        attempt_id = derived_id(*pair, line.answer, repeats[*pair, line.answer])
        if attempt := known.get(attempt_id):
            report.n_known += 1
            attempt.outcome = line.outcome if _says_outcome(line, report.table) else attempt.outcome
            attempt.time_s = attempt.time_s if line.time_s is None else line.time_s
            attempt.difficulty = line.difficulty or attempt.difficulty
        else:
            assignment = ledger.by_task[task_id].get(person) or ledger.add(line.task, person, 1)
            attempt = Attempt(
                **line._asdict(),
                attempt_id=attempt_id,
                task_id=task_id,
                assignment_id=None if pair in tried else assignment.assignment_id,
                origin=Origin.IMPORTED,
                task_version=line.task.version,
            )
            tried.add(pair)
            report.n_added += 1
        report.n_gave_up += attempt.outcome == Outcome.GAVE_UP
        attempts.append(attempt)
    session.flush()
    session.add_all(attempts)
    session.flush()
    return attempts


def _says_outcome(line: _Line, table: Table) -> bool:
    return "outcome" in table.headers or line.correct is not None


def _store_verdicts(session: Session, lines: list[_Line], attempts: list[Attempt]) -> None:
    """An unchanged verdict is not given again: it may have been reopened since."""
    imported = select(Verdict.attempt_id, Verdict.correct).where(Verdict.source == Source.IMPORTED)
    latest = dict(session.exec(imported.order_by(col(Verdict.verdict_id))).all())
    for line, attempt in zip(lines, attempts, strict=True):
        is_news = line.correct not in (None, latest.get(attempt.attempt_id))
        if is_news and line.outcome == Outcome.ANSWERED:
            add_verdict(session, attempt, line.task, line.correct, Source.IMPORTED)
