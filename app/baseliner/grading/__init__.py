"""Verdicts on answers. Undecided is not wrong."""

from baseliner.grading.matching import matches
from baseliner.grading.verdicts import (
    Source,
    add_verdict,
    grade,
    set_verdicts,
    standing_verdicts,
    verdict_history,
)

__all__ = [
    "Source",
    "add_verdict",
    "grade",
    "matches",
    "set_verdicts",
    "standing_verdicts",
    "verdict_history",
]
