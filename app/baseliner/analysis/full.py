"""Every figure of a study. The export, the report and the window only show these."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sqlmodel import Session, select

from baseliner.analysis import baseline
from baseliner.analysis.baseline import TierRow, Variant
from baseliner.analysis.breakdowns import breakdowns_of
from baseliner.analysis.findings import findings_of
from baseliner.analysis.funnel import Funnel, funnel_of
from baseliner.analysis.headline import Headline, headline_of, samples_of
from baseliner.analysis.ratings import Order, Ratings, order_of, ratings_of
from baseliner.analysis.sample import Group
from baseliner.analysis.times import Times, times_of
from baseliner.analysis.trails import Trails, evidence_reached, trails_of
from baseliner.collection.storing import catch_up
from baseliner.grading.agreement import Agreement, agreement_of, second_graders
from baseliner.grading.answers import items_of
from baseliner.progress import Progress, unreported
from baseliner.study import Study
from baseliner.study.rows import read_all
from baseliner.study.schema import Effort, Video


@dataclass(frozen=True)
class Analysis(Headline):
    efforts: dict[str, Effort]
    evidence_reached: dict[str, float]
    tier_chances: dict[str, float]
    with_excluded: Variant
    with_claims_as_wrong: Variant
    tiers: list[TierRow]
    times: Times
    ratings: Ratings
    order: Order
    breakdowns: dict[str, list[Group]]
    trails: Trails | None
    agreement: Agreement
    second_graders: list[str]
    """Their names, which no file may show."""
    funnel: Funnel

    def as_json(self) -> dict[str, Any]:
        left_out = ("findings", "efforts", "evidence_reached", "tier_chances", "second_graders")
        return {name: plain(value) for name, value in vars(self).items() if name not in left_out}


def plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def full_analysis(
    study: Study, columns: Iterable[str] = (), progress: Progress = unreported
) -> Analysis:
    """`columns` of the task sheet get a breakdown, beside those that the settings name."""
    catch_up(study, progress)
    with study.reading() as session:
        return analysis_of(study, session, columns)


def analysis_of(study: Study, session: Session, columns: Iterable[str] = ()) -> Analysis:
    findings = findings_of(session, study.settings)
    tasks, names = [each.task for each in findings.tasks], list(findings.summary.tiers)
    tiers = {each.task.task_id: each.tier for each in findings.tasks}
    scores = {
        each.task.task_id: float(it)
        for each in findings.tasks
        if (it := each.tally.score) is not None
    }
    counted, full = samples_of(findings)
    efforts = {each.attempt_id: each for each in read_all(session, Effort)}
    reached = evidence_reached(session, tasks, findings.attempts)
    chances = baseline.tier_chances(findings)
    lengths = {
        sha256: ms / 1000 for sha256, ms in session.exec(select(Video.sha256, Video.duration_ms))
    }
    columns = [*findings.settings.export.task_columns, *columns]
    items = items_of(study, session, findings.attempts)
    return Analysis(
        **vars(headline_of(session, findings)),
        efforts=efforts,
        evidence_reached=reached,
        tier_chances=chances,
        with_excluded=baseline.with_excluded(findings),
        with_claims_as_wrong=baseline.with_claims_as_wrong(findings),
        tiers=baseline.tier_rows(findings, chances),
        times=times_of(counted, full, tiers, names),
        ratings=ratings_of(counted, tiers, scores, names),
        order=order_of(counted, findings.assignments),
        breakdowns=breakdowns_of(full, tasks, lengths, columns),
        trails=trails_of(counted, efforts, reached, tasks),
        agreement=agreement_of(items),
        second_graders=second_graders(items),
        funnel=funnel_of(findings),
    )
