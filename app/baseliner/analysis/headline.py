"""The figures that a study is quoted by: the baseline, and models beside it."""

from dataclasses import dataclass

from sqlmodel import Session

from baseliner.analysis.baseline import Baseline, baseline_of
from baseliner.analysis.comparison import Compared, compare_models
from baseliner.analysis.facts import Facts, facts_of
from baseliner.analysis.findings import Findings
from baseliner.analysis.sample import Sample


@dataclass(frozen=True)
class Headline:
    findings: Findings
    facts: Facts
    baseline: Baseline | None
    """None while a counted answer is undecided, or no task is complete."""
    models: list[Compared]
    mean_over_models: dict[str, float | None]
    """By tier, and under "" overall, on the tasks that every model answered."""


def samples_of(findings: Findings) -> tuple[Sample, Sample]:
    """The counted attempts, and those of them whose tasks have every slot filled."""
    full = {each.task.task_id for each in findings.tasks if each.tally.is_full}
    counted = Sample(
        (each for each in findings.attempts if each.counted), not findings.summary.n_undecided
    )
    return counted, counted.where(lambda each: each.attempt.task_id in full)


def headline_of(session: Session, findings: Findings) -> Headline:
    (_, full), facts = samples_of(findings), facts_of(session, findings)
    models = compare_models(session, findings, full, {each.replay for each in facts.protocols})
    return Headline(findings, facts, baseline_of(findings, full), *models)
