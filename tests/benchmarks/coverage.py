"""How often the 95% intervals hold the truth, and how well the planner and tier chances predict."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import sqrt
from statistics import mean

import numpy as np

from baseliner import stats
from baseliner.stats.student import critical_t
from benchmarks.table import header, row

PER_TASK = 5
TASK_SD, WEAK, STRONG = 1.6, 0.3, 1.0
LEARNING = -0.2
"""The mean change in log time from a person's first task to their last."""
NODES, MASS = np.polynomial.hermite_e.hermegauss(40)
MASS = MASS / MASS.sum()
DESIGNS = {
    "200 × 50": (200, 50, 200),
    "500 × 5": (500, 5, 500),
    "100 × 25": (100, 25, 100),
    "30 of 200 × 50": (200, 50, 30),
    "30 × 5": (30, 5, 30),
}
TIERS = np.array([0, 1, 2, 2, 2, 2])


def logistic(x):
    return 1 / (1 + np.exp(-x))


def intercept_for(accuracy, sd):
    grid = np.linspace(-10, 10, 2001)
    return np.interp(accuracy, logistic(grid[:, None] + sd * NODES) @ MASS, grid)


@dataclass
class World:
    """Normal effects of task and person on the log odds. True values come by quadrature."""

    n_tasks: int
    n_people: int
    n_kept: int
    accuracy: float
    person_sd: float
    model_lead: float = 0.1

    @cached_property
    def intercept(self):
        return intercept_for(self.accuracy, np.hypot(TASK_SD, self.person_sd))

    @cached_property
    def model_intercept(self):
        return intercept_for(self.accuracy + self.model_lead, TASK_SD / 2)

    @cached_property
    def chances(self):
        """By task, then by person."""
        return logistic(self.intercept + TASK_SD * NODES[:, None] + self.person_sd * NODES)

    @cached_property
    def correlations(self):
        ease, skill = self.chances @ MASS - self.accuracy, MASS @ self.chances - self.accuracy
        model = logistic(self.model_intercept + TASK_SD / 2 * NODES)
        verdict, model_verdict = (p * (1 - p) for p in (self.accuracy, MASS @ model))
        return (
            MASS @ ease**2 / verdict,
            MASS @ skill**2 / verdict,
            MASS @ (ease * model) / sqrt(verdict * model_verdict),
        )

    @cached_property
    def load(self):
        return self.n_tasks * PER_TASK // self.n_people

    @cached_property
    def truth(self):
        task, person, _ = self.correlations
        # What two tasks owe to the same people is no part of the spread between them.
        in_common = (self.load - 1) / (self.n_tasks - 1)
        scatter = task + (1 - task - person * in_common) / PER_TASK
        return {
            "binomial": self.accuracy,
            "tasks only": self.accuracy,
            "share": self.accuracy,
            "difference": self.model_lead,
            "spread": sqrt(self.accuracy * (1 - self.accuracy) * scatter),
            "solved, Wilson": (solved := 1 - MASS @ (1 - self.chances @ MASS) ** PER_TASK),
            "solved_by_any": solved,
            "mean": np.exp((0.5**2 + (self.person_sd / 2) ** 2 + 0.5**2) / 2),
            "slope, correct": 0.0,
            "slope, time": LEARNING,
        }

    def draw(self, random):
        """Tasks, people, hits, the model's verdicts, times and positions from 0 to 1."""
        rounds = np.tile(np.arange(self.n_people), (self.load, 1))
        person = random.permuted(rounds, axis=1).ravel()
        position = np.empty(len(person))
        position[np.lexsort((random.random(len(person)), person))] = np.tile(
            np.linspace(0, 1, self.load), self.n_people
        )
        kept = np.sort(random.choice(self.n_tasks, self.n_kept, replace=False))
        person, position = (c.reshape(-1, PER_TASK)[kept].ravel() for c in (person, position))
        task = np.repeat(np.arange(self.n_kept), PER_TASK)
        ease = random.normal(size=self.n_kept)
        skill, pace, learning = random.normal(0, self.person_sd, (3, self.n_people))[:, person]
        hits = random.random(len(task)) < logistic(self.intercept + TASK_SD * ease[task] + skill)
        model = random.random(self.n_kept) < logistic(self.model_intercept + TASK_SD / 2 * ease)
        time = np.exp(-0.5 * ease[task] + pace / 2 + random.normal(0, 0.5, len(task)))
        log_time = np.log(time) + (LEARNING + learning / 2) * position
        names = [f"n{number}" for number in range(max(self.n_tasks, self.n_people))]
        who = [names[at] for at in task.tolist()], [names[at] for at in person.tolist()]
        return who, hits, dict(zip(names, model, strict=False)), time, log_time, position


