"""Answers as graders see them: equal ones together, with nothing on who gave them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from sqlmodel import Session

from baseliner.counting import NotCounted, Placed, standings, tells_of_the_task
from baseliner.grading import rules
from baseliner.grading.verdicts import (
    AnyAttempt,
    Source,
    current_verdicts,
    is_disputed,
    is_settled,
    standing_among,
)
from baseliner.ids import derived_id
from baseliner.journal import Outcome
from baseliner.study import Study
from baseliner.study.rows import read_all
from baseliner.study.schema import Decision, ModelAttempt, Task, Verdict
from baseliner.tasks import all_tasks, questions_by_version

_IN_FIGURES = (None, NotCounted.EXCLUDED)


@dataclass(frozen=True)
class Given:
    attempt: AnyAttempt
    verdicts: list[Verdict]
    bears_on_figures: bool

    @cached_property
    def standing(self) -> Verdict | None:
        return standing_among(self.verdicts)

    @property
    def correct(self) -> bool | None:
        return self.standing.correct if self.standing else None


@dataclass(frozen=True)
class Item:
    """One answer to one wording of a question, however often it was given."""

    task: Task
    question: str
    key: str
    given: list[Given]

    @property
    def item_id(self) -> str:
        """It changes with the reference, so that a verdict on the old one finds no item."""
        task = self.task
        return f"i{derived_id(task.task_id, task.reference_version, self.question, self.key)[:11]}"

    @property
    def answer(self) -> str:
        return min(each.attempt.answer for each in self.given)

    @property
    def bears_on_figures(self) -> bool:
        return any(each.bears_on_figures for each in self.given)

    @property
    def waits(self) -> bool:
        return any(each.bears_on_figures and each.correct is None for each in self.given)

    @property
    def is_unchecked(self) -> bool:
        """A second grader has judged it, and the main grader has not."""
        return self._rests_on(Source.SECOND)

    @property
    def rests_on_judge(self) -> bool:
        return self._rests_on(Source.JUDGE)

    def _rests_on(self, source: Source) -> bool:
        return any(each.standing and each.standing.source == source for each in self.given)

    @property
    def is_disputed(self) -> bool:
        return any(is_disputed(each.verdicts) for each in self.given)

    @property
    def is_settled(self) -> bool:
        return any(is_settled(each.verdicts) for each in self.given)

    @property
    def correct(self) -> bool | None:
        marks = {each.correct for each in self.given if each.bears_on_figures or each.standing}
        return marks.pop() if len(marks) == 1 else None

    @property
    def verdicts(self) -> list[Verdict]:
        """The latest from each source and grader."""
        found = sorted(
            (it for each in self.given for it in each.verdicts), key=lambda it: it.verdict_id or 0
        )
        return list({(each.source, each.grader): each for each in found}.values())

    @cached_property
    def by_rule(self) -> rules.Decision:
        return rules.decide(self.answer, self.task.reference, self.task.accepted, self.question)


def items_of(study: Study, session: Session, known: Sequence[Placed] = ()) -> list[Item]:
    """By task, and within it in an order that says nothing of who answered.

    Left out are bots' answers, and models' that stand on the verdicts of their own files.
    """
    verdicts, questions = current_verdicts(session), questions_by_version(session)
    attempts: list[tuple[AnyAttempt, bool]] = [
        (each.attempt, each.why_not_counted in _IN_FIGURES or tells_of_the_task(each))
        for each in known or standings(session, study.settings.design)
    ]
    tasks = all_tasks(session)
    live = {task.task_id for task in tasks if task.decision != Decision.RETIRE}
    attempts += ((each, each.task_id in live) for each in read_all(session, ModelAttempt))
    grouped: dict[str, dict[tuple[str, str], list[Given]]] = defaultdict(lambda: defaultdict(list))
    key_of = cache(rules.same_answer_key)
    for attempt, bears_on_figures in attempts:
        given = Given(attempt, verdicts.get(attempt.attempt_id, []), bears_on_figures)
        if attempt.outcome == Outcome.ANSWERED and not _has_own_verdict(given):
            question = questions[attempt.task_id, attempt.task_version]
            # An empty answer was left out of its table, and is like no other.
            key = key_of(attempt.answer, question) if attempt.answer else attempt.attempt_id
            grouped[attempt.task_id][question, key].append(given)
    return [
        Item(task, question, key, given)
        for task in tasks
        for (question, key), given in sorted(grouped[task.task_id].items())
    ]


def _has_own_verdict(given: Given) -> bool:
    own = (Source.BOT, Source.IMPORTED) if hasattr(given.attempt, "model") else (Source.BOT,)
    return bool(given.verdicts and given.standing and given.standing.source in own)


def list_items(study: Study) -> list[Item]:
    with study.reading() as session:
        return items_of(study, session)
