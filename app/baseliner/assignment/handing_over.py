"""Handing slots over, for good. Work that counts is never touched."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlmodel import Session, col, select

from baseliner.assignment.bars import Bars, bars_of
from baseliner.assignment.filling import Assigned, Room, fill
from baseliner.counting import NotCounted, Placed, standings
from baseliner.errors import BaselinerError
from baseliner.grading import standing_verdicts
from baseliner.journal import Outcome
from baseliner.language import tr
from baseliner.participants import all_participants, find_participant
from baseliner.progress import Progress, unreported
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.schema import Assignment, Decision, Origin, Participant, now_us
from baseliner.tables import id_key
from baseliner.tasks import all_tasks
from baseliner.validation import Vetted, vet

_WILL_NOT_COUNT = (NotCounted.CLAIM_UPHELD, NotCounted.EXCLUDED, NotCounted.NOT_CHOSEN)


def reassign(
    study: Study,
    participant_id: str | None = None,
    task_ids: Collection[str] = (),
    seed: int | None = None,
    room: Room | None = None,
    progress: Progress = unreported,
) -> Assigned:
    """The named slots, or all that someone who drops out has not finished, or all lost slots."""
    with study.writing() as session:
        attempts = standings(session, study.settings.design)
        held = session.exec(
            select(Assignment).where(col(Assignment.handed_over_us).is_(None))
        ).all()
        if participant_id is None:
            tasks, people = all_tasks(session), all_participants(session)
            vetted = vet(session, study.settings, tasks, attempts, standing_verdicts(session))
            given_up = lost_slots(held, attempts, people, bars_of(tasks, people), vetted)
        else:
            given_up = _of_one_person(session, participant_id, task_ids, held, attempts)
        for each in given_up:
            each.handed_over_us = now_us()
        for person in dict.fromkeys(each.participant_id for each in given_up):
            theirs = [each.task_id for each in given_up if each.participant_id == person]
            note(session, Action.REASSIGNED, person, tasks=theirs)
        session.flush()
        conditions = sorted({each.condition for each in given_up})
        room, done = room or Room(), Assigned([], seed or 0, [], [], given_up)
        for condition in conditions:
            more = fill(study, session, seed, room, progress, condition)
            room, seed = replace(room, newcomers=0), more.seed
            done = replace(more, added=done.added + more.added, handed_over=given_up)
        return done


def lost_slots(
    assignments: Iterable[Assignment],
    attempts: Sequence[Placed],
    people: Iterable[Participant],
    bars: Bars,
    vetted: Sequence[Vetted],
) -> list[Assignment]:
    """Those whose holders will never fill them or know the task, and checks of an old version."""
    live = {each.task.task_id for each in vetted if each.task.decision != Decision.RETIRE}
    outdated = {it.assignment_id for each in vetted for it in each.outdated}
    gone = {each.participant_id for each in people if each.dropped_out or each.why_excluded}
    upheld = {
        each.attempt.assignment_id
        for each in attempts
        if each.why_not_counted == NotCounted.CLAIM_UPHELD
    }
    settled = _settled(attempts, _WILL_NOT_COUNT) - outdated
    return [
        each
        for each in assignments
        if not each.handed_over_us and each.assignment_id not in settled and each.task_id in live
        if each.participant_id in gone
        or each.assignment_id in outdated
        or each.assignment_id in upheld
        or each.participant_id in bars.by_task.get(each.task_id, ())
    ]


def _settled(attempts: Sequence[Placed], unless: Collection[NotCounted]) -> set[str | None]:
    return {
        each.attempt.assignment_id
        for each in attempts
        if each.why_not_counted not in unless
        and each.attempt.origin != Origin.SIMULATED
        and each.attempt.outcome != Outcome.UNFINISHED
    }


def _of_one_person(
    session: Session,
    participant_id: str,
    task_ids: Collection[str],
    held: Iterable[Assignment],
    attempts: Sequence[Placed],
) -> list[Assignment]:
    person = find_participant(session, participant_id)
    # Rival attempts are only given up when their task is named.
    settled = _settled(attempts, (*_WILL_NOT_COUNT, *[NotCounted.CONFLICT] * bool(task_ids)))
    unfinished = {
        id_key(each.task_id): each
        for each in held
        if each.participant_id == person.participant_id and each.assignment_id not in settled
    }
    for task_id in task_ids:
        if id_key(task_id) not in unfinished:
            text = tr("{id} has no unfinished task {task}.")
            raise BaselinerError(text.format(id=participant_id, task=task_id))
    if not (task_ids or person.dropped_out or person.why_excluded):
        person.dropped_out = True
        note(session, Action.DROPPED_OUT, person.participant_id)
    return [unfinished[key] for key in dict.fromkeys(map(id_key, task_ids or unfinished))]
