"""Which answers need only be judged once."""

from baseliner.grading.rules.matching import normalise
from baseliner.grading.rules.patterns import HAN, compiled
from baseliner.grading.rules.questions import read_question
from baseliner.grading.rules.spelling import fold


def same_answer_key(answer: str, question: str = "") -> str:
    """Equal for answers that no grader could judge differently."""
    # Only spaces go, where they cannot matter: marks may be what the question asks about.
    key = compiled(rf"(?<=[{HAN}]) | (?=[{HAN},])|(?<=\D,) ").sub("", fold(answer))
    is_altered = question and key != normalise(answer)
    return answer.strip() if is_altered and read_question(question).asks_spelling else key
