"""Adding and updating participants from a list of names."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlmodel import Session

from baseliner.language import tr
from baseliner.participants.people import all_participants, pseudonyms
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.backups import Occasion
from baseliner.study.schema import Participant
from baseliner.tables import Column, ReadOptions, Row, Table, clean_id, id_key, read_table
from baseliner.tables.cells import parse_list, parse_yes_or_no

COLUMNS = (
    Column("name", "full_name participant_name participant 姓名 名字"),
    Column("contact", "email email_address mail phone wechat 联系方式 邮箱 电话 微信"),
    # A plain "id" is not taken: it may be a student number, and ids are published.
    Column("participant_id", "pseudonym"),
    Column("seen", "seen_tasks tasks_seen known_tasks 见过的任务 见过的题目 已见任务"),
    Column("validator", "is_validator 校验员"),
)
_TOTAL = re.compile(r"((grand )?total|合计|总计)[\s\d:：人]*", re.IGNORECASE)


@dataclass
class RosterImport:
    table: Table
    added: list[Participant] = field(default_factory=list)
    changes: list[tuple[str, str, Any, Any]] = field(default_factory=list)
    """Participant, field, old value and new."""
    withdrawn_rows: list[int] = field(default_factory=list)


def add_from_roster(
    study: Study, roster: Path, options: ReadOptions | None = None, *, dry_run: bool = False
) -> RosterImport:
    """One person under two ids could fill two slots of a task, so doubtful rows are refused."""
    report = RosterImport(read_table(roster, COLUMNS, options))
    listed, erased = [], study.withdrawals.hashes()
    for row, person in _people_in(report.table):
        # A namesake can be let in by giving them an id.
        marks = marks_of(person) if person.participant_id else likenesses_of(person)
        if erased.isdisjoint(map(study.withdrawals.hash_of, marks)):
            listed.append((row, person))
        else:
            report.withdrawn_rows.append(row.number)
    if not dry_run:
        study.back_up(Occasion.IMPORT)
    with study.writing() as session:
        _merge(session, listed, report)
        if dry_run:
            session.expunge_all()
            session.rollback()
        else:
            session.add_all(report.added)
            added = [each.participant_id for each in report.added]
            changed = list(dict.fromkeys(each[0] for each in report.changes))
            note(session, Action.ADDED_PARTICIPANTS, participants=added, changed=changed)
    return report


def marks_of(person: Participant) -> list[object]:
    """What tells that two entries are one person: the id, or the name and contact together."""
    marks: list[object] = [id_key(person.participant_id)] if person.participant_id else []
    if person.name or person.contact:
        marks.append((person.name.casefold(), person.contact.casefold()))
    return marks


def likenesses_of(person: Participant) -> list[object]:
    return [
        *marks_of(person),
        *(("alike", each.casefold()) for each in (person.name, person.contact) if each),
    ]


def _people_in(table: Table) -> list[tuple[Row, Participant]]:
    first_rows: dict[object, int] = {}
    listed = []
    for row in table.rows:
        if row is table.rows[-1] and _TOTAL.fullmatch(row.cells.get("name", "")):
            continue
        with table.checking(row):
            given, seen = row.cells.get("participant_id", ""), parse_list(row.cells.get("seen", ""))
            person = Participant(
                participant_id=given and clean_id(given, tr("participant id")),
                name=row.cells.get("name", ""),
                contact=row.cells.get("contact", ""),
                validator=bool(parse_yes_or_no(row.cells.get("validator", ""), "validator")),
                seen=[clean_id(each, tr("task id")) for each in seen],
            )
            if not marks_of(person):
                raise ValueError(tr("it has no name, contact or participant id"))
            for mark in marks_of(person):
                if (first := first_rows.setdefault(mark, row.number)) != row.number:
                    raise ValueError(
                        tr("{place} seems to be the same person").format(place=table.place(first))
                    )
            listed.append((row, person))
    return listed


def _merge(session: Session, listed: list[tuple[Row, Participant]], report: RosterImport) -> None:
    present, table = all_participants(session), report.table
    by_mark = {mark: each for each in present for mark in marks_of(each)}
    # Two on one list may share a name. Any other likeness needs the coordinator's word.
    alike = {text.casefold(): each for each in present for text in (each.name, each.contact)}
    for row, person in listed:
        if known := next((by_mark[mark] for mark in marks_of(person) if mark in by_mark), None):
            if known.withdrew:
                report.withdrawn_rows.append(row.number)
                continue
            known.imported = False
            for name in ("name", "contact", "seen", "validator"):
                if (new := getattr(person, name)) and new != (old := getattr(known, name)):
                    report.changes.append((known.participant_id, name, old, new))
                    setattr(known, name, new)
            continue
        with table.checking(row):
            for text in (person.name, person.contact):
                if text and text.casefold() in alike and not person.participant_id:
                    other = alike[text.casefold()]
                    message = tr(
                        "{other} also has {text!r}; add a participant_id column to say whether "
                        "this is the same person"
                    )
                    raise ValueError(
                        message.format(other=other.participant_id or other.name, text=text)
                    )
        alike[person.contact.casefold()] = person
        report.added.append(person)
    table.refuse_if_bad()
    free = pseudonyms({id_key(each.participant_id) for each in (*present, *report.added)})
    for person in report.added:
        person.participant_id = person.participant_id or next(free)
