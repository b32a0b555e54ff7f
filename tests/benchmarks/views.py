"""How long each view of the coordinator's window takes to open."""

from statistics import median

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from baseliner.ui.coordinator.sidebar import Place
from baseliner.ui.coordinator.timeline import open_attempt
from benchmarks.clicks import opened
from benchmarks.once import timed
from benchmarks.table import heading, ratio, row

ROUNDS = 4


def plain_table(attempts):
    """The baseline: the same attempts, already in memory, in Qt's ready-made table."""
    table = QTableWidget(len(attempts), 6)
    for at, each in enumerate(attempts):
        for column, value in enumerate(each.attempt[:6]):
            table.setItem(at, column, QTableWidgetItem(str(value)))
    table.resize(1100, 600)
    table.grab()


def one_round(folder):
    with opened(folder) as me:
        times, office = {"Reading the study, on opening": me.opening_s}, me.window.office
        for place in list(Place)[1:]:
            me.start()
            me.window.desk.go(place)
            times[place.value] = me.stop()
        attempts = office.overview.findings.attempts
        me.start()
        open_attempt(office, attempts[len(attempts) // 2].attempt.attempt_id)
        times["An attempt's timeline"] = me.stop()
        return times, timed(plain_table, attempts)


def main(folder, size):
    (first, _), *later = (one_round(folder) for _ in range(2 if size == "toy" else ROUNDS))
    usual_s = median(seconds for _, seconds in later)
    heading(f"Views, {size}", "View", "First time", "Later")
    for name, seconds in first.items():
        row(name, ratio(seconds, usual_s), ratio(median(it[name] for it, _ in later), usual_s))
