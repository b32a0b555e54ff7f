"""Planning a design: time beside plain local search, and quality beside a random design."""

import time
import tracemalloc
from collections import defaultdict
from itertools import permutations
from random import Random
from statistics import mean, median, pstdev

from baseliner.assignment.design import Need, plan, quality
from benchmarks.table import heading, ratio, row

PER_TASK, PER_PERSON = 5, 20
# Tasks, people, the least overlap that can be reached, and seeds.
SIZES = {
    "small": [(100, 25, 4, 9), (200, 50, 2, 5)],
    "large": [(2000, 500, 1, 3), (10_000, 2500, 1, 1)],
}


def idle(n_people):
    return {f"p{n}": 0 for n in range(n_people)}


def realistic_needs(n_tasks, n_people, seed):
    """Six categories, skewed lengths, an author and a reviewer each, a fifth sharing videos."""
    random, people = Random(seed), list(idle(n_people))
    return [
        Need(
            str(n),
            PER_TASK,
            barred=frozenset(random.sample(people, 2)),
            video=f"pair{n // 2}" if n < n_tasks // 5 else f"single{n}",
            category=random.choice("abcdef"),
            length_s=random.lognormvariate(5, 0.7),
        )
        for n in range(n_tasks)
    ]


def random_teams(n_tasks, n_people, random):
    """Each round deals everyone one task. The sizes here divide evenly."""
    rounds = [p for _ in range(PER_PERSON) for p in random.sample(range(n_people), n_people)]
    return [rounds[n * PER_TASK : (n + 1) * PER_TASK] for n in range(n_tasks)]


def local_search(n_tasks, n_people, limit, seed):
    """Swap two random slots unless that adds overlap beyond the limit. It heeds nothing else."""
    random = Random(seed)
    teams = random_teams(n_tasks, n_people, random)
    shared = [[0] * n_people for _ in range(n_people)]
    for team in teams:
        for one, other in permutations(team, 2):
            shared[one][other] += 1
    excess = sum(n - limit for line in shared for n in line if n > limit) // 2

    def replace(team, at, new):
        old, team[at], change = team[at], new, 0
        for mate in team:
            if mate != new:
                change += (shared[new][mate] >= limit) - (shared[old][mate] > limit)
                shared[old][mate] = shared[mate][old] = shared[old][mate] - 1
                shared[new][mate] = shared[mate][new] = shared[new][mate] + 1
        return change

    while excess:
        first, second = random.choice(teams), random.choice(teams)
        i, j = random.randrange(PER_TASK), random.randrange(PER_TASK)
        one, other = first[i], second[j]
        if one in second or other in first:
            continue
        change = replace(first, i, other) + replace(second, j, one)
        if change > 0:
            replace(second, j, other)
            replace(first, i, one)
        else:
            excess += change


def random_lists(n_tasks, n_people, seed):
    random, lists = Random(seed), defaultdict(list)
    for task, team in enumerate(random_teams(n_tasks, n_people, random)):
        for person in team:
            lists[f"p{person}"].append(str(task))
    return {name: random.sample(tasks, len(tasks)) for name, tasks in lists.items()}


def figures(lists, needs):
    lengths = {need.task_id: need.length_s for need in needs}
    means = [mean(map(lengths.get, tasks)) for tasks in lists.values()]
    fifths = {(task, at * 5 // len(ts)) for ts in lists.values() for at, task in enumerate(ts)}
    found = quality(lists, needs)
    spread = 100 * pstdev(means) / mean(means)
    return found.most_shared, found.category_gap, spread, len(fifths) / len(needs)


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def compare(n_tasks, n_people, least_overlap, n_seeds):
    times, ours, by_chance = [], [], []
    for seed in range(n_seeds):
        needs = realistic_needs(n_tasks, n_people, seed)
        bare = [Need(need.task_id, PER_TASK) for need in needs]
        lists, full_s = timed(plan, needs, idle(n_people), PER_PERSON, seed)
        _, bare_s = timed(plan, bare, idle(n_people), PER_PERSON, seed)
        _, plain_s = timed(local_search, n_tasks, n_people, least_overlap, seed)
        times.append((bare_s, full_s, plain_s))
        ours.append(figures(lists, needs))
        by_chance.append(figures(random_lists(n_tasks, n_people, seed), needs))
    *our_times, plain_s = (median(side) for side in zip(*times, strict=True))
    cells = [ratio(each, plain_s) for each in our_times]
    our_mb = peak_megabytes(plan, needs, idle(n_people), PER_PERSON, seed)
    plain_mb = peak_megabytes(local_search, n_tasks, n_people, least_overlap, seed)
    cells.append(ratio(our_mb, plain_mb, "MB"))
    for column, random_column in zip(
        *(zip(*x, strict=True) for x in (ours, by_chance)), strict=True
    ):
        cells.append(f"{mean(column):.1f} ({mean(random_column):.1f})")
    row(f"{n_tasks:,} × {n_people:,}", *cells)


def main(sizes):
    costs = "Time, overlap only", "Time, every aim", "Memory"
    qualities = "Most shared", "Category gap", "SD of mean length, %", "Fifths that a task is in"
    heading("Assignment", "Tasks × people", *costs, *qualities)
    for size in sizes:
        for each in SIZES[size]:
            compare(*each)
