"""Giving verdicts, and telling which one stands."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select

from baseliner.journal import Outcome
from baseliner.language import translatable
from baseliner.study.rows import insert_all, read_all
from baseliner.study.schema import Attempt, Model, ModelAttempt, Task, TaskRevision, Verdict, now_us

AnyAttempt = Attempt | ModelAttempt


class Source(StrEnum):
    """In rising rank: a verdict is only overruled from its own rank or a higher one."""

    COMPARED = translatable("compared")
    """Another LLM judge's, on an answer that one has decided. It never stands."""
    JUDGE = translatable("judge")
    RULE = translatable("rule")
    BOT = translatable("bot")
    IMPORTED = translatable("imported")
    SECOND = translatable("second")
    """Another person's, from a sheet. Where people differ, neither stands."""
    PERSON = translatable("person")
    ADJUDICATOR = translatable("adjudicator")


_RANK: dict[str, int] = {source: rank for rank, source in enumerate(Source)}
BY_PEOPLE = (Source.SECOND, Source.PERSON, Source.ADJUDICATOR)
COPIED = "an equal answer has this verdict"
"""The reason of a copy. Studies hold this very text, so it cannot be reworded."""


def is_copy(verdict: Verdict) -> bool:
    return verdict.reason == COPIED


def new_verdict(
    attempt_id: str, task: Task, correct: bool | None, source: Source, **more: str
) -> dict[str, Any]:
    """A row for `insert_all`. `more` may have the grader, reason, prompt and cache key."""
    return {
        "attempt_id": attempt_id,
        "task_id": task.task_id,
        "correct": correct,
        "source": source.value,
        "reference_version": task.reference_version,
        "created_us": now_us(),
        **dict.fromkeys(("grader", "reason", "prompt", "cache_key"), ""),
        **more,
    }


def current_verdicts(session: Session) -> dict[str, list[Verdict]]:
    """By attempt, oldest first. A verdict falls when the reference that it judged is corrected."""
    version = select(Task.reference_version).where(Task.task_id == Verdict.task_id)
    present = version.scalar_subquery()
    regraded = select(ModelAttempt.attempt_id).join(Model).where(Model.regraded)
    by_attempt = defaultdict(list)
    for each in read_all(
        session,
        Verdict,
        col(Verdict.reference_version).in_([0, present]),
        (col(Verdict.source) != Source.IMPORTED) | col(Verdict.attempt_id).not_in(regraded),
    ):
        by_attempt[each.attempt_id].append(each)
    for each in _still_correct(session, col(Verdict.reference_version) != present):
        insort(by_attempt[each.attempt_id], each, key=lambda it: it.verdict_id or 0)
    return {
        key: _without_idle_copies(own) if len(own) > 1 else own for key, own in by_attempt.items()
    }


def _still_correct(session: Session, is_earlier: ColumnElement[bool]) -> Iterator[Verdict]:
    """What people found correct stays so where the task has only gained accepted answers."""
    versions = select(TaskRevision, Task.accepted).where(
        TaskRevision.task_id == Task.task_id,
        TaskRevision.reference == Task.reference,
        TaskRevision.reference_version != Task.reference_version,
    )
    narrower = {
        (old.task_id, old.reference_version)
        for old, accepted in session.exec(versions)
        if set(old.accepted) <= set(accepted)
    }
    if not narrower:
        return
    earlier = defaultdict(list)
    for each in read_all(session, Verdict, is_earlier, col(Verdict.source).in_(BY_PEOPLE)):
        earlier[each.attempt_id].append(each)
    for own in earlier.values():
        stood = standing_among([it for it in own if (it.task_id, it.reference_version) in narrower])
        # Nobody may have disputed it, or taken it back, under any other version.
        if stood and stood.correct and stood is standing_among(own):
            yield stood


def _without_idle_copies(verdicts: list[Verdict]) -> list[Verdict]:
    """A copy of a person's verdict only fills in where the answer's own file has none."""
    imported = [each.correct for each in verdicts if each.source == Source.IMPORTED]
    if imported and imported[-1] is not None:
        return [each for each in verdicts if not is_copy(each)]
    return verdicts


def standing_verdicts(session: Session) -> dict[str, Verdict]:
    found = ((key, standing_among(own)) for key, own in current_verdicts(session).items())
    return {attempt_id: verdict for attempt_id, verdict in found if verdict}


def standing_among(verdicts: Sequence[Verdict]) -> Verdict | None:
    if len(verdicts) > 1 and is_disputed(verdicts):
        return None
    # Only the study's own grader can hold an answer open. Others just step aside.
    held = (
        each
        for each in _latest(verdicts)
        if each.source != Source.COMPARED
        if each.correct is not None or each.source == Source.PERSON
    )
    return max(held, key=lambda each: _RANK[each.source], default=None)


def is_disputed(verdicts: Sequence[Verdict]) -> bool:
    marks = {each.correct for each in _latest(verdicts) if each.source in BY_PEOPLE}
    return {True, False} <= marks and not is_settled(verdicts)


def is_settled(verdicts: Sequence[Verdict]) -> bool:
    return any(
        each.source == Source.ADJUDICATOR and each.correct is not None for each in _latest(verdicts)
    )


def _latest(verdicts: Iterable[Verdict]) -> Iterable[Verdict]:
    """Each source has one voice, but each second grader has their own."""
    return {
        (each.source, each.source == Source.SECOND and each.grader): each for each in verdicts
    }.values()


def drop_verdicts(session: Session, attempt_ids: Iterable[str]) -> None:
    for each in attempt_ids:
        session.exec(delete(Verdict).where(col(Verdict.attempt_id) == each))


def import_verdicts(
    session: Session, marks: Iterable[tuple[str, Task, bool | None]], *, rescored: bool
) -> set[str]:
    """Returns the attempts left open, because their verdict is from before a corrected reference.

    A file does not say which reference it was scored by. So an unchanged verdict is only taken
    for the present one if `rescored`.
    """
    from_files = read_all(session, Verdict, col(Verdict.source) == Source.IMPORTED)
    latest = {each.attempt_id: each for each in from_files}
    current = {(each.attempt_id, each.reference_version): each for each in from_files}
    new, reopened = [], set()
    for attempt_id, task, correct in marks:
        last = latest.get(attempt_id)
        held = current.get((attempt_id, task.reference_version)) or current.get((attempt_id, 0))
        if correct == (held and held.correct):
            continue
        if last and correct == last.correct and not (rescored or held):
            reopened.add(attempt_id)
        else:
            new.append(new_verdict(attempt_id, task, correct, Source.IMPORTED))
    insert_all(session, Verdict, new)
    return reopened


def keep_verdicts(session: Session, rows: Iterable[dict[str, Any]]) -> None:
    """Of those read earlier. An attempt may have been erased or replaced since."""
    insert_all(
        session,
        Verdict,
        [
            row
            for row in rows
            if any(session.get(kind, row["attempt_id"]) for kind in (Attempt, ModelAttempt))
        ],
    )


def mark_of(outcome: str, verdict: Verdict | None) -> bool | None:
    if outcome in (Outcome.GAVE_UP, Outcome.TIMED_OUT):
        return False
    return verdict.correct if verdict else None
