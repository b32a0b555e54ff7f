"""The study's tables. A change here needs a migration beside it."""

import time
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index, text
from sqlmodel import Field, SQLModel

from baseliner.conditions import Condition
from baseliner.language import translatable


def now_us() -> int:
    return time.time_ns() // 1000


class _Row(SQLModel):
    # Rows are never validated, and building validators would slow the start of every command.
    model_config = {"defer_build": True}


class StudyRecord(_Row, table=True):
    __tablename__ = "study"

    study_id: str = Field(primary_key=True)
    public_key: bytes
    created_us: int = Field(default_factory=now_us)
    settings_seen: str = ""
    """study.toml as the audit log last knew it."""
    watched_folder: str = ""


class ProtocolVersion(_Row, table=True):
    __tablename__ = "protocol_versions"

    version: int = Field(primary_key=True)
    content: str
    created_us: int = Field(default_factory=now_us)


class Video(_Row, table=True):
    __tablename__ = "videos"

    sha256: str = Field(primary_key=True)
    size: int
    duration_ms: int
    source_sha256: str


class Decision(StrEnum):
    KEEP = translatable("keep")
    REVISE = translatable("revise")
    RETIRE = translatable("retire")


class Task(_Row, table=True):
    __tablename__ = "tasks"

    task_id: str = Field(primary_key=True)
    position: int
    question: str = ""
    video_sha256: str | None = Field(default=None, foreign_key="videos.sha256")
    version: int = 0
    """Counts changes to what participants see: the question and the video."""
    reference: str = ""
    reference_version: int = 0
    """0 until the task has had a reference."""
    category: str = ""
    author: str = ""
    source_url: str = ""
    video_id: str = ""
    """Declared, for tasks that share a video which their addresses do not show."""
    video_file: str = ""
    accepted: list[str] = Field(default_factory=list, sa_type=JSON)
    """Further answers that are correct. They are versioned with the reference."""
    evidence: list[str] = Field(default_factory=list, sa_type=JSON)
    reviewers: list[str] = Field(default_factory=list, sa_type=JSON)
    seen_by: list[str] = Field(default_factory=list, sa_type=JSON)
    decision: str = ""
    why_decided: str = ""
    retired_us: int | None = None
    decided_version: int | None = None
    failed_checks: str = ""
    """The checks that it had failed when it was decided on."""
    extra: dict[str, str] = Field(default_factory=dict, sa_type=JSON)


class TaskRevision(_Row, table=True):
    """What each version number of a task stood for."""

    __tablename__ = "task_revisions"

    task_id: str = Field(primary_key=True, foreign_key="tasks.task_id")
    version: int = Field(primary_key=True)
    reference_version: int = Field(primary_key=True)
    question: str
    video_sha256: str | None = Field(foreign_key="videos.sha256")
    reference: str
    accepted: list[str] = Field(default_factory=list, sa_type=JSON)
    created_us: int = Field(default_factory=now_us)


class Participant(_Row, table=True):
    __tablename__ = "participants"

    participant_id: str = Field(primary_key=True)
    name: str = ""
    contact: str = ""
    dropped_out: bool = False
    imported: bool = False
    """Known only from a table of attempts, and so not given new tasks."""
    withdrew: bool = False
    background: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    why_excluded: str = ""
    """Empty unless they are excluded."""
    seen: list[str] = Field(default_factory=list, sa_type=JSON)
    """Tasks that they knew before the study."""
    validator: bool = False
    """Where a study has any, they do all the checks of tasks, and none of the baseline."""
    practice_s: float = 0
    last_active_us: int | None = None
    derivation: int = 0
    """The version of the rules by which their journals were last read."""


