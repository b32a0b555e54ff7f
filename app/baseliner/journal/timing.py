"""How long an attempt took, derived from its events."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from baseliner.journal.events import Event, Kind

GAP_US = 5_000_000
_STOPS: dict[str, bool] = {Kind.BREAK_STARTED: True, Kind.SET_ASIDE: True, Kind.RESUMED: False}
_ABOUT_PRESENCE = {Kind.PRESENCE_ASKED, Kind.PRESENCE_CONFIRMED, Kind.BREAK_STARTED}


class Timing(NamedTuple):
    time_s: float
    """From the question's first showing to the answer's locking, less breaks and gaps."""
    span_s: float
    """The same stretch by the wall clock, with nothing taken off."""


Timed = Sequence[tuple[Event, int]]
"""What `on_the_clock` gives, for callers that have it already."""


def timing_of(events: Sequence[Event], timed: Timed = ()) -> Timing:
    ((last, worked_us),) = timed[-1:] or deque(on_the_clock(events), maxlen=1)
    return Timing(worked_us / 1e6, (last.wall_us - events[0].wall_us) / 1e6)


def on_the_clock(events: Sequence[Event]) -> Iterator[tuple[Event, int]]:
    """One attempt's events up to the locking, each with the microseconds worked by then.

    Every event counts as a heartbeat.
    """
    worked_us, stopped, locked = 0, False, Kind.ANSWER_LOCKED.value
    unanswered = _unanswered_questions(events)
    yield events[0], 0
    for before, event in pairwise(events):
        stopped = _STOPS.get(before.kind, stopped) or before.seq in unanswered
        step_us = event.mono_us - before.mono_us
        # A gap by either clock: in sleep the monotonic one stops on Linux and macOS, not Windows.
        if (
            not stopped
            and before.run_id == event.run_id
            and 0 <= step_us <= GAP_US
            and event.wall_us - before.wall_us <= GAP_US
        ):
            worked_us += step_us
        yield event, worked_us
        if event.kind == locked:
            return


def _unanswered_questions(events: Sequence[Event]) -> set[int]:
    """Where nobody said that they were there, the break dates from the asking."""
    related = [event for event in events if event.kind in _ABOUT_PRESENCE]
    return {
        event.seq
        for event, following in pairwise([*related, None])
        if event is not None
        and event.kind == Kind.PRESENCE_ASKED
        and not (following and following.kind == Kind.PRESENCE_CONFIRMED)
    }
