"""Splitting text into cells. A stray quotation mark stays in its cell and swallows no rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from baseliner.progress import Progress, unreported

# The rarer in ordinary text, the earlier: the first of equals wins.
_SEPARATORS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=([^\w\n"])"?\n')
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 200
_REGULAR_SHARE = 0.8


def likeliest_separator(text: str, suffix: str) -> str:
    if declared := _DECLARATION.match(text):
        return declared[1]

    def fit(separator: str) -> int:
        widths = _widths(text, separator)
        split = [rows for width, rows in widths.items() if width > 1]
        # A mark that most rows lack is only punctuation.
        return sum(split) + max(split) if sum(split) * 3 > widths.total() else 0

    best = max(_SEPARATORS, key=fit)
    return best if fit(best) else "\t" if suffix in (".tsv", ".tab") else ","


def is_regular(text: str, separator: str, suffix: str) -> bool:
    """Whether text whose name does not promise a table is one all the same."""
    widths = _widths(text, separator)
    if widths.total() < 2:
        return False
    [(width, rows)] = widths.most_common(1)
    # Lines of prose often have one comma each.
    narrowest = 3 if suffix == ".txt" and separator == "," else 2
    return width >= narrowest and rows >= _REGULAR_SHARE * widths.total()


def _widths(text: str, separator: str) -> Counter[int]:
    rows = filter(any, rows_of(text[:_SAMPLE_CHARACTERS], separator))
    return Counter(map(len, islice(rows, _SAMPLE_ROWS)))


def rows_of(text: str, separator: str, progress: Progress = unreported) -> Iterator[list[str]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = text.removesuffix("\n").split("\n")
    start = 1 if _DECLARATION.match(text) else 0
    while start < len(lines):
        rest = (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        done = start
        try:
            for cells in reader:
                done = start + reader.line_num
                progress(done, len(lines))
                yield list(map(str.strip, cells))
            return
        except csv.Error:
            # The line that tripped the reader may itself be sound, so it gets another try.
            start = max(done + 1, start + reader.line_num - 1)
            yield from (_split_leniently(line, separator) for line in lines[done:start])


def _split_leniently(line: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    sound = r'(?>(?:[^"]++|"")*)'
    with_inner_quotes = rf'[^"]*+(?:(?<!{mark})"[^"]*+(?<!{mark})"[^"]*+)*?'
    cell = rf' *"({sound}|{with_inner_quotes})" *{mark}|([^{mark}]*){mark}'
    return [
        (quoted.replace('""', '"') or bare).strip()
        for quoted, bare in re.findall(cell, line + separator)
    ]