class Assignment(_Row, table=True):
    __tablename__ = "assignments"
    __table_args__ = (
        Index("one_try_each", "task_id", "participant_id", unique=True),
        Index(
            "one_holder_each",
            *("task_id", "condition", "slot"),
            unique=True,
            sqlite_where=text("handed_over_us IS NULL"),
        ),
    )

    assignment_id: str = Field(primary_key=True)
    participant_id: str = Field(foreign_key="participants.participant_id", index=True)
    task_id: str = Field(foreign_key="tasks.task_id")
    condition: str = Condition.BASELINE
    slot: int
    batch: int
    position: int
    task_version: int
    protocol_version: int | None = Field(default=None, foreign_key="protocol_versions.version")
    """None, like the seed, for an attempt that was made elsewhere."""
    seed: int | None = None
    handed_over_us: int | None = None
    review_key: str | None = None
    """Stands for the reference and the links that a review kit held."""
    issued_us: int | None = None
    """When a kit last held it, or said that it was handed over."""


class CollectedKit(_Row, table=True):
    """A signed manifest that came back in a results file: what its attempts really saw."""

    __tablename__ = "collected_kits"

    kit_id: str = Field(primary_key=True)
    participant_id: str = Field(foreign_key="participants.participant_id", index=True)
    simulated: bool
    envelope: bytes


class Branch(_Row, table=True):
    """The longest known copy of a journal. A journal that forked has several."""

    __tablename__ = "branches"

    branch_id: int | None = Field(default=None, primary_key=True)
    journal_id: str
    participant_id: str = Field(foreign_key="participants.participant_id", index=True)
    simulated: bool
    length: int
    head: bytes


class StoredEvent(_Row, table=True):
    __tablename__ = "events"
    __table_args__ = ({"sqlite_with_rowid": False},)

    branch_id: int = Field(primary_key=True, foreign_key="branches.branch_id")
    seq: int = Field(primary_key=True)
    run_id: str
    wall_us: int
    mono_us: int
    kind: str
    assignment_id: str | None
    data: str
    hash: bytes


class Origin(StrEnum):
    JOURNAL = "journal"
    IMPORTED = "imported"
    SIMULATED = "simulated"


class Attempt(_Row, table=True):
    """Imported, or derived from the events. Whether it counts is never stored."""

    __tablename__ = "attempts"

    attempt_id: str = Field(primary_key=True)
    participant_id: str = Field(foreign_key="participants.participant_id", index=True)
    task_id: str = Field(foreign_key="tasks.task_id")
    assignment_id: str | None = Field(foreign_key="assignments.assignment_id")
    """None for a repeated or unfinished try in an imported table."""
    origin: str
    outcome: str
    answer: str
    time_s: float | None = None
    span_s: float | None = None
    video_s: float | None = None
    active_s: float | None = None
    away_s: float | None = None
    idle_s: float | None = None
    unknown_s: float | None = None
    n_outside_inputs: int | None = None
    difficulty: int | None = None
    confidence: int | None = None
    give_up_reason: str | None = None
    n_viewings: int | None = None
    n_stills: int | None = None
    unreachable_sites: str | None = None
    claims: list[list[str]] = Field(default_factory=list, sa_type=JSON)
    """Each is a kind of claim and the participant's words."""
    condition: str = Condition.BASELINE
    review: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """Its notes, tags and sources. The judgement is its answer."""
    journal_id: str | None = None
    started_us: int | None = None
    task_version: int
    protocol_version: int | None = None


class Verdict(_Row, table=True):
    """Rows are only added, so the table is each verdict's history."""

    __tablename__ = "verdicts"

    verdict_id: int | None = Field(default=None, primary_key=True)
    attempt_id: str = Field(index=True)
    """A person's attempt or a model's."""
    task_id: str = Field(foreign_key="tasks.task_id")
    correct: bool | None
    source: str
    reference_version: int
    grader: str = ""
    reason: str = ""
    prompt: str = ""
    """What the LLM judge was sent."""
    cache_key: str = ""
    created_us: int = Field(default_factory=now_us)


class Ruling(_Row, table=True):
    """The coordinator's choice among rival attempts at one assignment. The latest stands."""

    __tablename__ = "rulings"

    ruling_id: int | None = Field(default=None, primary_key=True)
    assignment_id: str = Field(foreign_key="assignments.assignment_id")
    attempt_id: str = Field(foreign_key="attempts.attempt_id")
    reason: str
    created_us: int = Field(default_factory=now_us)


