"""A file as grids of text, before anyone knows where its header is."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from baseliner.errors import BaselinerError
from baseliner.language import recordable, tr, tr_recorded
from baseliner.tables.cells import tidy
from baseliner.tables.table import Unit
from baseliner.text import read_text

MAX_FILE_BYTES = 200 << 20
MAX_UNPACKED_BYTES = 1 << 30

Sheets: TypeAlias = Iterator[tuple[str, Iterable[list[str]]]]
"""Names and rows. A sheet's rows must be read before the next sheet is asked for."""


class Grid(NamedTuple):
    """One way to see the file: a sheet of a workbook, or the text split at one separator."""

    sheet: str | None
    rows: Callable[[], Iterable[list[str]]]
    encoding: str | None = None
    names: list[str] | None = None
    """The columns, in a format that names them itself. Its rows are then all data."""
    unit: Unit = "row"
    numbers: Sequence[int] = ()
    """Where each row is in the file, if not at 1, 2, 3 and so on."""
    repeats: Mapping[int, int] = {}
    """Where the first column holds keys: each row whose key came before, and where it did."""

    def numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        return zip(self.numbers or count(1), self.rows(), strict=False)


def delimited_grids(path: Path, encoding: str | None) -> list[Grid]:
    text, encoding = read_text(path, encoding)
    return [Grid(None, partial(_delimited_rows, path, text, mark), encoding) for mark in ",;\t|"]


def workbook_grids(path: Path) -> list[Grid]:
    read = formatted_sheets if path.suffix.lower() in (".xlsx", ".xlsm") else plain_sheets
    try:
        with reading_workbook(path):
            return [Grid(name, partial(iter, list(rows))) for name, rows in read(path)]
    except BaselinerError as error:
        # It is worded in English for journals, but here it is only shown.
        raise BaselinerError(tr_recorded(str(error))) from error


@contextmanager
def reading_workbook(path: Path) -> Iterator[None]:
    """Refuse a zip bomb, and put a library's failure into words."""
    try:
        if unpacked_size(path) > MAX_UNPACKED_BYTES:
            raise BaselinerError(
                recordable("{name} unpacks to more than the limit of 1 GB.").format(name=path)
            )
        yield
    except (BaselinerError, OSError):
        raise
    except Exception as error:  # Neither library has one base class for a broken workbook.
        text = recordable(
            "{name} cannot be read as a workbook: {error}. Is it damaged or password-protected?"
        )
        raise BaselinerError(text.format(name=path, error=error)) from error


def unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _delimited_rows(path: Path, text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield [tidy(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        message = tr(
            "{path}, line {n}: a quotation mark is not closed or is out of place, or a cell is "
            "too long ({error})."
        )
        raise BaselinerError(message.format(path=path, n=line, error=error)) from error


def formatted_sheets(path: Path) -> Sheets:
    """XLSX only. calamine is faster but hides number formats, and reads a typed "52%" as 0.52."""
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),
        path.open("rb") as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as workbook,
    ):
        for sheet in workbook.worksheets:
            # Some programs write wrong dimensions, which would cut rows off.
            sheet.reset_dimensions()
            rows = (
                [cell_text(cell.value, cell.number_format or "") for cell in row]
                for row in sheet.iter_rows()
            )
            yield sheet.title, rows


def plain_sheets(path: Path) -> Sheets:
    """Any kind of workbook, told by its content."""
    from python_calamine import CalamineWorkbook, CellError

    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            # calamine leaves out the empty columns on the left.
            margin = [""] * (sheet.start[1] if sheet.start else 0)
            rows = (
                margin + [cell_text(at.value if isinstance(at, CellError) else at) for at in row]
                for row in sheet.iter_rows(preserve_errors=True)
            )
            yield name, rows


def cell_text(value: object, number_format: str = "") -> str:
    """A typed cell as the person meant it: 35 and not 35.0, 2:14:56 and not 0.0937."""
    match value:
        case None:
            return ""
        case str():
            return tidy(value)
        case bool():
            return str(value).upper()
        case int() | float():
            return _number_text(value, _format_codes(number_format))
        case datetime() if value.time() != time():
            return value.isoformat(sep=" ")
        case date():
            codes = _format_codes(number_format)
            shows_no_day = "y" in codes and "m" in codes and "d" not in codes
            return value.isoformat()[: 7 if shows_no_day else 10]
        case time():
            return _duration_text(datetime.combine(date.min, value) - datetime.min)  # noqa: DTZ901
        case timedelta():
            return _duration_text(value)
    return tidy(str(value))


def _format_codes(number_format: str) -> str:
    return re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", number_format).lower()


def _number_text(value: float, codes: str) -> str:
    # Spreadsheets keep 15 digits; any beyond are binary noise.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if "%" in codes:
        return f"{(number * 100).normalize():f}%"
    return f"{number:f}".zfill(len(codes) if re.fullmatch("0+", codes) else 0)


def _duration_text(duration: timedelta) -> str:
    minutes, milliseconds = divmod(round(abs(duration.total_seconds()) * 1000), 60_000)
    seconds = f"{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
    return f"{'-' * (duration < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds}"
