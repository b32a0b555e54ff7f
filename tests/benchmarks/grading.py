"""The grading rules beside exact match: the share that each decides, and how often it agrees."""

import csv
import json
from statistics import median
from typing import NamedTuple

from openpyxl import load_workbook

from baseliner.grading.rules import decide
from baseliner.grading.rules.matching import matches
from benchmarks.once import timed
from benchmarks.table import heading, ratio, row
from support.studies import outside_data


class Judged(NamedTuple):
    answer: str
    reference: str
    accepted: list[str]
    question: str
    correct: bool


def cell_text(value):
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def videodr(parities=(0, 1)):
    sheet = load_workbook(outside_data("tasks/Video-LLM.xlsx"), data_only=True).worksheets[0]
    # A blank column stands before the last two pairs of answer and verdict.
    answer_columns = [*range(5, 25, 2), 26, 28]
    return [
        Judged(cell_text(row[at]), cell_text(row[4]), [], row[2], bool(row[at + 1]))
        for row in sheet.iter_rows(min_row=3, max_row=102, values_only=True)
        if int(row[0]) % 2 in parities
        for at in answer_columns
        if row[at + 1] in (0, 1)
    ]


def nq301():
    lines = outside_data("grading/NQ301_text-davinci-003_zeroshot.jsonl").read_bytes().splitlines()
    right = {task["question"]: task["answer"] for task in map(json.loads, lines)}
    with outside_data("grading/NQ301_human.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [
        Judged(row["Model answer"], first, others, row["Question"], row["Acceptable?"] == "Yes")
        for row in rows
        for first, *others in [right[row["Question"]]]
    ]


def by_rules(item):
    return decide(item.answer, item.reference, item.accepted, item.question).correct


def by_exact_match(item):
    return any(matches(item.answer, right) for right in [item.reference, *item.accepted]) or None


def measure(grader, items):
    """The share decided, and the share of those that agree with the data's own verdict."""
    agreed = [verdict == item.correct for item in items if (verdict := grader(item)) is not None]
    return len(agreed) / len(items), sum(agreed) / len(agreed)


def main(_sizes=()):
    data = {
        "VideoDR, odd ids": videodr([1]),
        "VideoDR, even ids": videodr([0]),
        "VideoDR, all": videodr(),
        "NQ301": nq301(),
    }
    graders = by_exact_match, by_rules
    columns = "Exact match decides", "Agrees", "Rules decide", "Agree", "Time for an answer"
    heading("Grading rules", "Data", "Answers", *columns)
    for name, items in data.items():
        shares = [f"{share:.1%}" for each in graders for share in measure(each, items)]
        exact_s, rules_s = (median(timed(each, item) for item in items) for each in graders)
        row(name, f"{len(items):,}", *shares, ratio(rules_s, exact_s))


if __name__ == "__main__":
    main()