class ClaimRuling(_Row, table=True):
    """By assignment, since an unfinished attempt's id changes. A further claim reopens it."""

    __tablename__ = "claim_rulings"

    ruling_id: int | None = Field(default=None, primary_key=True)
    assignment_id: str = Field(foreign_key="assignments.assignment_id")
    n_claims: int
    upheld: bool
    reason: str
    created_us: int = Field(default_factory=now_us)


class ViewingGrant(_Row, table=True):
    __tablename__ = "viewing_grants"

    grant_id: int | None = Field(default=None, primary_key=True)
    assignment_id: str = Field(foreign_key="assignments.assignment_id")
    reason: str
    created_us: int = Field(default_factory=now_us)


class Sighting(_Row, table=True):
    """Something in a journal that a coordinator may want to see. Derived, like an attempt."""

    __tablename__ = "sightings"

    sighting_id: int | None = Field(default=None, primary_key=True)
    participant_id: str = Field(foreign_key="participants.participant_id", index=True)
    attempt_id: str = ""
    """Empty in the practice task, and for what concerns a whole journal."""
    task_id: str = ""
    kind: str
    url: str = ""
    rule: str = ""
    detail: str = ""
    wall_us: int
    seconds: float = 0


class Review(_Row, table=True):
    """That the coordinator has looked at a sign or a report."""

    __tablename__ = "reviews"

    key: str = Field(primary_key=True)
    participant_id: str = Field(foreign_key="participants.participant_id")
    note: str = ""


class AuditEntry(_Row, table=True):
    """It names participants by pseudonym only, and outlives a restore."""

    __tablename__ = "audit"

    entry_id: int | None = Field(default=None, primary_key=True)
    at_us: int = Field(default_factory=now_us)
    user: str
    via: str
    action: str
    participant_id: str = ""
    reason: str = ""
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)


class Model(_Row, table=True):
    """One run of a model or an agent over the tasks."""

    __tablename__ = "models"

    name: str = Field(primary_key=True)
    file: str
    replay: bool | None = None
    """Whether it could go back to the video. None if nobody said."""
    regraded: bool = False
    """Whether the verdicts that came with its file are set aside."""


class ModelAttempt(_Row, table=True):
    __tablename__ = "model_attempts"

    attempt_id: str = Field(primary_key=True)
    model: str = Field(foreign_key="models.name")
    task_id: str = Field(foreign_key="tasks.task_id")
    task_version: int
    epoch: int
    outcome: str
    answer: str
    time_s: float | None = None
    n_tool_calls: int | None = None
    n_tokens: int | None = None


class OfTrail(_Row):
    """Derived from an attempt's events, so that figures and exports need not read them."""

    participant_id: str = Field(primary_key=True, foreign_key="participants.participant_id")
    attempt_id: str = Field(primary_key=True)


class StoredVisit(OfTrail, table=True):
    __tablename__ = "visits"

    number: int = Field(primary_key=True)
    start_s: float
    dwell_s: float
    tab: int
    cause: str
    site: str
    url: str
    title: str
    scroll_depth: int
    error: str


class Query(OfTrail, table=True):
    __tablename__ = "queries"

    number: int = Field(primary_key=True)
    at_s: float
    engine: str
    vertical: str
    query: str


class Effort(OfTrail, table=True):
    __tablename__ = "efforts"

    actions: str
    """A letter for each action, in order."""
    n_queries: int
    n_pages: int
    n_sites: int
    n_failed_loads: int
    failed_s: float
    after_failures: str
    """For each failed load, a word for what came next."""


OF_TRAILS: tuple[type[StoredVisit | Query | Effort | Sighting], ...] = (
    StoredVisit,
    Query,
    Effort,
    Sighting,
)


class LinkCheck(_Row, table=True):
    """The latest look at an evidence link."""

    __tablename__ = "link_checks"

    task_id: str = Field(primary_key=True, foreign_key="tasks.task_id")
    url: str = Field(primary_key=True)
    state: str
    detail: str
    checked_us: int
