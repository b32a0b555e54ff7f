"""Reading a whole table, or its first rows for a preview."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.phrases import some_of
from baseliner.tables.cells import SPREADSHEET_ERRORS
from baseliner.tables.formats import grids_of
from baseliner.tables.grids import Grid
from baseliner.tables.header import Header, find_header, needed_fields
from baseliner.tables.table import (
    ROW_NUMBER,
    Column,
    ReadOptions,
    Row,
    Table,
    place,
    refuse_too_long,
)

GLIMPSE_ROWS = 20


class MissingColumnError(BaselinerError):
    """The file can be read, but no header in it has the columns that are needed."""


@dataclass(frozen=True)
class Glimpse:
    sheets: list[str]
    """A workbook's sheets, or the lists of a JSON file that holds several."""
    sheet: str | None
    encoding: str | None
    header_row: int
    """0 where there is none, and always 1 in JSON and Parquet."""
    names: list[str]
    mapped: dict[str, str]
    """Field to one of `names`, or to `ROW_NUMBER` where that was asked for."""
    rows: list[list[str]]
    rivals: dict[str, list[str]] = field(default_factory=dict)
    """Fields that are not mapped because several columns could be meant."""
    spread: dict[str, list[str]] = field(default_factory=dict)
    """All columns of each numbered field, the mapped one among them."""


def glimpse(path: Path, columns: Sequence[Column], options: ReadOptions | None = None) -> Glimpse:
    """How `read_table` sees the file. What it would refuse to guess is left for the user."""
    options = options or ReadOptions()
    grids = _grids(path, columns, options)
    header = _likeliest(_headers(path, grids, columns, options))
    rivals = _rivals(header, columns, options)
    width = len(header.cells)
    return Glimpse(
        [grid.sheet for grid in grids if grid.sheet is not None],
        header.grid.sheet,
        header.grid.encoding,
        header.number,
        header.names,
        _mapped(_without(header, rivals), columns, options),
        [(cells + [""] * width)[:width] for _, cells in islice(header.rows(), GLIMPSE_ROWS)],
        rivals,
        _spread(header, columns),
    )


