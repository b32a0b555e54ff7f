"""The pages of a study, in the order of the work."""

from collections.abc import Collection
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu

from baseliner.language import LANGUAGES, current_language, tr, translatable
from baseliner.ui import theme
from baseliner.ui.help import help_button
from baseliner.ui.widgets import button, column, excerpt, label, logo, row, tool_button


class Place(StrEnum):
    HOME = translatable("Overview")
    PROTOCOL = translatable("Protocol")
    TASKS = translatable("Tasks")
    PEOPLE = translatable("People")
    VALIDATION = translatable("Validation")
    KITS = translatable("Assign and send")
    COLLECT = translatable("Collect")
    PROGRESS = translatable("Progress")
    RULINGS = translatable("Rulings")
    REVIEW = translatable("Review")
    GRADING = translatable("Grading")
    RESULTS = translatable("Results")
    RECORDS = translatable("Backups and log")


_ICONS = {
    Place.HOME: "view-dashboard-outline",
    Place.PROTOCOL: "tune",
    Place.TASKS: "movie-open-outline",
    Place.PEOPLE: "account-multiple-outline",
    Place.VALIDATION: "shield-check-outline",
    Place.KITS: "package-variant-closed",
    Place.COLLECT: "inbox-arrow-down-outline",
    Place.PROGRESS: "view-grid-outline",
    Place.RULINGS: "gavel",
    Place.REVIEW: "magnify",
    Place.GRADING: "check-decagram-outline",
    Place.RESULTS: "chart-bar",
    Place.RECORDS: "history",
}


class Sidebar(QFrame):
    moved = Signal()
    preferred = Signal(str, str)
    """A field of the preferences, and its new value."""
    folder_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.setFixedWidth(204)
        self._title, self.places = label("Baseliner", "heading"), QListWidget()
        self.places.setIconSize(QSize(20, 20))
        self.places.setAccessibleName(tr("Pages"))
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for place in Place:
            QListWidgetItem(theme.icon(_ICONS[place]), tr(place), self.places)
        self.places.setCurrentRow(0)
        self.places.currentRowChanged.connect(self.moved)
        other = next(code for code in LANGUAGES if code != current_language())
        switch = partial(self.preferred.emit, "language", other)
        self.language = button(LANGUAGES[other], switch, icon="translate")
        self._more = tool_button("dots-vertical", tr("More"), self._show_menu)
        heading = row(logo(28), (self._title, 1), margin=4)
        footer = row((self.language, 1), help_button("coordinator"), self._more, spacing=2)
        self.setLayout(column(heading, (self.places, 1), footer, margin=10))

    @property
    def place(self) -> Place:
        return list(Place)[self.places.currentRow()]

    def present(self, title: str, needed: Collection[Place]) -> None:
        self._title.setText(excerpt(title, 1))
        for at, place in enumerate(Place):
            self.places.item(at).setText(tr(place) + "  •" * (place in needed))

    def _show_menu(self) -> None:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for look, text in theme.looks().items():
            menu.addAction(text, partial(self.preferred.emit, "look", look))
        menu.addSeparator()
        menu.addAction(tr("Show the study's folder"), self.folder_wanted.emit)
        menu.popup(self._more.mapToGlobal(self._more.rect().topRight()))
