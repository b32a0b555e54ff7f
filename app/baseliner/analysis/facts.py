"""What really happened in a study, for its provenance and its methods paragraph."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sqlmodel import Session, col

from baseliner.analysis.findings import Findings, Judged
from baseliner.conditions import Condition
from baseliner.grading import Source
from baseliner.kit import Protocol
from baseliner.participants import all_participants
from baseliner.phrases import timestamp
from baseliner.study.rows import read_all
from baseliner.study.schema import ProtocolVersion, ViewingGrant


class TermsUsed(NamedTuple):
    """One version of the protocol, and how many counted attempts ran under it."""

    version: int
    n_attempts: int
    replay: bool
    stills: int
    translation: bool
    limit_s: float
    least_s: float
    engines: list[str]
    rule_versions: dict[str, str]
    n_questions: int
    asks_consent: bool


class Facts(NamedTuple):
    title: str
    attempts_per_task: int
    n_enrolled: int
    """Validators aside."""
    n_participants: int
    """Those with a counted attempt."""
    n_dropped_out: int
    n_excluded: int
    n_withdrew: int
    tasks_per_participant: tuple[int, int] | None
    """The fewest and the most counted attempts."""
    origins: dict[str, int]
    """Of counted attempts: journal, imported or simulated."""
    not_counted: dict[str, int]
    n_handed_over: int
    n_viewings_granted: int
    seeds: list[int]
    protocols: list[TermsUsed]
    dates: tuple[str, str] | None
    """Of the first and the last counted attempt, by participants' clocks."""
    verdict_sources: dict[str, int]
    """Of counted answers."""
    judge_models: list[str]
    rule_versions: list[str]
    n_reworded_tasks: int
    """With counted attempts that saw an earlier question or video."""
    n_corrected_references: int
    backgrounds: dict[str, int]
    """By question of the questionnaire, how many participants replied."""


def _tally(names: Iterable[object]) -> dict[str, int]:
    return dict(sorted(Counter(map(str, names)).items()))


def facts_of(session: Session, findings: Findings) -> Facts:
    counted = [each for each in findings.attempts if each.counted]
    people = [each for each in all_participants(session) if not each.validator]
    loads = Counter(each.attempt.participant_id for each in counted)
    verdicts = [
        each.verdict for each in counted if each.verdict and each.verdict.correct is not None
    ]
    starts = [
        each.attempt.started_us
        for each in counted
        if each.attempt.started_us and not each.simulated
    ]
    versions = {each.task.task_id: each.task.version for each in findings.tasks}
    assignments = [
        each
        for each in findings.assignments
        if each.condition == Condition.BASELINE and each.task_id in versions
    ]
    in_force = findings.verdicts.values()
    wordings = {(each.attempt.task_id, each.attempt.task_version) for each in counted}
    return Facts(
        title=findings.settings.study.title,
        attempts_per_task=findings.settings.design.attempts_per_task,
        n_enrolled=len(people),
        n_participants=len(loads),
        n_dropped_out=sum(each.dropped_out and not each.withdrew for each in people),
        n_excluded=sum(bool(each.why_excluded) and not each.withdrew for each in people),
        n_withdrew=sum(each.withdrew for each in people),
        tasks_per_participant=(min(loads.values()), max(loads.values())) if loads else None,
        origins=_tally(each.attempt.origin for each in counted),
        not_counted=_tally(each.why_not_counted for each in findings.attempts if not each.counted),
        n_handed_over=sum(bool(each.handed_over_us) for each in assignments),
        n_viewings_granted=len(read_all(session, ViewingGrant)),
        seeds=sorted({each.seed for each in assignments if each.seed is not None}),
        protocols=_protocols(session, counted),
        dates=(timestamp(min(starts))[:10], timestamp(max(starts))[:10]) if starts else None,
        verdict_sources=_tally(each.source for each in verdicts),
        judge_models=sorted({each.grader for each in in_force if each.source == Source.JUDGE}),
        rule_versions=sorted(
            # The first rules left no name.
            {each.grader or "exact match" for each in in_force if each.source == Source.RULE}
        ),
        n_reworded_tasks=len({task_id for task_id, seen in wordings if seen != versions[task_id]}),
        n_corrected_references=sum(each.task.reference_version > 1 for each in findings.tasks),
        backgrounds=_tally(
            name for each in people if each.participant_id in loads for name in each.background
        ),
    )


def _protocols(session: Session, counted: list[Judged]) -> list[TermsUsed]:
    used = Counter(each.attempt.protocol_version for each in counted)
    found = []
    for stored in read_all(
        session, ProtocolVersion, col(ProtocolVersion.version).in_([each for each in used if each])
    ):
        terms = Protocol.model_validate_json(stored.content)
        found.append(
            TermsUsed(
                version=stored.version,
                n_attempts=used[stored.version],
                replay=terms.replay,
                stills=terms.stills,
                translation=terms.translation,
                limit_s=terms.limit_s,
                least_s=terms.least_s,
                engines=[each.name for each in terms.engines],
                rule_versions=terms.rule_versions,
                n_questions=len(terms.questions),
                asks_consent=bool(terms.text("consent", "en")),
            )
        )
    return found
