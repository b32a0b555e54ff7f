"""Questions and messages. None blocks, so heartbeats go on while one is open."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from baseliner.ui.widgets import button, column, excerpt, label, row


class _Dialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, text: str):
        super().__init__(parent, modal=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self._buttons = row(None)
        parts = label(title, "heading"), label(excerpt(text, max_lines=10)), self._buttons
        self.setLayout(column(*parts, margin=22, spacing=14))

    def ask(self, default: QPushButton, *others: QPushButton) -> None:
        for each in (default, *others):
            self._buttons.addWidget(each)
        default.setFocus()
        self.open()


def confirm(
    parent: QWidget, title: str, text: str, action: str, on_yes: Callable[[], object]
) -> None:
    """For steps that cannot be undone, so a stray Enter goes back."""
    dialog = _Dialog(parent, title, text)
    dialog.accepted.connect(on_yes)
    dialog.ask(
        button(dialog.tr("Go back"), dialog.reject), button(action, dialog.accept, "primary")
    )


def tell(parent: QWidget | None, title: str, text: str) -> None:
    dialog = _Dialog(parent, title, text)
    dialog.ask(button(dialog.tr("OK"), dialog.accept, "primary"))
