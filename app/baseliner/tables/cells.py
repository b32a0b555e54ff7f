"""What the text in a cell means. Each function raises ValueError with the cause."""

import re
import unicodedata
from collections.abc import Iterable

MAX_ID_LENGTH = 200
_MISSING = {"", "-", "na", "n/a", "nan", "none", "null"}
_YES = {"1", "true", "t", "yes", "y", "correct", "right", "✓", "✔", "√", "是", "对", "正确"}
_NO = {"0", "false", "f", "no", "n", "wrong", "incorrect", "✗", "✘", "×", "否", "错", "错误"}
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def clean_id(text: str, what: str) -> str:
    """12.0, full-width digits and a closing dot are all ways that 12 gets written."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    cleaned = re.sub(r"^(\d+)\.0+$", r"\1", spaced).removesuffix(".")
    if not cleaned:
        raise ValueError(f"the {what} is empty")
    if len(cleaned) > MAX_ID_LENGTH or not cleaned.isprintable():
        raise ValueError(f"the {what} is over {MAX_ID_LENGTH} characters or is not printable")
    return cleaned


def id_key(identifier: str) -> str:
    """Ids that differ only in letter case are the same."""
    return identifier.casefold()


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def parse_yes_or_no(text: str, field: str) -> bool | None:
    word = re.sub(r"^([01])[.,]0+$", r"\1", _plain(text))
    if word in _MISSING or word == "undecided":
        return None
    if word not in _YES and word not in _NO:
        raise ValueError(f"{field} is {text!r}; use 1, 0 or nothing")
    return word in _YES


def parse_difficulty(text: str) -> int | None:
    word = _plain(text)
    if word in _MISSING:
        return None
    if not re.fullmatch(r"[1-5]([.,]0+)?", word):
        raise ValueError(f"difficulty is {text!r}; use a whole number from 1 to 5")
    return int(word[0])


def _digits(text: str) -> str:
    ungrouped = re.sub(r"(?<=\d)[ '](?=\d{3})", "", _plain(text))
    return re.sub(r"(?<=\d) *(s|secs?|seconds?|秒)$", "", ungrouped)


def decimal_mark(column: Iterable[str]) -> str | None:
    """The mark that a column's unambiguous numbers agree on, if they do."""
    marks = set()
    for number in map(_digits, column):
        used = re.findall(r"[.,]", number)
        if used and ":" not in number and not _EITHER_MARK.fullmatch(number):
            only_groups = used.count(used[-1]) > 1
            marks.add({".": ",", ",": "."}[used[-1]] if only_groups else used[-1])
    return marks.pop() if len(marks) == 1 else None


def parse_seconds(text: str, mark: str | None) -> float | None:
    number = _digits(text)
    if number in _MISSING:
        return None
    if clock := re.fullmatch(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)", number):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
    if mark is None and "," in number:
        raise ValueError(f"time_s is {text!r}; the comma could mark decimals or thousands")
    point, group = (",", ".") if mark == "," else (".", ",")
    whole = rf"\d{{1,9}}|[1-9]\d{{0,2}}([{group}]\d{{3}}){{1,2}}"
    if not re.fullmatch(rf"({whole})([{point}]\d+)?(e[+-]?0?\d)?", number):
        raise ValueError(f"time_s is {text!r}; use seconds, or h:mm:ss")
    return float(number.replace(group, "").replace(point, "."))
