"""The whole study at one moment. It reads no events, so their number costs nothing."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sqlmodel import Session, col, func, select

from baseliner.analysis import Findings, findings_of
from baseliner.assignment.bars import bars_of
from baseliner.assignment.handing_over import lost_slots
from baseliner.collection.storing import catch_up
from baseliner.conditions import Condition
from baseliner.counting import NotCounted
from baseliner.counting.claims import Claimed, claims_among
from baseliner.errors import BaselinerError
from baseliner.oversight.progress import (
    DAY_US,
    TO_COME,
    Person,
    Slot,
    SlotState,
    is_finished,
    people_of,
    slots_of,
)
from baseliner.oversight.signs import Sign, signs_of
from baseliner.packing.due import Batch, Terms, batches_of
from baseliner.packing.kits import lacking_videos
from baseliner.participants import all_participants
from baseliner.progress import Progress, unreported
from baseliner.study import Study
from baseliner.study.audit import latest_entry
from baseliner.study.layout import own_files
from baseliner.study.protocol import protocol_of, version_of
from baseliner.study.rows import read_all
from baseliner.study.schema import (
    Assignment,
    Attempt,
    AuditEntry,
    Origin,
    Participant,
    Review,
    Sighting,
    Video,
    ViewingGrant,
    now_us,
)

_HOUR_US = DAY_US // 24


@dataclass(frozen=True)
class Overview:
    findings: Findings
    people: list[Person]
    slots: list[Slot]
    batches: list[Batch]
    lost: list[Assignment]
    claims: list[Claimed]
    signs: list[Sign]
    without_video: set[str]
    video_seconds: dict[str, float]
    strangers: list[str]
    watched_folder: Path | None
    protocol_problem: str
    last_done: dict[str, int]
    """The number of each kind of action's latest entry in the audit log."""

    @cached_property
    def open_slots(self) -> Counter[str]:
        """By task, those of the baseline that nobody holds."""
        per_task = self.findings.settings.design.attempts_per_task
        held = Counter(
            each.assignment.task_id
            for each in self.slots
            if each.state != SlotState.HANDED_OVER
            and each.assignment.condition == Condition.BASELINE
        )
        ids = (each.task.task_id for each in self.findings.tasks)
        return +Counter({task_id: per_task - held[task_id] for task_id in ids})

    @cached_property
    def conflicts(self) -> list[Slot]:
        return [
            slot
            for slot in self.slots
            if slot.state == SlotState.WAITS
            and any(each.why_not_counted == NotCounted.CONFLICT for each in slot.attempts)
        ]

    @cached_property
    def is_being_checked(self) -> bool:
        checks = (each for each in self.slots if each.assignment.condition != Condition.BASELINE)
        return any(each.state in (*TO_COME, SlotState.WAITS) for each in checks)

    @cached_property
    def n_to_come(self) -> int:
        lost = {each.assignment_id for each in self.lost}
        awaited = (each.assignment for each in self.slots if each.state in TO_COME)
        return sum(each.assignment_id not in lost for each in awaited)


def revision_of(study: Study) -> object:
    """Cheap, and different whenever the overview may be, whichever program made the change."""
    with study.reading() as session:
        entry = latest_entry(session)
    files = [(path.name, path.stat().st_mtime_ns) for path in own_files(study.folder)]
    return entry, files, now_us() // _HOUR_US


def sightings_of(session: Session) -> list[Sighting]:
    present = select(Participant.participant_id).where(~col(Participant.withdrew))
    found = read_all(session, Sighting, col(Sighting.participant_id).in_(present))
    return sorted(found, key=lambda each: (each.participant_id, each.wall_us))


def overview_of(study: Study, progress: Progress = unreported) -> Overview:
    catch_up(study, progress)
    settings = study.settings
    with study.reading() as session:
        findings, participants = findings_of(session, settings), all_participants(session)
        tasks, attempts = [each.task for each in findings.vetted], findings.attempts
        bars = bars_of(tasks, participants)
        slots = slots_of(findings.assignments, attempts, settings)
        stalled_before_us = now_us() - settings.follow.stalled_after_days * DAY_US
        worked = select(Attempt.participant_id, func.sum(Attempt.time_s)).where(
            Attempt.origin != Origin.SIMULATED
        )
        seconds = dict(session.exec(worked.group_by(Attempt.participant_id)).all())
        people = people_of(
            participants, slots, attempts, study.withdrawals.erased(), stalled_before_us, seconds
        )
        version, problem = _protocol_version(study, session)
        grants = select(ViewingGrant.assignment_id, func.max(ViewingGrant.created_us))
        granted = dict(session.exec(grants.group_by(ViewingGrant.assignment_id)).all())
        terms = Terms(version, {task.task_id: task for task in tasks}, granted)
        notes = dict(session.exec(select(Review.key, Review.note)).all())
        lengths = session.exec(select(Video.sha256, Video.duration_ms))
        last_done = select(AuditEntry.action, func.max(AuditEntry.entry_id))
        findings.suspect_references  # noqa: B018 - worked out here, and not on a window's thread
        watched = study.record(session).watched_folder
        return Overview(
            findings=findings,
            people=people,
            slots=slots,
            batches=_batches(people, terms),
            lost=lost_slots(findings.assignments, attempts, participants, bars, findings.vetted),
            claims=claims_among(session, attempts),
            signs=signs_of(sightings_of(session), attempts, bars, notes),
            without_video=set(
                lacking_videos(
                    study, {each.task.task_id: each.task.video_sha256 for each in findings.tasks}
                )
            ),
            video_seconds={sha256: duration_ms / 1000 for sha256, duration_ms in lengths},
            strangers=bars.strangers,
            watched_folder=Path(watched) if watched else None,
            protocol_problem=problem,
            last_done={
                name: n or 0 for name, n in session.exec(last_done.group_by(AuditEntry.action))
            },
        )


def _protocol_version(study: Study, session: Session) -> tuple[int, str]:
    """A faulty text or rule file stops kits, but must not hide the rest of the study."""
    try:
        return version_of(session, protocol_of(study)), ""
    except BaselinerError as error:
        return 0, str(error)


def _batches(people: list[Person], terms: Terms) -> list[Batch]:
    slots = [
        slot
        for person in people
        if not (person.participant.dropped_out or person.participant.why_excluded)
        for slot in person.slots
        if slot.assignment.protocol_version
    ]
    finished = {
        each.assignment.assignment_id for each in slots if is_finished(each, by_bots_too=False)
    }
    return batches_of((each.assignment for each in slots), finished, terms)
