"""Verdicts that are certain, either way, with the reason. Everything else is left to a person."""

from baseliner.grading.rules.deciding import decide
from baseliner.grading.rules.decisions import Decision
from baseliner.grading.rules.equal_answers import same_answer_key
from baseliner.grading.rules.giving_up import says_not_found

# Raise this whenever a change could alter a decision or a key.
VERSION = "2"

__all__ = ["VERSION", "Decision", "decide", "same_answer_key", "says_not_found"]
