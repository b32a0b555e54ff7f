"""Between tasks: the instructions, the list and the results file. No question is shown here."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from baseliner.journal import Outcome, Phase
from baseliner.sitting import Entry, Workplace
from baseliner.ui import theme
from baseliner.ui.participant.recorder import Recorder
from baseliner.ui.participant.results_card import ResultsCard
from baseliner.ui.widgets import button, column, frame, label, row, scrolling


class TaskListPage(QWidget):
    def __init__(self, workplace: Workplace, recorder: Recorder):
        super().__init__()
        self._sitting = sitting = recorder.sitting
        self._title = label(role="title")
        self.tasks = QListWidget()
        self.tasks.setIconSize(QSize(20, 20))
        self.tasks.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.tasks.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.start = button("", lambda: recorder.step(sitting.start_next), "primary")
        self.start.setMinimumHeight(44)
        self.results = ResultsCard(workplace)
        instructions = label(sitting.manifests[-1].protocol.texts.get("instructions.en", ""))
        heading = label(self.tr("How it works"), "heading")
        self._how = frame("card", column(heading, (scrolling(instructions), 1), margin=22))
        listing = frame("card", column(self._title, (self.tasks, 1), self.start, margin=22))
        right = column((self._how, 1), self.results, spacing=18)
        right.addStretch(0)  # Takes the room once the instructions are gone.
        content = frame("", row((listing, 2), (right, 3), spacing=18))
        content.setMaximumWidth(1120)
        self.setLayout(row(None, (content, 100), None, margin=22))

    def present(self) -> None:
        entries, upcoming = self._sitting.entries, self._sitting.upcoming
        self._title.setText(self.tr("Your tasks") if upcoming else self.tr("All done. Thank you!"))
        self.tasks.clear()
        for number, entry in enumerate(entries, start=1):
            icon, colour, status = self._look(entry, entry is upcoming)
            name = self.tr("Task {number}").format(number=number)
            self.tasks.addItem(QListWidgetItem(theme.icon(icon, colour), f" {name}{status}"))
        self._how.setVisible(upcoming is not None)
        self.start.setVisible(upcoming is not None)
        self.results.setVisible(self._sitting.n_done > 0)
        self.results.present()
        if upcoming:
            index = entries.index(upcoming)
            is_new = upcoming.state.phase == Phase.NEW
            text = self.tr("Start task {number}") if is_new else self.tr("Go back to task {number}")
            self.start.setText(text.format(number=index + 1))
            self.tasks.scrollToItem(self.tasks.item(index))
        self.setFocus()  # Not the button: a held Enter from the rating would start the clock.

    def _look(self, entry: Entry, is_next: bool) -> tuple[str, str, str]:
        if entry.state.outcome == Outcome.ANSWERED:
            return "check-circle", theme.GOOD, self.tr("  ·  answered")
        if entry.state.outcome == Outcome.GAVE_UP:
            return "minus-circle", theme.MUTED, self.tr("  ·  gave up")
        if entry.state.set_aside:
            return "alert-circle-outline", theme.BAD, self.tr("  ·  left for later")
        if is_next:
            return "arrow-right-circle", theme.ACCENT, self.tr("  ·  next")
        return "circle-outline", theme.FAINT, ""
