"""The one way to do slow work off the GUI thread."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from baseliner.errors import describe
from baseliner.progress import Progress

Result = TypeVar("Result")


class Worker(QObject):
    """Runs jobs one after another, and calls back on the GUI thread."""

    progressed = Signal(int, int)
    _call = Signal(int, object)

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._generation = 0
        self._call.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        job: Callable[[Progress], Result],
        on_success: Callable[[Result], object],
        on_failure: Callable[[str], object],
    ) -> None:
        generation = self._generation

        def progress(done: int, total: int) -> None:
            if generation != self._generation:
                raise CancelledError
            if done == total or done % (total // 100 + 1) == 0:
                self._call.emit(generation, partial(self.progressed.emit, done, total))

        def finished(future: Future[Result]) -> None:
            if error := future.exception():
                self._call.emit(generation, partial(on_failure, describe(error)))
            else:
                self._call.emit(generation, partial(on_success, future.result()))

        self._thread.submit(job, progress).add_done_callback(finished)

    def cancel(self) -> None:
        """Jobs stop when they next report progress, and none of them calls back."""
        self._generation += 1

    def shut_down(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _deliver(self, generation: int, callback: Callable[[], object]) -> None:
        if generation == self._generation:
            callback()
