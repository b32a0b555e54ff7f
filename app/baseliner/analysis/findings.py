"""Joining who counts with what was judged."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from operator import attrgetter
from typing import NamedTuple

from sqlmodel import Session, select

from baseliner.analysis.figures import Summary, Tally, summarise
from baseliner.counting import NotCounted, standings, tells_of_the_task
from baseliner.grading import standing_verdicts
from baseliner.grading.rules import same_answer_key, says_not_found
from baseliner.grading.verdicts import mark_of
from baseliner.journal import Outcome
from baseliner.study import Settings, Study
from baseliner.study.rows import read_all
from baseliner.study.schema import (
    Assignment,
    Attempt,
    Decision,
    ModelAttempt,
    Origin,
    Task,
    Verdict,
)
from baseliner.tasks import all_tasks
from baseliner.validation import Vetted, vet


class Judged(NamedTuple):
    attempt: Attempt
    assignment: Assignment | None
    why_not_counted: NotCounted | None
    verdict: Verdict | None

    @property
    def counted(self) -> bool:
        return self.why_not_counted is None

    @property
    def simulated(self) -> bool:
        return self.attempt.origin == Origin.SIMULATED

    @property
    def correct(self) -> bool | None:
        return mark_of(self.attempt.outcome, self.verdict)

    @property
    def is_undecided_check(self) -> bool:
        is_undecided = self.attempt.outcome == Outcome.ANSWERED and self.correct is None
        return is_undecided and tells_of_the_task(self)


class ScoredTask(NamedTuple):
    task: Task
    tally: Tally
    tier: str | None
    simulated: bool


@dataclass(frozen=True)
class Findings:
    settings: Settings
    assignments: list[Assignment]
    verdicts: dict[str, Verdict]
    """Those that stand, on people's attempts and models'."""
    attempts: list[Judged]
    tasks: list[ScoredTask]
    summary: Summary
    total_hours: float | None
    """Of the counted attempts that have a time; None if there are some and none has."""
    n_untimed: int
    n_simulated: int
    """Counted attempts by bots."""
    n_conflicts: int
    """Slots that wait for the coordinator to choose among rival attempts."""
    n_undecided_elsewhere: int
    """Models' answers, and those given in checks of the tasks."""
    vetted: list[Vetted]
    """Every candidate, where `tasks` lacks the retired."""

    @cached_property
    def suspect_references(self) -> dict[str, tuple[str, int]]:
        """Of tasks that nobody solved, the answer that several people gave, and how many did."""
        unsolved = {
            each.task.task_id
            for each in self.tasks
            if not (each.tally.n_correct or each.tally.n_undecided)
        }
        alike: dict[tuple[str, str], list[str]] = defaultdict(list)
        for attempt in (
            each.attempt for each in self.attempts if each.counted and not each.simulated
        ):
            if (
                attempt.task_id in unsolved
                and attempt.outcome == Outcome.ANSWERED
                and attempt.answer
            ):
                alike[attempt.task_id, same_answer_key(attempt.answer)].append(attempt.answer)
        shared = sorted(
            (len(own), task_id, min(own)) for (task_id, _), own in alike.items() if len(own) > 1
        )
        return {task_id: (answer, n) for n, task_id, answer in shared if not says_not_found(answer)}


def analyse(study: Study) -> Findings:
    with study.reading() as session:
        return findings_of(session, study.settings)


def findings_of(session: Session, settings: Settings) -> Findings:
    verdicts, assignments = standing_verdicts(session), read_all(session, Assignment)
    assignments.sort(key=attrgetter("participant_id", "position"))
    attempts = [
        Judged(*standing, verdicts.get(standing.attempt.attempt_id))
        for standing in standings(session, settings.design, assignments)
    ]
    counted = [each for each in attempts if each.counted]
    by_task: dict[str, list[Judged]] = defaultdict(list)
    for each in counted:
        by_task[each.attempt.task_id].append(each)
    vetted = vet(session, settings, all_tasks(session), attempts, verdicts)
    live = (each.task for each in vetted if each.task.decision != Decision.RETIRE)
    tasks = [_score(task, by_task[task.task_id], settings) for task in live]
    times = [each.attempt.time_s for each in counted if each.attempt.time_s is not None]
    in_conflict = (each for each in attempts if each.why_not_counted == NotCounted.CONFLICT)
    by_models = session.exec(
        select(ModelAttempt.attempt_id, ModelAttempt.outcome)
        .join(Task)
        .where(Task.decision != Decision.RETIRE)
    )
    return Findings(
        settings,
        assignments,
        verdicts,
        attempts,
        tasks,
        summarise([task.tally for task in tasks], settings.tiers),
        total_hours=fsum(times) / 3600 if times or not counted else None,
        n_untimed=len(counted) - len(times),
        n_simulated=sum(each.simulated for each in counted),
        n_conflicts=len({each.attempt.assignment_id for each in in_conflict}),
        vetted=vetted,
        n_undecided_elsewhere=sum(each.is_undecided_check for each in attempts)
        + sum(mark_of(outcome, verdicts.get(key)) is None for key, outcome in by_models),
    )


def _score(task: Task, counted: list[Judged], settings: Settings) -> ScoredTask:
    marks = [each.correct for each in counted]
    tally = Tally(
        settings.design.attempts_per_task, len(marks), marks.count(True), marks.count(None)
    )
    simulated = any(each.simulated for each in counted)
    return ScoredTask(task, tally, tally.tier(settings.tiers), simulated)
