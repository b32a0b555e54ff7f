"""Keeping what is derived from a participant's journals in step with their events."""

from collections.abc import Iterable, Mapping

from sqlmodel import Session, col, delete, select

from baseliner.collection.branches import branches_of, events_of
from baseliner.collection.derive import Derived, derive
from baseliner.collection.efforts import TrailRows
from baseliner.grading import Source, new_verdict
from baseliner.journal import Event, Outcome
from baseliner.kit import Envelope
from baseliner.progress import Progress, reporting, unreported
from baseliner.study import Study
from baseliner.study.rows import fields_of, insert_all, insert_tuples, read_all, stand_in
from baseliner.study.schema import (
    OF_TRAILS,
    Attempt,
    Branch,
    CollectedKit,
    Origin,
    Participant,
    Sighting,
    Task,
    Verdict,
    now_us,
)

DERIVATION = 2
"""Raise it when more, or other things, are derived. Collected journals are then read again."""


def catch_up(study: Study, progress: Progress = unreported) -> None:
    """Read again the journals that an earlier version collected."""
    behind = select(Branch.participant_id).join(Participant).distinct()
    with study.reading() as session:
        people = session.exec(behind.where(Participant.derivation != DERIVATION)).all()
    for participant_id in reporting(people, progress) if people else ():
        with study.writing() as session:
            store_derived(session, participant_id)


def store_derived(
    session: Session,
    participant_id: str,
    envelopes: Iterable[Envelope] = (),
    events_at_hand: Mapping[int | None, list[Event]] = {},
) -> None:
    """The last two, with events by branch, only spare reading what the caller has already."""
    manifests = {each.manifest.kit_id: each.manifest for each in envelopes}
    others = select(CollectedKit).where(
        CollectedKit.participant_id == participant_id, col(CollectedKit.kit_id).not_in(manifests)
    )
    manifests |= {kit.kit_id: Envelope.open(kit.envelope).manifest for kit in session.exec(others)}
    branches = [
        (branch, events_at_hand.get(branch.branch_id) or events_of(session, branch))
        for branch in branches_of(session, participant_id)
    ]
    derived = derive(branches, manifests)
    _store_attempts(session, participant_id, derived)
    for table in OF_TRAILS:
        session.exec(delete(table).where(col(table.participant_id) == participant_id))
    for at, table in enumerate(OF_TRAILS[: len(TrailRows._fields)]):
        rows = [
            (participant_id, key, *row) for key, own in derived.trails.items() for row in own[at]
        ]
        insert_tuples(session, table, rows)
    sightings = (
        stand_in(Sighting, **each, participant_id=participant_id)
        for each in derived.sightings.values()
    )
    insert_all(session, Sighting, list(map(fields_of, sightings)))
    person = session.get_one(Participant, participant_id)
    person.background, person.practice_s = derived.background, derived.practice_s
    latest = [events[-1].wall_us for branch, events in branches if not branch.simulated]
    person.last_active_us = min(max(latest), now_us()) if latest else None
    person.derivation = DERIVATION


def _store_attempts(session: Session, participant_id: str, derived: Derived) -> None:
    from_events = select(Attempt).where(
        Attempt.participant_id == participant_id, Attempt.origin != Origin.IMPORTED
    )
    stored = {attempt.attempt_id: attempt for attempt in session.exec(from_events)}
    new = [attempt for key, attempt in derived.attempts.items() if key not in stored]
    insert_all(session, Attempt, list(map(fields_of, new)))
    for key, known in stored.items():
        if key in derived.attempts:
            known.sqlmodel_update(fields_of(derived.attempts[key]))
        elif known.outcome == Outcome.UNFINISHED:  # It has since gone further.
            session.delete(known)
    session.flush()
    marks = [
        (each, derived.bot_verdicts[each.attempt_id])
        for each in new
        if each.attempt_id in derived.bot_verdicts
    ]
    tasks = {
        task.task_id: task
        for task in read_all(
            session, Task, col(Task.task_id).in_([each.task_id for each, _ in marks])
        )
    }
    insert_all(
        session,
        Verdict,
        [
            new_verdict(each.attempt_id, tasks[each.task_id], mark, Source.BOT)
            for each, mark in marks
        ],
    )
