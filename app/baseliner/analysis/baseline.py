"""The baseline with its uncertainty, how it shifts under other rules, and how firm tiers are."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from baseliner import stats
from baseliner.analysis.findings import Findings, Judged
from baseliner.analysis.sample import Sample, is_correct
from baseliner.conditions import Condition
from baseliner.counting import NotCounted
from baseliner.journal import Outcome
from baseliner.stats import Estimate


class Baseline(NamedTuple):
    """Over complete tasks."""

    accuracy: Estimate
    spread: Estimate | None
    """The standard deviation of task scores."""
    solved_by_any: Estimate | None
    tasks_by_solvers: list[int]
    """From none to all."""
    gave_up: Estimate | None
    timed_out: Estimate | None
    answered_wrong: Estimate | None


class Variant(NamedTuple):
    """The baseline if more attempts counted."""

    n_added: int
    n_undecided: int
    accuracy: Estimate | None


class TierRow(NamedTuple):
    name: str
    least_correct: int | None
    most_correct: int | None
    n_tasks: int
    accuracy: float | None
    """No interval: it follows from how the tier is defined."""
    stability: float | None
    """The mean chance that new people would put one of its tasks in it again."""


def baseline_of(findings: Findings, full: Sample) -> Baseline | None:
    if (exact := findings.summary.accuracy) is None or not (estimate := full.accuracy()):
        return None
    rows = full.tasks, full.people, list(map(is_correct, full.attempts))
    solvers = Counter(each.tally.n_correct for each in findings.tasks if each.tier)
    return Baseline(
        accuracy=estimate._replace(value=float(exact)),
        spread=stats.spread(*rows),
        solved_by_any=stats.solved_by_any(*rows),
        tasks_by_solvers=[
            solvers[n] for n in range(findings.settings.design.attempts_per_task + 1)
        ],
        gave_up=full.share(lambda each: each.attempt.outcome == Outcome.GAVE_UP),
        timed_out=full.share(lambda each: each.attempt.outcome == Outcome.TIMED_OUT),
        answered_wrong=full.share(
            lambda each: each.attempt.outcome == Outcome.ANSWERED and not each.correct
        ),
    )


def with_excluded(findings: Findings) -> Variant:
    """Excluded people's finished attempts are put back, beside any that replaced them."""
    excluded = (
        each
        for each in findings.attempts
        if each.why_not_counted == NotCounted.EXCLUDED
        and each.attempt.outcome != Outcome.UNFINISHED
    )
    return _variant(findings, [(each, each.correct) for each in _one_each(excluded, findings)])


def with_claims_as_wrong(findings: Findings) -> Variant:
    """Attempts that were claimed away or abandoned are added as wrong."""
    filled = {each.attempt.assignment_id for each in findings.attempts if each.counted}
    dropped = (
        each
        for each in findings.attempts
        if each.attempt.assignment_id not in filled and each.why_not_counted != NotCounted.EXCLUDED
        if each.attempt.claims or each.attempt.outcome == Outcome.UNFINISHED
    )
    return _variant(findings, [(each, False) for each in _one_each(dropped, findings)])


def _one_each(attempts: Iterable[Judged], findings: Findings) -> Iterable[Judged]:
    """One for each person and task, and none that lacked a slot."""
    per_task, first = findings.settings.design.attempts_per_task, dict[tuple[str, str], Judged]()
    live = {each.task.task_id for each in findings.tasks}
    for each in attempts:
        has_slot = (
            each.assignment.slot <= per_task
            if each.assignment
            else each.attempt.outcome == Outcome.UNFINISHED
        )
        if (
            has_slot
            and each.attempt.condition == Condition.BASELINE
            and each.attempt.task_id in live
        ):
            first.setdefault((each.attempt.participant_id, each.attempt.task_id), each)
    counted = {
        (each.attempt.participant_id, each.attempt.task_id)
        for each in findings.attempts
        if each.counted
    }
    return [each for pair, each in first.items() if pair not in counted]


def _variant(findings: Findings, added: list[tuple[Judged, bool | None]]) -> Variant:
    rows = [(each, each.correct) for each in findings.attempts if each.counted] + added
    sizes = Counter(each.attempt.task_id for each, _ in rows)
    n_undecided = sum(mark is None for _, mark in rows)
    per_task = findings.settings.design.attempts_per_task
    full = [
        (each.attempt, bool(mark)) for each, mark in rows if sizes[each.attempt.task_id] >= per_task
    ]
    tasks, people = [each.task_id for each, _ in full], [each.participant_id for each, _ in full]
    accuracy = None if n_undecided else stats.share(tasks, people, [mark for _, mark in full])
    return Variant(len(added), n_undecided, accuracy)


def tier_chances(findings: Findings) -> dict[str, float]:
    """By task, the chance that as many new people would put it in the same tier."""
    slots = findings.settings.design.attempts_per_task
    scored = [each for each in findings.tasks if each.tier]
    if not scored:
        return {}
    tiers = _tiers_by_count(findings)
    chances = stats.solver_chances([each.tally.n_correct for each in scored], slots)
    same = {
        n: sum(chance for chance, tier in zip(chances[n], tiers, strict=True) if tier == tiers[n])
        for n in {each.tally.n_correct for each in scored}
    }
    return {each.task.task_id: round(same[each.tally.n_correct], 4) for each in scored}


def _tiers_by_count(findings: Findings) -> list[str]:
    slots, tiers = findings.settings.design.attempts_per_task, findings.settings.tiers
    return [next(tier.name for tier in tiers if tier.admits(n, slots)) for n in range(slots + 1)]


def tier_rows(findings: Findings, chances: dict[str, float]) -> list[TierRow]:
    by_count, rows = _tiers_by_count(findings), []
    for name, (n_tasks, accuracy) in findings.summary.tiers.items():
        counts = [n for n, tier in enumerate(by_count) if tier == name]
        own = [chances[each.task.task_id] for each in findings.tasks if each.tier == name]
        stability = sum(own) / len(own) if own else None
        share = None if accuracy is None else float(accuracy)
        rows.append(
            TierRow(
                name,
                min(counts, default=None),
                max(counts, default=None),
                n_tasks,
                share,
                stability,
            )
        )
    return rows
