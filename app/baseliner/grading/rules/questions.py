"""What a question says about its answer."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from baseliner.grading.rules import vocabulary
from baseliner.grading.rules.patterns import any_of, compiled
from baseliner.grading.rules.statements import VALUE, Statement
from baseliner.grading.rules.units import Unit, units_by_name


class Question(Statement):
    @cached_property
    def asks_order(self) -> bool:
        return self._has(vocabulary.ASKS_ORDER)

    @cached_property
    def asks_year(self) -> bool:
        return self._has(vocabulary.ASKS_YEAR)

    @cached_property
    def asks_amount(self) -> bool:
        return self._has(vocabulary.ASKS_AMOUNT) and not self.asks_year

    @cached_property
    def names_an_era(self) -> bool:
        return self._has(vocabulary.NAMES_AN_ERA)

    @cached_property
    def asks_version(self) -> bool:
        return self._has(vocabulary.ASKS_VERSION)

    @cached_property
    def asks_spelling(self) -> bool:
        return self._has(vocabulary.ASKS_SPELLING)

    def _has(self, pattern: str) -> bool:
        return bool(compiled(pattern).search(self.text))

    def asked_unit(self, kind: str) -> Unit | None:
        """The one unit of this kind that is named without a number, as by "in feet"."""
        named = [unit for unit in self.units if unit.kind == kind]
        return named[0] if len(named) == 1 else None

    @cached_property
    def units(self) -> set[Unit]:
        units = units_by_name()
        names = compiled(rf"(?<![a-z']){any_of(units)}(?![a-z])").findall(self.outline)
        return {units[name] for name in names}

    def new_words(self, words: Iterable[str]) -> list[str]:
        """Those that are neither filler nor taken from the question."""
        return [
            word
            for word in words
            if word != VALUE
            and word not in vocabulary.FILLER
            and not (word.isalnum() and vocabulary.stem(word) in self.stems)
        ]


@lru_cache(maxsize=256)
def read_question(text: str) -> Question:
    return Question(text)
