"""Letting Qt work while a probe waits."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer

_PATIENCE_S = 25


def wait_until(condition: Callable[[], object]) -> None:
    """Or until patience runs out."""
    deadline, loop = time.monotonic() + _PATIENCE_S, QEventLoop()
    while not condition() and time.monotonic() < deadline:
        QTimer.singleShot(20, loop.quit)
        loop.exec()
