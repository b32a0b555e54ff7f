"""A table of any rows. It looks only at those on screen, so its length costs nothing."""

import html
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QPushButton, QTableView

from baseliner.language import tr
from baseliner.ui import theme
from baseliner.ui.widgets import button, excerpt

Row = TypeVar("Row")
Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Role = Qt.ItemDataRole


def plain(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " | ".join(map(str, value))
    return "" if value is None else f"{value:,.1f}" if isinstance(value, float) else str(value)


def tip(text: str) -> str:
    """Tooltips take anything that looks like HTML for HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(excerpt(text, 15))}</p>"


class Col(NamedTuple):
    title: str
    value: Callable[[Any], Any]
    width: int = 0
    """0 takes a share of what is left."""
    words: Callable[[Any], str] = plain
    colour: Callable[[Any], str | None] | None = None

    def text(self, row: object) -> str:
        return "" if (value := self.value(row)) is None else self.words(value)

    def order(self, row: object) -> tuple[Any, ...]:
        """Task 9 comes before task 10."""
        if isinstance(value := self.value(row), int | float):
            return 1, value
        return (
            (0,)
            if value is None
            else (2, re.sub(r"\d+", lambda it: it[0].zfill(20), plain(value).casefold()))
        )


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Col]):
        super().__init__()
        self.columns, self.rows = columns, list[Any]()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].title if is_title else None

    def data(self, index: Index, role: int = 0) -> object:
        if role not in _ANSWERED:
            return None
        column, row = self.columns[index.column()], self.rows[index.row()]
        if role == _Role.ForegroundRole:
            return QColor(colour) if column.colour and (colour := column.colour(row)) else None
        text = column.text(row)
        if role == _Role.DisplayRole:
            return " ".join(text[:300].split())
        return tip(text) if len(text) > 12 else None


_ANSWERED = {_Role.DisplayRole.value, _Role.ForegroundRole.value, _Role.ToolTipRole.value}


class Listing(QTableView, Generic[Row]):
    chosen = Signal()
    """The selection has changed, or the rows under it have."""

    def __init__(
        self,
        name: str,
        columns: Sequence[Col],
        key: Callable[[Row], Hashable] = id,
        empty: str = "",
        *,
        many: bool = False,
    ):
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model, self._key, self._empty = _Model(columns), key, empty
        self._all: Sequence[Row] = []
        self._sought = ""
        self.setAccessibleName(name)
        self.setProperty("role", "listing")
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if many else modes.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(30)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._arrange)
        self.set_columns(columns)
        self.selectionModel().selectionChanged.connect(self.chosen)

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    @property
    def selected(self) -> list[Row]:
        ranges = self.selectionModel().selection()
        spans = (
            range(ranges.at(n).top(), ranges.at(n).bottom() + 1) for n in range(ranges.count())
        )
        return [self.rows[at] for at in sorted({at for span in spans for at in span})]

    def set_columns(self, columns: Sequence[Col]) -> None:
        self._model.beginResetModel()
        self._model.columns, self._model.rows = columns, []
        self._model.endResetModel()
        modes = QHeaderView.ResizeMode
        for at, each in enumerate(columns):
            self.horizontalHeader().setSectionResizeMode(
                at, modes.Interactive if each.width else modes.Stretch
            )
            self.setColumnWidth(at, each.width)

    def set_rows(self, rows: Sequence[Row]) -> None:
        """The order, the search, the selection and the place in the list all stay."""
        self._all = rows
        self._arrange()

    def show_first(self, rows: Sequence[Row]) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.set_rows(rows)
        self.selectRow(0)

    def search_box(self) -> QLineEdit:
        def seek(text: str) -> None:
            self._sought = text.strip().casefold()
            self._arrange()

        box = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        box.setAccessibleName(tr("Search"))
        box.setFixedWidth(170)
        box.textChanged.connect(seek)
        return box

    def action(
        self,
        text: str,
        act: Callable[[Row], object],
        fits: Callable[[Row], object] = lambda _: True,
        *,
        on_enter: bool = False,
    ) -> QPushButton:
        """A button for the one selected row, which works only where it fits."""

        def check() -> None:
            made.setEnabled(len(rows := self.selected) == 1 and bool(fits(rows[0])))

        made = button(text, lambda: act(self.selected[0]))
        self.chosen.connect(check)
        if on_enter:
            self.activated.connect(made.click)
        check()
        return made

    def action_on_all(self, text: str, act: Callable[[list[Row]], object]) -> QPushButton:
        made = button(text, lambda: act(self.selected))
        made.setEnabled(False)
        self.chosen.connect(lambda: made.setEnabled(self.selectionModel().hasSelection()))
        return made

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                text = tr("Nothing fits that search.") if self._all else self._empty
                painter.drawText(self.viewport().rect().adjusted(60, 0, -60, 0), flags, text)

    def _arrange(self) -> None:
        model, header = self._model, self.horizontalHeader()
        kept, place = set(map(self._key, self.selected)), self.verticalScrollBar().value()
        rows = [
            row
            for row in self._all
            if not self._sought
            or any(self._sought in each.text(row).casefold() for each in model.columns)
        ]
        if 0 <= (section := header.sortIndicatorSection()) < len(model.columns):
            is_down = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            rows.sort(key=model.columns[section].order, reverse=is_down)
        model.beginResetModel()
        model.rows = rows
        model.endResetModel()
        if places := [at for at, row in enumerate(rows) if kept and self._key(row) in kept]:
            self._select(places)
        self.updateGeometries()
        self.verticalScrollBar().setValue(place)
        self.chosen.emit()

    def _select(self, places: list[int]) -> None:
        selection = QItemSelection()
        flag = QItemSelectionModel.SelectionFlag
        last = len(self._model.columns) - 1
        starts = [at for before, at in zip([-2, *places], places, strict=False) if at != before + 1]
        ends = [at for at, after in zip(places, [*places[1:], -1], strict=True) if after != at + 1]
        for start, end in zip(starts, ends, strict=True):
            selection.select(self._model.index(start, 0), self._model.index(end, last))
        self.selectionModel().setCurrentIndex(self._model.index(places[0], 0), flag.NoUpdate)
        self.selectionModel().select(selection, flag.ClearAndSelect)
