"""Reading one number, in digits, English, Chinese or Roman numerals. None if it is malformed."""

from fractions import Fraction

from baseliner.grading.rules.patterns import any_of, compiled, listed

_LONGEST = 40
_SMALL = listed(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = listed("twenty thirty forty fifty sixty seventy eighty ninety")
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CARDINALS = (
    {word: value for value, word in enumerate(_SMALL)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {"hundred": 100}
    | _SCALES
)
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_IRREGULAR |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
ORDINALS = {
    _IRREGULAR.get(word, f"{word[:-1]}ieth" if word in _TENS else f"{word}th"): value
    for word, value in CARDINALS.items()
}
_ENGLISH = CARDINALS | ORDINALS
_CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_CHINESE_DIGITS |= {"〇": 0, "两": 2}
_CHINESE_PLACES = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}

MULTIPLIERS = _SCALES | {"hundred": 100, "bn": 10**9, "百万": 10**6, "千万": 10**7}
MULTIPLIERS |= {"万亿": 10**12, "亿": 10**8, "万": 10**4, "千": 1000}
CHINESE_NUMERALS = "".join(_CHINESE_DIGITS | _CHINESE_PLACES)
# After a space, "second" is the unit of time.
ENGLISH_NUMBER = (
    rf"{any_of(_ENGLISH)}\b(?>(?:"
    r"(?:-|(?:(?<=hundred)|(?<=thousand)|(?<=illion)) and | (?!second))"
    rf"{any_of(_ENGLISH)}\b){{0,24}})"
)


def from_digits(text: str) -> Fraction | None:
    grouped = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?"
    if not 0 < len(text) <= _LONGEST or not compiled(grouped).fullmatch(text):
        return None
    whole, _, decimals = text.replace(",", "").partition(".")
    return Fraction(int(whole + decimals), 10 ** len(decimals))


def from_english(text: str) -> int | None:
    words = [word for word in text.replace("-", " ").split() if word != "and"]
    if any(word in ORDINALS for word in words[:-1]):
        return None
    values = [_ENGLISH[word] for word in words]
    # A year is said in pairs: nineteen eighty-four.
    if 11 <= values[0] <= 20 and values[1:] and (rest := _below_hundred(values[1:]) or 0) >= 10:
        return 100 * values[0] + rest
    return _with_scales(values)


def _below_hundred(values: list[int]) -> int | None:
    match values:
        case [value] if value < 100:
            return value
        case [tens, ones] if 20 <= tens < 100 and 0 < ones < 10:
            return tens + ones
    return None


def _with_scales(values: list[int]) -> int | None:
    scale = max(values)
    if scale < 100:
        return _below_hundred(values)
    at = values.index(scale)
    count = _with_scales(values[:at]) if at else 1
    rest = _with_scales(values[at + 1 :]) if values[at + 1 :] else 0
    return None if not count or rest is None or rest >= scale else count * scale + rest


def from_chinese(text: str) -> int | None:
    if not 0 < len(text) <= _LONGEST:
        return None
    # Digit by digit, as years are. But 三四 is "three or four".
    if len(text) > 2 and all(digit in _CHINESE_DIGITS for digit in text):
        return int("".join(str(_CHINESE_DIGITS[digit]) for digit in text))
    return _with_places(text)


def _with_places(text: str) -> int | None:
    mark = next((mark for mark in _CHINESE_PLACES if mark in text), None)
    if mark is None:
        return _CHINESE_DIGITS.get(text)
    place = _CHINESE_PLACES[mark]
    head, _, tail = text.partition(mark)
    count = 1 if not head and mark == "十" else _with_places(head)
    rest = _with_places(tail.lstrip("零〇")) if tail else 0
    if not count or rest is None or rest >= place:
        return None
    # 两千五 is 2500, and 两千零五 is 2005.
    return count * place + (rest * place // 10 if tail in _CHINESE_DIGITS else rest)


def from_roman(text: str) -> int | None:
    well_formed = "(?=.)m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})"
    if not compiled(well_formed).fullmatch(text):
        return None
    values = [_ROMAN[letter] for letter in text]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < following else value for value, following in pairs)
