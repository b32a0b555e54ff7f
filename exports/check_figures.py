"""Recompute an export's headline figures from its CSV files, and compare them with what it states.

Usage: python check_figures.py FOLDER

It follows the definitions in docs/protocol.md, needs only the standard library and shares no code
with Baseliner. It exits with 1 if a figure differs, and with 2 if the export cannot be read.
Intervals are not checked.
"""

import csv
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

Row = dict[str, str]
Figures = dict[str, Any]
# Each task's verdicts. None is undecided.
Verdicts = dict[str, list[bool | None]]
# What a figure is called, what the export states and what the rows give.
Pair = tuple[str, Any, Any]

ABSENT = "nothing"
VERDICT = {"1": True, "0": False, "": None}


def read(folder: Path, table: str) -> list[Row]:
    csv.field_size_limit(2**31 - 1)
    with (folder / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, restval=""))


def unquoted(cell: str, names: Collection[str]) -> str:
    """A name as summary.json has it. In a CSV file, one like a formula starts with a quote."""
    return cell[1:] if cell not in names and cell.startswith("'") and cell[1:] in names else cell


def verdicts_of(rows: list[Row]) -> Verdicts:
    verdicts: Verdicts = defaultdict(list)
    for row in rows:
        verdicts[row["task_id"]].append(VERDICT[row["correct"]])
    return dict(verdicts)


def only(verdicts: Verdicts, tasks: Collection[str]) -> Verdicts:
    return {task: own for task, own in verdicts.items() if task in tasks}


def score(own: list[bool | None]) -> Fraction:
    return Fraction(own.count(True), len(own))


def bounds(verdicts: Verdicts) -> list[Fraction] | None:
    """The mean score with every undecided answer wrong, and with every one right."""
    if not verdicts:
        return None
    low = sum(map(score, verdicts.values()), Fraction())
    doubt = sum((Fraction(own.count(None), len(own)) for own in verdicts.values()), Fraction())
    return [low / len(verdicts), (low + doubt) / len(verdicts)]


def accuracy(verdicts: Verdicts) -> Fraction | None:
    both = bounds(verdicts)
    return both[0] if both and both[0] == both[1] else None


def tier_of(own: list[bool | None], tiers: Figures) -> str:
    for name, tier in tiers.items():
        # Through str, since the float 0.8 is a little more than 4/5.
        if own.count(True) >= tier["min_correct"] and score(own) >= Fraction(
            str(tier["min_score"])
        ):
            return name
    raise ValueError("the last tier has a threshold")


class People:
    """The counted attempts, by task."""

    def __init__(self, attempts: list[Row], summary: Figures) -> None:
        self.rows = [row for row in attempts if row["counted"] == "1"]
        self.verdicts = verdicts_of(self.rows)
        self.n_undecided = sum(own.count(None) for own in self.verdicts.values())
        slots = summary["attempts_per_task"]
        self.full = {task: own for task, own in self.verdicts.items() if len(own) == slots}
        self.complete = {task: own for task, own in self.full.items() if None not in own}
        self.tier = {task: tier_of(own, summary["tiers"]) for task, own in self.complete.items()}
        self.tiers = {
            name: {task: own for task, own in self.complete.items() if self.tier[task] == name}
            for name in summary["tiers"]
        }

    def baseline(self, tasks: Collection[str]) -> Fraction | None:
        return None if self.n_undecided else accuracy(only(self.complete, tasks))


def human_figures(people: People, attempts: list[Row], n_tasks: int) -> Figures:
    times = [float(row["time_s"]) for row in people.rows if row["time_s"]]
    return {
        "n_tasks": n_tasks,
        "n_full_tasks": len(people.full),
        "n_complete_tasks": len(people.complete),
        "n_attempts": len(people.rows),
        "n_correct": sum(own.count(True) for own in people.verdicts.values()),
        "n_undecided": people.n_undecided,
        "accuracy": people.baseline(people.complete),
        "accuracy_bounds": bounds(people.full),
        "solved_by_any": sum(True in own for own in people.verdicts.values()),
        "total_hours": math.fsum(times) / 3600 if times or not people.rows else None,
        "n_untimed_attempts": len(people.rows) - len(times),
        "simulated": any(row["simulated"] == "1" for row in attempts),
        "n_simulated_attempts": sum(row["simulated"] == "1" for row in people.rows),
        "tiers": {
            name: {"n_tasks": len(tasks), "accuracy": accuracy(tasks)}
            for name, tasks in people.tiers.items()
        },
    }


def standing(verdicts: Verdicts) -> Figures:
    # Epochs share their task's weight, so the number correct can be a fraction.
    return {
        "n_tasks": len(verdicts),
        "n_correct": sum(map(score, verdicts.values()), Fraction()),
        "accuracy": accuracy(verdicts),
        "accuracy_bounds": bounds(verdicts),
    }


