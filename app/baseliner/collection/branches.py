"""Keeping the longest copy of each journal, and each side of a fork.

The set of longest copies is the same whatever the order in which files arrive.
"""

from enum import StrEnum
from functools import reduce
from operator import iadd
from typing import Any

from sqlmodel import Session, select

from baseliner.journal import Event, Snapshot
from baseliner.journal.events import events_from
from baseliner.language import translatable
from baseliner.study.schema import Branch, StoredEvent

_AT_ONCE = 100


class Arrival(StrEnum):
    NEW = translatable("new")
    KNOWN = translatable("nothing new")
    FORK = translatable("a fork of a known journal")
    WITHDRAWN = "withdrawn"


def branches_of(session: Session, participant_id: str) -> list[Branch]:
    """In an order that does not depend on when they were collected."""
    found = session.exec(select(Branch).where(Branch.participant_id == participant_id))
    return sorted(found, key=lambda branch: (branch.journal_id, branch.head))


def merge_snapshot(session: Session, snapshot: Snapshot) -> tuple[Arrival, Branch]:
    identity, events = snapshot.identity, snapshot.events
    same_journal = [
        branch
        for branch in branches_of(session, identity.participant_id)
        if branch.journal_id == identity.journal_id
    ]
    for branch in same_journal:
        shared = min(branch.length, len(events))
        if hash_at(session, branch, shared) == events[shared - 1].hash:
            arrival = Arrival.NEW if len(events) > branch.length else Arrival.KNOWN
            break
    else:
        arrival = Arrival.FORK if same_journal else Arrival.NEW
        branch = Branch(**identity._asdict(), length=0, head=b"")
        session.add(branch)
        session.flush()
    if fresh := events[branch.length :]:
        _insert(session, branch, fresh)
        branch.length, branch.head = len(events), events[-1].hash
    return arrival, branch


def _insert(session: Session, branch: Branch, events: list[Event]) -> None:
    """Many rows to a statement, which takes a third less time than one."""
    start = f"INSERT INTO events (branch_id, {', '.join(Event._fields)}) VALUES "
    row, width = f"({branch.branch_id}, ?, ?, ?, ?, ?, ?, ?, ?)", len(Event._fields)
    flat: list[Any] = reduce(iadd, events, [])
    # sqlite3 searches for an adapter for each bytes object, but takes a bytearray as it is.
    flat[width - 1 :: width] = map(bytearray, flat[width - 1 :: width])
    cut = len(flat) - len(flat) % (_AT_ONCE * width)
    for values, size in ((flat[:cut], _AT_ONCE), (flat[cut:], 1)):
        step = size * width
        if groups := [tuple(values[at : at + step]) for at in range(0, len(values), step)]:
            session.connection().exec_driver_sql(start + ", ".join([row] * size), groups)


def hash_at(session: Session, branch: Branch, seq: int) -> bytes:
    at_seq = select(StoredEvent.hash).where(
        StoredEvent.branch_id == branch.branch_id, StoredEvent.seq == seq
    )
    return session.exec(at_seq).one()


def events_of(session: Session, branch: Branch, assignment_id: str | None = None) -> list[Event]:
    rows = session.connection().exec_driver_sql(
        f"SELECT {', '.join(Event._fields)} FROM events "
        "WHERE branch_id = ?1 AND (?2 IS NULL OR assignment_id = ?2) ORDER BY seq",
        (branch.branch_id, assignment_id),
    )
    return events_from(rows.all())
