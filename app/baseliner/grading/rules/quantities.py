"""Finding numbers in a text, each with its sign, unit and precision."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from baseliner.grading.rules import numerals
from baseliner.grading.rules.patterns import any_of
from baseliner.grading.rules.units import ERAS, LEADING, Unit, units_by_name


class Quantity(NamedTuple):
    value: Fraction
    written: str
    unit: Unit | None = None
    # The last place that was written: 0.1 for 3.5, and 100000 for 1.2 million.
    step: float = 1
    ordinal: bool = False

    @property
    def in_words(self) -> bool:
        return self.written[0].isalpha()

    @property
    def padded(self) -> bool:
        return self.written[0] == "0" and self.written[1:2].isdigit()

    @property
    def may_be_year(self) -> bool:
        if self.unit:
            return self.unit.kind in ERAS
        plain = self.value.denominator == 1 and "," not in self.written and not self.ordinal
        return plain and 1000 <= self.value.numerator <= 2100


@cache
def pattern() -> re.Pattern[str]:
    chinese = numerals.CHINESE_NUMERALS
    return re.compile(
        rf"(?:(?<![a-z0-9])|(?=[{chinese}]))"
        r"(?P<minus>(?<![\w)%])-|minus |negative |负|零下)?"
        rf"(?:(?P<leading>{any_of(LEADING)}) ?)?(?P<rank>第)?"
        r"(?:(?<![0-9][.,])(?P<digits>(?:(?<![\w.])\.)?[0-9]++(?>(?:[.,][0-9]++)*))"
        r"(?:(?P<nth>st|nd|rd|th)|/(?P<over>[1-9][0-9]{0,2})(?![0-9/]))?"
        rf"|(?P<english>{numerals.ENGLISH_NUMBER})"
        rf"|(?P<chinese>(?!一共)(?>(?:(?!千[米克瓦帕])[{chinese}])+)))"
        rf"(?: ?(?!千[米克瓦帕])(?P<times>{any_of(numerals.MULTIPLIERS)}))?"
        rf"(?:[ -]?(?P<unit>{any_of(units_by_name())}))?"
        r"(?!(?<=[a-z0-9])[a-z0-9²³¹⁰-⁹⁻½¼¾])"
    )


def read(found: re.Match[str]) -> Quantity | None:
    written = found["digits"] or found["english"] or found["chinese"]
    number: Fraction | int | None
    if found["digits"]:
        number = numerals.from_digits(written)
    else:
        number = (numerals.from_english if found["english"] else numerals.from_chinese)(written)
    if number is None:
        return None
    times = numerals.MULTIPLIERS.get(found["times"], 1)
    step = times / 10 ** len(written.partition(".")[2])
    value = Fraction(number * (-times if found["minus"] else times), int(found["over"] or 1))
    if found["over"]:
        written, step = f"{written}/{found['over']}", 0
    leading, unit = (units_by_name().get(found[name]) for name in ("leading", "unit"))
    last_word = written.replace("-", " ").rpartition(" ")[2]
    ordinal = bool(found["rank"] or found["nth"]) or last_word in numerals.ORDINALS
    quantity = Quantity(value, written, leading, step, ordinal)
    # In 2019年 and 公元前44年, 年 is no length of time.
    if unit is None or (found["unit"] == "年" and quantity.may_be_year):
        return quantity
    return quantity._replace(unit=unit) if leading in (None, unit) else None
