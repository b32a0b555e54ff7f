"""The queue of answers that need a person. It is worked by keyboard, and shows no names."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox

from baseliner.grading import Source, grade, judge_item, wording
from baseliner.grading.answers import Item, list_items
from baseliner.grading.sheets import Which
from baseliner.language import tr, translatable
from baseliner.oversight import Overview
from baseliner.oversight.next_steps import Step
from baseliner.study.audit import user_name
from baseliner.ui.coordinator import other_graders
from baseliner.ui.coordinator.forms import text_box
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages.page import Actions, Page, menu_button
from baseliner.ui.widgets import button, column, excerpt, frame, label, progress_bar, row

_MARKS = {
    True: translatable("Correct"),
    False: translatable("Wrong"),
    None: translatable("Undecided"),
}
_QUEUES: dict[str, Callable[[Item], bool]] = {
    translatable("Undecided"): lambda item: item.waits,
    translatable("Graders differ"): lambda item: item.is_disputed,
    translatable("Decided by the LLM judge"): lambda item: item.rests_on_judge,
    translatable("Judged only by a second grader"): lambda item: item.is_unchecked,
    translatable("All answers"): lambda _: True,
}


class GradingPage(Page):
    """The list stays as it is while it is worked on, so that no key meets another answer."""

    def __init__(self, office: Office):
        super().__init__(office)
        self.items: list[Item] = []
        self._at, self._marks = 0, dict[str, bool | None]()
        self.which = QComboBox()
        self.which.setAccessibleName(tr("Which answers"))
        self.which.addItems([tr(name) for name in _QUEUES])
        self.which.activated.connect(self.load)
        self.question, self.reference, self.answer = boxes = text_box(), text_box(), text_box()
        for box, name in zip(boxes, (tr("Question"), tr("Reference"), tr("Answer")), strict=True):
            box.setAccessibleName(name)
            box.setProperty("role", "question")
            box.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.place = label(role="muted", wrap=False)
        self.remarks = label(role="muted")
        self._done = progress_bar()
        keys = {
            f"{tr('Correct')}  (1)": (partial(self._judge, True), "1 Y"),
            f"{tr('Wrong')}  (0)": (partial(self._judge, False), "0 N"),
            f"{tr('Undecided')}  (U)": (partial(self._judge, None), "U"),
            f"← {tr('Back')}": (partial(self._move, -1), "Left"),
            f"{tr('Skip')} →": (partial(self._move, 1), "Right"),
        }
        self._buttons = [button(text, act) for text, (act, _) in keys.items()]
        for made, (_, own) in zip(self._buttons, keys.values(), strict=True):
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            shortcut = QShortcut(made)
            shortcut.setAutoRepeat(False)
            shortcut.setKeys([QKeySequence(each) for each in own.split()])
            shortcut.activated.connect(made.click)
        cards = [
            frame("card", column(label(box.accessibleName(), "caption"), box, margin=14, spacing=4))
            for box in boxes
        ]
        self._work = frame(
            "", column((cards[0], 2), (row(*cards[1:], spacing=12), 3), self.remarks, spacing=12)
        )
        self._empty = label(role="muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        write = partial(other_graders.ask_to_write_sheet, office)
        second: Actions = {
            tr("Write a sheet for a second grader…"): partial(write, Which.OPEN),
            tr("Write a sheet of all answers…"): partial(write, Which.ALL),
            tr("Write a sheet for an adjudicator…"): partial(write, Which.DISPUTED),
            tr("Read a sheet back…"): lambda: other_graders.ask_to_read_sheet(office, self._say),
            tr("Agreement"): partial(other_graders.show_agreement, office),
        }
        actions = [
            button(tr("Grade by rule"), self._grade, icon="check-all"),
            button(tr("Ask the LLM judge…"), self._ask_judge, icon="robot-outline"),
            menu_button(tr("Second grader"), second),
        ]
        self.lay_out(
            tr("Grading"),
            [*actions],
            row(self.which, (self._done, 1), self.place, spacing=14),
            (self._work, 1),
            (self._empty, 1),
            row(*self._buttons[:3], None, *self._buttons[3:]),
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._show_item()

    def present(self, overview: Overview) -> None:
        if not self._marks:
            self.load()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._marks and not event.spontaneous() and self.window().isVisible():
            self.load()

    def follow(self, step: Step) -> None:
        self.which.setCurrentIndex(0)
        self._grade()

    def load(self) -> None:
        def show(items: list[Item]) -> None:
            shown = self.items[self._at].item_id if self._at < len(self.items) else None
            self.items, self._marks = items, {}
            self._at = next((at for at, each in enumerate(items) if each.item_id == shown), 0)
            self._show_item()

        fits = list(_QUEUES.values())[self.which.currentIndex()]
        self.office.read_after_changes(lambda study: list(filter(fits, list_items(study))), show)
        self.setFocus()

    def _show_item(self) -> None:
        has_item, total = self._at < len(self.items), len(self.items)
        self._work.setVisible(has_item)
        self._empty.setVisible(not has_item)
        self._empty.setText(
            tr("That was the last one.") if total else tr("There is no such answer to grade.")
        )
        for made in self._buttons:
            made.setEnabled(has_item)
        self._buttons[3].setEnabled(self._at > 0)
        self._done.setRange(0, max(1, total))
        self._done.setValue(self._at)
        self.place.setText(f"{min(self._at + 1, total):,} / {total:,}")
        if has_item:
            item = self.items[self._at]
            self.question.setPlainText(item.question)
            also = [f"{tr('Also accepted')}: {each}" for each in item.task.accepted]
            self.reference.setPlainText("\n\n".join([item.task.reference or tr("none yet"), *also]))
            self.answer.setPlainText(item.answer)
            self.remarks.setText("\n".join(self._remarks_on(item)))

    def _remarks_on(self, item: Item) -> list[str]:
        mark = self._marks.get(item.item_id, item.correct)
        seconds = {each.correct for each in item.verdicts if each.source == Source.SECOND}
        if item.is_unchecked and item.item_id not in self._marks:
            state = tr("Judged only by a second grader")
        elif (
            mark is not None and (not mark) in seconds and not (item.is_disputed or item.is_settled)
        ):
            state = tr("Graders differ")
        else:
            state = tr(_MARKS[mark])
        lines = [
            tr("Task {task}. Now: {mark}. By the rules: {reason}.").format(
                task=item.task.task_id, mark=state, reason=tr(item.by_rule.reason)
            )
        ]
        # Other people's verdicts are shown only to settle a dispute, so that each judges alone.
        for each in item.verdicts:
            if each.source == Source.JUDGE or (item.is_disputed and each.source != Source.RULE):
                lines.append(
                    excerpt(f"{each.grader}: {tr(_MARKS[each.correct])}. {each.reason}", 3)
                )
        return lines[:5]

    def _move(self, by: int) -> None:
        self._at = max(0, min(len(self.items), self._at + by))
        self._show_item()

    def _judge(self, correct: bool | None) -> None:
        def failed(cause: str) -> None:
            self.load()
            self.office.complain(cause)

        item = self.items[self._at]
        self._marks[item.item_id] = correct
        save = partial(judge_item, item=item, correct=correct, grader=user_name())
        self.office.change(save, on_failure=failed, is_one_of_many=True)
        self._move(1)

    def _grade(self) -> None:
        self.office.work(
            tr("Grading"), lambda _: [wording.graded_line(grade(self.office.study))], self._say
        )

    def _say(self, lines: list[str]) -> None:
        self.office.said.emit(" ".join(lines))
        self.load()

    def _ask_judge(self) -> None:
        other_graders.ask_to_use_judge(self.office, self.load)
