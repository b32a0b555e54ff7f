"""Each task's outcome under the checks. Missing data is "not checked", and never a pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlmodel import Session

from baseliner.conditions import CHECKS, SOUND, SUPPORTED, Condition
from baseliner.counting import NotCounted, Placed, standings, tells_of_the_task
from baseliner.grading.verdicts import mark_of, standing_verdicts
from baseliner.language import translatable
from baseliner.study import Settings
from baseliner.study.rows import read_all
from baseliner.study.schema import Attempt, Decision, LinkCheck, Origin, Task, TaskRevision, Verdict
from baseliner.tasks import all_tasks

_WAITING = (NotCounted.CLAIM_WAITING, NotCounted.CONFLICT)


class Result(StrEnum):
    PASSED = translatable("passed")
    FAILED = translatable("failed")
    NOT_CHECKED = translatable("not checked")


class LinkState(StrEnum):
    ALIVE = translatable("alive")
    BLOCKED = translatable("blocked")
    DEAD = translatable("dead")
    DOUBTFUL = translatable("doubtful")
    """The site turned a program away, or did not answer in time. A person may get in."""


class Check(NamedTuple):
    n_graded: int
    solvers: list[Attempt]
    result: Result

    @property
    def n_solved(self) -> int:
        return len(self.solvers)


class Vetted(NamedTuple):
    task: Task
    web_only: Check
    video_only: Check
    reviews: list[Attempt]
    review: Result
    links: list[LinkCheck]
    outdated: list[Attempt]
    """Checks that were made on an earlier wording, video or reference, and say nothing now."""
    failed_before: set[str]
    """Checks that an earlier version failed, and this one has not been through."""
    simulated: bool

    @property
    def dual_dependency(self) -> Result:
        results = {self.web_only.result, self.video_only.result}
        return next(
            each for each in (Result.FAILED, Result.NOT_CHECKED, Result.PASSED) if each in results
        )

    @property
    def judgements(self) -> list[str]:
        return [each.answer for each in self.reviews]

    @property
    def reviewers_alike(self) -> float | None:
        """The share of pairs of reviewers who gave the same judgement."""
        n_reviews, counts = len(self.reviews), Counter(self.judgements).values()
        return (
            sum(n * (n - 1) for n in counts) / (n_reviews * (n_reviews - 1))
            if n_reviews > 1
            else None
        )

    @property
    def tags(self) -> list[str]:
        """Those given by at least half of the reviewers who gave any."""
        given = [tags for each in self.reviews if (tags := review_of(each)["tags"])]
        counts = Counter(tag for tags in given for tag in tags)
        return sorted(tag for tag, n in counts.items() if 2 * n >= len(given))

    @property
    def bad_links(self) -> list[LinkCheck]:
        return [each for each in self.links if each.state in (LinkState.BLOCKED, LinkState.DEAD)]

    @property
    def failed_checks(self) -> list[str]:
        """In the order of the funnel."""
        results = {
            Condition.WEB_ONLY.value: self.web_only.result == Result.FAILED,
            Condition.VIDEO_ONLY.value: self.video_only.result == Result.FAILED,
            Condition.REVIEW.value: self.review == Result.FAILED,
            "links": bool(self.bad_links),
        }
        return [
            name for name, has_failed in results.items() if has_failed or name in self.failed_before
        ]

    @property
    def needs_decision(self) -> bool:
        """Keeping a task answers for the failures that it had then, and for no later one."""
        if self.task.decision == Decision.KEEP:
            is_same = self.task.decided_version == self.task.version
            return not set(self.failed_checks) <= set(self.task.failed_checks.split() * is_same)
        return self.task.decision == Decision.REVISE or (
            not self.task.decision and bool(self.failed_checks)
        )


def review_of(attempt: Attempt) -> dict[str, Any]:
    return attempt.review or {}


def vetted_tasks(session: Session, settings: Settings) -> list[Vetted]:
    return vet(
        session,
        settings,
        all_tasks(session),
        standings(session, settings.design),
        standing_verdicts(session),
    )


def vet(
    session: Session,
    settings: Settings,
    tasks: Sequence[Task],
    attempts: Iterable[Placed],
    verdicts: Mapping[str, Verdict],
) -> list[Vetted]:
    by_task: dict[str, list[Placed]] = defaultdict(list)
    links: dict[str, dict[str, LinkCheck]] = defaultdict(dict)
    for each in filter(tells_of_the_task, attempts):
        by_task[each.attempt.task_id].append(each)
    for link in read_all(session, LinkCheck):
        links[link.task_id][link.url] = link
    seen = {
        (each.task_id, each.version): each
        for each in (read_all(session, TaskRevision) if by_task else ())
    }

    def vetted(task: Task) -> Vetted:
        current, outdated = defaultdict(list), []
        for each in by_task.get(task.task_id, ()):
            if _is_current(each.attempt, seen[task.task_id, each.attempt.task_version], task):
                current[each.attempt.condition].append(each)
            else:
                outdated.append(each.attempt)
        checks = {
            each.value: _check(current[each], verdicts, settings.slots(each)) for each in CHECKS
        }
        failed_before = {each.condition for each in outdated if _faults_it(each, verdicts)}
        return Vetted(
            task=task,
            web_only=checks[Condition.WEB_ONLY],
            video_only=checks[Condition.VIDEO_ONLY],
            reviews=[each.attempt for each in current[Condition.REVIEW]],
            review=checks[Condition.REVIEW].result,
            links=[
                links[task.task_id][url]
                for url in task.evidence
                if url in links.get(task.task_id, ())
            ],
            outdated=outdated,
            failed_before={
                name for name in failed_before if checks[name].result == Result.NOT_CHECKED
            },
            simulated=any(
                each.attempt.origin == Origin.SIMULATED for own in current.values() for each in own
            ),
        )

    return list(map(vetted, tasks))


def _is_current(attempt: Attempt, seen: TaskRevision, task: Task) -> bool:
    if seen.question != task.question or attempt.condition == Condition.WEB_ONLY:
        return seen.question == task.question
    # A check made elsewhere had the video, even if the study did not have it yet.
    if seen.video_sha256 != task.video_sha256 and (
        seen.video_sha256 or attempt.origin != Origin.IMPORTED
    ):
        return False
    review = attempt.review
    return review is None or (
        review["reference_version"] == task.reference_version
        and [each["url"] for each in review["sources"]] == task.evidence
    )


def _faults_it(attempt: Attempt, verdicts: Mapping[str, Verdict]) -> bool | None:
    """Whether it solved the task, or as a review found it or all its sources wanting."""
    if attempt.review is None:
        return mark_of(attempt.outcome, verdicts.get(attempt.attempt_id))
    marks = [each["mark"] for each in attempt.review["sources"]]
    return attempt.answer != SOUND or (bool(marks) and SUPPORTED not in marks)


def _check(attempts: Sequence[Placed], verdicts: Mapping[str, Verdict], needed: int) -> Check:
    marks = [(each.why_not_counted, _faults_it(each.attempt, verdicts)) for each in attempts]
    ruled = [mark for why_not, mark in marks if why_not != NotCounted.CLAIM_WAITING]
    n_graded = sum(why_not == NotCounted.VALIDATION and mark is not None for why_not, mark in marks)
    is_open = n_graded < needed or None in ruled or any(why_not in _WAITING for why_not, _ in marks)
    solvers = [
        each.attempt
        for each, (why_not, mark) in zip(attempts, marks, strict=True)
        if mark and why_not != NotCounted.CLAIM_WAITING
    ]
    return Check(
        n_graded,
        solvers,
        Result.FAILED if solvers else Result.NOT_CHECKED if is_open else Result.PASSED,
    )
