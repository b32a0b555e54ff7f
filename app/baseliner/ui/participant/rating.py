"""The difficulty rating, asked once the answer is locked."""

from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from baseliner.journal import Outcome
from baseliner.sitting import Entry
from baseliner.ui.participant.recorder import Recorder
from baseliner.ui.widgets import button, centred, label, row


class RatingPage(QWidget):
    def __init__(self, recorder: Recorder):
        super().__init__()
        self.scale = QButtonGroup(self)
        words = (
            self.tr("Very easy"),
            self.tr("Easy"),
            self.tr("Moderate"),
            self.tr("Hard"),
            self.tr("Very hard"),
        )
        steps = row()
        for difficulty, word in enumerate(words, start=1):
            step = QPushButton(f"{difficulty}\n{word}")
            step.setCheckable(True)
            step.setShortcut(str(difficulty))
            step.setMinimumHeight(72)
            self.scale.addButton(step, difficulty)
            steps.addWidget(step, 1)
        self.proceed = button(
            self.tr("Continue"),
            lambda: recorder.step(recorder.sitting.rate, self.scale.checkedId()),
            "primary",
        )
        self.scale.idClicked.connect(self._on_chosen)
        self._saved = label(role="muted")
        title = label(self.tr("How hard was this task?"), "title")
        self.setLayout(centred(self._saved, title, steps, row(None, self.proceed), width=680))

    def present(self, entry: Entry) -> None:
        answered = entry.state.outcome == Outcome.ANSWERED
        self._saved.setText(
            self.tr("Your answer is saved.") if answered else self.tr("You gave up.")
        )
        # No step may look chosen or focused, or it would anchor the rating.
        self.scale.setExclusive(False)
        for step in self.scale.buttons():
            step.setChecked(False)
        self.scale.setExclusive(True)
        self.proceed.setEnabled(False)
        self.setFocus()

    def _on_chosen(self) -> None:
        self.proceed.setEnabled(True)
        self.proceed.setFocus()
