"""Models beside people, on the same tasks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from fractions import Fraction
from statistics import fmean, mean
from typing import NamedTuple

from sqlmodel import Session

from baseliner import stats
from baseliner.analysis.findings import Findings
from baseliner.analysis.sample import Sample, is_correct
from baseliner.grading.verdicts import mark_of
from baseliner.stats import Difference, Estimate
from baseliner.stats.estimate import wilson
from baseliner.study.rows import read_all
from baseliner.study.schema import Model, ModelAttempt


class Score(NamedTuple):
    """Each task weighs the same, and its epochs share that weight."""

    n_tasks: int
    n_correct: float
    accuracy: float | None
    """None while one of these answers is undecided."""
    accuracy_bounds: tuple[float, float] | None


class Compared(NamedTuple):
    name: str
    score: Score
    """On the tasks that it answered and whose slots people have filled. While people have filled
    none, on all that it answered."""
    interval: tuple[float, float] | None
    all_tasks: Score
    n_missing_tasks: int
    """Of those that it could be compared on. They are left out on both sides."""
    n_undecided: int
    tiers: dict[str, Score]
    human_accuracy: Estimate | None
    difference: Difference | None
    """The model less people."""
    verdict_sources: dict[str, int]
    """Its file's verdicts are "imported"."""
    regraded: bool
    replay: bool | None
    replay_differs: bool | None
    n_epochs: int
    mean_time_s: float | None
    mean_tool_calls: float | None
    mean_tokens: float | None


Marks = Mapping[str, list[bool | None]]


def compare_models(
    session: Session, findings: Findings, full: Sample, people_replayed: Collection[bool]
) -> tuple[list[Compared], dict[str, float | None]]:
    """Each model, and their means. A mean is None unless every model has its figure."""
    by_model, live = defaultdict(list), {each.task.task_id for each in findings.tasks}
    for attempt in read_all(session, ModelAttempt):
        if attempt.task_id in live:
            by_model[attempt.model].append(attempt)
    marks = {name: _marks_of(attempts, findings) for name, attempts in by_model.items()}
    shared = live.intersection(*marks.values())
    means = {}
    for name, task_ids in _task_sets(findings).items() if marks else ():
        scores = [_score(own, shared.intersection(task_ids)).accuracy for own in marks.values()]
        means[name] = (
            None if None in scores else float(mean(Fraction(str(each)) for each in scores))
        )
    compared = [
        _compare(
            each, by_model[each.name], marks.get(each.name, {}), findings, full, people_replayed
        )
        for each in read_all(session, Model)
    ]
    return compared, means


def _task_sets(findings: Findings) -> dict[str, list[str]]:
    """Each tier's tasks, and under "" all that models are compared on."""
    full = [each for each in findings.tasks if each.tally.is_full] or findings.tasks
    tiers = {
        name: [each.task.task_id for each in full if each.tier == name]
        for name in findings.summary.tiers
    }
    return {"": [each.task.task_id for each in full], **tiers}


def _marks_of(attempts: list[ModelAttempt], findings: Findings) -> Marks:
    marks = defaultdict(list)
    for each in attempts:
        marks[each.task_id].append(mark_of(each.outcome, findings.verdicts.get(each.attempt_id)))
    return dict(marks)


def _score(marks: Marks, task_ids: Collection[str]) -> Score:
    own = [marks[each] for each in task_ids if each in marks]
    if not own:
        return Score(0, 0, None, None)
    low, unsure = (
        sum(
            Fraction(each.count(mark), len(each)) if len(each) > 1 else each.count(mark)
            for each in own
        )
        for mark in (True, None)
    )
    bounds = float(low / len(own)), float((low + unsure) / len(own))
    return Score(
        len(own), int(low) if low == int(low) else float(low), None if unsure else bounds[0], bounds
    )


def _compare(
    model: Model,
    attempts: list[ModelAttempt],
    marks: Marks,
    findings: Findings,
    full: Sample,
    people_replayed: Collection[bool],
) -> Compared:
    tiers = _task_sets(findings)
    verdicts = [findings.verdicts.get(each.attempt_id) for each in attempts]
    sources = Counter(each.source for each in verdicts if each and each.correct is not None)
    everything, compared = [each.task.task_id for each in findings.tasks], tiers.pop("")
    score = _score(marks, compared)
    people = full.where(lambda each: each.attempt.task_id in marks)
    difference = interval = None
    if score.accuracy is not None:
        scores = {
            each: marks[each].count(True) / len(marks[each]) for each in compared if each in marks
        }
        # With several epochs it errs on the wide side.
        interval = wilson(fmean(scores.values()), len(scores))
        if people.is_graded:
            difference = stats.difference(
                people.tasks, people.people, list(map(is_correct, people.attempts)), scores
            )

    def average(name: str) -> float | None:
        known = [value for each in attempts if (value := getattr(each, name)) is not None]
        return fmean(known) if known else None

    return Compared(
        name=model.name,
        score=score,
        interval=interval,
        all_tasks=_score(marks, everything),
        n_missing_tasks=len(compared) - score.n_tasks,
        n_undecided=sum(each.count(None) for each in marks.values()),
        tiers={name: _score(marks, task_ids) for name, task_ids in tiers.items()},
        human_accuracy=people.accuracy(),
        difference=difference,
        verdict_sources=dict(sorted(sources.items())),
        regraded=model.regraded,
        replay=model.replay,
        replay_differs=None
        if model.replay is None or not people_replayed
        else set(people_replayed) != {model.replay},
        n_epochs=max(map(len, marks.values()), default=1),
        mean_time_s=average("time_s"),
        mean_tool_calls=average("n_tool_calls"),
        mean_tokens=average("n_tokens"),
    )