def model_figures(answered: Verdicts, people: People) -> Figures:
    compared = only(answered, people.full) if people.full else answered
    model, human = accuracy(compared), people.baseline(compared)
    return {
        **standing(compared),
        "all_tasks": standing(answered),
        "tiers": {name: standing(only(answered, tasks)) for name, tasks in people.tiers.items()},
        "human_accuracy": None if human is None else {"value": human},
        "difference": None if model is None or human is None else {"value": model - human},
    }


def paired(name: str, stated: Any, found: Any) -> Iterator[Pair]:
    """Each figure that was found, beside the one in the same place of what is stated."""
    if isinstance(found, dict) and isinstance(stated, dict):
        for key, value in found.items():
            yield from paired(f"{name} {key}", stated.get(key, ABSENT), value)
    elif isinstance(found, list) and isinstance(stated, list) and len(found) == len(stated):
        for index, value in enumerate(found):
            yield from paired(f"{name} [{index}]", stated[index], value)
    else:
        yield name, stated, found


def task_pairs(tasks: list[Row], people: People, tiers: Collection[str]) -> Iterator[Pair]:
    for row in tasks:
        task, own = row["task_id"], people.verdicts.get(row["task_id"], [])
        found = {
            "n_attempts": len(own),
            "n_correct": own.count(True),
            "n_undecided": own.count(None),
            "score": score(own) if task in people.complete else None,
        }
        name = f"tasks.csv: task {task}"
        yield from paired(
            name, {key: float(row[key]) if row[key] else None for key in found}, found
        )
        yield f"{name} tier", unquoted(row["tier"], tiers) or None, people.tier.get(task)


def broken_rules(
    attempts: list[Row], tasks: list[Row], people: People, slots: int
) -> Iterator[str]:
    """Rows that cannot be right, whatever they add up to."""
    listed = Counter(row["task_id"] for row in tasks)
    yield from (
        f"tasks.csv: task {task} is listed {n} times" for task, n in listed.items() if n > 1
    )
    for task, own in people.verdicts.items():
        if task not in listed:
            yield f"attempts.csv: task {task} has counted attempts, and is not in tasks.csv"
        if len(own) > slots:
            yield f"attempts.csv: task {task} has {len(own)} counted attempts in {slots} slots"
    held = Counter((row["participant_id"], row["task_id"]) for row in people.rows)
    for (person, task), n in held.items():
        if n > 1:
            yield f"attempts.csv: {person} counts {n} times for task {task}"
    for row in attempts:
        name = f"attempts.csv: {row['participant_id']}'s attempt at task {row['task_id']}"
        counted = row["counted"] == "1"
        if counted == bool(row["why_not_counted"]):
            yield f"{name} must either count or have a reason not to"
        if counted and (row["outcome"] == "unfinished" or row["condition"] != "baseline"):
            yield f"{name} counts, but is not a finished baseline attempt"
        if row["outcome"] in ("gave_up", "timed_out") and counted and row["correct"] != "0":
            yield f"{name} has no answer, but is not marked wrong"


def same(stated: Any, found: Any) -> bool:
    if isinstance(found, Fraction | float) and type(stated) in (int, float):
        return math.isclose(stated, found, rel_tol=1e-9, abs_tol=1e-12)
    return bool(stated == found)


def check(folder: Path) -> tuple[int, list[str]]:
    """How many figures were compared, and each difference."""
    summary = json.loads((folder / "summary.json").read_bytes())
    attempts, tasks = read(folder, "attempts"), read(folder, "tasks")
    people = People(attempts, summary)
    listed = {row["task_id"] for row in tasks}
    runs = defaultdict(list)
    for row in read(folder, "model_attempts"):
        runs[unquoted(row["model"], summary["models"])].append(row)

    found = human_figures(people, attempts, len(tasks))
    found["models"] = {
        name: model_figures(only(verdicts_of(runs[name]), listed), people)
        for name in sorted({*runs, *summary["models"]})
    }
    pairs = [*paired("summary.json:", summary, found), *task_pairs(tasks, people, summary["tiers"])]
    differences = list(broken_rules(attempts, tasks, people, summary["attempts_per_task"]))
    for name, stated, value in pairs:
        if not same(stated, value):
            given = json.dumps(value, default=float, ensure_ascii=False)
            differences.append(f"{name} is {json.dumps(stated)}, but the rows give {given}")
    return len(pairs), differences


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        n_figures, differences = check(Path(arguments[0]))
    except (OSError, ValueError, KeyError, TypeError, csv.Error) as error:
        print(f"This export cannot be read. {type(error).__name__}: {error}", file=sys.stderr)
        return 2
    print("\n".join(differences) or f"All {n_figures:,} figures agree.")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
