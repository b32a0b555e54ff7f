"""Dropping the differences of case, width, script and punctuation that carry no meaning."""

from collections.abc import Callable, Sequence
from functools import cache

from baseliner.grading.rules.matching import normalise
from baseliner.grading.rules.patterns import HAN, compiled

_TOKEN = rf"[0-9]+(?:[.,][0-9]+)*|[^\W0-9_{HAN}]+|\S"
# Case is all that tells these from megawatts, megabytes and the like.
_CASED_UNITS = {"mW": "milliwatts", "Mb": "megabits", "Gb": "gigabits", "MBps": "megabytes/s"}
_CASED_UNIT = rf"(?<=[0-9]) ?({'|'.join(_CASED_UNITS)})\b"
_EMPHASIS = r"(?<![0-9A-Za-z*])\*\*([^*\n]{1,300})\*\*(?![0-9A-Za-z*])"
_INITIALS = r"(?<![\w.])(?:[a-z]\.){1,8}[a-z](?!\w)\.?"
_FORMULA = r"[=^*<>√×÷]|\+ ?[\w(]|://"
# Marks stay where they can mean something: -5, 3-4, A-, .NET, 5!, 5'3", 2:14.
_IDLE_MARK = (
    r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])|(?<=[^\W\d]) - (?=[^\W\d])"
    r"|(?<=\w)\.(?= |$)|(?<!\d)[!\"·・]|(?<!\d):|:(?!\s?\d)|[()\[\]《》「」『』【】]"
    r"|(?<!\w)'(?=[^\W\d])|(?<=[^\W\d]{2})'(?!\w)"
)


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(compiled(f"[{HAN}]").search(text))


def cased_units(text: str) -> list[str]:
    return compiled(_CASED_UNIT).findall(text)


def fold(text: str) -> str:
    text = compiled(_EMPHASIS).sub(r"\1", text)
    text = compiled(_CASED_UNIT).sub(lambda found: f" {_CASED_UNITS[found[1]]}", text)
    # A Chinese comma separates items, never thousands.
    text = normalise(text.replace("、", ", "))
    if has_chinese(text):
        text = compiled(f"[{HAN}]+").sub(lambda found: _simplifier()(found[0]), text)
    return compiled(_INITIALS).sub(lambda found: found[0].replace(".", ""), text)


def tokens(folded: str) -> list[str]:
    """Words, numbers, single Chinese characters and single marks."""
    return compiled(_TOKEN).findall(folded)


def meaningful_tokens(folded: str) -> list[str]:
    if not compiled(_FORMULA).search(folded) and compiled(r"\w").search(folded):
        folded = compiled(_IDLE_MARK).sub(" ", folded).replace("&", " and ")
    return tokens(folded)


def same_spelling(one: Sequence[str], other: Sequence[str]) -> bool:
    """Commas may be left out, but not moved: "Mary Ann, Lee" is not "Mary, Ann Lee"."""
    if "," in one and "," in other:
        return _joined(one) == _joined(other)
    spelled = _joined([token for token in one if token != ","])
    return bool(spelled) and spelled == _joined([token for token in other if token != ","])


def _joined(words: Sequence[str]) -> str:
    """North east is northeast, but 1 2 is not 12, nor "Maria N" "Marian"."""
    return "".join(word if word.isalpha() and len(word) > 1 else f" {word} " for word in words)
