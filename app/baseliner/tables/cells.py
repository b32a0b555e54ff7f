"""What the text in a cell means. Each function raises ValueError with the cause."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Iterable
from functools import lru_cache

from baseliner.language import tr

MAX_ID_LENGTH = 200
SPREADSHEET_ERRORS = frozenset(
    ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!")
)
_MISSING = {"", "-", "na", "n/a", "nan", "none", "null"}
_YES = {"1", "true", "t", "yes", "y", "correct", "right", "✓", "✔", "√", "是", "对", "正确"}
_NO = {"0", "false", "f", "no", "n", "wrong", "incorrect", "✗", "✘", "×", "否", "错", "错误"}
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_SECONDS = {
    point: re.compile(
        rf"(\d{{1,9}}|[1-9]\d{{0,2}}([{group}]\d{{3}}){{1,2}})([{point}]\d+)?(e[+-]?0?\d)?"
    )
    for point, group in ((".", ","), (",", "."))
}
# NumPy prints a list with no commas between its items.
_LIST_ITEM = re.compile(
    r"""("(?>(?:[^"\\]++|\\.)*)"|'(?>(?:[^'\\]++|\\.)*)'"""
    r"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|[Tt]rue|[Ff]alse|null|None|nan|NaN)"
    r"""(?:\s*,\s*|(?<=['"])\s+|\s*\Z)"""
)


def clean_id(text: str, what: str) -> str:
    """12.0, full-width digits and a closing dot are all ways that 12 gets written."""
    if text.isascii() and text.isalnum() and len(text) <= MAX_ID_LENGTH:
        return text
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    cleaned = re.sub(r"^(\d+)\.0+$", r"\1", spaced).removesuffix(".")
    if not cleaned:
        raise ValueError(tr("the {what} is empty").format(what=tr(what)))
    if len(cleaned) > MAX_ID_LENGTH or not cleaned.isprintable():
        cause = tr("the {what} is over {n} characters or is not printable")
        raise ValueError(cause.format(what=tr(what), n=MAX_ID_LENGTH))
    return cleaned


def id_key(identifier: str) -> str:
    """Ids that differ only in letter case are the same."""
    return identifier.casefold()


def says_nothing(text: str) -> bool:
    """Whether it stands for an empty cell. Letter case matters, as Na and Nan are names."""
    return (
        text in ("NA", "nan", "NaN")
        or text in SPREADSHEET_ERRORS
        or _plain(text) in ("", "-", "—", "/", "n/a", "none", "null", "无")
    )


def list_items(text: str) -> list[str] | None:
    """The items of a flat list as JSON or Python writes it, or None for any other text.

    Python's own parser would read 1.10 as 1.1, and ['a' 'b'] as one item.
    """
    if not (text.startswith("[") and text.endswith("]")):
        return None
    inside, items, at = text[1:-1].strip(), [], 0
    while at < len(inside):
        if not (found := _LIST_ITEM.match(inside, at)):
            return None
        item, at = found[1], found.end()
        if item[0] in "\"'":
            try:
                items.append(_unquoted(item))
            except (ValueError, SyntaxError):
                return None
        elif not says_nothing(item):
            items.append(item)
    return [tidied for item in items if (tidied := tidy(item))]


def _unquoted(item: str) -> str:
    if "\\" not in item:
        return item[1:-1]
    try:
        text: str = json.loads(item, strict=False)
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            text = ast.literal_eval(item)
    text.encode()  # Half of a character could not be stored.
    return text


def parse_list(text: str) -> list[str]:
    """Ids or names, in order and without repeats. A space does not separate them."""
    text = text.strip()
    items = list_items(text)
    if items is None:
        inside = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        parts = map(str.strip, re.split(r"[,;|，；、｜\r\n]", inside))
        items = [part for part in parts if not says_nothing(part)]
    return list(dict.fromkeys(items))


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\xa0", " ")).strip()


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


@lru_cache(maxsize=64)
def parse_yes_or_no(text: str, field: str) -> bool | None:
    word = re.sub(r"^([01])[.,]0+$", r"\1", _plain(text))
    if word in _MISSING or word == "undecided":
        return None
    if word not in _YES and word not in _NO:
        cause = tr("{field} is {text!r}; use 1, 0 or nothing")
        raise ValueError(cause.format(field=field, text=text))
    return word in _YES


def parse_difficulty(text: str) -> int | None:
    word = _plain(text)
    if word in _MISSING:
        return None
    if not re.fullmatch(r"[1-5]([.,]0+)?", word):
        cause = tr("difficulty is {text!r}; use a whole number from 1 to 5")
        raise ValueError(cause.format(text=text))
    return int(word[0])


def _digits(text: str) -> str:
    if not text.strip("0123456789.,"):
        return text
    ungrouped = re.sub(r"(?<=\d)[ '](?=\d{3})", "", _plain(text))
    return re.sub(r"(?<=\d) *(s|secs?|seconds?|秒)$", "", ungrouped)


def decimal_mark(column: Iterable[str]) -> str | None:
    """The mark that a column's unambiguous numbers agree on, if they do."""
    marks = set()
    for number in map(_digits, column):
        last = max(".,", key=number.rfind)
        if last in number and ":" not in number and not _EITHER_MARK.fullmatch(number):
            only_groups = number.count(last) > 1
            marks.add({".": ",", ",": "."}[last] if only_groups else last)
    return marks.pop() if len(marks) == 1 else None


def parse_seconds(text: str, mark: str | None) -> float | None:
    number = _digits(text)
    if number in _MISSING:
        return None
    if clock := _CLOCK.fullmatch(number):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
    if mark is None and "," in number:
        cause = tr("time_s is {text!r}; the comma could mark decimals or thousands")
        raise ValueError(cause.format(text=text))
    point, group = (",", ".") if mark == "," else (".", ",")
    if not _SECONDS[point].fullmatch(number):
        cause = tr("time_s is {text!r}; use seconds, or h:mm:ss")
        raise ValueError(cause.format(text=text))
    return float(number.replace(group, "").replace(point, "."))
