"""The events, a piece at a time, so that memory does not grow with the study."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import polars as pl
from sqlmodel import Session, select

from baseliner.collection.branches import branches_of, hash_at
from baseliner.export.frames import read_columns, schema_of
from baseliner.export.privacy import Privacy
from baseliner.files import scratch_in
from baseliner.participants import all_participants
from baseliner.progress import Progress, reporting
from baseliner.study.schema import Assignment, Branch
from baseliner.tables.writing import write_csv

_PIECE = 100_000
_TO_THE_MICROSECOND = "%Y-%m-%dT%H:%M:%S%.6fZ"
_STORED = pl.Schema(
    {
        "seq": pl.Int64,
        "run_id": pl.String,
        "wall_us": pl.Int64,
        "mono_us": pl.Int64,
        "kind": pl.String,
        "assignment_id": pl.String,
        "data": pl.String,
    }
)


def event_frames(session: Session, privacy: Privacy, progress: Progress) -> Iterator[pl.DataFrame]:
    """The first is empty, so that there is always one."""
    schema = schema_of("events")
    yield schema.to_frame()
    people = (each for each in reporting(all_participants(session), progress) if not each.withdrew)
    frames = (frame for each in people for frame in _frames_of(session, each.participant_id))
    for piece in _joined(frames):
        yield privacy.applied("events", piece.select(schema.names()).cast(schema))


def _joined(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Cleaning and writing a frame has a fixed cost, which many short journals would multiply."""
    waiting: list[pl.DataFrame] = []
    for frame in frames:
        waiting.append(frame)
        if sum(map(len, waiting)) >= _PIECE // 4:
            yield pl.concat(waiting, rechunk=True)
            waiting = []
    if waiting:
        yield pl.concat(waiting, rechunk=True)


def write_events(frames: Iterable[pl.DataFrame], folder: Path) -> None:
    def write(frame: pl.DataFrame, piece: Path) -> None:
        frame.write_ipc(piece, compression="lz4")
        write_csv(frame, csv, is_start=piece == pieces[0], times=_TO_THE_MICROSECOND)

    pieces: list[Path] = []
    with scratch_in(folder) as scratch:
        # One piece is written while the next is read.
        with (folder / "events.csv").open("wb") as csv, ThreadPoolExecutor(1) as writer:
            before: Future[None] = writer.submit(lambda: None)
            for frame in frames:
                before.result()
                pieces.append(scratch / str(len(pieces)))
                before = writer.submit(write, frame, pieces[-1])
            before.result()
        pl.scan_ipc(pieces, glob=False).sink_parquet(folder / "events.parquet")


def _frames_of(session: Session, participant_id: str) -> Iterator[pl.DataFrame]:
    theirs = select(Assignment.assignment_id, Assignment.task_id)
    task_ids = dict(session.exec(theirs.where(Assignment.participant_id == participant_id)).all())
    branches = branches_of(session, participant_id)
    for at, branch in enumerate(branches):
        earlier = [other for other in branches[:at] if other.journal_id == branch.journal_id]
        # What the sides of a fork share is written once.
        shared = max((_shared_length(session, branch, other) for other in earlier), default=0)
        for after in range(shared, branch.length, _PIECE):
            source = "events WHERE branch_id = ? AND seq > ? AND seq <= ?"
            found = read_columns(
                session, _STORED, source, (branch.branch_id, after, after + _PIECE)
            )
            yield found.sort("seq").with_columns(
                participant_id=pl.lit(participant_id),
                task_id=pl.col("assignment_id").replace_strict(task_ids, default=None),
                journal_id=pl.lit(branch.journal_id),
                branch=len(earlier) + 1,
                wall_time=pl.col("wall_us"),
                simulated=branch.simulated,
            )


def _shared_length(session: Session, one: Branch, other: Branch) -> int:
    def differ(seq: int) -> bool:
        return hash_at(session, one, seq) != hash_at(session, other, seq)

    return bisect_left(range(1, min(one.length, other.length) + 1), True, key=differ)
