"""A participant at work: what they may do next, and the events that record it."""

from baseliner.sitting.moves import MAX_ANSWER_LENGTH, Entry, NotNowError, Sitting
from baseliner.sitting.workplace import Workplace

__all__ = ["MAX_ANSWER_LENGTH", "Entry", "NotNowError", "Sitting", "Workplace"]