def read_table(path: Path, columns: Sequence[Column], options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    header = _sole_header(path, columns, options)
    names, places = header.names, header.places
    others = {name: at for at, name in enumerate(names) if at not in places.values()}
    spread = _spread(header, columns)
    taken = {name for each in spread.values() for name in each}
    named = [name for name, at in others.items() if header.cells[at] or not header.number]
    table = Table(
        path,
        header.grid.encoding,
        headers=_mapped(header, columns, options),
        other_headers=[name for name in named if name not in taken],
        spread=spread,
        unit=header.grid.unit,
    )
    counted = table.headers.keys() - places.keys()
    lenient = {column.field for column in columns if column.lenient}
    for ordinal, (number, cells) in enumerate(header.rows(), start=1):
        refuse_too_long(path, ordinal)
        padded = cells + [""] * (len(names) - len(cells))
        row = Row(
            number,
            {name: padded[at] for name, at in places.items()},
            {name: padded[at] for name, at in others.items() if padded[at]},
        )
        row.cells.update(dict.fromkeys(counted, str(ordinal)))
        table.rows.append(row)
        with table.checking(row):
            _check_shape(header, number, cells)
            _check_errors(row, lenient)
    if not table.rows:
        raise BaselinerError(tr("{path} has a header but no rows.").format(path=path))
    return table


def _check_shape(header: Header, number: int, cells: list[str]) -> None:
    grid, width = header.grid, len(header.cells)
    is_delimited = grid.sheet is None and grid.names is None
    if is_delimited and not header.number and (len(cells) < width or any(cells[width:])):
        text = tr("it has {n} cells where other rows have {usual}; is a separator not in quotes?")
        raise ValueError(text.format(n=len(cells), usual=width))
    if is_delimited and any(cells[width:]):
        raise ValueError(tr("it has more cells than the header; is a separator not in quotes?"))
    # Keys that are read as a field are checked as that field.
    if number in grid.repeats and 0 not in header.places.values():
        first = place(grid.unit, grid.repeats[number])
        raise ValueError(tr("the key {key} is also in {place}").format(key=cells[0], place=first))


def _check_errors(row: Row, lenient: set[str]) -> None:
    for name, cell in row.cells.items():
        if cell in SPREADSHEET_ERRORS:
            if name not in lenient:
                text = tr("{field} holds the spreadsheet error {error}")
                raise ValueError(text.format(field=name, error=cell))
            row.cells[name] = ""


def _grids(path: Path, columns: Sequence[Column], options: ReadOptions) -> list[Grid]:
    fields = [column.field for column in columns]
    if unknown := [name for name in options.columns if name not in fields]:
        text = tr("There is no field {field!r}. The fields: {fields}.")
        raise BaselinerError(text.format(field=unknown[0], fields=", ".join(fields)))
    if (options.header_row or 0) < 0:
        raise BaselinerError(tr("The header's row is counted from 1, or is 0 if there is none."))
    return grids_of(path, options.encoding)


def _headers(
    path: Path, grids: list[Grid], columns: Sequence[Column], options: ReadOptions
) -> list[Header]:
    wanted = [grid for grid in grids if options.sheet in (None, grid.sheet)]
    if not wanted:
        text = tr("{path} has no sheet called {sheet!r}.")
        raise BaselinerError(text.format(path=path, sheet=options.sheet))
    return [find_header(grid, columns, options) for grid in wanted]


def _likeliest(headers: list[Header]) -> Header:
    return max(
        headers, key=lambda each: (each.evenness, each.fits, len(each.places), len(each.cells))
    )


def _sole_header(path: Path, columns: Sequence[Column], options: ReadOptions) -> Header:
    headers = _headers(path, _grids(path, columns, options), columns, options)
    sheets = [each.grid.sheet for each in headers if each.fits and each.grid.sheet is not None]
    if len(sheets) > 1:
        text = tr("{path} has such a table on several sheets ({sheets}). Choose one.")
        raise BaselinerError(
            text.format(path=path, sheets=some_of(map(repr, sheets))), hint="Use --sheet NAME."
        )
    header = _likeliest(headers)
    if not header.fits:
        raise _missing(path, header, columns, options)
    rivals = _rivals(header, columns, options)
    for column in columns:
        if (names := rivals.get(column.field)) and not column.lenient:
            text = tr("{path} has {n} columns that could be {field}: {names}. Choose one.")
            ways = " or ".join(f'--column "{column.field}={name}"' for name in names)
            raise BaselinerError(
                text.format(path=path, n=len(names), field=column.field, names=some_of(names)),
                hint=f"Use {ways}.",
            )
    return _without(header, rivals)


def _missing(
    path: Path, header: Header, columns: Sequence[Column], options: ReadOptions
) -> MissingColumnError:
    needed = needed_fields(columns, options.columns)
    missing = [name for name in needed if name not in header.places] or [columns[0].field]
    sought = ", ".join(repr(options.columns.get(name) or name) for name in missing)
    cells = header.cells if header.number else header.names
    seen = some_of((repr(cell[:30]) for cell in cells if cell), limit=20)
    hint = f"Name the column with --column {missing[0]}=HEADER."
    if not seen:
        text = tr("{path} has no column for {sought}, and no header.")
    elif header.number and header.grid.names is None:
        text = tr("{path} has no column for {sought}. Row {n} reads: {seen}.")
        hint += " If that row is not the header, use --header-row N, or 0 for none."
    else:
        text = tr("{path} has no column for {sought}. Its columns: {seen}.")
    return MissingColumnError(
        text.format(path=path, sought=sought, n=header.number, seen=seen), hint=hint
    )


def _rivals(
    header: Header, columns: Sequence[Column], options: ReadOptions
) -> dict[str, list[str]]:
    unchosen = (column for column in columns if column.field not in options.columns)
    return {column.field: names for column in unchosen if (names := header.rivals(column))}


def _spread(header: Header, columns: Sequence[Column]) -> dict[str, list[str]]:
    numbered = (column for column in columns if column.numbered and column.field in header.places)
    return {column.field: header.spread(column) for column in numbered}


def _without(header: Header, rivals: dict[str, list[str]]) -> Header:
    return header._replace(
        places={name: at for name, at in header.places.items() if name not in rivals}
    )


def _mapped(header: Header, columns: Sequence[Column], options: ReadOptions) -> dict[str, str]:
    names = header.names
    found = {name: names[at] for name, at in header.places.items()}
    found |= {name: chosen for name, chosen in options.columns.items() if chosen == ROW_NUMBER}
    return {column.field: found[column.field] for column in columns if column.field in found}
