"""Noticing input, in the window and outside it, for the heartbeats."""

from PySide6.QtCore import QEvent, QObject, QProcess, Qt, Signal
from PySide6.QtGui import QGuiApplication, QWindow

from baseliner.children import OUTSIDE_INPUT, command_for
from baseliner.journal import Beat

_INPUT = {
    *(QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.MouseButtonPress),
    *(QEvent.Type.MouseMove, QEvent.Type.Wheel, QEvent.Type.TouchBegin, QEvent.Type.NativeGesture),
}


class Attention(QObject):
    """It watches the windows' handles. On the application, it would be called for every event."""

    monitoring = Signal(bool, str)
    """Whether outside input is being counted, and if not, why."""

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self._has_input, self._n_outside = False, 0
        self._counter: QProcess | None = None
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self.watch)

    def watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self._has_input = True
        return False

    def note_input(self) -> None:
        """Input methods type without keys."""
        self._has_input = True

    def take_beat(self, *, media: bool) -> Beat:
        beat = Beat(self._has_input, media, self._n_outside)
        self._has_input, self._n_outside = False, 0
        return beat

    def count_outside(self, wanted: bool) -> None:
        if wanted and self._counter is None:
            self._counter = counter = QProcess(self)
            counter.readyReadStandardOutput.connect(self._read)
            counter.errorOccurred.connect(lambda _: self.monitoring.emit(False, "failed"))
            counter.finished.connect(self._on_finished)
            self._has_said_why = False
            program, *arguments = command_for(OUTSIDE_INPUT)
            counter.start(program, arguments)
        elif not wanted and self._counter is not None:
            counter, self._counter, self._n_outside = self._counter, None, 0
            counter.blockSignals(True)
            counter.kill()
            counter.waitForFinished(1000)
            counter.deleteLater()

    def _read(self) -> None:
        while self._counter and self._counter.canReadLine():
            line = bytes(self._counter.readLine().data()).decode(errors="replace").strip()
            if not line.isdecimal():
                self._has_said_why = line != "ready"
                self.monitoring.emit(line == "ready", line * self._has_said_why)
            elif QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive:
                self._n_outside += int(line)

    def _on_finished(self) -> None:
        if not self._has_said_why:
            self.monitoring.emit(False, "failed")
