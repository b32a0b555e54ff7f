"""Adding participants, by number or from a list of names."""

from collections.abc import Collection, Iterator
from itertools import count, islice
from pathlib import Path

from sqlmodel import Session, col, select

from baseliner.errors import BaselinerError
from baseliner.study import Study
from baseliner.study.schema import Participant
from baseliner.tables import Column, ReadOptions, clean_id, id_key, read_table

MAX_AT_ONCE = 100_000
COLUMNS = (
    Column("name", "full_name participant_name participant 姓名 名字"),
    Column("contact", "email email_address mail phone wechat 联系方式 邮箱 电话 微信"),
    # A plain "id" is not taken: it may be a student number, and ids are published.
    Column("participant_id", "pseudonym"),
)


def all_participants(session: Session) -> list[Participant]:
    return list(session.exec(select(Participant).order_by(col(Participant.participant_id))))


def find_participant(session: Session, participant_id: str) -> Participant:
    for participant in all_participants(session):
        if id_key(participant.participant_id) == id_key(participant_id):
            return participant
    raise BaselinerError(f"The study has no participant {participant_id}.")


def add_participants(study: Study, number: int) -> list[Participant]:
    if not 1 <= number <= MAX_AT_ONCE:
        raise BaselinerError(f"The number of participants must be from 1 to {MAX_AT_ONCE:,}.")
    with study.writing() as session:
        taken = {id_key(each.participant_id) for each in all_participants(session)}
        added = [Participant(participant_id=new) for new in islice(_pseudonyms(taken), number)]
        session.add_all(added)
    return added


def add_from_roster(
    study: Study, roster: Path, options: ReadOptions | None = None
) -> list[Participant]:
    """Add those who are new. One person under two ids could fill two slots of a task."""
    table = read_table(roster, COLUMNS, options)
    first_rows: dict[object, int] = {}
    listed = []
    for row in table.rows:
        with table.checking(row):
            given = row.cells.get("participant_id", "")
            person = Participant(
                participant_id=given and clean_id(given, "participant id"),
                name=row.cells.get("name", ""),
                contact=row.cells.get("contact", ""),
            )
            if not _marks(person):
                raise ValueError("it has no name, contact or participant id")
            for mark in _marks(person):
                if (first := first_rows.setdefault(mark, row.number)) != row.number:
                    raise ValueError(f"row {first} seems to be the same person")
            listed.append((row, person))
    with study.writing() as session:
        present = all_participants(session)
        added = []
        by_mark = {mark: each for each in present for mark in _marks(each)}
        # Two on one list may share a name. Any other likeness needs the coordinator's word.
        alike = {text.casefold(): each for each in present for text in (each.name, each.contact)}
        for row, person in listed:
            known = next((by_mark[mark] for mark in _marks(person) if mark in by_mark), None)
            if known:
                known.name = person.name or known.name
                known.contact = person.contact or known.contact
                known.imported = False
                continue
            with table.checking(row):
                for text in (person.name, person.contact):
                    if text and text.casefold() in alike and not person.participant_id:
                        other = alike[text.casefold()]
                        raise ValueError(
                            f"{other.participant_id or other.name} also has {text!r}; add a "
                            "participant_id column to say whether this is the same person"
                        )
            alike[person.contact.casefold()] = person
            added.append(person)
        table.refuse_if_bad()
        pseudonyms = _pseudonyms({id_key(each.participant_id) for each in (*present, *added)})
        for person in added:
            person.participant_id = person.participant_id or next(pseudonyms)
        session.add_all(added)
    return added


def _marks(person: Participant) -> list[object]:
    """What tells that two entries are one person: the id, or the name and contact together."""
    marks: list[object] = [id_key(person.participant_id)] if person.participant_id else []
    if person.name or person.contact:
        marks.append((person.name.casefold(), person.contact.casefold()))
    return marks


def _pseudonyms(taken: Collection[str]) -> Iterator[str]:
    return (name for number in count(1) if id_key(name := f"P{number:03}") not in taken)
