"""Where the time went, and what a time budget would have cost."""

from collections.abc import Mapping
from math import fsum
from typing import NamedTuple

from baseliner.analysis.findings import Judged
from baseliner.analysis.sample import Group, Sample, seconds
from baseliner.journal import Outcome
from baseliner.stats import Estimate

AGENT_CAP_S = 3600
BUDGETS_S = (60, 120, 300, 600, 900, 1200, 1800, 2700, AGENT_CAP_S, 5400, 7200, 10800, 14400)
PARTS = ("video_s", "active_s", "away_s", "idle_s", "unknown_s")
ENDINGS = ("correct", "wrong", "undecided", "gave_up", "timed_out")


class PersonRow(NamedTuple):
    participant_id: str
    n_attempts: int
    n_correct: int
    hours: float | None


class Budget(NamedTuple):
    seconds: int
    accuracy: Estimate
    """A lower bound: nobody was asked for a guess when the budget ran out."""


class Times(NamedTuple):
    """Over counted attempts that have a time."""

    overall: Group
    by_tier: list[Group]
    """Only their times tell anything, since tiers are defined by accuracy."""
    by_ending: list[Group]
    by_participant: list[PersonRow]
    hours_by_part: dict[str, float]
    budgets: list[Budget]
    """Over complete tasks. Empty if a correct attempt has no time."""


def ending_of(judged: Judged) -> str:
    if judged.attempt.outcome != Outcome.ANSWERED:
        return judged.attempt.outcome
    return {True: "correct", False: "wrong", None: "undecided"}[judged.correct]


def times_of(
    counted: Sample, full: Sample, tiers: Mapping[str, str | None], names: list[str]
) -> Times:
    by_tier = counted.split(lambda each: tiers[each.attempt.task_id])
    by_ending = counted.split(ending_of)
    parts = {
        name: [it for each in counted.attempts if (it := getattr(each.attempt, name)) is not None]
        for name in PARTS
    }
    return Times(
        overall=_timed(counted, "all"),
        by_tier=[_timed(by_tier[name], name) for name in names if name in by_tier],
        by_ending=[_timed(by_ending[name], name) for name in ENDINGS if name in by_ending],
        by_participant=[
            PersonRow(
                person,
                len(own),
                len(own.where(lambda each: each.correct)),
                fsum(times) / 3600 if (times := own.values(seconds)) else None,
            )
            for person, own in counted.split(lambda each: each.attempt.participant_id).items()
        ],
        hours_by_part={name: fsum(values) / 3600 for name, values in parts.items() if values},
        budgets=_budgets(full),
    )


def _timed(sample: Sample, name: str) -> Group:
    return Sample(sample.having(seconds).attempts, is_graded=False).group(name)


def _budgets(full: Sample) -> list[Budget]:
    untimed = set(full.where(lambda each: each.correct and seconds(each) is None).tasks)
    # Leaving out just those would keep the tasks that nobody solved, and so bias the curve.
    if untimed or not full.is_graded or not full.values(seconds):
        return []

    def within(budget: int) -> Estimate | None:
        return full.share(lambda each: bool(each.correct) and (seconds(each) or 0) <= budget)

    return [Budget(each, found) for each in BUDGETS_S if (found := within(each))]
