"""Between tasks: the instructions, the list and the results file. No question is shown here."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from baseliner.journal import Outcome, Phase
from baseliner.sitting import Entry, Workplace
from baseliner.sitting.telling import about_condition, instructions_for, rules_of_study
from baseliner.ui import theme
from baseliner.ui.participant.connection import Connection
from baseliner.ui.participant.recorder import Recorder
from baseliner.ui.participant.results_card import ResultsCard
from baseliner.ui.widgets import button, column, frame, label, row, scrolling


class TaskListPage(QWidget):
    def __init__(self, workplace: Workplace, recorder: Recorder, connection: Connection):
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
        self.practise = button(
            self.tr("Start with a practice task"),
            lambda: recorder.step(sitting.start_practice),
            "primary",
        )
        self.practise.setMinimumHeight(44)
        self.skip = button(self.tr("Skip the practice"), lambda: recorder.step(sitting.start_next))
        self._connection, self.warning = connection, label(role="banner")
        self._warning_row = frame(
            "",
            column(self.warning, button(self.tr("Check the connection again"), connection.check)),
        )
        connection.changed.connect(self._warn)
        self._instructions = instructions = label()
        self._rules, self._condition = label(), label(role="banner")
        rules = label(self.tr("In this study"), "caption"), self._rules
        heading = label(self.tr("How it works"), "heading")
        self._how = frame(
            "card",
            column(heading, self._condition, (scrolling(instructions, *rules), 1), margin=22),
        )
        below = self._warning_row, self.start, self.practise, self.skip
        listing = frame("card", column(self._title, (self.tasks, 1), *below, margin=22))
        right = column((self._how, 1), self.results, spacing=18)
        right.addStretch(0)  # Takes the room once the instructions are gone.
        content = frame("", row((listing, 2), (right, 3), spacing=18))
        content.setMaximumWidth(1120)
        self.setLayout(row(None, (content, 100), None, margin=22))

    def present(self) -> None:
        entries, upcoming = self._sitting.entries, self._sitting.upcoming
        self._title.setText(
            self.tr("Your tasks") if upcoming else self.tr("Done for now. Thank you!")
        )
        self.tasks.clear()
        for number, entry in enumerate(entries, start=1):
            icon, colour, status = self._look(entry, entry is upcoming)
            name = self.tr("Task {number}").format(number=number)
            self.tasks.addItem(
                QListWidgetItem(
                    theme.icon(icon, colour), f" {name}{'  ·  ' * bool(status)}{status}"
                )
            )
        self._how.setVisible(upcoming is not None)
        offers_practice = self._sitting.offers_practice
        self.start.setVisible(upcoming is not None and not offers_practice)
        self.practise.setVisible(offers_practice)
        self.skip.setVisible(offers_practice)
        self._warn()
        self.results.setVisible(any(entry.state.phase != Phase.NEW for entry in entries))
        self.results.present()
        if upcoming:
            # The next task's own, since an earlier kit's may differ from the newest's.
            self._instructions.setText(
                instructions_for(self._sitting.protocol, upcoming.task.condition)
            )
            told = about_condition(upcoming.task.condition)
            self._condition.setText(told)
            self._condition.setVisible(bool(told))
            self._rules.setText(
                "\n".join(f"•  {each}" for each in rules_of_study(upcoming.protocol))
            )
            index = entries.index(upcoming)
            is_new = upcoming.state.phase == Phase.NEW
            text = self.tr("Start task {number}") if is_new else self.tr("Go back to task {number}")
            self.start.setText(text.format(number=index + 1))
            self.tasks.scrollToItem(self.tasks.item(index))
        self.setFocus()  # Not the button: a held Enter from the rating would start the clock.

    def _warn(self) -> None:
        self._warning_row.setVisible(
            self._connection.is_poor and self._sitting.upcoming is not None
        )
        self.warning.setText(self._connection.warning)

    def _look(self, entry: Entry, is_next: bool) -> tuple[str, str, str]:
        if entry.state.outcome == Outcome.ANSWERED:
            return "check-circle", theme.GOOD, self.tr("answered")
        if entry.state.outcome == Outcome.REVIEWED:
            return "check-circle", theme.GOOD, self.tr("reviewed")
        if entry.state.outcome == Outcome.GAVE_UP:
            return "minus-circle", theme.MUTED, self.tr("gave up")
        if entry.state.outcome == Outcome.TIMED_OUT:
            return "clock-outline", theme.MUTED, self.tr("out of time")
        if entry.state.set_aside:
            return "alert-circle-outline", theme.BAD, self.tr("left for later")
        if is_next:
            return "arrow-right-circle", theme.ACCENT, self.tr("next")
        return "circle-outline", theme.FAINT, ""
