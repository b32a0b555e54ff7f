import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.errors import BaselinerError
from baseliner.journal import AttemptState, Event, Journal, Kind, timing_of
from baseliner.journal.attempt import draft_change
from baseliner.journal.events import verify_chain

HOUR = 3600


def event(kind, wall_s, mono_s=None, run="run", data="{}"):
    mono_s = wall_s if mono_s is None else mono_s
    return Event(0, run, round(wall_s * 1e6), round(mono_s * 1e6), kind, "a", data, b"")


def beat(*args, **kwargs):
    return event(Kind.HEARTBEAT, *args, **kwargs)


@pytest.mark.parametrize(
    ("middle", "lock", "time_s", "span_s"),
    [
        pytest.param([beat(2), beat(7)], (8, 8), 8, 8, id="steady"),
        pytest.param([beat(2), beat(HOUR, 3)], (HOUR + 1, 4), 3, HOUR + 1, id="sleep on macOS"),
        pytest.param(
            [beat(2), beat(HOUR)], (HOUR + 1, HOUR + 1), 3, HOUR + 1, id="sleep on Windows"
        ),
        pytest.param([beat(2), beat(4 - HOUR, 4)], (5 - HOUR, 5), 5, 5 - HOUR, id="clock set back"),
        pytest.param([beat(2, run="earlier"), beat(3)], (4, 4), 1, 4, id="quick restart"),
        pytest.param(
            [event(Kind.BREAK_STARTED, 1), event(Kind.PAGE_LOADED, 2), event(Kind.RESUMED, 4)],
            (6, 6),
            3,
            6,
            id="break",
        ),
    ],
)
def test_time(middle, lock, time_s, span_s):
    events = [event(Kind.QUESTION_SHOWN, 0), *middle, event(Kind.ANSWER_LOCKED, *lock)]
    rated = event(Kind.RATED, lock[0] + 2, lock[1] + 2)
    assert timing_of([*events, rated]) == (time_s, span_s)


@given(st.lists(st.integers(0, 12), max_size=30))
def test_time_is_the_sum_of_the_steps_that_are_not_gaps(steps):
    events = [beat(sum(steps[:number])) for number in range(len(steps) + 1)]
    assert timing_of(events) == (sum(step for step in steps if step <= 5), sum(steps))


@given(st.lists(st.text("ab北😀\n", max_size=8)))
def test_drafts_are_rebuilt_from_their_changes(texts):
    state = AttemptState()
    for text in texts:
        change = {"field": "notes", **draft_change(state.drafts["notes"], text)}
        state.apply(event(Kind.DRAFT_CHANGED, 0, data=json.dumps(change)))
        assert state.drafts["notes"] == text


@given(st.lists(st.text(st.characters()), min_size=2, max_size=6), st.data())
def test_any_edit_breaks_the_chain(texts, data):
    with closing(Journal(None, "study", "P001")) as journal:
        for text in texts:
            journal.append(Kind.PAGE_LOADED, "a", {"title": text})
        identity, _, events = journal.snapshot()
    verify_chain(identity, events)
    at = data.draw(st.integers(0, len(events) - 2))
    field = data.draw(st.sampled_from(Event._fields))
    value = getattr(events[at], field)
    edited = events[at]._replace(**{field: value + 1 if isinstance(value, int) else value * 2})
    for owner, changed in (
        (identity, [*events[:at], edited, *events[at + 1 :]]),
        (identity, [*events[:at], *events[at + 1 :]]),
        (identity._replace(participant_id="P002"), events),
    ):
        with pytest.raises(BaselinerError, match="chain breaks"):
            verify_chain(owner, changed)


def test_the_chain_goes_on_across_runs_and_events_cannot_be_edited(tmp_path):
    for _ in range(2):
        with closing(Journal(tmp_path / "j", "study", "P001")) as journal:
            journal.append(Kind.HEARTBEAT, None, {})
            identity, _, events = journal.snapshot()
    verify_chain(identity, events)
    assert len({each.run_id for each in events}) == 2
    with closing(sqlite3.connect(tmp_path / "j")) as db:
        for statement in ("DELETE FROM events", "UPDATE events SET data = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                db.execute(statement)


def test_a_newer_or_broken_journal_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer")) as db:
        db.execute("PRAGMA user_version = 99")
    (tmp_path / "broken").write_bytes(b"not a database" * 99)
    for name, cause in (("newer", "newer version"), ("broken", "Keep that folder")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(BaselinerError, match=cause):
            Journal(tmp_path / name, "study", "P001")
        assert (tmp_path / name).read_bytes() == before
