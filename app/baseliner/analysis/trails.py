"""How people searched, in the terms that are used for agents."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from math import fsum
from operator import attrgetter
from typing import NamedTuple

from sqlmodel import Session, col, select

from baseliner.analysis.findings import Judged
from baseliner.analysis.sample import Group, Measure, Sample, seconds
from baseliner.analysis.times import ENDINGS, ending_of
from baseliner.journal.effort import Action, AfterFailure
from baseliner.stats import Estimate
from baseliner.study.schema import Effort, StoredVisit, Task
from baseliner.trail.sites import page_of, site_of

ACTION_NAMES = {Action.SEARCH: "Search", Action.GUI: "GUI", Action.OTHER: "Other"}
COUNTS = ("n_actions", "n_queries", "n_pages", "n_sites", "n_failed_loads")
_LONG_CHAIN = 8


class ChainRow(NamedTuple):
    """Attempts at tasks with this many evidence links."""

    group: Group
    n_actions: Estimate | None
    n_queries: Estimate | None
    n_pages: Estimate | None
    evidence_reached: Estimate | None


class Trails(NamedTuple):
    """Over counted attempts that have a trail."""

    n_attempts: int
    actions: dict[str, int]
    transitions: dict[str, dict[str, int]]
    """How often an action of the first kind was followed by one of the second."""
    per_attempt: dict[str, Estimate | None]
    median_per_attempt: dict[str, float | None]
    failed_share_of_time: float | None
    after_failures: dict[str, int]
    endings: dict[str, int]
    last_actions: dict[str, int]
    evidence_reached: Estimate | None
    """The mean share of a task's evidence links that were opened. Other routes do not show."""
    evidence_by_ending: dict[str, Estimate | None]
    by_chain_length: list[ChainRow]


def evidence_reached(
    session: Session, tasks: list[Task], attempts: list[Judged]
) -> dict[str, float]:
    """By attempt, for those that have a trail and whose task has evidence links."""
    page = cache(page_of)
    chains = {task.task_id: set(map(page, task.evidence)) for task in tasks if task.evidence}
    sites = {
        site_of(link if "://" in link else f"https://{link}")
        for task in tasks
        for link in task.evidence
    }
    sites |= {each.replace(".wikipedia.", ".m.wikipedia.") for each in sites} | {
        "youtube.com",
        "bilibili.com",
    }
    opened = defaultdict(set)
    on_those_sites = select(StoredVisit.attempt_id, StoredVisit.url).where(
        StoredVisit.error == "", col(StoredVisit.site).in_(sites)
    )
    for attempt_id, url in session.exec(on_those_sites) if chains else ():
        opened[attempt_id].add(page(url))
    return {
        attempt.attempt_id: len(chain & opened[attempt.attempt_id]) / len(chain)
        for attempt in (each.attempt for each in attempts)
        if attempt.journal_id and (chain := chains.get(attempt.task_id))
    }


def trails_of(
    counted: Sample, efforts: Mapping[str, Effort], reached: Mapping[str, float], tasks: list[Task]
) -> Trails | None:
    if not len(sample := counted.where(lambda each: each.attempt.attempt_id in efforts)):
        return None

    def measure(name: str) -> Measure:
        read = (lambda effort: len(effort.actions)) if name == "n_actions" else attrgetter(name)
        return lambda each: float(read(efforts[each.attempt.attempt_id]))

    def reach(judged: Judged) -> float | None:
        return reached.get(judged.attempt.attempt_id)

    def bounded(part: Sample) -> Estimate | None:
        found = part.mean(reach)
        return found and found._replace(high=found.high and min(1.0, found.high))

    own = [efforts[each.attempt.attempt_id] for each in sample.attempts]
    actions = " ".join(each.actions for each in own)
    pairs = Counter(pairwise(actions))
    reactions = Counter(word for each in own for word in each.after_failures.split())
    by_ending, total_s = sample.split(ending_of), fsum(sample.values(seconds))
    lengths = {task.task_id: min(len(task.evidence), _LONG_CHAIN) or None for task in tasks}
    return Trails(
        n_attempts=len(sample),
        actions={name: actions.count(letter) for letter, name in ACTION_NAMES.items()},
        transitions={
            name: {then: pairs[a, b] for b, then in ACTION_NAMES.items()}
            for a, name in ACTION_NAMES.items()
        },
        per_attempt={name: sample.mean(measure(name)) for name in COUNTS},
        median_per_attempt={name: sample.median(measure(name)) for name in COUNTS},
        failed_share_of_time=fsum(each.failed_s for each in own) / total_s if total_s else None,
        after_failures={each.value: reactions[each] for each in AfterFailure},
        endings={name: len(by_ending[name]) for name in ENDINGS if name in by_ending},
        last_actions={
            name: sum(each.actions.endswith(letter) for each in own)
            for letter, name in ACTION_NAMES.items()
        },
        evidence_reached=bounded(sample),
        evidence_by_ending={
            name: found
            for name in ENDINGS
            if name in by_ending and (found := bounded(by_ending[name]))
        },
        by_chain_length=[
            ChainRow(
                part.group(f"{length}{'+' * (length == _LONG_CHAIN)}"),
                part.mean(measure("n_actions")),
                part.mean(measure("n_queries")),
                part.mean(measure("n_pages")),
                bounded(part),
            )
            for length, part in sorted(
                sample.split(lambda each: lengths[each.attempt.task_id]).items()
            )
        ],
    )
