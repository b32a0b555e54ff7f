"""What an attempt's time was spent on. Each moment falls in exactly one part."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from baseliner.journal.attempt import data_of
from baseliner.journal.events import Event, Kind
from baseliner.journal.timing import Timed, on_the_clock

RECENT_US = 60_000_000
_PLAYS: dict[str, bool] = {
    Kind.VIDEO_PLAYED: True,
    **dict.fromkeys((Kind.VIDEO_PAUSED, Kind.VIDEO_FAILED, Kind.VIEWING_ENDED), False),
    **dict.fromkeys((Kind.BREAK_STARTED, Kind.SET_ASIDE), False),
}
_BY_HAND = {Kind.RESUMED, Kind.PRESENCE_CONFIRMED}


class Beat(NamedTuple):
    """What has happened since the heartbeat before."""

    input: bool = False
    media: bool = False
    outside: int = 0
    """How often keys or the mouse were used in other programs."""


class Parts(NamedTuple):
    """None is not zero: it says that this could not be told."""

    video_s: float | None = None
    active_s: float | None = None
    away_s: float | None = None
    idle_s: float | None = None
    unknown_s: float | None = None
    n_outside_inputs: int | None = None


def parts_of(events: Sequence[Event], timed: Timed = ()) -> Parts:
    if not any(event.kind == Kind.MONITORING for event in events):
        return Parts()  # Format 1 recorded no activity.
    return _tally_of(events, timed or on_the_clock(events)).parts()


def away_spells(events: Sequence[Event]) -> list[tuple[Event, float]]:
    """Seconds spent in other programs between two uses of Baseliner, each with its first event."""
    moments = list(on_the_clock(events))
    spells = _tally_of(events, moments).spells
    return [
        (moments[bisect_left(moments, start_us, key=itemgetter(1))][0], away_us / 1e6)
        for start_us, away_us in spells.values()
    ]


def _tally_of(events: Sequence[Event], timed: Iterable[tuple[Event, int]]) -> "_Tally":
    tally, run_id, before_us, is_playing = _Tally(), events[0].run_id, 0, False
    heartbeat = Kind.HEARTBEAT.value
    for event, now_us in timed:
        if is_playing:
            tally.video += now_us - before_us
        else:
            tally.unsorted += now_us - before_us
        before_us, kind = now_us, event.kind
        if event.run_id != run_id:
            tally.sort(Beat(), now_us)
            run_id, is_playing, tally.is_monitored, tally.input_at = (
                event.run_id,
                False,
                False,
                now_us,
            )
        if kind == heartbeat:
            tally.sort(_beat_of(event.data), now_us)
        elif kind in _PLAYS:
            is_playing = _PLAYS[kind]
        elif kind in _BY_HAND:
            tally.sort(Beat(), now_us)
            tally.input_at = now_us
        elif kind == Kind.MONITORING:
            data = data_of(event)
            tally.is_monitored = isinstance(data, dict) and data.get("works") is True
            tally.was_monitored |= tally.is_monitored
    tally.sort(Beat(), before_us)
    return tally


class _Tally:
    def __init__(self) -> None:
        self.video = self.unsorted = self.input_at = 0
        self.is_monitored = self.was_monitored = False
        self._active = self._away = self._idle = self._unknown = self._n_outside = 0
        self._outside_at = -RECENT_US
        self.spells: dict[int, tuple[int, int]] = {}
        """Start and time away, by the moment of the last input before."""

    def sort(self, beat: Beat, now_us: int) -> None:
        """Share out the time since the last heartbeat."""
        rest, self.unsorted = self.unsorted, 0
        if beat.input:
            self.input_at = now_us
        if beat.outside:
            self._outside_at, self._n_outside = now_us, self._n_outside + beat.outside
        if beat.media or now_us - self.input_at <= RECENT_US:
            self._active += rest
            return
        active = max(0, self.input_at + RECENT_US - (now_us - rest))
        self._active, rest = self._active + active, rest - active
        if self.is_monitored:
            away = min(rest, max(0, self._outside_at + RECENT_US - (now_us - rest)))
            self._away, self._idle = self._away + away, self._idle + rest - away
            if away:
                start_us, so_far = self.spells.get(self.input_at, (now_us - rest, 0))
                self.spells[self.input_at] = start_us, so_far + away
        else:
            self._unknown += rest

    def parts(self) -> Parts:
        known = Parts(self.video / 1e6, self._active / 1e6, unknown_s=self._unknown / 1e6)
        if not self.was_monitored:
            return known
        away_s, idle_s = self._away / 1e6, self._idle / 1e6
        return known._replace(away_s=away_s, idle_s=idle_s, n_outside_inputs=self._n_outside)


@lru_cache(maxsize=1024)
def _beat_of(data: str) -> Beat:
    try:
        fields = json.loads(data)
        outside = min(max(int(fields.get("outside", 0)), 0), 10**6)
        return Beat(bool(fields.get("input")), bool(fields.get("media")), outside)
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return Beat()
