"""An attempt's state, as a pure function of its events. Windows and collection share it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from os.path import commonprefix
from typing import Any, NamedTuple

from baseliner.conditions import JUDGEMENTS, SOURCE_MARKS, TAGS
from baseliner.journal.events import Event, Kind

# Most events are of these kinds.
_NO_BEARING = frozenset({Kind.HEARTBEAT, Kind.CLICK, Kind.SCROLL, Kind.SCREENSHOT})


class Phase(StrEnum):
    NEW = "new"
    WATCHING = "watching"
    RESEARCHING = "researching"
    RATING = "rating"
    DONE = "done"


class Outcome(StrEnum):
    ANSWERED = "answered"
    GAVE_UP = "gave_up"
    TIMED_OUT = "timed_out"
    REVIEWED = "reviewed"
    UNFINISHED = "unfinished"


class Claim(StrEnum):
    SEEN = "seen"
    BROKEN = "broken"


class GiveUpReason(StrEnum):
    NO_CLUE = "no_clue"
    NOT_FOUND = "not_found"
    NO_ACCESS = "no_access"
    TOO_LONG = "too_long"
    OTHER = "other"


class Pin(NamedTuple):
    """A page, and words on it, that the participant gives as evidence."""

    url: str
    title: str
    selection: str


@dataclass
class AttemptState:
    phase: Phase = Phase.NEW
    kit_id: str | None = None
    on_break: bool = False
    set_aside: bool = False
    video_position_ms: int | None = None
    """The furthest frame of this viewing, or None before its first."""
    n_viewings: int = 0
    is_granted: bool = False
    """Whether a viewing that the coordinator granted has begun."""
    n_stills: int = 0
    has_browsed: bool = False
    is_asked: bool = False
    """Whether the participant is there, with no answer yet."""
    claims: list[tuple[str, str]] = field(default_factory=list)
    unreachable: list[str] | None = None
    drafts: dict[str, str] = field(default_factory=lambda: {"answer": "", "notes": ""})
    tabs: dict[int, str] = field(default_factory=dict)
    selected_tab: int | None = None
    last_tab: int = 0
    history: dict[str, str] = field(default_factory=dict)
    """Titles by address, the latest last."""
    pins: dict[int, Pin] = field(default_factory=dict)
    source_marks: dict[int, str] = field(default_factory=dict)
    copies: dict[int, tuple[str, str, int]] = field(default_factory=dict)
    """By source, the file of its copy, the address that was copied and when."""
    tags: list[str] = field(default_factory=list)
    outcome: Outcome = Outcome.UNFINISHED
    answer: str = ""
    locked_by: bytes | None = None
    """The hash of the event that locked the answer."""
    difficulty: int | None = None
    confidence: int | None = None
    give_up_reason: str | None = None
    bot_verdict: bool | None = None

    @classmethod
    def of(cls, events: Iterable[Event]) -> "AttemptState":
        state = cls()
        for event in events:
            state.apply(event)
        return state

    @property
    def is_unspent(self) -> bool:
        """Nothing but the question was seen, so a corrected kit can still take over."""
        return self.phase in (Phase.NEW, Phase.WATCHING) and not self.n_viewings

    @property
    def is_under_way(self) -> bool:
        return self.phase not in (Phase.NEW, Phase.DONE) and not self.set_aside

    @property
    def may_claim_seen(self) -> bool:
        return not self.has_browsed and Claim.SEEN not in dict(self.claims)

    def apply(self, event: Event) -> None:
        """An event that fits no case changes nothing, so none can lock anyone out of their work."""
        if event.kind in _NO_BEARING:
            return
        data: Any = data_of(event)
        remember(self.history, event.kind, data)
        match event.kind, data, self.phase:
            case Kind.QUESTION_SHOWN, {"kit_id": str(kit_id), "video": bool(video)}, _ if (
                self.is_unspent
            ):
                self.kit_id = kit_id
                self.phase = Phase.WATCHING if video else Phase.RESEARCHING
            case Kind.VIDEO_PROGRESS, {"position_ms": int(position)}, Phase.WATCHING:
                self.n_viewings += self.video_position_ms is None
                self.video_position_ms = max(position, self.video_position_ms or 0)
            case Kind.VIDEO_SEEKED, {"position_ms": int(position)}, Phase.WATCHING if (
                self.video_position_ms is not None
            ):
                self.video_position_ms = position
            case Kind.STILL_SAVED, _, _:
                self.n_stills += 1
            case Kind.VIEWING_STARTED, {"granted": bool(granted)}, Phase.RESEARCHING:
                self.is_granted |= granted
                self.phase, self.video_position_ms = Phase.WATCHING, None
            case Kind.CLAIMED, {"claim": "seen" | "broken" as claim, "text": str(text)}, _ if (
                not self.locked_by
            ):
                self.claims.append((claim, text))
            case Kind.SITES_CHECKED, {"unreachable": list(sites)}, _:
                # What was put right before the browsing began did no harm.
                earlier = self.unreachable if self.has_browsed else None
                self.unreachable = sorted({*(earlier or ()), *map(str, sites)})
            case Kind.PRESENCE_ASKED | Kind.PRESENCE_CONFIRMED, _, _:
                self.is_asked = event.kind == Kind.PRESENCE_ASKED
            case Kind.VIEWING_ENDED, _, Phase.WATCHING:
                self.phase = Phase.RESEARCHING
            case Kind.LOAD_FAILED, {"error": "stopped"}, _:
                pass  # The tab stays where it was.
            case Kind.TAB_OPENED | Kind.PAGE_LOADED | Kind.LOAD_FAILED, {
                "tab": int(tab),
                "url": str(url),
            }, _:
                self.tabs[tab], self.last_tab = url, max(tab, self.last_tab)
            case Kind.PAGE_SHOWN, {"tab": int(tab), "url": str(url), "title": str()}, _:
                self.tabs[tab] = url
            case Kind.PINNED, {"url": str(url), "title": str(title), "selection": str(words)}, _:
                if (pin := Pin(url, title, words)) not in self.pins.values():
                    self.pins[event.seq] = pin
            case Kind.UNPINNED, {"pin": int(seq)}, _:
                self.pins.pop(seq, None)
            case Kind.NAVIGATION, {"tab": int(tab), "url": str(url), "cause": cause}, _:
                self.has_browsed = True
                if cause == "in_page":  # Any other may yet turn out a download or a redirect.
                    self.tabs[tab] = url
            case Kind.TAB_SELECTED, {"tab": int(tab)}, _:
                self.selected_tab = tab
            case Kind.TAB_CLOSED, {"tab": int(tab)}, _:
                self.tabs.pop(tab, None)
            case (
                Kind.DRAFT_CHANGED,
                {
                    "field": "answer" | "notes" as name,
                    "at": int(at),
                    "cut": int(cut),
                    "put": str(put),
                },
                _,
            ):
                self.drafts[name] = self.drafts[name][:at] + put + self.drafts[name][at + cut :]
            case Kind.BREAK_STARTED, _, _:
                self.on_break, self.is_asked = True, False
            case Kind.SET_ASIDE, _, _:
                self.set_aside = True
            case Kind.RESUMED, _, _:
                self.on_break = self.set_aside = False
            case (
                Kind.ANSWER_LOCKED,
                {"outcome": "answered" | "gave_up" as outcome, "answer": str(answer)},
                Phase.RESEARCHING,
            ):
                self.outcome, self.answer, self.locked_by = Outcome(outcome), answer, event.hash
                self.phase = Phase.RATING
            case Kind.ANSWER_LOCKED, {"outcome": "timed_out"}, Phase.WATCHING | Phase.RESEARCHING:
                self.outcome, self.locked_by = Outcome.TIMED_OUT, event.hash
                self.phase = Phase.RATING
            case Kind.SOURCE_MARKED, {"source": int(source), "mark": str(mark)}, _ if (
                mark in SOURCE_MARKS
            ):
                self.source_marks[source] = mark
            case Kind.COPY_SAVED, {"source": int(source), "file": str(file), "url": str(url)}, _:
                self.copies[source] = file, url, event.wall_us
            case Kind.TAGGED, {"tags": list(tags)}, _:
                self.tags = [each for each in TAGS if each in tags]
            case Kind.ANSWER_LOCKED, {
                "outcome": "reviewed",
                "answer": str(judgement),
            }, Phase.RESEARCHING if judgement in JUDGEMENTS:
                self.outcome, self.answer, self.locked_by = Outcome.REVIEWED, judgement, event.hash
                self.phase = Phase.DONE
            case Kind.RATED, {"difficulty": 1 | 2 | 3 | 4 | 5 as difficulty, **more}, Phase.RATING:
                self.difficulty, self.phase = difficulty, Phase.DONE
                self.confidence = next((n for n in range(101) if n == more.get("confidence")), None)
                self.give_up_reason = next(
                    (n for n in GiveUpReason if n == more.get("reason")), None
                )
            case Kind.BOT_VERDICT, {"correct": bool(correct)}, Phase.RATING:
                self.bot_verdict = correct


def remember(history: dict[str, str], kind: str, data: object) -> None:
    match kind, data:
        case Kind.PAGE_SHOWN, {"url": str(url), "title": str(title)}:
            history.pop(url, None)
            history[url] = title
        case Kind.LOAD_FAILED, {"url": str(url), "error": str(error)} if error.startswith("net::"):
            history.pop(url, None)


def data_of(event: Event) -> object:
    """Not to be changed: an attempt is read several times over, and the readers share it."""
    return _parsed(event.data)


@lru_cache(maxsize=2048)
def _parsed(data: str) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def draft_change(old: str, new: str) -> dict[str, object]:
    """Only what changed, so that long notes do not make the journal grow with their square."""
    at = _shared_start(old, new)
    kept = _shared_start(old[at:][::-1], new[at:][::-1])
    return {"at": at, "cut": len(old) - at - kept, "put": new[at : len(new) - kept]}


def _shared_start(one: str, other: str) -> int:
    return len(commonprefix([one, other]))  # noqa: RUF071 - these are not paths


def by_assignment(events: Iterable[Event]) -> dict[str, list[Event]]:
    grouped: dict[str, list[Event]] = {}
    for event in events:
        if event.assignment_id is not None:
            grouped.setdefault(event.assignment_id, []).append(event)
    return grouped
