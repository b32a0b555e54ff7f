"""The window's content. It shows whatever step the journal says the participant is at."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QSizePolicy, QStackedWidget, QWidget

from baseliner.journal import Kind, Phase
from baseliner.sitting import Step, Workplace
from baseliner.ui.dialogs import tell
from baseliner.ui.participant.attention import Attention
from baseliner.ui.participant.connection import Connection
from baseliner.ui.participant.consent import ConsentPage
from baseliner.ui.participant.header import Header
from baseliner.ui.participant.interludes import BreakPage, HaltedPage
from baseliner.ui.participant.questionnaire import QuestionnairePage
from baseliner.ui.participant.rating import RatingPage
from baseliner.ui.participant.recorder import Recorder
from baseliner.ui.participant.task_list import TaskListPage
from baseliner.ui.widgets import column

if TYPE_CHECKING:
    from baseliner.ui.participant.equipment import EquipmentPage
    from baseliner.ui.participant.task_page import TaskPage

_HEARTBEAT_MS = 2000


class Desk(QWidget):
    """Pages are made when first needed, so that the window does not wait for player and browser."""

    finished = Signal()

    def __init__(self, workplace: Workplace, attention: Attention):
        super().__init__()
        self._workplace, self._sitting, self._attention = workplace, workplace.sitting, attention
        self._is_open = True
        self.recorder = Recorder(self._sitting, self)
        self.recorder.moved.connect(self._present)
        self.recorder.failed.connect(self._halt)
        self.connection, self.header = Connection(self.recorder, self), Header(self._sitting)
        self.header.break_wanted.connect(self._take_break)
        self.header.problem_reported.connect(lambda: self.task_page.ask_about_problem())
        self.header.help.pressed.connect(self._pause_video)
        self.header.check_wanted.connect(lambda: self._show(self.equipment))
        self.task_list = TaskListPage(workplace, self.recorder, self.connection)
        self.task_list.results.saved.connect(self._on_results_saved)
        self._pages = QStackedWidget()
        # Or a page that is not even shown could push the window past the edge of a small screen.
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.addWidget(self.task_list)
        self.setLayout(column(self.header, (self._pages, 1), spacing=0))
        attention.monitoring.connect(self._on_monitoring)
        self._heartbeat = QTimer(self, interval=_HEARTBEAT_MS)
        self._heartbeat.timeout.connect(self._beat)
        self.recorder.note(self._sitting.heartbeat)
        self._present()
        QTimer.singleShot(150, self, self._warm_up)

    @cached_property
    def task_page(self) -> "TaskPage":
        from baseliner.ui.participant.task_page import TaskPage

        page = TaskPage(self._workplace, self.recorder, self.connection)
        page.full_screen_changed.connect(self.header.setHidden)
        page.panel.typed.connect(self._attention.note_input)
        self._pages.addWidget(page)
        return page

    @cached_property
    def equipment(self) -> "EquipmentPage":
        from baseliner.ui.participant.equipment import EquipmentPage

        return EquipmentPage(self.recorder, self.connection)

    @cached_property
    def consent(self) -> ConsentPage:
        return ConsentPage(self.recorder, lambda: self.window().close())

    @cached_property
    def questionnaire(self) -> QuestionnairePage:
        return QuestionnairePage(self.recorder)

    @cached_property
    def rating(self) -> RatingPage:
        return RatingPage(self.recorder)

    @cached_property
    def break_page(self) -> BreakPage:
        return BreakPage(lambda: self.recorder.step(self._sitting.end_break))

    @cached_property
    def halted(self) -> HaltedPage:
        return HaltedPage(self._retry)

    def shut_down(self) -> None:
        self._is_open = False
        self._heartbeat.stop()
        self._attention.monitoring.disconnect(self._on_monitoring)
        self._attention.count_outside(False)
        self.connection.shut_down()
        if page := self._made_task_page:
            page.suspend()
            self.recorder.note(self._sitting.heartbeat, self._attention.take_beat(media=False))
            page.shut_down()
        self.task_list.results.save()
        self.task_list.results.shut_down()
        self.hide()

    @property
    def _made_task_page(self) -> "TaskPage | None":
        return self.task_page if "task_page" in vars(self) else None

    def _warm_up(self) -> None:
        if self._is_open and (entry := self._sitting.current or self._sitting.upcoming):
            self.connection.use(self.task_page.warm_up(entry))

    def _show(self, page: QWidget) -> None:
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            if page is self._made_task_page or not page.focusWidget():
                page.setFocus()  # Not the header's first button, which Space would then press.

    def _present(self) -> None:
        if not self._is_open:
            return
        sitting, entry = self._sitting, self._sitting.current
        self._heartbeat.start()
        self._pages.show()
        self.header.present()
        self._monitor(bool(entry and sitting.at_work and entry.protocol.monitor_input))
        if entry is None or entry.state.phase == Phase.RATING:
            if page := self._made_task_page:
                page.clear()
            self.task_list.results.save()
        if entry is None:
            self._present_between_tasks()
        elif entry.state.phase == Phase.RATING:
            self._show(self.rating)
            self.rating.present(entry)
        elif sitting.at_work:
            self._show(self.task_page)
            self.task_page.present(entry)
        else:
            self._show(self.break_page)
            self.task_list.results.save()
            if page := self._made_task_page:
                page.suspend()

    def _present_between_tasks(self) -> None:
        match self._sitting.admission.next_step if self._sitting.upcoming else None:
            case Step.CONSENT:
                self._show(self.consent)
            case Step.CHECK:
                self._show(self.equipment)
            case Step.QUESTIONNAIRE:
                self._show(self.questionnaire)
            case _:
                self._show(self.task_list)
                self.task_list.present()
        if self._sitting.upcoming:
            self.connection.check()

    def _monitor(self, wanted: bool) -> None:
        self._attention.count_outside(wanted)
        if not wanted and self._sitting.at_work:
            self._on_monitoring(False, "off")

    def _on_monitoring(self, works: bool, cause: str) -> None:
        self.recorder.note(self._sitting.note_conditions, Kind.MONITORING, works=works, cause=cause)

    def _beat(self) -> None:
        sitting, entry = self._sitting, self._sitting.current
        if entry is None or not sitting.at_work or not self.task_page.catch_up():
            return
        was_asked = entry.state.is_asked
        beat = self._attention.take_beat(media=self.task_page.is_playing)
        self.recorder.note(sitting.heartbeat, beat)
        self.header.present()
        if not sitting.at_work:
            self._interrupt()
        elif entry.state.is_asked and not was_asked:
            text = self.tr("Without an answer, the time from now on counts as a break.")
            asking = tell(self, self.tr("Are you still there?"), text, self.tr("I am here"))
            asking.finished.connect(self._on_present)

    def _on_present(self) -> None:
        if self._sitting.at_work:
            self.recorder.note(self._sitting.confirm_presence)

    def _interrupt(self) -> None:
        """The time is up, or nobody is there."""
        self._pages.hide()
        self.setFocus()  # Or keys that are still being typed would press the header's buttons.
        self.task_page.fall_silent()
        for each in QApplication.topLevelWidgets():
            if isinstance(each, QDialog | QMenu) and each.isVisible():
                each.close()
        # Later, so that a page's file dialog has returned before the page is deleted.
        QTimer.singleShot(100, self, self._present)

    def _pause_video(self) -> None:
        """Or the one viewing would run on behind the guide."""
        if page := self._made_task_page:
            page.viewing.pause()

    def _take_break(self) -> None:
        if self.task_page.suspend():
            self.recorder.step(self._sitting.take_break)

    def _halt(self, cause: str) -> None:
        if self._pages.currentWidget() is not self.halted:
            self._show(self.halted)
            self.halted.cause.setText(cause)
            self._heartbeat.stop()
            for each in (self.header.take_break, self.header.report):
                each.hide()
            if page := self._made_task_page:
                page.suspend()

    def _retry(self) -> None:
        page = self._made_task_page
        if page is None or not self._sitting.at_work or page.catch_up():
            self.recorder.step(self._sitting.heartbeat)

    def _on_results_saved(self) -> None:
        if self._sitting.n_done == len(self._sitting.entries):
            self.finished.emit()
