"""The doctor's findings in a window, with a box for trying an input method."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from baseliner.doctor import Check, Status, default_support_file, examine, write_support_file
from baseliner.language import tr
from baseliner.ui import theme
from baseliner.ui.background import Worker
from baseliner.ui.widgets import (
    button,
    column,
    excerpt,
    label,
    picture,
    progress_bar,
    row,
    scrolling,
    show_folder,
)


class DoctorDialog(QDialog):
    def __init__(self, parent: QWidget | None):
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Check this computer"))
        self.checks: list[Check] = []
        self.status = label(tr("Checking…"), "muted", copyable=True)
        self._progress, self._rows = progress_bar(), QGridLayout()
        self._rows.setSpacing(12)
        self._rows.setColumnStretch(2, 1)
        trial = QLineEdit(placeholderText=tr("Try typing here, in each language that you use"))
        trial.setAccessibleName(trial.placeholderText())
        self.save = button(tr("Save a support file"), self._save, icon="content-save-outline")
        self.save.setEnabled(False)
        close = button(tr("Close"), self.reject)
        buttons = row(self.save, None, close)
        for each in (self.save, close):
            each.setAutoDefault(False)  # Enter is for the input method.
        parts = self._progress, (scrolling(self._rows), 1), trial, self.status, buttons
        self.setLayout(column(label(self.windowTitle(), "title"), *parts, margin=22, spacing=14))
        self.resize(720, 560)
        self._worker = Worker(self)
        self._worker.progressed.connect(
            lambda done, total: self._progress.setValue(100 * done // total)
        )
        self.finished.connect(self._worker.shut_down)
        self._worker.run(examine, self._present, self.status.setText)

    def _present(self, checks: list[Check]) -> None:
        marks = {
            Status.OK: ("check-circle", theme.GOOD),
            Status.WARNING: ("alert", theme.MUTED),
            Status.FAILED: ("close-circle", theme.BAD),
        }
        self.checks = checks
        for at, check in enumerate(checks):
            detail = f" ({excerpt(check.detail, 3)})" if check.detail else ""
            self._rows.addWidget(picture(*marks[check.status], size=22), at, 0)
            self._rows.addWidget(
                label(tr(check.topic), "caption", wrap=False, shrinks=False), at, 1
            )
            self._rows.addWidget(label(tr(check.finding) + detail, copyable=True), at, 2)
        self._progress.hide()
        self.save.setEnabled(True)
        if any(check.status == Status.FAILED for check in checks):
            self.status.setText(tr("Do not begin a task. Send the coordinator a support file."))
        else:
            self.status.setText(tr("This computer can do the tasks."))

    def _save(self) -> None:
        self._worker.run(
            lambda _: write_support_file(default_support_file(), self.checks),
            self._on_saved,
            self.status.setText,
        )

    def _on_saved(self, path: Path) -> None:
        text = tr("Saved as {path}. It holds nothing of your tasks or answers.")
        self.status.setText(text.format(path=path))
        show_folder(path.parent)
