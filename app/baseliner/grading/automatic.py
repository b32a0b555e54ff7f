"""Verdicts that need nobody: the rules', and a person's on an equal answer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from baseliner.grading import rules
from baseliner.grading.answers import Given, Item, items_of
from baseliner.grading.verdicts import BY_PEOPLE, COPIED, Source, is_copy, new_verdict
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.rows import insert_all
from baseliner.study.schema import Verdict


class Graded(NamedTuple):
    n_correct: int
    n_wrong: int
    n_like_others: int
    """Of those, the ones that took a person's verdict on an equal answer."""


def grade(study: Study) -> Graded:
    """What is not certain stays undecided."""
    with study.writing() as session:
        new = [row for item in items_of(study, session) for row in _verdicts_for(item)]
        insert_all(session, Verdict, new)
        note(session, Action.GRADED, verdicts=len(new), rules=rules.VERSION)
    marks = [each["correct"] for each in new]
    n_copied = sum(each["source"] != Source.RULE for each in new)
    return Graded(marks.count(True), marks.count(False), n_copied)


def _verdicts_for(item: Item) -> Iterator[dict[str, Any]]:
    yield from mended_copies(item)
    original = _agreed_original(item)
    for given in item.given:
        sources = {each.source for each in given.verdicts}
        standing = given.standing
        if not sources.isdisjoint(BY_PEOPLE) or (standing and standing.source == Source.IMPORTED):
            continue
        if original:
            yield _copy(original, original.correct, given, item)
        elif Source.RULE not in sources and given.attempt.answer:
            correct, reason = item.by_rule
            if correct is not None:
                words = {"grader": f"rules {rules.VERSION}", "reason": reason}
                yield new_verdict(
                    given.attempt.attempt_id, item.task, correct, Source.RULE, **words
                )


def mended_copies(item: Item) -> Iterator[dict[str, Any]]:
    """A copy follows its original, and is taken back where people's verdicts no longer agree."""
    copies = [each for each in item.given if each.standing and is_copy(each.standing)]
    if copies and (_originals(item) or item.is_disputed):
        original = _agreed_original(item)
        correct = original.correct if original else None
        for given in copies:
            if given.standing and given.standing.correct != correct:
                yield _copy(given.standing, correct, given, item)


def _originals(item: Item) -> list[Verdict]:
    standing = (each.standing for each in item.given)
    return [it for it in standing if it and it.source in BY_PEOPLE and not is_copy(it)]


def _agreed_original(item: Item) -> Verdict | None:
    originals = _originals(item)
    is_agreed = {each.correct for each in originals} in ({True}, {False})
    return originals[0] if is_agreed and not item.is_disputed else None


def _copy(like: Verdict, correct: bool | None, given: Given, item: Item) -> dict[str, Any]:
    words = {"grader": like.grader, "reason": COPIED}
    return new_verdict(given.attempt.attempt_id, item.task, correct, Source(like.source), **words)
