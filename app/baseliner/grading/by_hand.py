"""People's verdicts, and the history of all."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from baseliner.counting import find_attempt, standings
from baseliner.errors import BaselinerError
from baseliner.grading.answers import Item, items_of
from baseliner.grading.automatic import mended_copies
from baseliner.grading.verdicts import (
    AnyAttempt,
    Source,
    is_disputed,
    is_settled,
    keep_verdicts,
    new_verdict,
)
from baseliner.journal import Outcome
from baseliner.language import tr
from baseliner.phrases import MARKS
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.rows import insert_all
from baseliner.study.schema import ModelAttempt, Task, Verdict


def _find(session: Session, attempt_id: str) -> AnyAttempt:
    return session.get(ModelAttempt, attempt_id) or find_attempt(session, attempt_id)


def set_verdicts(
    study: Study, ids: Iterable[str], correct: bool | None, grader: str, reason: str = ""
) -> int:
    """An item's id stands for all who gave that answer, and None makes each undecided again.

    Returns on how many a second grader now differs.
    """
    with study.writing() as session:
        placed = standings(session, study.settings.design)
        before = items_of(study, session, placed)
        by_item = {item.item_id: [it.attempt.attempt_id for it in item.given] for item in before}
        earlier = {it.attempt.attempt_id: it.verdicts for item in before for it in item.given}
        new: list[dict[str, object]] = []
        for attempt_id in (it for each in ids for it in by_item.get(each, [each])):
            attempt = _find(session, attempt_id)
            if attempt.outcome != Outcome.ANSWERED:
                raise BaselinerError(
                    f"Attempt {attempt_id} has no answer to judge ({attempt.outcome})."
                )
            task = session.get_one(Task, attempt.task_id)
            new += (
                new_verdict(attempt.attempt_id, task, correct, each, grader=grader, reason=reason)
                for each in _roles(earlier.get(attempt.attempt_id, []), correct)
            )
            details = {"attempt": attempt.attempt_id, "verdict": MARKS[correct]}
            person = getattr(attempt, "participant_id", "")
            note(session, Action.SET_VERDICTS, person, reason, **details)
        insert_all(session, Verdict, new)
        judged = {each["attempt_id"] for each in new}
        after = [
            item
            for item in items_of(study, session, placed)
            if any(each.attempt.attempt_id in judged for each in item.given)
        ]
        insert_all(session, Verdict, [row for item in after for row in mended_copies(item)])
    return sum(each.is_disputed for each in after)


def _roles(earlier: list[Verdict], correct: bool | None) -> list[Source]:
    """The main grader adjudicates where people have differed, and takes back in both roles."""
    if not (is_disputed(earlier) or is_settled(earlier)):
        return [Source.PERSON]
    return [Source.ADJUDICATOR, Source.PERSON] if correct is None else [Source.ADJUDICATOR]


def judge_item(study: Study, item: Item, correct: bool | None, grader: str) -> None:
    """For everyone who gave that answer."""
    source = Source.ADJUDICATOR if item.is_disputed or item.is_settled else Source.PERSON
    with study.writing() as session:
        task = session.get_one(Task, item.task.task_id)
        if task.reference_version != item.task.reference_version:
            raise BaselinerError(
                tr("The reference was corrected just now. Look at the answer again.")
            )
        ids = (each.attempt.attempt_id for each in item.given)
        keep_verdicts(
            session, (new_verdict(each, item.task, correct, source, grader=grader) for each in ids)
        )
        note(session, Action.SET_VERDICTS, item=item.item_id, verdict=MARKS[correct])


def verdict_history(study: Study, attempt_id: str) -> list[Verdict]:
    with study.reading() as session:
        given = select(Verdict).where(Verdict.attempt_id == _find(session, attempt_id).attempt_id)
        return list(session.exec(given.order_by(col(Verdict.verdict_id))))
