"""Assigning tasks, and writing the kits that carry them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from baseliner.assignment.wording import design_line, strangers_lines
from baseliner.conditions import CONDITION_NAMES, Condition
from baseliner.language import tr
from baseliner.oversight import Overview
from baseliner.oversight.next_steps import Step
from baseliner.packing import write_batches
from baseliner.packing.due import Batch, KitState
from baseliner.phrases import count, local_time
from baseliner.ui import theme
from baseliner.ui.coordinator import moves
from baseliner.ui.coordinator.forms import pick_folder
from baseliner.ui.coordinator.listing import Col, Listing
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages.page import Page, say_in
from baseliner.ui.widgets import button, label, row


def _state(batch: Batch) -> str:
    return tr("due now") if batch.is_due and batch.state == KitState.HELD_BACK else tr(batch.state)


def _colour(batch: Batch) -> str | None:
    return theme.ACCENT if batch.is_due else theme.GOOD if batch.state == KitState.DONE else None


class KitsPage(Page):
    def __init__(self, office: Office):
        super().__init__(office)
        columns = [
            Col(tr("Participant"), lambda each: each.participant_id, 140),
            Col(tr("Batch"), lambda each: each.number, 90),
            Col(tr("Condition"), lambda each: tr(CONDITION_NAMES[each.condition]), 130),
            Col(tr("Finished"), lambda each: f"{each.n_finished} / {each.n_tasks}", 110),
            Col(tr("Kit"), _state, colour=_colour),
            Col(tr("Written"), lambda each: each.issued_us, 170, local_time),
        ]
        empty = tr("Once tasks are assigned, each person's batches are listed here.")
        self.batches = batches = Listing[Batch](
            tr("Batches"), columns, lambda each: each[:2], empty, many=True
        )
        self.design, self._banner = label(role="muted"), label(role="banner")
        self._assign = button(
            tr("Assign…"), partial(moves.ask_to_assign, office), icon="shuffle-variant"
        )
        self._hand_over = button(
            tr("Hand over…"), partial(moves.hand_over, office), icon="account-arrow-right-outline"
        )
        self._write_due = button(
            tr("Write kits…"), self._write_those_due, icon="package-variant-closed"
        )
        for_some = row(
            batches.search_box(),
            None,
            batches.action(
                tr("Preview"),
                lambda each: moves.preview(office, each.participant_id, batch=each.number),
            ),
            batches.action_on_all(tr("Write the selected kits…"), self._write),
        )
        actions = [self._assign, self._hand_over, self._write_due]
        self.lay_out(
            tr("Assign and send"), [*actions], self.design, self._banner, for_some, (batches, 1)
        )

    def present(self, overview: Overview) -> None:
        self.batches.set_rows(overview.batches)
        self._assign.setEnabled(bool(overview.open_slots))
        self._hand_over.setEnabled(bool(overview.lost))
        self._write_due.setEnabled(any(each.is_due for each in overview.batches))
        findings = overview.findings
        say_in(
            self.design, design_line(findings.assignments, [each.task for each in findings.tasks])
        )
        cautions = (
            strangers_lines(overview.strangers) if overview.people and overview.open_slots else []
        )
        if not findings.settings.study.contact:
            cautions.append(
                tr(
                    "The protocol names no contact, so participants will not be told where to "
                    "send their results."
                )
            )
        say_in(self._banner, "\n".join(cautions))

    def follow(self, step: Step) -> None:
        {Step.ASSIGN: self._assign, Step.HAND_OVER: self._hand_over}.get(
            step, self._write_due
        ).click()

    def _write_those_due(self) -> None:
        self._write([each for each in self.overview.batches if each.is_due])

    def _write(self, batches: Sequence[Batch]) -> None:
        def write(folder: Path) -> None:
            def tell(paths: list[Path]) -> None:
                text = tr(
                    "Wrote {files} to {folder}. Send each, with its note, to the participant in "
                    "its name."
                )
                lines = [text.format(files=count(len(paths), tr("file")), folder=folder)]
                if any(each.condition == Condition.REVIEW for each in batches):
                    lines.append(tr("Files with REVIEW in their names hold reference answers."))
                self.office.tell(tr("Kits"), lines, folder)

            job = partial(write_batches, self.office.study, folder, [each[:2] for each in batches])
            self.office.work(tr("Writing kits"), job, tell)

        pick_folder(self, tr("A folder for the kits"), write)
