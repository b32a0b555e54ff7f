"""The receipt of all that has arrived from each person, to answer "did you get my file?"."""

from collections import defaultdict
from typing import NamedTuple

from sqlmodel import col, select

from baseliner.journal import Event, Kind, receipt_for
from baseliner.study import Study
from baseliner.study.schema import Branch, Participant, StoredEvent


class Receipt(NamedTuple):
    participant_id: str
    receipt: str
    simulated: bool


def receipts_of(study: Study) -> list[Receipt]:
    """One for each journal, so someone who used two computers has two."""
    fields = (getattr(StoredEvent, name) for name in ("branch_id", *Event._fields))
    locks = select(*fields).where(StoredEvent.kind == Kind.ANSWER_LOCKED)
    by_branch: dict[int | None, list[Event]] = defaultdict(list)
    with study.reading() as session:
        for branch_id, *event in session.exec(locks):
            by_branch[branch_id].append(Event(*event))
        branches = session.exec(select(Branch).join(Participant).where(~col(Participant.withdrew)))
        return sorted(
            Receipt(
                each.participant_id,
                receipt_for(each.participant_id, sorted(by_branch[each.branch_id])),
                each.simulated,
            )
            for each in branches
        )
