"""VideoDR's task file, which has no header: id, question, answer, category, difficulty."""

import re
from dataclasses import replace
from pathlib import Path

from baseliner.tables import ReadOptions, Table, glimpse

_FIELDS = ("task_id", "question", "reference", "category")
_FIFTH, _DIFFICULTY = "column 5", "difficulty"
_MAX_HEADER_BYTES = 25
_ASKS = re.compile("[?？]")
_FILE = re.compile(r"\w+://\S+|[\w./-]+\.\w{3,4}", re.ASCII)


def headerless(path: Path, options: ReadOptions) -> ReadOptions | None:
    """How to read the file by position, if it is laid out like VideoDR's."""
    seen = glimpse(path, (), replace(options, columns={}, header_row=0))
    if seen.header_row or len(seen.sheets) > 1 or not _fits(seen.rows):
        return None
    free = {
        field: name
        for field, name in zip(_FIELDS, seen.names, strict=False)
        if name not in options.columns.values()
    }
    return replace(options, columns=free | dict(options.columns), header_row=0)


def with_difficulty_named(table: Table) -> Table:
    """It is no field of a task, so it is kept like any other column."""
    by_position = {field: f"column {n}" for n, field in enumerate(_FIELDS, start=1)}
    if table.headers == by_position and table.other_headers == [_FIFTH]:
        table.other_headers = [_DIFFICULTY]
        for row in table.rows:
            if _FIFTH in row.extra:
                row.extra[_DIFFICULTY] = row.extra.pop(_FIFTH)
    return table


def _fits(rows: list[list[str]]) -> bool:
    columns = list(zip(*rows, strict=True))
    if len(columns) < 3 or any(map(any, columns[5:])):
        return False
    ids, questions = columns[:2]
    is_longest = max(columns, key=lambda cells: sum(map(len, cells))) is questions
    holds_questions = is_longest or all(map(_ASKS.search, questions))
    return holds_questions and not _FILE.fullmatch(questions[0]) and _is_task(ids, questions[0])


def _is_task(ids: tuple[str, ...], question: str) -> bool:
    """Whether the first row is like those below it, which a header is not."""
    shapes = [re.sub(r"\d+(\.0*)?", "0", each.casefold()) for each in ids]
    has_id = "0" in shapes[0] and 2 * shapes.count(shapes[0]) > len(shapes)
    # In bytes, since a Chinese sentence needs about a third of the characters.
    is_sentence = bool(_ASKS.search(question)) or len(question.encode()) > _MAX_HEADER_BYTES
    return has_id and (is_sentence or ids[:2] == ("1", "2"))
