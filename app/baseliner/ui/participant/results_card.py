"""Keeping the results file up to date, and telling the participant what to do with it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFrame

from baseliner.sitting import Workplace
from baseliner.ui.background import Worker
from baseliner.ui.widgets import button, column, label, row, show_folder


class ResultsCard(QFrame):
    saved = Signal()

    def __init__(self, workplace: Workplace):
        super().__init__()
        self.setProperty("role", "card")
        self._workplace, self._worker = workplace, Worker(self)
        self._heading, self._advice = label(role="heading"), label()
        self.place, self.problem = label(role="muted", copyable=True), label(role="problem")
        self.problem.hide()
        self.receipt = label(copyable=True)
        self._show = button(
            self.tr("Show the file"),
            lambda: show_folder(workplace.results_path.parent),
            icon="folder-open-outline",
        )
        self._packer = Worker(self)
        self._packer.progressed.connect(self._on_packing)
        self.pack = button(self.tr("Save screenshots"), self._pack)
        self.packed = label(role="muted", copyable=True)
        self.packed.hide()
        elsewhere = button(self.tr("Save somewhere else…"), self._choose_folder)
        buttons = row(self._show, elsewhere, self.pack, None)
        parts = (
            self._heading,
            self._advice,
            self.receipt,
            self.place,
            self.problem,
            buttons,
            self.packed,
        )
        self.setLayout(column(*parts, margin=22))

    def present(self) -> None:
        sitting = self._workplace.sitting
        contact = sitting.manifests[-1].protocol.contact or self.tr("the study's coordinator")
        if sitting.n_done == len(sitting.entries):
            self._heading.setText(self.tr("Now send your results file"))
            advice = self.tr(
                "Send it to {contact}, by mail or chat. Nobody else can open it. If you get "
                "another kit, open it on this computer."
            )
        else:
            self._heading.setText(self.tr("Your results file"))
            advice = self.tr(
                "It is updated after each task. When you finish, send it to {contact}."
            )
        self._advice.setText(advice.format(contact=contact))
        receipt = self.tr("When it has arrived, their receipt should read {code}.")
        self.receipt.setText(receipt.format(code=self._workplace.receipt()))
        self.pack.setVisible(any(self._workplace.screenshots.glob("[!.]*")))

    def save(self) -> None:
        if not self._workplace.has_results:
            return
        # An earlier save that reports now would announce a file without the latest answer.
        self._worker.cancel()
        self._show.setEnabled(False)
        self.place.setText(self.tr("Saving…"))
        self._worker.run(lambda _: self._workplace.write_results(), self._on_saved, self._on_failed)

    def shut_down(self) -> None:
        """Waits for a save that is under way."""
        self._worker.shut_down()
        self._packer.shut_down()

    def _pack(self) -> None:
        def done(path: Path) -> None:
            text = self.tr("Saved beside it as {name}. It is large: send it if you are asked to.")
            self.packed.setText(text.format(name=path.name))

        self._packer.cancel()
        self.packed.show()
        self._packer.run(self._workplace.write_screenshots, done, self.packed.setText)

    def _on_packing(self, done: int, total: int) -> None:
        self.packed.setText(
            self.tr("Saving screenshot {n} of {total}…").format(n=done, total=total)
        )

    def _on_saved(self, path: Path) -> None:
        self.problem.hide()
        self.place.setText(str(path))
        self._show.setEnabled(True)
        self.saved.emit()

    def _on_failed(self, cause: str) -> None:
        text = self.tr("Your work is safe, but the results file could not be written. {cause}")
        self.place.clear()
        self.problem.setText(text.format(cause=cause))
        self.problem.show()

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, self.tr("Folder for your results file")
        ):
            self._workplace.choose_results_folder(Path(folder))
            self.save()
