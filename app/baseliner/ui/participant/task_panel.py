"""The question, notes and answer, beside the video or the browser."""

from functools import partial
from math import ceil

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from baseliner.journal import Claim, Phase
from baseliner.language import current_language
from baseliner.sitting import MAX_ANSWER_LENGTH, Entry
from baseliner.sitting.telling import about_condition
from baseliner.ui.dialogs import ask_for_text, confirm, tell
from baseliner.ui.participant.draft_box import DraftBox
from baseliner.ui.participant.evidence import Evidence
from baseliner.ui.participant.recorder import Recorder
from baseliner.ui.participant.review_form import ReviewForm
from baseliner.ui.widgets import button, column, frame, label, row

_SAVE_WITHIN_MS = 500


class TaskPanel(QFrame):
    typed = Signal()

    _entry: Entry

    def __init__(self, recorder: Recorder):
        super().__init__()
        self.setProperty("role", "sheet")
        self.setMinimumWidth(300)
        self._recorder, self._sitting = recorder, recorder.sitting
        self.question = QPlainTextEdit(readOnly=True)
        self.question.setProperty("role", "question")
        self.question.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.question.setAccessibleName(self.tr("Question"))
        self.question.document().setDocumentMargin(0)
        self.notes = DraftBox(self.tr("Notes"), self.tr("Clues, names, places to look"))
        self.answer = DraftBox(self.tr("Your answer"), self.tr("Short and complete"))
        self.answer.setFixedHeight(76)
        self._drafts = {"notes": self.notes, "answer": self.answer}
        self._save_soon = QTimer(self, singleShot=True, interval=_SAVE_WITHIN_MS)
        self._save_soon.timeout.connect(self.save_drafts)
        for field, box in self._drafts.items():
            box.pasted_in.connect(partial(self._on_pasted_in, field))
            box.textChanged.connect(self._on_typed)
        QShortcut(QKeySequence("Ctrl+Shift+N"), self.notes).activated.connect(self.notes.setFocus)
        QShortcut(QKeySequence("Ctrl+Shift+A"), self.answer).activated.connect(self.answer.setFocus)
        self.submit = button(self.tr("Submit answer"), self._ask_to_submit, "primary")
        self.give_up = button(self.tr("Give up"), self._ask_to_give_up)
        self.watch_again = button(
            self.tr("Watch the video again"), self._watch_again, icon="replay"
        )
        self.seen = button(self.tr("Yes, I have"), self._ask_about_seen)
        self._seen_row = frame(
            "", row((label(self.tr("Have you seen this task before?"), "muted"), 1), self.seen)
        )
        self._wait = label(role="muted")
        self.evidence, self.review = Evidence(), ReviewForm(recorder)
        self.review.submitting.connect(self.save_drafts)
        # The hidden answer box saves the judgement like any draft.
        self.review.judgement.activated.connect(
            lambda: self.answer.setPlainText(self.review.judgement.currentData())
        )
        self.reference = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.reference.setAccessibleName(self.tr("Reference"))
        self.reference.setFixedHeight(42)
        self._reference_box = frame(
            "",
            row(label(self.tr("Reference"), "caption", wrap=False, shrinks=False), self.reference),
        )
        self._condition = label(role="banner")
        self.answering = frame(
            "",
            column(
                self.evidence,
                label(self.answer.accessibleName(), "caption"),
                self.answer,
                row((self.submit, 1), self.give_up),
                self._wait,
                spacing=8,
            ),
        )
        self.setLayout(
            column(
                self._condition,
                label(self.tr("Question"), "caption"),
                (self.question, 1),
                self._reference_box,
                self._seen_row,
                label(self.notes.accessibleName(), "caption"),
                (self.notes, 1),
                self.watch_again,
                self.answering,
                (self.review, 2),
                margin=18,
                spacing=8,
            )
        )

    def begin(self, entry: Entry) -> None:
        self._entry = entry
        practice = entry.is_practice and entry.protocol.text("practice", current_language())
        self.question.setPlainText(practice or entry.task.question)
        told = "" if entry.task.review else about_condition(entry.task.condition)
        self._condition.setText(told)
        self._condition.setVisible(bool(told))
        self.question.setMinimumHeight(100 if entry.task.review else 0)
        self.notes.setMaximumHeight(48 if entry.task.review else 10_000)
        self._reference_box.setVisible(bool(entry.task.review))
        if review := entry.task.review:
            self.reference.setPlainText(" | ".join([review.reference, *review.accepted]))
            self.review.begin(entry)
        self.evidence.present(entry.state.pins)
        for field, box in self._drafts.items():
            box.setPlainText(entry.state.drafts[field])
            box.moveCursor(QTextCursor.MoveOperation.End)

    def refresh(self) -> None:
        entry = self._entry
        is_researching, is_review = entry.state.phase == Phase.RESEARCHING, bool(entry.task.review)
        self.answering.setVisible(is_researching and not is_review)
        self.review.setVisible(is_researching and is_review)
        self._seen_row.setVisible(
            entry.state.may_claim_seen and not (entry.is_practice or is_review)
        )
        self.watch_again.setVisible(entry.may_watch_again)
        minutes = ceil(entry.seconds_until_giving_up / 60)
        self.give_up.setEnabled(not minutes)
        self._wait.setVisible(bool(minutes))
        self._wait.setText(self.tr("You can give up in {minutes} min.").format(minutes=minutes))

    def save_drafts(self) -> bool:
        self._save_soon.stop()
        return not self._sitting.at_work or all(
            self._recorder.note(self._sitting.save_draft, field, box.toPlainText())
            for field, box in self._drafts.items()
        )

    def _watch_again(self) -> None:
        self._recorder.step(self._sitting.watch_again)

    def _ask_about_seen(self) -> None:
        text = self.tr(
            "Say where you met this question or its answer. The coordinator will decide whether "
            "the task counts, so please do it all the same."
        )
        report = partial(self._recorder.step, self._sitting.claim, Claim.SEEN)
        ask_for_text(
            self,
            self.tr("You have seen this task"),
            text,
            {self.tr("Report, and go on"): report},
            bool,
        )

    def _on_pasted_in(self, field: str, text: str) -> None:
        self._recorder.note(self._sitting.pasted_in, field, text)

    def _on_typed(self) -> None:
        self.typed.emit()
        self.submit.setEnabled(bool(self.answer.toPlainText().strip()))
        if not self._save_soon.isActive():  # Not restarted, or steady typing would never be saved.
            self._save_soon.start()

    def _ask_to_submit(self) -> None:
        answer = self.answer.toPlainText().strip()
        if len(answer) > MAX_ANSWER_LENGTH:
            text = self.tr("Please shorten it to {limit:,} characters or fewer.")
            tell(self, self.tr("Your answer is too long"), text.format(limit=MAX_ANSWER_LENGTH))
        elif self.save_drafts():
            confirm(
                self,
                self.tr("Submit this answer? It cannot be changed afterwards."),
                answer,
                self.tr("Submit"),
                lambda: self._recorder.step(self._sitting.submit, answer),
            )

    def _ask_to_give_up(self) -> None:
        text = self.tr("The task will count as not solved, and you cannot come back to it.")
        if self.answer.toPlainText().strip():
            text += " " + self.tr("The answer that you typed will not be submitted.")
        if self.save_drafts():
            confirm(
                self,
                self.tr("Give up on this task?"),
                text,
                self.tr("Give up"),
                lambda: self._recorder.step(self._sitting.give_up),
            )
