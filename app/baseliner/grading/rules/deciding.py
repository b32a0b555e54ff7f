"""The order in which the rules are tried."""

from collections.abc import Sequence

from baseliner.grading.rules import decisions, wording
from baseliner.grading.rules.decisions import Decision
from baseliner.grading.rules.giving_up import gives_up
from baseliner.grading.rules.lists import judge_list, judge_row
from baseliner.grading.rules.matching import matches, normalise
from baseliner.grading.rules.patterns import compiled
from baseliner.grading.rules.questions import Question, read_question
from baseliner.grading.rules.single_values import is_single_value, judge_value
from baseliner.grading.rules.spelling import cased_units
from baseliner.grading.rules.statements import Statement, statement
from baseliner.grading.rules.vocabulary import CHOICES

_WORKING = r"[ ($]*N[ )]*(?:[-+×x*/÷][ ($]*N[ )]*)+[=≈] ?N(?: ?[=≈] ?N)*"


def decide(
    answer: str, reference: str, accepted: Sequence[str] = (), question: str = ""
) -> Decision:
    """Correct if certainly equal to one right answer, wrong if certainly different from all."""
    if not normalise(reference):
        return decisions.NO_REFERENCE
    right_answers = [reference, *filter(normalise, accepted)]
    if alike := [right for right in right_answers if matches(answer, right)]:
        is_same = cased_units(answer) in map(cased_units, alike)
        return decisions.SAME_TEXT if is_same else decisions.UNIT
    if not answer.strip():
        return decisions.NO_ANSWER
    said, asked = _result(Statement(answer)), read_question(question)
    # The differences that the rules drop may be the very thing asked for.
    if asked.asks_spelling:
        return decisions.NO_RULE
    outcomes = [_judge(said, _result(statement(right)), asked) for right in right_answers]
    return min(outcomes, key=_precedence)


def _result(said: Statement) -> Statement:
    """In "2005 - 1889 = 116" the answer is 116, and the rest is working."""
    if compiled("[=≈]").search(said.text) and compiled(_WORKING).fullmatch(said.outline):
        return statement(compiled("[=≈]").split(said.text)[-1])
    return said


def _precedence(outcome: Decision) -> tuple[int, bool]:
    return (True, None, False).index(outcome.correct), outcome == decisions.NO_RULE


def _judge(answer: Statement, reference: Statement, question: Question) -> Decision:
    outcome = _judge_part(answer, reference, question)
    if outcome and outcome.correct is not None:
        return outcome
    if gives_up(answer, reference, question):
        return decisions.NO_ANSWER
    if outcome and outcome != decisions.NO_RULE:
        return outcome
    if not outcome and wording.in_a_sentence(answer, reference, question):
        return decisions.SAME_WORDS
    return (
        judge_row(answer, reference, question)
        or judge_list(answer, reference, question, _judge_part)
        or wording.why_undecided(answer, reference)
    )


def _judge_part(answer: Statement, reference: Statement, question: Question) -> Decision | None:
    given, expected = CHOICES.get(answer.text), CHOICES.get(reference.text)
    if given and expected and given[0] == expected[0]:
        return decisions.SAME_CHOICE if given == expected else decisions.OTHER_CHOICE
    if answer.values and is_single_value(reference, question):
        outcome = judge_value(answer, reference, question)
        same = outcome.correct is None and answer.text == reference.text
        return decisions.SAME_WORDS if same else outcome
    if wording.same_name(answer, reference) or wording.same_but_for_numerals(answer, reference):
        return decisions.SAME_WORDS
    return None
