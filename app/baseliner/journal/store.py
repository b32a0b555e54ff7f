"""The journal on disk. Plain sqlite3 keeps the participant's start-up short."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeAlias

from baseliner.errors import BaselinerError, refuse_newer
from baseliner.ids import new_id
from baseliner.journal.events import Event, Identity, Kind, Snapshot, events_from, link
from baseliner.language import tr

Clock: TypeAlias = Callable[[], tuple[int, int]]
"""Gives wall time and monotonic time, in microseconds."""

# One entry for each format version. New journals pass through all; none may rewrite an event.
_MIGRATIONS = (
    """
    CREATE TABLE identity (
        study_id TEXT NOT NULL, participant_id TEXT NOT NULL,
        journal_id TEXT NOT NULL, simulated INTEGER NOT NULL
    );
    CREATE TABLE kits (kit_id TEXT PRIMARY KEY, envelope BLOB NOT NULL, path TEXT);
    CREATE TABLE events (
        seq INTEGER PRIMARY KEY, run_id TEXT NOT NULL,
        wall_us INTEGER NOT NULL, mono_us INTEGER NOT NULL,
        kind TEXT NOT NULL, assignment_id TEXT, data TEXT NOT NULL, hash BLOB NOT NULL
    );
    CREATE TRIGGER events_stay BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
    CREATE TRIGGER events_remain BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
    """,
    # Only new kinds of event, but format 1 would misread a time-out or a second viewing.
    "SELECT 1",
    # Likewise, format 2 would take a review for an unfinished attempt.
    "SELECT 1",
)
FORMAT = len(_MIGRATIONS)
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class SaveError(BaselinerError):
    """The journal could not be written. What it held before is intact."""


def system_clock() -> tuple[int, int]:
    return time.time_ns() // 1000, time.monotonic_ns() // 1000


class Journal:
    """One run's handle on a journal. With no path it lives in memory, as bots' journals do."""

    def __init__(
        self,
        path: Path | None,
        study_id: str,
        participant_id: str,
        *,
        simulated: bool = False,
        clock: Clock = system_clock,
    ):
        self._path, self._clock, self._run_id = path, clock, new_id()[:12]
        self._db = sqlite3.connect(path or ":memory:", isolation_level=None)
        try:
            self._prepare(Identity(study_id, participant_id, new_id(), simulated))
        except BaseException:
            self._db.close()
            raise

    def _prepare(self, if_new: Identity) -> None:
        try:
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            refuse_newer(tr("Your saved work"), version, FORMAT)
            self._db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA fullfsync=ON"
            )
            for number, script in enumerate(_MIGRATIONS[version:], start=version + 1):
                self._db.executescript(f"BEGIN; {script}; PRAGMA user_version={number}; COMMIT")
            stored = self._db.execute("SELECT * FROM identity").fetchone()
            if not stored:
                self._db.execute("INSERT INTO identity VALUES (?, ?, ?, ?)", if_new)
            last = self._db.execute("SELECT seq, hash FROM events ORDER BY seq DESC").fetchone()
        except sqlite3.Error as error:
            text = tr(
                "Your saved work in {path} cannot be opened: {error}. "
                "Keep that folder as it is and tell the study's coordinator."
            )
            raise BaselinerError(text.format(path=self._path, error=error)) from error
        self.identity = Identity._make((*stored[:3], bool(stored[3]))) if stored else if_new
        self._seq: int = last[0] if last else 0
        self._head: bytes = last[1] if last else self.identity.genesis

    def append(
        self,
        kind: Kind,
        assignment_id: str | None,
        data: Mapping[str, object],
        *,
        durable: bool = False,
    ) -> Event:
        """Commit one event. Any event survives a crash; a durable one also a power cut."""
        # Pages and clipboards can supply half a surrogate pair, which UTF-8 cannot store.
        text = _encode(data).encode(errors="replace").decode() if data else "{}"
        fields = (self._seq + 1, self._run_id, *self._clock(), kind.value, assignment_id, text)
        event = Event(*fields, link(self._head, fields))
        with self._saving(durable):
            self._db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", event)
        self._seq, self._head = event.seq, event.hash
        return event

    def keep_kit(self, kit_id: str, envelope: bytes, path: Path | None) -> None:
        with self._saving(durable=True):
            self._db.execute(
                "INSERT INTO kits VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET path = excluded.path",
                (kit_id, envelope, path and str(path)),
            )

    def kit_path(self, kit_id: str) -> Path:
        """Where the kit was when it was last opened."""
        query = "SELECT path FROM kits WHERE kit_id = ?"
        return Path(self._db.execute(query, (kit_id,)).fetchone()[0])

    def snapshot(self) -> Snapshot:
        """Everything up to one moment. For a journal on disk, any thread may call this."""
        if self._path is None:
            return self._read(self._db)
        with closing(sqlite3.connect(self._path, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            return self._read(reader)

    def close(self) -> None:
        self._db.close()

    def _read(self, db: sqlite3.Connection) -> Snapshot:
        envelopes = [raw for (raw,) in db.execute("SELECT envelope FROM kits ORDER BY rowid")]
        events = events_from(db.execute("SELECT * FROM events ORDER BY seq"))
        return Snapshot(self.identity, envelopes, events)

    @contextmanager
    def _saving(self, durable: bool) -> Iterator[None]:
        try:
            if durable:
                self._db.execute("PRAGMA synchronous=FULL")
            yield
            if durable:
                self._db.execute("PRAGMA synchronous=NORMAL")
        except sqlite3.Error as error:
            raise SaveError(
                tr("Your work cannot be saved: {error}.").format(error=error)
            ) from error
