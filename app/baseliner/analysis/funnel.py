"""From candidates to the tasks that were kept, and what those are made of."""

from collections import Counter
from statistics import fmean
from typing import NamedTuple

from baseliner import stats
from baseliner.analysis.findings import Findings
from baseliner.conditions import CHECKS, SOURCE_MARKS, TAG_GROUPS, TAGS
from baseliner.counting import NotCounted
from baseliner.study.schema import Decision, Origin
from baseliner.validation import Result
from baseliner.validation.outcomes import review_of


class Funnel(NamedTuple):
    n_candidates: int
    removed: dict[str, int]
    """Each retired task once, under the first check that it had failed, or else under other."""
    n_kept: int
    n_kept_despite_failure: int
    dual_dependency: dict[str, int]
    """Of the kept tasks, how many passed, failed and were not checked."""
    review: dict[str, int]
    attempts: dict[str, int]
    """By condition."""
    n_simulated: int
    """Of those, by bots."""
    judgements: dict[str, int]
    source_marks: dict[str, int]
    reviewers_alpha: float | None
    """Krippendorff's, on the judgements of all candidates."""
    n_tagged: int
    make_up: dict[str, dict[str, int]]
    """Kept tasks by modality, format and access. A task can have several of each."""
    n_with_evidence: int
    mean_chain_length: float | None
    """Over the kept tasks that have evidence links."""
    suspect_references: dict[str, int]
    """Tasks that nobody solved, with how many people gave one and the same other answer."""


def funnel_of(findings: Findings) -> Funnel:
    kept = [each for each in findings.vetted if each.task.decision != Decision.RETIRE]
    retired = (each.task for each in findings.vetted if each.task.decision == Decision.RETIRE)
    removed = Counter((task.failed_checks.split() or ["other"])[0] for task in retired)
    checks = [
        each.attempt for each in findings.attempts if each.why_not_counted == NotCounted.VALIDATION
    ]
    reviews = [it for each in findings.vetted for it in each.reviews]
    marks = Counter(source["mark"] for each in reviews for source in review_of(each)["sources"])
    tags = Counter(tag for each in kept for tag in each.tags)
    chains = [len(each.task.evidence) for each in kept if each.task.evidence]
    return Funnel(
        n_candidates=len(findings.vetted),
        removed={str(name): removed[name] for name in (*CHECKS, "links", "other")},
        n_kept=len(kept),
        n_kept_despite_failure=sum(bool(each.failed_checks) for each in kept),
        dual_dependency={
            result.value: sum(each.dual_dependency == result for each in kept) for result in Result
        },
        review={result.value: sum(each.review == result for each in kept) for result in Result},
        attempts={name.value: sum(each.condition == name for each in checks) for name in CHECKS},
        n_simulated=sum(each.origin == Origin.SIMULATED for each in checks),
        judgements=dict(sorted(Counter(each.answer for each in reviews).items())),
        source_marks={name: marks[name] for name in SOURCE_MARKS if marks[name]},
        reviewers_alpha=stats.krippendorff_alpha([each.judgements for each in findings.vetted]),
        n_tagged=sum(bool(each.tags) for each in kept),
        make_up={
            group: {
                tag.partition(":")[2]: tags[tag]
                for tag in TAGS
                if tags[tag] and tag.startswith(group)
            }
            for group in TAG_GROUPS
        },
        n_with_evidence=len(chains),
        mean_chain_length=fmean(chains) if chains else None,
        suspect_references={
            task_id: n_people for task_id, (_, n_people) in findings.suspect_references.items()
        },
    )
