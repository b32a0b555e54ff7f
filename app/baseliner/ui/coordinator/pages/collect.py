"""Taking results in."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from baseliner.collection.receipts import Receipt, receipts_of
from baseliner.collection.watching import set_watched_folder
from baseliner.language import tr
from baseliner.oversight import Overview
from baseliner.oversight.next_steps import Step
from baseliner.phrases import local_time
from baseliner.ui import theme
from baseliner.ui.coordinator import intakes
from baseliner.ui.coordinator.forms import pick_files, pick_folder, report
from baseliner.ui.coordinator.importer import import_table
from baseliner.ui.coordinator.inbox import Arrived, Inbox
from baseliner.ui.coordinator.listing import Col, Listing
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages.page import Page
from baseliner.ui.widgets import button, frame, label, picture, row


class CollectPage(Page):
    def __init__(self, office: Office, inbox: Inbox):
        super().__init__(office)
        self._inbox = inbox
        columns = [
            Col(tr("Time"), lambda each: each.at_us, 145, local_time),
            Col(tr("File"), lambda each: each.path.name, 250),
            Col(
                tr("Outcome"),
                lambda each: each.text,
                colour=lambda each: theme.BAD if each.is_refused else None,
            ),
            Col(tr("Receipt"), lambda each: each.receipt, 160),
        ]
        empty = tr(
            "Drop results files or folders anywhere on this window. Names, order and repeats do "
            "not matter."
        )
        self.arrived = Listing[Arrived](tr("Files"), columns, empty=empty)
        self.watching = label()
        self._watch = button(
            tr("Watch a folder…"),
            partial(pick_folder, self, tr("The folder to watch"), self._set_folder),
        )
        self._stop = button(tr("Stop watching"), partial(self._set_folder, None))
        watch = row(
            picture("folder-eye-outline", size=28),
            (self.watching, 1),
            self._stop,
            self._watch,
            margin=12,
        )
        copy = self.arrived.action(
            tr("Copy the receipt"), self._copy, lambda each: each.receipt, on_enter=True
        )
        hint = label(
            tr("Send the receipt back. The participant's window shows the same code."), "muted"
        )
        actions = [
            button(tr("Collect files…"), self._pick, icon="inbox-arrow-down-outline"),
            button(tr("Import attempts…"), self._import, icon="table-arrow-left"),
        ]
        every = button(tr("All receipts"), partial(office.read, receipts_of, self._show_receipts))
        receipts = row((hint, 1), every, copy)
        self.lay_out(tr("Collect"), [*actions], frame("card", watch), receipts, (self.arrived, 1))
        inbox.changed.connect(self._show_inbox)

    def present(self, overview: Overview) -> None:
        self._show_inbox()

    def follow(self, step: Step) -> None:
        self._pick()

    def take_drop(self, path: Path, *, is_table: bool) -> bool:
        if is_table:
            self._import(path)
        return is_table

    def _show_inbox(self) -> None:
        self.arrived.set_rows(self._inbox.arrived)
        folder = self.overview.watched_folder
        self._stop.setVisible(bool(folder))
        text = tr(
            "Files that arrive in a watched folder, such as a synced one, are collected while "
            "this window is open."
        )
        if folder:
            text = self._inbox.problem or tr("Watching {folder}").format(folder=folder)
        self.watching.setText(text)

    def _pick(self) -> None:
        pick_files(self, tr("Results files"), "", self._inbox.take)

    def _import(self, path: Path | None = None) -> None:
        import_table(self.office, intakes.attempt_table(self.office.study), path)

    def _set_folder(self, folder: Path | None) -> None:
        self.office.change(lambda study: set_watched_folder(study, folder))

    def _show_receipts(self, receipts: list[Receipt]) -> None:
        lines = "\n".join(
            tr("{who} (simulated)").format(who=each.receipt) if each.simulated else each.receipt
            for each in receipts
        )
        report(self, tr("All receipts"), [lines or tr("Nothing has been collected yet.")])

    def _copy(self, arrived: Arrived) -> None:
        QApplication.clipboard().setText(arrived.receipt)
        self.office.said.emit(tr("Copied {receipt}.").format(receipt=arrived.receipt))
