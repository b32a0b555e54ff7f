"""How well graders agree. The unit is a distinct answer, and adjudication is left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from baseliner import stats
from baseliner.grading.answers import Item
from baseliner.grading.verdicts import Source

MAIN_GRADER = "main grader"
_NAMES: dict[str, str] = {
    Source.RULE: "rules",
    Source.JUDGE: "LLM judge",
    Source.COMPARED: "other LLM judge",
    Source.IMPORTED: "imported",
}


class Pair(NamedTuple):
    first: str
    second: str
    n_items: int
    share_alike: float
    cohen_kappa: float | None


class Agreement(NamedTuple):
    pairs: list[Pair]
    """People are "main grader", "grader 2" and so on."""
    n_people: int
    n_items: int
    """Those that two people or more have judged."""
    fleiss_kappa: float | None
    """Over the items that every person judged."""
    krippendorff_alpha: float | None


def second_graders(items: Iterable[Item]) -> list[str]:
    """The names of those who have a verdict in force, in the order of their numbers."""
    verdicts = (each for item in items for each in item.verdicts if each.source == Source.SECOND)
    return sorted({each.grader for each in verdicts if each.correct is not None})


def numbered(names: Iterable[str]) -> dict[str, str]:
    """What second graders are called wherever their names must not show."""
    return {name: f"grader {n}" for n, name in enumerate(dict.fromkeys(names), start=2)}


def agreement_of(items: Sequence[Item]) -> Agreement:
    by_people: dict[str, dict[int, bool]] = defaultdict(dict)
    by_machines: dict[str, dict[int, bool]] = defaultdict(dict)
    for at, item in enumerate(items):
        for each in sorted(item.verdicts, key=lambda each: each.verdict_id or 0):
            if each.source in (Source.PERSON, Source.SECOND):
                marks = by_people[each.grader if each.source == Source.SECOND else ""]
            elif each.source in _NAMES:
                marks = by_machines[_NAMES[each.source]]
            else:
                continue
            if each.correct is None:
                marks.pop(at, None)
            else:
                marks[at] = each.correct
    people = {MAIN_GRADER: by_people[""]} if by_people[""] else {}
    people |= {role: by_people[name] for name, role in numbered(second_graders(items)).items()}
    raters = people | dict(sorted(by_machines.items()))
    pairs = (_pair(first, second, raters) for first, second in combinations(raters, 2))
    ratings = [[marks[at] for marks in people.values() if at in marks] for at in range(len(items))]
    return Agreement(
        [each for each in pairs if each],
        len(people),
        sum(len(each) > 1 for each in ratings),
        stats.fleiss_kappa([each for each in ratings if len(each) == len(people)]),
        stats.krippendorff_alpha(ratings),
    )


def _pair(first: str, second: str, raters: dict[str, dict[int, bool]]) -> Pair | None:
    if not (shared := sorted(raters[first].keys() & raters[second].keys())):
        return None
    one, other = ([raters[name][at] for at in shared] for name in (first, second))
    alike = sum(a == b for a, b in zip(one, other, strict=True)) / len(shared)
    return Pair(first, second, len(shared), alike, stats.cohen_kappa(one, other))
