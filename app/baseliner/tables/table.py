"""Finding the header in a file, and the wanted columns in the header."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from baseliner.errors import BaselinerError
from baseliner.phrases import some_of
from baseliner.tables.grids import Grid, grids_of

MAX_ROWS = 1_000_000
MAX_ROWS_ABOVE_HEADER = 50
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)")


class Column(NamedTuple):
    field: str
    headers: str
    """Other names for it, separated by spaces, the most telling first."""
    required: bool = False
    sole: bool = False
    """Whether two of its names in one header are too doubtful to choose between."""

    @property
    def keys(self) -> list[str]:
        return [_key(header) for header in (self.field, *self.headers.split())]


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """Field to header, where the usual names do not fit."""
    sheet: str | None = None
    encoding: str | None = None


class Row(NamedTuple):
    number: int
    cells: dict[str, str]
    """By field. A field that has no column is absent."""
    extra: dict[str, str]


@dataclass
class Table:
    path: Path
    encoding: str | None
    headers: dict[str, str]
    other_headers: list[str]
    rows: list[Row] = field(default_factory=list)
    _problems: list[str] = field(default_factory=list)

    @contextmanager
    def checking(self, row: Row) -> Iterator[None]:
        """Note a ValueError against the row and go on, so that one run names every bad row."""
        try:
            yield
        except ValueError as error:
            self._problems.append(f"row {row.number}: {error}")

    def refuse_if_bad(self) -> None:
        if self._problems:
            problems = some_of(self._problems, "\n  ")
            raise BaselinerError(f"Nothing was imported from {self.path}:\n  {problems}")


class _Header(NamedTuple):
    grid: Grid
    number: int
    cells: list[str]
    places: dict[str, int]


def read_table(path: Path, columns: Sequence[Column], options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    fields = [column.field for column in columns]
    if unknown := [name for name in options.columns if name not in fields]:
        raise BaselinerError(f"There is no field {unknown[0]!r}. The fields: {', '.join(fields)}.")
    header = _find_header(path, columns, options)
    names = _unique_names(header.cells)
    for column in columns:
        if column.field in header.places and column.field not in options.columns:
            _refuse_rivals(path, header, column)
    others = [place for place in range(len(names)) if place not in header.places.values()]
    table = Table(
        path,
        header.grid.encoding,
        headers={name: names[place] for name, place in header.places.items()},
        other_headers=[names[place] for place in others if header.cells[place]],
    )
    for number, cells in islice(enumerate(header.grid.rows(), start=1), header.number, None):
        # Rules and code fences have no letter or digit; joined files repeat their header.
        if not any(map(str.isalnum, "".join(cells))) or cells == header.cells:
            continue
        if len(table.rows) == MAX_ROWS:
            raise BaselinerError(f"{path} is over the limit of {MAX_ROWS:,} rows.")
        cells = cells + [""] * (len(names) - len(cells))
        row = Row(
            number,
            {name: cells[place] for name, place in header.places.items()},
            {names[place]: cells[place] for place in others if cells[place]},
        )
        table.rows.append(row)
        with table.checking(row):
            if header.grid.sheet is None and any(cells[len(names) :]):
                raise ValueError("it has more cells than the header; is a separator not in quotes?")
            for name, cell in row.cells.items():
                if _SPREADSHEET_ERROR.fullmatch(cell):
                    raise ValueError(f"{name} holds the spreadsheet error {cell}")
    if not table.rows:
        raise BaselinerError(f"{path} has a header but no rows.")
    return table


def _refuse_rivals(path: Path, header: _Header, column: Column) -> None:
    keys = column.keys if column.sole else [_key(header.cells[header.places[column.field]])]
    named = zip(_unique_names(header.cells), header.cells, strict=True)
    rivals = [name for name, cell in named if _key(cell) in keys]
    if len(rivals) > 1:
        ways = " or ".join(f'--column "{column.field}={name}"' for name in rivals)
        raise BaselinerError(
            f"{path} has {len(rivals)} columns that could be {column.field}. Choose with {ways}."
        )


def _find_header(path: Path, columns: Sequence[Column], options: ReadOptions) -> _Header:
    grids = list(grids_of(path, options.encoding))
    if options.sheet is not None:
        grids = [grid for grid in grids if grid.sheet == options.sheet]
        if not grids:
            raise BaselinerError(f"{path} has no sheet called {options.sheet!r}.")
    needed = {column.field for column in columns if column.required} | set(options.columns)
    candidates = [_best_row(grid, columns, options, needed) for grid in grids]
    fitting = [each for each in candidates if each.places and needed <= each.places.keys()]
    if len(fitting) > 1 and fitting[0].grid.sheet is not None:
        sheets = some_of(repr(each.grid.sheet) for each in fitting)
        raise BaselinerError(f"{path} has such a table on several sheets ({sheets}). Use --sheet.")
    best = max(fitting or candidates, key=lambda each: (len(each.places), len(each.cells)))
    if fitting:
        return best
    missing = sorted(needed - best.places.keys()) or [columns[0].field]
    sought = " or ".join(repr(options.columns.get(name, name)) for name in missing)
    seen = some_of((repr(cell[:30]) for cell in best.cells if cell), limit=20) or "nothing"
    raise BaselinerError(
        f"{path} has no column for {sought}. Row {best.number} reads: {seen}. Add a header row, "
        f"or name the column with --column {missing[0]}=HEADER."
    )


def _best_row(
    grid: Grid, columns: Sequence[Column], options: ReadOptions, needed: set[str]
) -> _Header:
    """The first row that names the most fields, so that titles and notes are passed over."""
    rows = []
    # A wrong separator trips over quotes. With the right one, reading the rows reports it.
    with suppress(BaselinerError):
        for number, cells in enumerate(islice(grid.rows(), MAX_ROWS_ABOVE_HEADER + 1), start=1):
            if any(cells):
                rows.append(_Header(grid, number, cells, _places(cells, columns, options.columns)))
    return max(
        rows,
        key=lambda row: (needed <= row.places.keys(), len(row.places)),
        default=_Header(grid, 1, [], {}),
    )


def _places(
    cells: list[str], columns: Sequence[Column], chosen: Mapping[str, str]
) -> dict[str, int]:
    names = _unique_names(cells)
    keys = [_key(name) for name in names]
    places = {}
    for name, header in chosen.items():
        if header in names or _key(header) in keys:
            places[name] = names.index(header) if header in names else keys.index(_key(header))
    for column in columns:
        if column.field not in chosen:
            found = (keys.index(key) for key in column.keys if key in keys)
            if (place := next((at for at in found if at not in places.values()), None)) is not None:
                places[column.field] = place
    return places


def _unique_names(cells: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(cells, start=1):
        name = cell or f"column {place}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _key(header: str) -> str:
    folded = unicodedata.normalize("NFKC", header).casefold()
    return re.sub(r"[\W_]+", "", folded) or folded
