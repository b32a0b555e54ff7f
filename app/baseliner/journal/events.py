"""Events and their hash chain. docs/formats.md lists the data of each kind."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum
from itertools import repeat
from typing import NamedTuple

from baseliner.errors import BaselinerError
from baseliner.language import tr

PRACTICE = "practice"
"""In place of an assignment's id, for the task that does not count."""
_new_digest = hashlib.blake2b(digest_size=16).copy  # Quicker than setting one up for each event.


class Kind(StrEnum):
    RUN_STARTED = "run_started"
    KIT_ADDED = "kit_added"
    CONSENTED = "consented"
    EQUIPMENT_CHECKED = "equipment_checked"
    QUESTIONNAIRE = "questionnaire"
    WITHDREW = "withdrew"
    SITES_CHECKED = "sites_checked"
    MONITORING = "monitoring"
    HEARTBEAT = "heartbeat"
    PRESENCE_ASKED = "presence_asked"
    PRESENCE_CONFIRMED = "presence_confirmed"
    QUESTION_SHOWN = "question_shown"
    VIDEO_PLAYED = "video_played"
    VIDEO_PAUSED = "video_paused"
    VIDEO_PROGRESS = "video_progress"
    VIDEO_FAILED = "video_failed"
    VIDEO_RESUMED = "video_resumed"
    VIDEO_SEEKED = "video_seeked"
    STILL_SAVED = "still_saved"
    VIEWING_STARTED = "viewing_started"
    VIEWING_ENDED = "viewing_ended"
    TAB_OPENED = "tab_opened"
    TAB_SELECTED = "tab_selected"
    TAB_CLOSED = "tab_closed"
    NAVIGATION = "navigation"
    PAGE_SHOWN = "page_shown"
    PAGE_LOADED = "page_loaded"
    LOAD_FAILED = "load_failed"
    BLOCKED = "blocked"
    BLOCK_REPORTED = "block_reported"
    FLAGGED = "flagged"
    DOWNLOAD = "download"
    DOWNLOAD_ENDED = "download_ended"
    DOWNLOAD_OPENED = "download_opened"
    UPLOAD = "upload"
    SEARCH = "search"
    RESULT_CLICKED = "result_clicked"
    CLICK = "click"
    SCROLL = "scroll"
    FIND = "find"
    COPY = "copy"
    PASTE = "paste"
    TRANSLATION = "translation"
    MEDIA = "media"
    OBSTACLE = "obstacle"
    SCREENSHOT = "screenshot"
    PINNED = "pinned"
    UNPINNED = "unpinned"
    DRAFT_CHANGED = "draft_changed"
    PASTED_IN = "pasted_in"
    BREAK_STARTED = "break_started"
    SET_ASIDE = "set_aside"
    RESUMED = "resumed"
    CLAIMED = "claimed"
    SOURCE_MARKED = "source_marked"
    COPY_SAVED = "copy_saved"
    TAGGED = "tagged"
    ANSWER_LOCKED = "answer_locked"
    RATED = "rated"
    BOT_VERDICT = "bot_verdict"


_KINDS = list(Kind)
BROWSING = frozenset(_KINDS[_KINDS.index(Kind.TAB_OPENED) : _KINDS.index(Kind.UNPINNED) + 1])
"""What the browser may record. None of these moves an attempt on."""


class Event(NamedTuple):
    seq: int
    run_id: str
    wall_us: int
    mono_us: int
    kind: str
    assignment_id: str | None
    data: str
    """JSON, kept as the very text that was hashed."""
    hash: bytes


class Identity(NamedTuple):
    """Whose journal this is. It seeds the chain, so events cannot be moved to another."""

    study_id: str
    participant_id: str
    journal_id: str
    simulated: bool

    @property
    def genesis(self) -> bytes:
        digest = _new_digest()
        digest.update("\x1f".join([*self[:3], "1" if self.simulated else "0"]).encode())
        return digest.digest()


class Snapshot(NamedTuple):
    identity: Identity
    envelopes: list[bytes]
    events: list[Event]


def link(previous: bytes, fields: tuple[int, str, int, int, str, str | None, str]) -> bytes:
    seq, run_id, wall, mono, kind, assignment, data = fields
    text = f"{seq}\x1f{run_id}\x1f{wall}\x1f{mono}\x1f{kind}\x1f{assignment or ''}\x1f{data}"
    digest = _new_digest()
    digest.update(previous + text.encode())
    return digest.digest()


def events_from(rows: Iterable[Iterable[object]]) -> list[Event]:
    """Of rows that are known to have an event's fields."""
    return list(map(tuple.__new__, repeat(Event), rows))


def verify_chain(identity: Identity, events: Iterable[Event]) -> None:
    previous = identity.genesis
    for seq, event in enumerate(events, start=1):
        previous = link(previous, event[:-1])
        if event.seq != seq or event.hash != previous:
            text = tr(
                "The journal was changed after it was written: its chain breaks at event {n}."
            )
            raise BaselinerError(text.format(n=seq))
