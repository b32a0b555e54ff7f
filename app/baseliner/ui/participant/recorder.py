"""The window's one door to the sitting, so that no failure to save goes unnoticed."""

from collections.abc import Callable
from typing import ParamSpec

from PySide6.QtCore import QObject, Signal

from baseliner.journal import SaveError
from baseliner.sitting import Sitting

Arguments = ParamSpec("Arguments")


class Recorder(QObject):
    moved = Signal()
    """The participant is now at another step."""
    failed = Signal(str)

    def __init__(self, sitting: Sitting, parent: QObject):
        super().__init__(parent)
        self.sitting = sitting

    def note(
        self, move: Callable[Arguments, object], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> bool:
        try:
            move(*args, **kwargs)
        except SaveError as error:
            self.failed.emit(str(error))
            return False
        return True

    def step(
        self, move: Callable[Arguments, object], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> bool:
        if saved := self.note(move, *args, **kwargs):
            self.moved.emit()
        return saved
