"""Transactions on the study's database, and its format version."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import NullPool
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session, create_engine

from baseliner.errors import BaselinerError, refuse_newer
from baseliner.language import tr
from baseliner.study.audit import Action, note
from baseliner.study.backups import DamagedStudyError, Occasion, make_backup

FORMAT = 5
"""The number of the latest Alembic revision."""
_WAIT_FOR_OTHER_WRITER_S = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    """Holds no connection between transactions, so the folder can be copied whenever it is idle."""

    def __init__(self, path: Path, via: str = ""):
        self.path, self._via = path, via
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=NullPool,
            json_serializer=_to_json,
            json_deserializer=_from_json,
        )

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=_WAIT_FOR_OTHER_WRITER_S, isolation_level=None)
        try:
            db.executescript("PRAGMA foreign_keys=ON; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON")
        except sqlite3.Error:
            db.close()
            raise
        return db

    @contextmanager
    def transaction(self, *, write: bool, other: Path | None = None) -> Iterator[Session]:
        """A writer takes its lock first, so that what it reads stays true until it commits."""
        try:
            with Session(self._engine, expire_on_commit=False, info={"via": self._via}) as session:
                if other:
                    session.connection().exec_driver_sql("ATTACH ? AS other", (str(other),))
                session.connection().exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield session
                if write:
                    session.commit()
        except (DatabaseError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "orig", error)
            text = tr("The study's database {path}: {problem}.")
            message = text.format(path=self.path, problem=cause)
            if getattr(cause, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                raise DamagedStudyError(message) from error
            raise BaselinerError(message) from error

    def create(self) -> None:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        with self.transaction(write=True) as session:
            _migrate(session)

    def vacuum(self) -> None:
        """Pages freed by earlier changes, and the log beside the file, may still hold words."""
        with self.transaction(write=False) as session:
            session.commit()
            session.connection().exec_driver_sql("VACUUM")
            session.connection().exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def bring_up_to_date(self) -> None:
        with self.transaction(write=False) as session:
            if _format_of(session) == FORMAT:
                return
        with self.transaction(write=True) as session:
            if (version := _format_of(session)) < FORMAT:  # Another program may have been quicker.
                make_backup(self.path.parent, Occasion.MIGRATION)
                _migrate(session)
                note(session, Action.MIGRATED, old=version, new=FORMAT)


def _to_json(value: object) -> str:
    """Most cells are empty, and json takes as long over one as SQLite does over its row."""
    return "null" if value is None else "[]" if value == [] else json.dumps(value)


def _from_json(text: str) -> object:
    return None if text == "null" else [] if text == "[]" else json.loads(text)


def _format_of(session: Session) -> int:
    run = session.connection().exec_driver_sql
    if not run("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").scalar():
        raise DamagedStudyError(tr("The study's database is empty."))
    revision = str(run("SELECT version_num FROM alembic_version").scalar())
    version = int(revision) if revision.isdigit() else FORMAT + 1
    refuse_newer(tr("This study"), version, FORMAT)
    return version


def _migrate(session: Session) -> None:
    # Imported here because it would add a fifth to the start-up of every command.
    from alembic import command, config

    settings = config.Config()
    scripts = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", scripts.replace("%", "%%"))
    settings.attributes["connection"] = session.connection()
    command.upgrade(settings, "head")
