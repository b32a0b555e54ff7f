"""Time spent, and accuracy within a time budget."""

from collections.abc import Iterator

from baseliner.analysis.full import Analysis
from baseliner.analysis.times import AGENT_CAP_S, Times
from baseliner.report.blocks import Block, Curve, Figure, Intervals, Ranked, measures, table
from baseliner.report.paragraph import time_taken
from baseliner.report.words import ENDINGS, INTERVALS, estimate, hundredths, minutes, number, tenths

_PARTS = {
    "video_s": "Watching the task's video",
    "active_s": "Active in the window",
    "away_s": "Active in another program",
    "idle_s": "Idle",
    "unknown_s": "Away or idle, not told apart",
}


def times(analysis: Analysis) -> Iterator[Block]:
    if not analysis.findings.summary.n_attempts:
        return
    yield time_taken(analysis)
    found = analysis.times
    if found.overall.n_attempts:
        groups = [
            ("All attempts", found.overall),
            *((f"Tier {each.name}", each) for each in found.by_tier),
            *((ENDINGS[each.name], each) for each in found.by_ending),
        ]
        yield from table(
            "times",
            f"Minutes an attempt, by the task's tier and by how the attempt ended. {INTERVALS}",
            ["Group", "Attempts", "Mean", "Median"],
            (
                [
                    name,
                    number(each.n_attempts),
                    estimate(each.time_s, minutes),
                    minutes(each.median_time_s),
                ]
                for name, each in groups
            ),
        )
        means = [(name, each.time_s) for name, each in groups if each.time_s]
        yield Figure(
            "time-per-attempt",
            "Mean time of an attempt by tier and by ending, with 95% intervals.",
            Intervals("Mean time (minutes)", "Attempts", means, scale=1 / 60, is_share=False),
        )
        hours = [each.hours for each in found.by_participant if each.hours is not None]
        yield Figure(
            "time-per-participant",
            "Each participant's total time in counted attempts. Participants may have done "
            "different numbers of tasks.",
            Ranked("Participants, from most time to least", "Total time (hours)", hours),
        )
    yield from _participants(analysis)
    yield from measures(
        "time-parts",
        "Where the time went, in hours, for attempts that were recorded in Baseliner.",
        {_PARTS[name]: tenths(hours) for name, hours in found.hours_by_part.items()},
    )
    yield from _budgets(found)
    if analysis.baseline and found.overall.n_attempts and not found.budgets:
        yield (
            "Accuracy within a time budget is not given, as it needs every correct attempt's time."
        )


def _participants(analysis: Analysis) -> Iterator[Block]:
    # Not by id: an imported table may have people's names for ids.
    people = sorted(
        analysis.times.by_participant,
        key=lambda each: (-(each.hours or 0), -each.n_attempts, -each.n_correct),
    )
    is_graded = not analysis.findings.summary.n_undecided
    return table(
        "participants",
        "Each participant's counted attempts. The numbers on the left are places in this list.",
        ["Participant", "Attempts", "Correct" if is_graded else "Correct so far", "Hours"],
        (
            [str(at), number(each.n_attempts), number(each.n_correct), hundredths(each.hours)]
            for at, each in enumerate(people, start=1)
        ),
        is_folded=True,
    )


def _budgets(found: Times) -> Iterator[Block]:
    if not found.budgets:
        return
    cap = f"{AGENT_CAP_S:,} s"
    caption = (
        "Human accuracy if only answers locked within a time budget counted. It is a lower bound, "
        "since nobody was asked for a guess when the budget ran out."
    )
    yield Figure(
        "time-budget",
        f"{caption} The band is the 95% interval, and the dashed line the agents' cap of {cap}.",
        Curve(
            "Time budget (minutes, log scale)",
            "Accuracy, lower bound (%)",
            [(each.seconds / 60, each.accuracy) for each in found.budgets],
            (AGENT_CAP_S / 60, f"Agents' cap, {cap}"),
        ),
    )
    yield from table(
        "time-budget",
        f"{caption} {INTERVALS}",
        ["Budget", "Accuracy"],
        (
            [
                f"{number(each.seconds / 60)} min"
                + f" (agents' cap, {cap})" * (each.seconds == AGENT_CAP_S),
                estimate(each.accuracy),
            ]
            for each in found.budgets
        ),
    )
