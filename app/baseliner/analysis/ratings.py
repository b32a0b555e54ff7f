"""What people said of each attempt, and whether its place in their order mattered."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from baseliner import stats
from baseliner.analysis.findings import Judged
from baseliner.analysis.sample import Group, Measure, Sample, is_correct, seconds
from baseliner.conditions import Condition
from baseliner.journal import Outcome
from baseliner.stats import Estimate
from baseliner.study.schema import Assignment

_PARTS_OF_ORDER = 4


class Ratings(NamedTuple):
    by_difficulty: list[Group]
    """Named 1 to 5."""
    difficulty_by_tier: dict[str, Estimate | None]
    against_score: Estimate | None
    """Spearman's correlation of a task's mean rating with its score."""
    by_confidence: list[Group]
    """Of answers, named by the percent that was stated."""
    brier_score: float | None
    overconfidence: Estimate | None
    """Stated chance less accuracy."""
    give_up_reasons: dict[str, int]


class Order(NamedTuple):
    """Of attempts made in Baseliner. An imported table's rows have no known order."""

    by_position: list[Group]
    accuracy_slope: Estimate | None
    """For each place later, within tasks."""
    seconds_slope: Estimate | None


def _difficulty(judged: Judged) -> int | None:
    return judged.attempt.difficulty


def ratings_of(
    counted: Sample, tiers: Mapping[str, str | None], scores: Mapping[str, float], names: list[str]
) -> Ratings:
    rated = counted.having(_difficulty)
    by_tier = rated.split(lambda each: tiers[each.attempt.task_id])
    by_task = rated.split(lambda each: each.attempt.task_id)
    both = [task_id for task_id in by_task if task_id in scores and counted.is_graded]
    stated = counted.where(
        lambda each: (
            each.attempt.outcome == Outcome.ANSWERED and each.attempt.confidence is not None
        )
    )

    def excess(judged: Judged) -> float:
        return (judged.attempt.confidence or 0) / 100 - is_correct(judged)

    is_known = counted.is_graded and len(stated)
    reasons = Counter(
        each.attempt.give_up_reason
        for each in counted.attempts
        if each.attempt.outcome == Outcome.GAVE_UP
    )
    return Ratings(
        by_difficulty=_groups(rated, _difficulty),
        difficulty_by_tier={
            name: by_tier[name].mean(_difficulty) for name in names if name in by_tier
        },
        against_score=stats.rank_correlation(
            [fmean(by_task[each].values(_difficulty)) for each in both],
            [scores[each] for each in both],
        ),
        by_confidence=_groups(stated, lambda each: each.attempt.confidence),
        brier_score=fmean(excess(each) ** 2 for each in stated.attempts) if is_known else None,
        overconfidence=stated.mean(excess) if is_known else None,
        give_up_reasons=dict(sorted((reason, n) for reason, n in reasons.items() if reason)),
    )


def _groups(sample: Sample, key: Measure) -> list[Group]:
    return [own.group(name, pooled=True) for name, own in sorted(sample.split(key).items())]


def order_of(counted: Sample, assignments: Iterable[Assignment]) -> Order:
    """Places are among a person's baseline tasks. `assignments` come in each person's order."""
    places, so_far = dict[str | None, int](), Counter[str]()
    for each in assignments:
        so_far[each.participant_id] += each.condition == Condition.BASELINE
        places[each.assignment_id] = so_far[each.participant_id]

    def position(judged: Judged) -> int:
        return places[judged.attempt.assignment_id]

    def slope(sample: Sample, measure: Measure) -> Estimate | None:
        return stats.slope(
            sample.tasks, sample.people, sample.values(position), sample.values(measure)
        )

    placed = counted.where(lambda each: each.attempt.journal_id)
    last = round(max(placed.values(position), default=1))
    width = -(-last // _PARTS_OF_ORDER)
    parts = sorted(placed.split(lambda each: (position(each) - 1) // width * width + 1).items())
    return Order(
        [
            own.group(
                "–".join(map(str, sorted({first, min(last, first + width - 1)}))), pooled=True
            )
            for first, own in parts
        ],
        slope(placed, is_correct) if placed.is_graded else None,
        slope(placed.having(seconds), seconds),
    )
