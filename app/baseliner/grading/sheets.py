"""A sheet of answers for a second grader or an adjudicator, and reading it back."""

from enum import StrEnum
from pathlib import Path
from random import Random
from typing import NamedTuple

from sqlmodel import select

from baseliner.errors import BaselinerError
from baseliner.grading.answers import Item, items_of, list_items
from baseliner.grading.verdicts import BY_PEOPLE, Source, new_verdict
from baseliner.language import tr
from baseliner.phrases import MARKS
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.backups import Occasion
from baseliner.study.rows import insert_all
from baseliner.study.schema import Verdict
from baseliner.tables import Column, ReadOptions, cells, id_key, read_table

COLUMNS = (
    Column("item", "item_id", required=True),
    Column("verdict", "correct 判定 是否正确", required=True),
    Column("note", "reason comment 备注"),
)
_FOR_ADJUDICATOR = "-a"


class Which(StrEnum):
    OPEN = "open"
    """Those that no rule decides."""
    ALL = "all"
    DISPUTED = "disputed"


class ReadBack(NamedTuple):
    n_verdicts: int
    n_blank: int
    n_outdated: int
    is_adjudication: bool


def write_sheet(
    study: Study, path: Path, which: Which = Which.OPEN, sample: int | None = None
) -> int:
    """It names no participant or model. Only an adjudicator sees earlier verdicts."""
    from baseliner.tables.writing import write_rows  # Polars is slow to import.

    if path.exists():
        raise BaselinerError(
            tr("{path} exists, and may hold verdicts. Choose another name.").format(path=path)
        )
    items = [
        each
        for each in list_items(study)
        if each.answer and each.task.reference and each.bears_on_figures
        if which != Which.DISPUTED or each.is_disputed
        if which != Which.OPEN or each.by_rule.correct is None
    ]
    if not items:
        raise BaselinerError(tr("There is no such answer to grade."))
    if sample and sample < len(items):
        items = [
            items[at] for at in sorted(Random(study.study_id).sample(range(len(items)), sample))
        ]
    write_rows(path, [_row(each, with_earlier=which == Which.DISPUTED) for each in items])
    with study.writing() as session:
        note(session, Action.WROTE_SHEET, file=path.name, items=len(items))
    return len(items)


def _row(item: Item, *, with_earlier: bool) -> dict[str, object]:
    earlier = "\n".join(
        f"{MARKS[each.correct]} {each.reason}".strip()
        for each in item.verdicts
        if each.source in BY_PEOPLE
    )
    return {
        "item": item.item_id + _FOR_ADJUDICATOR * with_earlier,
        "question": item.question,
        "reference": item.task.reference,
        "also_accepted": "\n".join(item.task.accepted),
        "answer": item.answer,
        **({"earlier_verdicts": earlier} if with_earlier else {}),
        "verdict": "",
        "note": "",
    }


def read_sheet(
    study: Study, path: Path, grader: str, options: ReadOptions | None = None
) -> ReadBack:
    """Its items' ids tell whether it is an adjudicator's. Reading it again adds nothing."""
    if not (grader := grader.strip()):
        raise BaselinerError(tr("Say who filled the sheet in."))
    table, marks = read_table(path, COLUMNS, options), dict[str, tuple[bool, str]]()
    for row in table.rows:
        with table.checking(row):
            item_id = row.cells["item"].lower()
            correct = cells.parse_yes_or_no(row.cells["verdict"], "verdict")
            if (
                correct is not None
                and marks.setdefault(item_id, (correct, row.cells.get("note", "")))[0] != correct
            ):
                raise ValueError(tr("an earlier row gives this item the other verdict"))
    table.refuse_if_bad()
    n_blank = len({row.cells["item"].lower() for row in table.rows}) - len(marks)
    kinds = {each.endswith(_FOR_ADJUDICATOR) for each in marks}
    if len(kinds) > 1:
        text = tr("{path} mixes rows for a second grader with rows for an adjudicator.")
        raise BaselinerError(text.format(path=path))
    source = Source.ADJUDICATOR if True in kinds else Source.SECOND
    marks = {key.removesuffix(_FOR_ADJUDICATOR): mark for key, mark in marks.items()}
    study.back_up(Occasion.IMPORT)
    with study.writing() as session:
        items = [each for each in items_of(study, session) if each.item_id in marks]
        if not items:
            raise BaselinerError(
                tr("{path} has no verdict on a present answer of this study.").format(path=path)
            )
        known = session.exec(select(Verdict.grader).where(Verdict.source == source).distinct())
        grader = {id_key(each): each for each in known}.get(id_key(grader), grader)
        new = []
        for item in items:
            correct, reason = marks[item.item_id]
            for given in item.given:
                own = [
                    each.correct
                    for each in given.verdicts
                    if (each.source, each.grader) == (source, grader)
                ]
                if own[-1:] != [correct]:
                    new.append(
                        new_verdict(
                            given.attempt.attempt_id,
                            item.task,
                            correct,
                            source,
                            grader=grader,
                            reason=reason,
                        )
                    )
        insert_all(session, Verdict, new)
        note(session, Action.READ_SHEET, file=path.name, items=len(items))
    return ReadBack(len(items), n_blank, len(marks) - len(items), source == Source.ADJUDICATOR)
