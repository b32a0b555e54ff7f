"""The window's content: the pages, the next step above them, and the running job below."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from baseliner.collection.inbox import holds_results
from baseliner.language import tr
from baseliner.oversight.next_steps import Advice, Step, next_steps
from baseliner.ui.coordinator.importer import SUFFIXES
from baseliner.ui.coordinator.inbox import Inbox
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages import WAYS, Page, make_page
from baseliner.ui.coordinator.pages.trouble import TroublePage
from baseliner.ui.coordinator.sidebar import Place, Sidebar
from baseliner.ui.widgets import (
    button,
    column,
    excerpt,
    frame,
    label,
    progress_bar,
    row,
    show_folder,
)

_NEWS_MS = 15_000


class Desk(QWidget):
    """Pages are made when first shown, and brought up to date only while they are."""

    def __init__(self, office: Office, inbox: Inbox):
        super().__init__()
        self._office, self._inbox = office, inbox
        self._made: dict[Place, Page] = {}
        self.steps: list[Advice] = []
        self.sidebar, self._pages = Sidebar(), QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.trouble = TroublePage(office)
        self._pages.addWidget(self.trouble)
        self.advice = label()
        self.next = button("", lambda: self.follow(self.steps[0].step), "primary")
        caption = label(tr("Next step"), "caption", wrap=False, shrinks=False)
        self._next_bar = frame(
            "next", row(caption, (self.advice, 1), self.next, margin=10, spacing=14)
        )
        self._next_bar.setContentsMargins(12, 0, 12, 0)
        self._next_bar.setMinimumHeight(58)
        self.news, self._progress = label(role="muted", wrap=False), progress_bar()
        self._progress.setFixedWidth(220)
        self.cancel = button(tr("Cancel"), office.cancel)
        status = frame("status", row((self.news, 1), self._progress, self.cancel))
        status.setContentsMargins(22, 0, 22, 0)
        status.setFixedHeight(36)
        self._fading = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._fading.timeout.connect(self.news.clear)
        self.setLayout(
            row(
                self.sidebar,
                (column(self._next_bar, (self._pages, 1), status, spacing=0), 1),
                spacing=0,
            )
        )
        self.sidebar.moved.connect(self._show_page)
        self.sidebar.folder_wanted.connect(partial(show_folder, office.folder))
        office.changed.connect(self._present)
        office.working.connect(self._on_working)
        office.progressed.connect(self._on_progress)
        office.said.connect(self._say)
        self._on_working(office.job)
        self._present()

    def page(self, place: Place) -> Page:
        if place not in self._made:
            self._made[place] = page = make_page(place, self._office, self._inbox)
            page.step_wanted.connect(lambda step: self.follow(Step(step)))
            self._pages.addWidget(page)
        return self._made[place]

    def go(self, place: Place) -> None:
        self.sidebar.places.setCurrentRow(list(Place).index(place))

    def follow(self, step: Step) -> None:
        self.go(WAYS[step].place)
        self.page(WAYS[step].place).follow(step)

    def take_drop(self, paths: list[Path]) -> None:
        """A table or videos are for the page that is open. Anything else may be results."""
        place = self.sidebar.place
        is_table = len(paths) == 1 and paths[0].suffix.lower() in SUFFIXES
        if is_table and place not in (Place.PEOPLE, Place.COLLECT, Place.RESULTS):
            self.go(place := Place.TASKS)

        def route(has_results: bool) -> None:
            if (
                has_results
                or len(paths) > 1
                or not self.page(place).take_drop(paths[0], is_table=is_table)
            ):
                self.go(Place.COLLECT)
                self._inbox.take(paths)

        self._office.read_folder(lambda _: any(map(holds_results, paths)), route)

    def _present(self) -> None:
        overview = self._office.overview
        self.steps = next_steps(overview) if overview else []
        self._next_bar.setVisible(bool(self.steps))
        if self.steps:
            self.advice.setText(excerpt(self.steps[0].text, 3))
            self.next.setText(tr(WAYS[self.steps[0].step].action))
        if overview:
            title = tr(overview.findings.settings.study.title)
            self._office.window.setWindowTitle(f"{title} - Baseliner")
            self.sidebar.present(
                title, {WAYS[each.step].place for each in self.steps if each.step != Step.DONE}
            )
        self._show_page()

    def _show_page(self) -> None:
        if overview := self._office.overview:
            page = self.page(self.sidebar.place)
            page.bring_up_to(overview)
            self._pages.setCurrentWidget(page)
        else:
            self.trouble.present(self._office.problem)
            self._pages.setCurrentWidget(self.trouble)

    def _on_working(self, what: str) -> None:
        self._fading.stop()
        self.news.setText(what and f"{what}…")
        self._progress.setRange(0, 0)
        for each in (self._progress, self.cancel):
            each.setVisible(bool(what))
        self.next.setEnabled(not what)

    def _on_progress(self, done: int, total: int) -> None:
        # Qt's numbers are too small for bytes.
        self._progress.setRange(0, 1000 if done else 0)
        self._progress.setValue(1000 * done // max(1, total))
        self.trouble.show_progress(done, total)

    def _say(self, text: str) -> None:
        self.news.setText(text)
        self._fading.start()
