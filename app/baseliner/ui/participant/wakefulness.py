"""Keeping the screen on while a video plays, since nobody touches the keys then."""

from contextlib import ExitStack

from PySide6.QtCore import QObject

from baseliner.ui.background import Worker


class Wakefulness(QObject):
    """Asking the system can be slow, so a thread does it. The video plays whatever it says."""

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self._worker, self._held, self._is_wanted = Worker(self), ExitStack(), False

    def want(self, is_wanted: bool) -> None:
        if is_wanted != self._is_wanted:
            self._is_wanted = is_wanted
            self._worker.run(lambda _: self._hold() if is_wanted else self._held.close(), str, str)

    def shut_down(self) -> None:
        self.want(False)
        self._worker.shut_down()

    def _hold(self) -> None:
        from wakepy import keep

        self._held.enter_context(keep.presenting(on_fail="pass"))
