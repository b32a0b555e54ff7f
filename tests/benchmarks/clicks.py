"""Each step in the coordinator's real window, offscreen. The clock runs from `me.start()`."""

import gc
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from baseliner.ui.application import start_application
from baseliner.ui.coordinator import CoordinatorWindow
from baseliner.ui.coordinator.sidebar import Place
from benchmarks.steps import DROPOUT, INPUTS, OUT
from support.coordinating import Coordinator

PATIENCE_S = 180


class TimedCoordinator(Coordinator):
    """pytest-qt would look only every 10 ms."""

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        QApplication.processEvents()
        while not (found := condition()):
            assert time.monotonic() < deadline, self.words()
            time.sleep(0.002)
            QApplication.processEvents()
        return found

    def settle(self):
        self.wait(lambda: not self.window.office.is_busy)

    def show(self):
        self._started = time.perf_counter()
        self.window.show()
        self.opening_s = self.stop()

    def start(self):
        self.settle()
        self._started = time.perf_counter()

    def stop(self):
        """Once nothing is being read any more, and all is painted."""
        self.settle()
        self.front.grab()
        return time.perf_counter() - self._started


def _unless_of_offscreen(_kind, _context, text):
    if not text.startswith("This plugin does not support"):
        print(text, file=sys.stderr)


@contextmanager
def opened(folder):
    if not QApplication.instance():
        gc.set_threshold(200_000)  # As the command does, which starts every real window.
        start_application()
        sys.excepthook = sys.__excepthook__  # Ours would open a dialog.
        qInstallMessageHandler(_unless_of_offscreen)
    me = TimedCoordinator(QTest, CoordinatorWindow(folder))
    try:
        me.show()
        yield me
    finally:
        me.window.close()
        me.window.deleteLater()


def _drop(me, place, name):
    me.go(place)
    me.start()
    me.drop((INPUTS / name).resolve())


def _import(me, place, name):
    _drop(me, place, name)
    me.click("Import")


def _click(me, text):
    me.start()
    me.click(text)


def _pick(me, path):
    me.start()
    me.pick(path.resolve())


def _reply(me, text, button):
    me.wait(lambda: me.shown(QLineEdit))[0].setText(text)
    _click(me, button)


def tasks(me):
    _import(me, Place.TASKS, "tasks.xlsx")


def videos(me):
    _drop(me, Place.TASKS, "videos")


def participants(me):
    _import(me, Place.PEOPLE, "people.csv")


def assign(me):
    me.go(Place.KITS)
    me.click("Assign…")
    _reply(me, "1", "Assign")


def reassign(me):
    me.select(me.go(Place.PEOPLE).people, lambda it: it.participant.participant_id == DROPOUT)
    me.click("Dropped out…")
    _click(me, "Hand over")


def kits(me):
    me.go(Place.KITS)
    me.click("Write kits…")
    _pick(me, OUT)


def collect(me):
    _drop(me, Place.COLLECT, "results")


def attempts(me):
    _import(me, Place.COLLECT, "attempts.csv")


def grade(me):
    me.go(Place.GRADING)
    _click(me, "Grade by rule")


def sheet(me):
    me.go(Place.GRADING)
    me.choose("Second grader", "Write a sheet for a second grader…")
    _pick(me, Path("sheet.xlsx"))


def verdicts(me):
    me.go(Place.GRADING)
    me.choose("Second grader", "Read a sheet back…")
    _pick(me, INPUTS / "filled.xlsx")
    _reply(me, "second", "Read")


def models(me):
    _import(me, Place.RESULTS, "model.csv")


def status(me):
    """The clock runs on from the opening, which is when the window reads the study."""
    me.go(Place.PROGRESS)


def export(me):
    me.go(Place.RESULTS)
    me.click("Export…")
    me.click("Choose a folder…")
    _pick(me, OUT)


def report(me):
    me.go(Place.RESULTS)
    me.click("Write the report…")
    _pick(me, OUT)


def backup(me):
    me.go(Place.RECORDS)
    _click(me, "Back up now")


def restore(me):
    me.select(me.go(Place.RECORDS).backups, bool)
    me.click("Restore…")
    _click(me, "Restore")
