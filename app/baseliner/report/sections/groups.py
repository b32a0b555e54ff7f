"""Accuracy and time within groups: by rating, by place in the order and by kind of task."""

import re
from collections.abc import Iterator

from baseliner.analysis.full import Analysis
from baseliner.analysis.sample import Group
from baseliner.report.blocks import Bars, Block, Curve, Figure, Intervals, measures, table
from baseliner.report.words import (
    INTERVALS,
    capitalised,
    estimate,
    hundredths,
    minutes,
    number,
    part_of,
    points,
)

_REASONS = {
    "no_clue": "Found no clue in the video",
    "not_found": "Could not find the answer",
    "no_access": "Could not reach a source",
    "too_long": "It took too long",
    "other": "Another reason",
}


def _group_table(name: str, caption: str, heading: str, groups: list[Group]) -> Iterator[Block]:
    return table(
        name,
        f"{caption} {INTERVALS}",
        [heading, "Tasks", "Attempts", "Accuracy", "Mean minutes", "Median minutes"],
        (
            [
                each.name,
                number(each.n_tasks),
                number(each.n_attempts),
                estimate(each.accuracy),
                estimate(each.time_s, minutes),
                minutes(each.median_time_s),
            ]
            for each in groups
        ),
    )


def _group_figure(name: str, caption: str, heading: str, groups: list[Group]) -> Iterator[Block]:
    if len(rows := [(each.name, each.accuracy) for each in groups if each.accuracy]) > 1:
        yield Figure(
            name, f"{caption} Lines are 95% intervals.", Intervals("Accuracy (%)", heading, rows)
        )


def ratings(analysis: Analysis) -> Iterator[Block]:
    found = analysis.ratings
    if found.by_difficulty:
        counts = dict.fromkeys("12345", 0) | {
            each.name: each.n_attempts for each in found.by_difficulty
        }
        yield Figure(
            "subjective-difficulty",
            "How difficult participants rated their attempts.",
            Bars("Rated difficulty (1 easiest, 5 hardest)", "Attempts", counts),
        )
    caption = "Attempts by the difficulty that the participant gave them."
    yield from _group_table("subjective-difficulty", caption, "Rating", found.by_difficulty)
    yield from measures(
        "rated-against-measured",
        "Rated against measured difficulty. A negative correlation means that tasks which felt "
        f"harder were solved less often. {INTERVALS}",
        {
            f"Mean rating in tier {name}": estimate(mean, hundredths)
            for name, mean in found.difficulty_by_tier.items()
        }
        | {
            "Spearman's correlation of mean rating and task score": estimate(
                found.against_score, hundredths
            )
        },
    )
    if stated := [
        (float(each.name), each.accuracy) for each in found.by_confidence if each.accuracy
    ]:
        yield Figure(
            "calibration",
            "Accuracy of answers against the confidence stated for them, with 95% intervals. "
            "Points below the dashed line show overconfidence.",
            Curve("Stated confidence (%)", "Accuracy (%)", stated),
        )
    caption = "Answers by the confidence stated for them."
    yield from _group_table("confidence", caption, "Confidence (%)", found.by_confidence)
    yield from measures(
        "calibration",
        f"Calibration. The Brier score is 0 at best, and 0.25 for always saying 50%. {INTERVALS}",
        {
            "Brier score": number(found.brier_score, 3),
            "Confidence less accuracy (points)": estimate(found.overconfidence, points),
        },
    )
    yield from counts_table(
        "giving-up", "Why participants gave up.", "Reason", found.give_up_reasons, _REASONS
    )


def counts_table(
    name: str, caption: str, heading: str, counts: dict[str, int], labels: dict[str, str]
) -> Iterator[Block]:
    rows = [[labels.get(key, key), number(n), part_of(n, counts)] for key, n in counts.items()]
    return table(name, caption, [heading, "Number", "Share"], rows if any(counts.values()) else [])


def order(analysis: Analysis) -> Iterator[Block]:
    found, caption = analysis.order, "Attempts by their place in the participant's list of tasks."
    yield from _group_table("order", caption, "Place", found.by_position)
    yield from _group_figure("order", caption, "Place", found.by_position)
    yield from measures(
        "order-effects",
        "The change for each place later in the list, within tasks. An interval that leaves out "
        f"zero suggests learning or fatigue. {INTERVALS}",
        {
            "Accuracy (points)": estimate(found.accuracy_slope, points),
            "Time (seconds)": estimate(found.seconds_slope, lambda each: number(each, 1)),
        },
    )


def breakdowns(analysis: Analysis) -> Iterator[Block]:
    taken = set[str]()
    for column, groups in analysis.breakdowns.items():
        # A column's name may be no name for a file, or differ from another's only in case.
        name = "-".join(["by", *re.findall("[a-z0-9]+", column.lower()[:40])])
        while name == "by" or name in taken:
            name += f"-{len(taken) + 1}"
        taken.add(name)
        caption = f"Human results by {column}, over tasks with all attempts in."
        heading = capitalised(column)
        yield from _group_table(name, caption, heading, groups)
        yield from _group_figure(name, caption, heading, groups)
