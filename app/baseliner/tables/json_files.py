"""JSON and JSON Lines as grids: a row for each record, and a column for each key."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.tables.grids import Grid
from baseliner.tables.table import Unit, header_key, place, refuse_too_long
from baseliner.tables.values import Number, Pairs, too_deep, value_text
from baseliner.text import read_text

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
MAX_KEYS = 1_000
_WRAPPERS = {"tasks", "questions", "data", "items", "records", "participants", "attempts"}
_NOT_SPACE = re.compile(r"\S")
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_DECODER = json.JSONDecoder(
    object_pairs_hook=Pairs,
    parse_float=Number,
    parse_int=Number,
    # Python writes a missing number as NaN.
    parse_constant=lambda word: None if word == "NaN" else word,
    strict=False,
)


def json_grids(path: Path, encoding: str | None) -> list[Grid]:
    """The content tells JSON from JSON Lines, since each is often saved under the other's name."""
    text, encoding = read_text(path, encoding)
    text = _FENCE.sub("", text) if text.lstrip().startswith("```") else text
    lines, values = [], []
    for line, value in _values(path, text):
        lines.append(line)
        values.append(value)
        refuse_too_long(path, len(values))
    is_one_line = path.suffix.lower() != ".json" and "\n" not in text.strip()
    if len(values) != 1 or (is_one_line and isinstance(values[0], Pairs)):
        return [_grid(path, values, "line", lines)._replace(encoding=encoding)]
    groups = _groups(values[0])
    return [
        _group_grid(path, group)._replace(
            sheet=name if len(groups) > 1 else None, encoding=encoding
        )
        for name, group in groups
    ]


def _values(path: Path, text: str) -> Iterator[tuple[int, object]]:
    """Each outermost value, with the line that it starts on."""
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A line that was cut short is only noticed on the next.
            at = line if end or path.suffix.lower() != ".json" else error.lineno
            cause = tr("it is not valid JSON ({error})").format(error=error.msg.removesuffix(" at"))
            raise _refusal(path, "line", at, cause) from error
        except RecursionError:
            raise _refusal(path, "line", line, too_deep()) from None
        yield line, value


def _groups(top: object) -> list[tuple[str, object]]:
    """The collections of records that a wrapper holds, or else the whole."""
    if not isinstance(top, Pairs):
        return [("", top)]
    wrapped: list[tuple[str, object]] = [
        (name, value)
        for name, value in top
        if (isinstance(value, list) and any(isinstance(item, Pairs) for item in value))
        or (name.lower() in _WRAPPERS and _is_keyed(value))
    ]
    return wrapped or [("", top)]


def _is_keyed(value: object) -> bool:
    if not isinstance(value, Pairs):
        return False
    return 2 * sum(isinstance(item, Pairs) for _, item in value) > len(value)


def _group_grid(path: Path, group: object) -> Grid:
    if isinstance(group, Pairs):
        group = _from_columns(group) or group
    if isinstance(group, Pairs) and _is_keyed(group):
        return _keyed_grid(path, group)
    records = group if isinstance(group, list) else [group]
    return _grid(path, records, "record", range(1, len(records) + 1))


def _from_columns(group: Pairs) -> list[Pairs] | None:
    """The records of a table saved column by column, as pandas does unless told otherwise."""
    columns, indexes = [], set()
    for _, column in group:
        if isinstance(column, list):
            column = Pairs((str(number), item) for number, item in enumerate(column))
        if not isinstance(column, Pairs) or not all(key.isdigit() for key, _ in column):
            return None
        indexes.add(tuple(key for key, _ in column))
        columns.append([item for _, item in column])
    if len(indexes) != 1:
        return None
    names = [name for name, _ in group]
    return [Pairs(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _keyed_grid(path: Path, group: Pairs) -> Grid:
    numbers = range(1, len(group) + 1)
    inner = _grid(path, [record for _, record in group], "record", numbers)
    names = inner.names or []
    keys = _grid(path, [Pairs([("id", key)]) for key, _ in group], "record", numbers)
    first: dict[str, int] = {}
    return inner._replace(
        # A record's own id comes before its key, which may be only its position.
        names=["key" if "id" in map(header_key, names) else "id", *names],
        rows=lambda: (key + row for key, row in zip(keys.rows(), inner.rows(), strict=True)),
        repeats={
            number: first[key]
            for number, (key, _) in enumerate(group, start=1)
            if first.setdefault(key, number) != number
        },
    )


def _grid(path: Path, records: Sequence[object], unit: Unit, numbers: Sequence[int]) -> Grid:
    if not records:
        raise BaselinerError(tr("{path} is empty.").format(path=path))
    refuse_too_long(path, len(records))
    names: dict[str, str] = {}
    texts = []
    for number, record in zip(numbers, records, strict=True):
        try:
            texts.append(cells := _cells(record))
            names |= {key: value_text(key) for key in cells if key not in names}
            if len(names) > MAX_KEYS:
                text = tr("the records have more than the limit of {n:,} different keys")
                raise ValueError(text.format(n=MAX_KEYS))
        except ValueError as error:
            raise _refusal(path, unit, number, str(error)) from error
    return Grid(
        None,
        lambda: ([cells.get(key, "") for key in names] for cells in texts),
        names=list(names.values()),
        unit=unit,
        numbers=numbers,
    )


def _cells(record: object) -> dict[str, str]:
    if not isinstance(record, Pairs):
        raise ValueError(tr("it is not a JSON object with named fields"))
    cells = {key: value_text(value) for key, value in record}
    if len(cells) < len(record):
        [(key, _)] = Counter(key for key, _ in record).most_common(1)
        raise ValueError(tr("it has the key {key!r} more than once").format(key=key))
    return cells


def _refusal(path: Path, unit: Unit, number: int, cause: str) -> BaselinerError:
    text = tr("{path}, {place}: {cause}.")
    return BaselinerError(text.format(path=path, place=place(unit, number), cause=cause))
