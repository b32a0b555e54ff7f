"""One JSON Lines file for each attempt, with its events on its own clock."""

import json
from pathlib import Path

import polars as pl
from sqlmodel import Session

from baseliner.analysis import Findings
from baseliner.collection.branches import branches_of, events_of
from baseliner.collection.derive import attempt_id_of
from baseliner.export.privacy import Privacy
from baseliner.journal import AttemptState, Event, by_assignment, on_the_clock
from baseliner.progress import Progress, reporting


def write_trails(
    session: Session, findings: Findings, privacy: Privacy, folder: Path, progress: Progress
) -> None:
    folder.mkdir()
    attempts = {
        each.attempt.attempt_id: each for each in findings.attempts if each.attempt.journal_id
    }
    for person in reporting(
        dict.fromkeys(each.attempt.participant_id for each in attempts.values()), progress
    ):
        tries = [
            own
            for branch in branches_of(session, person)
            for own in by_assignment(events_of(session, branch)).values()
        ]
        # Where the sides of a fork share an attempt, the longer copy comes last.
        by_id = {attempt_id_of(AttemptState.of(own), own): own for own in sorted(tries, key=len)}
        for attempt_id in by_id.keys() & attempts.keys():
            text = _lines(by_id[attempt_id], privacy, attempts[attempt_id].simulated)
            (folder / f"{privacy.attempt(attempt_id)}.jsonl").write_bytes(text.encode())


def _lines(events: list[Event], privacy: Privacy, simulated: bool) -> str:
    times = [at_us / 1e6 for _, at_us in on_the_clock(events)]
    # The rating comes after the clock has stopped.
    times += times[-1:] * (len(events) - len(times))
    frame = pl.DataFrame(
        {"kind": [each.kind for each in events], "data": [each.data for each in events]}
    )
    kinds = {kind: json.dumps(kind) for kind in frame["kind"].unique()}
    mark = ', "simulated": true' * simulated
    return "".join(
        f'{{"seq": {event.seq}, "at_s": {at_s}, "kind": {kinds[event.kind]}, '
        f'"data": {data}{mark}}}\n'
        for event, at_s, data in zip(
            events, times, privacy.applied("events", frame)["data"], strict=True
        )
    )
