"""The participant's window, which outlives a change of language or colours."""

import gc
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtQuickWidgets import QQuickWidget
from PySide6.QtWidgets import QWidget

from baseliner import locations
from baseliner.errors import describe
from baseliner.preferences import Preferences
from baseliner.ui.appearance import apply_preferences
from baseliner.ui.application import start_application
from baseliner.ui.dialogs import ask_for_text, tell
from baseliner.ui.participant.interludes import WithdrawnPage
from baseliner.ui.widgets import column, label

if TYPE_CHECKING:
    from baseliner.sitting import Workplace
    from baseliner.ui.participant.attention import Attention
    from baseliner.ui.participant.desk import Desk


class ParticipantWindow(QWidget):
    finished = Signal()
    """Every task is done, and the results file holds them all."""
    closed = Signal()

    desk: "Desk"
    _workplace: "Workplace"
    _attention: "Attention"

    def __init__(self, workplace: "Workplace | None" = None):
        """Without a workplace it can be shown at once, before the kit is read."""
        super().__init__()
        self._is_open = False
        # Pages are drawn by Qt Quick. A window that is shown without any Quick widget in it
        # vanishes and is made anew when the first page arrives.
        QQuickWidget(self).hide()
        self.setWindowTitle("Baseliner")
        self._opening = label(self.tr("Opening your tasks…"), "muted")
        self._opening.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = column(self._opening, spacing=0)
        self.setLayout(self._layout)
        self.setMinimumSize(960, 520)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        if workplace:
            self.open(workplace)

    def open(self, workplace: "Workplace") -> None:
        from baseliner.ui.participant.attention import Attention

        self._workplace, self._attention, self._is_open = workplace, Attention(self), True
        self._opening.hide()
        self.desk = self._make_desk()
        self.setWindowTitle(f"{workplace.sitting.protocol.title} - Baseliner")
        self.winId()  # So that there is a handle.
        self._attention.watch(self.windowHandle())
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """On Linux a page's fields claim our key for the answer box, to deselect."""
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.Deselect)
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_open:
            self._is_open = False
            if not self._workplace.has_withdrawn:
                self.desk.shut_down()
            self.closed.emit()
        event.accept()

    def _make_desk(self) -> "Desk":
        from baseliner.ui.participant.desk import Desk
        from baseliner.ui.participant.own_data import OwnData

        desk = Desk(self._workplace, self._attention)
        desk.finished.connect(self.finished)
        desk.header.preferred.connect(self._on_preferred, Qt.ConnectionType.QueuedConnection)
        desk.header.data_wanted.connect(lambda: OwnData(self._workplace, self).open())
        desk.header.withdrawal_wanted.connect(self._ask_to_withdraw)
        self._layout.addWidget(desk)
        return desk

    def _on_preferred(self, name: str, value: str) -> None:
        folder = locations.data_folder()
        preferences = Preferences.load(folder)._replace(**{name: value})
        preferences.save(folder)
        self._clear_desk()
        apply_preferences(preferences)
        self.desk = self._make_desk()

    def _clear_desk(self) -> None:
        self.desk.shut_down()
        self.desk.deleteLater()

    def _ask_to_withdraw(self) -> None:
        code = self._workplace.sitting.journal.identity.participant_id
        text = self.tr(
            "All your answers will be erased and left out of the study. This cannot be undone. "
            "To stop and still have your work count, just send your results file.\n\n"
            "To withdraw, type {code}."
        )
        ask_for_text(
            self,
            self.tr("Withdraw from the study?"),
            text.format(code=code),
            {self.tr("Withdraw"): lambda _: self._withdraw()},
            lambda typed: typed.casefold() == code.casefold(),
        )

    def _withdraw(self) -> None:
        self._clear_desk()
        try:
            self._workplace.withdraw()
        except OSError as error:
            tell(self, self.tr("Something went wrong"), describe(error))
        if self._workplace.has_withdrawn:
            self._layout.addWidget(WithdrawnPage(self._workplace.results_path))
        else:
            self.desk = self._make_desk()


def run_participant_window(open_workplace: Callable[[], "Workplace"]) -> "Workplace":
    application = start_application()
    window = ParticipantWindow()
    window.show()
    deadline = time.monotonic() + 0.2
    while not window.windowHandle().isExposed() and time.monotonic() < deadline:
        application.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents, 10)
    workplace = open_workplace()
    window.open(workplace)
    gc.freeze()  # Or each full collection walks all that was imported, and the window stutters.
    if window.isVisible():
        application.exec()
    window.close()
    return workplace
