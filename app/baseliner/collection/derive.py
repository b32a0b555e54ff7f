"""From a participant's events to their attempts, and what else follows from them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from baseliner.collection.efforts import TrailRows, trail_rows
from baseliner.collection.sightings import Seen, second_journals, sightings_in
from baseliner.errors import BaselinerError
from baseliner.ids import derived_id
from baseliner.journal import (
    PRACTICE,
    AttemptState,
    Event,
    Kind,
    Outcome,
    by_assignment,
    data_of,
    on_the_clock,
    parts_of,
    timing_of,
)
from baseliner.kit import KitTask, Manifest
from baseliner.language import tr
from baseliner.study.rows import stand_in
from baseliner.study.schema import Attempt, Branch, Origin

Branches = Sequence[tuple[Branch, list[Event]]]


@dataclass
class Derived:
    attempts: dict[str, Attempt] = field(default_factory=dict)
    trails: dict[str, TrailRows] = field(default_factory=dict)
    bot_verdicts: dict[str, bool] = field(default_factory=dict)
    sightings: dict[object, dict[str, Any]] = field(default_factory=dict)
    background: dict[str, str] = field(default_factory=dict)
    practice_s: float = 0


def derive(branches: Branches, manifests: Mapping[str, Manifest]) -> Derived:
    """What the sides of a fork share is one attempt; where they differ, there are rivals."""
    tries: dict[str, dict[bytes, tuple[Branch, list[Event]]]] = {}
    derived = Derived()
    for branch, events in branches:
        grouped = by_assignment(events)
        derived.background |= _replies(events)
        for assignment_id, own in grouped.items():
            tries.setdefault(assignment_id, {}).setdefault(own[-1].hash, (branch, own))
    for assignment_id, rivals in tries.items():
        for branch, events in _without_older_copies(list(rivals.values())):
            if assignment_id == PRACTICE:
                _add_practice(derived, events)
            else:
                _add_attempt(derived, branch, events, manifests)
    derived.sightings |= enumerate(second_journals(branches, manifests))
    return derived


def attempt_id_of(state: AttemptState, events: Sequence[Event]) -> str:
    """Once the answer is locked the id never changes, so verdicts stay attached."""
    return derived_id((state.locked_by or events[-1].hash).hex())


def _replies(events: list[Event]) -> dict[str, str]:
    replies: dict[str, str] = {}
    kind = Kind.QUESTIONNAIRE
    for data in (data_of(event) for event in events if event.kind == kind):
        match data:
            case {"replies": dict(given)}:
                replies |= {str(name): str(reply) for name, reply in given.items() if reply}
    return replies


def _without_older_copies(rivals: Branches) -> Iterator[tuple[Branch, list[Event]]]:
    for branch, events in rivals:
        last = len(events) - 1
        if not any(
            other[last].hash == events[last].hash for _, other in rivals if len(other) > last + 1
        ):
            yield branch, events


def _add_practice(derived: Derived, events: list[Event]) -> None:
    state = AttemptState.of(events)
    derived.practice_s += timing_of(events).time_s
    for key, seen in sightings_in(events, state, None):
        if seen["kind"] in (Seen.BLOCK_REPORTED, Seen.OBSTACLE):
            derived.sightings[key] = seen
    for _, text in state.claims:
        fault = {"kind": Seen.PRACTICE_FAULT, "wall_us": events[0].wall_us, "detail": text}
        derived.sightings[PRACTICE, text] = fault


def _add_attempt(
    derived: Derived, branch: Branch, events: list[Event], manifests: Mapping[str, Manifest]
) -> None:
    state, assignment_id = AttemptState.of(events), events[0].assignment_id
    manifest = manifests.get(state.kit_id or "")
    tasks = manifest.tasks if manifest else []
    task = next((each for each in tasks if each.assignment_id == assignment_id), None)
    if manifest is None or task is None:
        text = tr("This results file holds work on a task that is in none of its kits.")
        raise BaselinerError(text)
    if (attempt_id := attempt_id_of(state, events)) in derived.attempts:
        return
    timed = list(on_the_clock(events))
    derived.trails[attempt_id] = trail_rows(timed)
    attempt = derived.attempts[attempt_id] = stand_in(
        Attempt,
        attempt_id=attempt_id,
        participant_id=branch.participant_id,
        task_id=task.task_id,
        assignment_id=assignment_id,
        origin=Origin.SIMULATED if branch.simulated else Origin.JOURNAL,
        outcome=state.outcome,
        answer=state.answer,
        **timing_of(events, timed)._asdict(),
        **parts_of(events, timed)._asdict(),
        difficulty=state.difficulty,
        confidence=state.confidence,
        give_up_reason=state.give_up_reason,
        n_viewings=state.n_viewings,
        n_stills=state.n_stills,
        unreachable_sites=None
        if state.unreachable is None
        else " ".join(state.unreachable) or "none",
        claims=[list(each) for each in state.claims],
        condition=task.condition,
        review=_review_of(task, state),
        journal_id=branch.journal_id,
        started_us=events[0].wall_us,
        task_version=task.task_version,
        protocol_version=manifest.protocol_version,
    )
    if branch.simulated and state.bot_verdict is not None:
        derived.bot_verdicts[attempt_id] = state.bot_verdict
    for key, seen in sightings_in(events, state, attempt.away_s):
        derived.sightings[key] = seen | {"attempt_id": attempt_id, "task_id": task.task_id}


def _review_of(task: KitTask, state: AttemptState) -> dict[str, Any] | None:
    if not task.review or state.outcome != Outcome.REVIEWED:
        return None
    sources = []
    for number, url in enumerate(task.review.evidence):
        copy = dict(
            zip(
                ("copy", "copied_url", "copied_us"),
                state.copies.get(number, [None] * 3),
                strict=True,
            )
        )
        if mark := state.source_marks.get(number):
            sources.append({"url": url, "mark": mark, **copy})
    version = task.review.reference_version
    return {
        "reference_version": version,
        "notes": state.drafts["notes"],
        "tags": state.tags,
        "sources": sources,
    }
