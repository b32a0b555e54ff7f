"""The normalised exact match. It only drops differences that never change a meaning."""

import re
import unicodedata

_SAME_MARK = str.maketrans("‐‑‒–—−‘’“”。", "------''\"\".")
_FULL_OR_HALF_WIDTH = re.compile("[\uff01-\uffee]+")
_QUOTED = re.compile(r"""\"(.*)"|'(.*)'|「(.*)」|《(.*)》""", re.DOTALL)


def normalise(text: str) -> str:
    if text.isascii():
        text = text.lower()
    else:
        # Not NFKC throughout, which would turn 10² into 102.
        text = _FULL_OR_HALF_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", text.casefold()).translate(_SAME_MARK)
    text = " ".join(text.split()).removesuffix(".").strip()
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[quoted.lastindex or 0].strip().removesuffix(".")
    return text


def matches(answer: str, reference: str) -> bool:
    expected = normalise(reference)
    return bool(expected) and normalise(answer) == expected
