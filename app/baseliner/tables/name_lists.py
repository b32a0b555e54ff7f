"""Telling a bare list of people's names, which needs no header."""

import re
from collections.abc import Sequence

from baseliner.errors import BaselinerError
from baseliner.tables.grids import Grid
from baseliner.tables.table import Column, header_key

NAME = "name"
_NO_NAME = re.compile(r"[\d@:：]")
_TITLE = re.compile(
    r"\b(people|persons?|list|roster|annotators?|volunteers?|students?|members?|who)\b"
    "|名单|姓名|名字|人员|成员|参与者|志愿者|学生",
    re.IGNORECASE,
)


def is_name_list(grids: Sequence[Grid], columns: Sequence[Column]) -> bool:
    """One column at any separator, under nothing that looks like a heading."""
    if not columns or columns[0].field != NAME or any(grid.names is not None for grid in grids):
        return False
    try:
        rows = [cells for grid in grids for cells in grid.rows() if any(cells)]
    except BaselinerError:
        return False
    if not rows or any(any(rest) or _NO_NAME.search(first) for first, *rest in rows):
        return False
    keys = {key for column in columns for key in column.keys}
    words = {header_key(word).removesuffix("s") for word in re.findall(r"\w+", rows[0][0])}
    return keys.isdisjoint(words) and not _TITLE.search(rows[0][0])
