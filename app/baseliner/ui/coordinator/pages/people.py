"""The participants. This is the one page that shows their names."""

from functools import partial
from pathlib import Path

from baseliner.language import tr
from baseliner.oversight import Overview
from baseliner.oversight.hours import export_hours
from baseliner.oversight.next_steps import Step
from baseliner.oversight.progress import Person, Status
from baseliner.participants import add_participants, edit_participant, reinstate
from baseliner.participants.withdrawal import beyond_reach, erase_participant
from baseliner.phrases import local_time
from baseliner.ui import theme
from baseliner.ui.coordinator import intakes, moves
from baseliner.ui.coordinator.forms import (
    Entry,
    Sheet,
    ask_form,
    ask_reason,
    choose,
    pick_new_file,
    whole_number,
)
from baseliner.ui.coordinator.importer import import_table
from baseliner.ui.coordinator.listing import Col, Listing
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages.page import Page
from baseliner.ui.dialogs import ask_for_text
from baseliner.ui.widgets import button, row

_GONE = (Status.WITHDREW, Status.ERASED)


def _id(person: Person) -> str:
    return person.participant.participant_id


def _status(person: Person) -> str:
    return ": ".join(filter(None, (tr(person.status), person.participant.why_excluded)))


def _colour(person: Person) -> str | None:
    if person.status in (Status.STALLED, Status.EXCLUDED, Status.WITHDREW):
        return theme.BAD
    return {Status.FINISHED: theme.GOOD, Status.WORKING: None}.get(person.status, theme.MUTED)


class PeoplePage(Page):
    def __init__(self, office: Office):
        super().__init__(office)
        columns = [
            Col(tr("Pseudonym"), _id, 110),
            Col(tr("Role"), lambda each: tr("Validator") * each.participant.validator, 90),
            Col(tr("Name"), lambda each: each.participant.name),
            Col(tr("Contact"), lambda each: each.participant.contact),
            Col(tr("Status"), _status, 150, colour=_colour),
            Col(tr("Finished"), lambda each: f"{each.n_finished} / {each.n_held}", 90),
            Col(tr("Hours"), lambda each: each.hours, 70),
            Col(tr("Last active"), lambda each: each.participant.last_active_us, 145, local_time),
        ]
        empty = tr("Import a list of names, or add people by number. Each gets a pseudonym.")
        self.people = people = Listing[Person](tr("People"), columns, _id, empty)
        actions = [
            button(tr("Import people…"), self._import, icon="table-arrow-left"),
            button(tr("Add by number…"), self._add, icon="account-plus-outline"),
            button(tr("Export hours…"), self._export_hours, icon="cash-clock"),
        ]
        for_one = row(
            people.search_box(),
            None,
            people.action(tr("Role…"), self._choose_role, lambda each: each.status not in _GONE),
            people.action(
                tr("Edit…"), self._edit, lambda each: each.status not in _GONE, on_enter=True
            ),
            people.action(
                tr("Dropped out…"),
                lambda each: moves.hand_over(office, _id(each)),
                lambda each: each.n_finished < each.n_held and each.status != Status.EXCLUDED,
            ),
            people.action(
                tr("Exclude…"),
                lambda each: moves.ask_to_exclude(office, _id(each)),
                lambda each: each.status not in (*_GONE, Status.EXCLUDED),
            ),
            people.action(
                tr("Reinstate…"),
                self._reinstate,
                lambda each: each.status in (Status.EXCLUDED, Status.DROPPED_OUT),
            ),
            people.action(tr("Erase…"), self._erase, lambda each: each.status != Status.ERASED),
        )
        self.lay_out(tr("People"), [*actions], for_one, (people, 1))

    def present(self, overview: Overview) -> None:
        self.people.set_rows(overview.people)

    def follow(self, step: Step) -> None:
        if step == Step.ADD_PEOPLE:
            self._import()
            return
        wanted = Status.WITHDREW if step == Step.ERASE else Status.STALLED
        people = sorted(self.overview.people, key=lambda each: each.status != wanted)
        self.people.show_first(people)
        if step == Step.ERASE:
            self._erase(people[0])

    def take_drop(self, path: Path, *, is_table: bool) -> bool:
        if is_table:
            self._import(path)
        return is_table

    def _import(self, path: Path | None = None) -> None:
        import_table(self.office, intakes.roster_of_people(self.office.study), path)

    def _add(self) -> None:
        def save(typed: dict[str, str], sheet: Sheet) -> None:
            self.office.change(
                lambda study: add_participants(study, whole_number(typed["n"])),
                sheet.done_with,
                sheet.show_problem,
            )

        text = tr("They get pseudonyms such as P001. You can add their names later.")
        ask_form(self, tr("Add people"), text, {"n": Entry(tr("How many"), "1")}, tr("Add"), save)

    def _edit(self, person: Person) -> None:
        def save(typed: dict[str, str], sheet: Sheet) -> None:
            name, contact, seen = (
                None if typed[key] == entries[key].text else typed[key] for key in entries
            )
            self.office.change(
                lambda study: edit_participant(study, _id(person), name, contact, seen),
                sheet.done_with,
                sheet.show_problem,
            )

        entries = {
            "name": Entry(tr("Name"), person.participant.name),
            "contact": Entry(tr("Contact"), person.participant.contact),
            "seen": Entry(tr("Tasks seen before"), ", ".join(person.participant.seen)),
        }
        text = tr("Names and contacts stay in the study. Everything else uses the pseudonym.")
        ask_form(self, _id(person), text, entries, tr("Save"), save)

    def _choose_role(self, person: Person) -> None:
        def set_to(validator: bool) -> None:
            self.office.change(
                lambda study: edit_participant(study, _id(person), validator=validator)
            )

        text = tr(
            "Where a study has validators, they do all the checks of tasks, and none of the "
            "baseline."
        )
        choose(
            self,
            _id(person),
            text,
            {tr("Participant"): partial(set_to, False), tr("Validator"): partial(set_to, True)},
        )

    def _reinstate(self, person: Person) -> None:
        def do(reason: str) -> None:
            self.office.change(lambda study: reinstate(study, _id(person), reason))

        text = tr("Slots that were handed over stay with their new holders.")
        ask_reason(self, tr("Reinstate {id}?").format(id=_id(person)), text, tr("Reinstate"), do)

    def _erase(self, person: Person) -> None:
        def do(_: str) -> None:
            done = [tr("Erased {id}.").format(id=who), beyond_reach()]
            job = partial(erase_participant, self.office.study, who)
            self.office.work(tr("Erasing"), job, lambda _: self.office.tell(tr("Withdrawal"), done))

        who = _id(person)
        text = tr(
            "For someone who withdraws. Their name, answers, trails and screenshots are erased for "
            "good, in backups and archived results too. Export their hours first if they are to "
            "be paid.\n\nTo erase, type {id}."
        )
        title, actions = tr("Erase {id}?").format(id=who), {tr("Erase"): do}
        ask_for_text(
            self, title, text.format(id=who), actions, lambda it: it.casefold() == who.casefold()
        )

    def _export_hours(self) -> None:
        def write(path: Path) -> None:
            said = tr("Wrote {path}. It holds names, so keep it private.").format(path=path)
            self.office.work(
                tr("Export hours"),
                lambda _: export_hours(self.office.study, path),
                lambda _: self.office.said.emit(said),
            )

        pick_new_file(self, tr("Export hours"), "hours.csv", write)
