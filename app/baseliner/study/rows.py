"""Whole tables at once. The ORM's care for each row would take most of a command's time."""

from collections import namedtuple
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Table
from sqlmodel import Session, SQLModel

Stored = TypeVar("Stored", bound=SQLModel)


def _table_of(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


@cache
def _row_type(model: type[SQLModel]) -> Any:
    return namedtuple(model.__name__, _table_of(model).columns.keys())


def read_all(session: Session, model: type[Stored], *where: ColumnElement[bool]) -> list[Stored]:
    """Read-only stand-ins with the model's fields, in the order of the primary key."""
    session.flush()
    table = _table_of(model)
    found = session.connection().execute(table.select().where(*where).order_by(*table.primary_key))
    return list(map(partial(tuple.__new__, _row_type(model)), found.all()))


def fields_of(row: SQLModel) -> dict[str, Any]:
    """Of a model or a stand-in."""
    return row._asdict() if isinstance(row, tuple) else row.model_dump()


def insert_all(session: Session, model: type[SQLModel], rows: Sequence[Mapping[str, Any]]) -> None:
    """All rows name the same fields. Column by column takes half the time of SQLAlchemy's way."""
    session.flush()
    if not rows:
        return
    table, dialect = _table_of(model), session.connection().dialect
    (fixed, factories), columns = _defaults(model), {}
    for name in {**fixed, **rows[0]}:
        if name in rows[0]:
            values = [row[name] for row in rows]
        else:
            values = [factories[name]() if name in factories else fixed[name] for _ in rows]
        if stored := table.columns[name].type.dialect_impl(dialect).bind_processor(dialect):
            values = list(map(stored, values))
        # sqlite3 is slowest at binding None.
        if not table.columns[name].nullable or values.count(None) < len(values):
            columns[name] = values
    _insert(session, table, columns, list(zip(*columns.values(), strict=True)))


def insert_tuples(session: Session, model: type[SQLModel], rows: list[tuple[Any, ...]]) -> None:
    """Quicker still, for rows that have every column, in order and as SQLite stores it."""
    if rows:
        _insert(session, _table_of(model), _table_of(model).columns.keys(), rows)


def _insert(
    session: Session, table: Table, names: Collection[str], rows: list[tuple[Any, ...]]
) -> None:
    listed, marks = ", ".join(f'"{name}"' for name in names), ", ".join("?" * len(names))
    statement = f"INSERT INTO {table.name} ({listed}) VALUES ({marks})"
    session.connection().exec_driver_sql(statement, rows)


def stand_in(model: type[Stored], **values: object) -> Stored:
    """A new row, not yet stored. Fields that are left out get their default, or None."""
    fixed, factories = _defaults(model)
    row = fixed | {name: make() for name, make in factories.items()} | values
    made: Stored = _row_type(model)._make(row.values())  # Which refuses a misspelt field.
    return made


@cache
def _defaults(model: type[SQLModel]) -> tuple[dict[str, object], dict[str, Any]]:
    fields = {name: model.model_fields[name] for name in _row_type(model)._fields}
    return (
        {name: None if each.is_required() else each.default for name, each in fields.items()},
        {name: each.default_factory for name, each in fields.items() if each.default_factory},
    )
