"""What a table of attempts must hold, and what its rows mean."""

from collections.abc import Mapping
from typing import NamedTuple

from baseliner.journal import Outcome
from baseliner.study.schema import Task
from baseliner.tables import Column, Row, Table, cells, clean_id, id_key

COLUMNS = (
    Column(
        "participant_id",
        "participant annotator_id annotator worker_id user_id subject_id 参与者编号 参与者",
        required=True,
    ),
    Column("task_id", "task question_id qid item_id 任务编号 题目编号 题号", required=True),
    # Beside any of the others, a column called "answer" may well hold the reference.
    Column(
        "answer",
        "response participant_answer human_answer user_answer given_answer prediction 回答 答案",
        required=True,
        sole=True,
    ),
    Column("correct", "is_correct verdict 是否正确 正确"),
    Column("time_s", "time_sec time_seconds seconds duration_s duration_seconds 用时秒"),
    Column("difficulty", "difficulty_rating 难度"),
    Column("outcome", ""),
    Column("counted", ""),
    Column("simulated", ""),
)


class Line(NamedTuple):
    participant_id: str
    task: Task
    answer: str
    outcome: Outcome
    correct: bool | None
    time_s: float | None
    difficulty: int | None


def parse_lines(table: Table, tasks: Mapping[str, Task]) -> list[Line]:
    mark = cells.decimal_mark(row.cells.get("time_s", "") for row in table.rows)
    lines = []
    for row in table.rows:
        with table.checking(row):
            lines.append(_parse(row, tasks, mark))
    table.refuse_if_bad()
    # Where a right answer is blank, or all are, answers were left out: a blank says nothing.
    blanks = [line for line in lines if not line.answer]
    lacks_answers = len(blanks) == len(lines) or any(line.correct for line in blanks)
    return [
        line
        if line.answer or lacks_answers or row.cells.get("outcome")
        else line._replace(outcome=Outcome.GAVE_UP)
        for row, line in zip(table.rows, lines, strict=True)
    ]


def _parse(row: Row, tasks: Mapping[str, Task], mark: str | None) -> Line:
    task_id = clean_id(row.cells["task_id"], "task id")
    if id_key(task_id) not in tasks:
        raise ValueError(f"the study has no task {task_id}")
    correct, counted, simulated = (
        cells.parse_yes_or_no(row.cells.get(name, ""), name)
        for name in ("correct", "counted", "simulated")
    )
    if simulated or counted is False:
        raise ValueError("it is marked as simulated or as not counted; take such rows out")
    stated = "_".join(row.cells.get("outcome", "").lower().replace("-", " ").split())
    if stated and stated not in set(Outcome):
        raise ValueError(f"outcome is {stated!r}; use one of {', '.join(Outcome)}")
    outcome = Outcome(stated or Outcome.ANSWERED)
    if correct and outcome != Outcome.ANSWERED:
        raise ValueError(f"it is marked correct, but its outcome is {outcome}")
    return Line(
        clean_id(row.cells["participant_id"], "participant id"),
        tasks[id_key(task_id)],
        row.cells["answer"],
        outcome,
        correct,
        cells.parse_seconds(row.cells.get("time_s", ""), mark),
        cells.parse_difficulty(row.cells.get("difficulty", "")),
    )