def estimates(world, random):
    who, hits, model, time, log_time, position = world.draw(random)
    scores = hits.reshape(-1, PER_TASK).mean(axis=1)
    margin = critical_t(len(scores) - 1) * scores.std(ddof=1) / sqrt(len(scores))
    centre = scores.mean()
    return {
        "binomial": stats.share_of_tasks(hits.sum(), len(hits)),
        "tasks only": stats.Estimate(centre, centre - margin, centre + margin, None, len(scores)),
        "share": stats.share(*who, hits),
        "difference": stats.difference(*who, hits, model),
        "spread": stats.spread(*who, hits),
        "solved, Wilson": stats.share_of_tasks((scores > 0).sum(), len(scores)),
        "solved_by_any": stats.solved_by_any(*who, hits),
        "mean": stats.mean(*who, time),
        "slope, correct": stats.slope(*who, position, hits),
        "slope, time": stats.slope(*who, position, log_time),
    }


def coverage(world, n_studies, seed=1):
    """Of the studies that gave an interval, the share whose interval held the truth."""
    random, held = np.random.default_rng(seed), defaultdict(list)
    for _ in range(n_studies):
        for name, estimate in estimates(world, random).items():
            if estimate.low is not None:
                held[name].append(int(estimate.low <= world.truth[name] <= estimate.high))
    return {name: mean(held[name]) for name in world.truth}


def planned_and_found(design, accuracy, person_sd, n_studies):
    """The forecast, then the mean half-width and the power at its detectable difference."""
    world = World(*design, accuracy, person_sd)
    for _ in range(2):
        plan = stats.forecast(world.n_tasks, PER_TASK, world.load, accuracy, *world.correlations)
        world = World(*design, accuracy, person_sd, plan.detectable_difference)
    random, widths, found = np.random.default_rng(2), [], []
    for _ in range(n_studies):
        who, hits, model, *_ = world.draw(random)
        baseline = stats.share(*who, hits)
        widths.append((baseline.high - baseline.low) / 2)
        found.append(int(stats.difference(*who, hits, model).p_value < 0.05))
    return plan, mean(widths), mean(found)


EASE = {
    "one peak": lambda random, n: logistic(random.normal(0, TASK_SD, n)),
    "mostly hard": lambda random, n: random.beta(0.9, 3.3, n),
    "two peaks": lambda random, n: logistic(random.normal(0, 0.5, n) + random.choice([-3, 2], n)),
    "a third impossible": lambda random, n: random.beta(4, 3, n) * (random.random(n) > 1 / 3),
    "all alike": lambda random, n: np.full(n, 0.3),
}


def same_tier(ease, n_tasks, n_studies):
    """By count of solvers: its share of tasks, and the stated and found chance of the same tier."""
    random, sums = np.random.default_rng(3), np.zeros((3, PER_TASK + 1))
    for _ in range(n_studies):
        first, again = random.binomial(PER_TASK, EASE[ease](random, n_tasks), (2, n_tasks))
        chances = np.array(stats.solver_chances(first.tolist(), PER_TASK))
        stated = (chances * (TIERS[:, None] == TIERS)).sum(axis=1)
        for at, values in enumerate([None, stated[first], TIERS[first] == TIERS[again]]):
            sums[at] += np.bincount(first, values, PER_TASK + 1)
    return sums[0] / sums[0].sum(), *(sums[1:] / np.maximum(sums[0], 1))


def main(_sizes=(), n_studies=1000):
    people = {"weak": WEAK, "strong": STRONG}
    cases = list(product(DESIGNS, (0.1, 0.5), people))
    case_names = ("Tasks × people", "Accuracy", "Person effect")
    header(*case_names, *World(*DESIGNS["30 × 5"], 0.5, WEAK).truth)
    for seed, (design, accuracy, effect) in enumerate(cases):
        held = coverage(World(*DESIGNS[design], accuracy, people[effect]), n_studies, seed)
        row(design, accuracy, effect, *(f"{100 * each:.0f}" for each in held.values()))

    header(*case_names, "Forecast half-width", "Found", "Detectable difference", "Power")
    for design, accuracy, effect in cases[:8]:
        plan, width, power = planned_and_found(DESIGNS[design], accuracy, people[effect], n_studies)
        points = (plan.half_width, width, plan.detectable_difference)
        row(design, accuracy, effect, *(f"{100 * p:.1f}" for p in points), f"{power:.0%}")

    header("Difficulty", "Error, 200 tasks", "Error, 30 tasks")
    for ease in EASE:
        results = (same_tier(ease, n_tasks, n_studies // 4) for n_tasks in (200, 30))
        row(ease, *(f"{100 * w @ abs(stated - found):.1f}" for w, stated, found in results))


if __name__ == "__main__":
    main()
