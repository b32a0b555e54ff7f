"""The files in a ZIP archive, to open one at a time."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QLocale, QObject, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from baseliner.documents import Archive
from baseliner.documents.archive import Member
from baseliner.language import tr_recorded
from baseliner.ui import theme, widgets
from baseliner.ui.background import Worker
from baseliner.ui.browser.viewers.grid import style_table
from baseliner.ui.browser.viewers.sheet_model import ROOT, Index, one_line, plain_tip

Role = Qt.ItemDataRole


class _MemberModel(QAbstractTableModel):
    def __init__(self, members: tuple[Member, ...], parent: QObject):
        super().__init__(parent)
        self._all = members
        self.members = list(members)
        self._icons = {False: theme.icon("file-outline"), True: theme.icon("lock-outline")}

    def narrow(self, text: str) -> None:
        self.beginResetModel()
        self.members = [each for each in self._all if text.casefold() in each.name.casefold()]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.members)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        member = self.members[index.row()]
        match index.column(), role:
            case 0, Role.DisplayRole:
                return one_line(member.name, 300)
            case 0, Role.ToolTipRole:
                return plain_tip(member.name)
            case 0, Role.DecorationRole:
                return self._icons[member.encrypted]
            case 1, Role.DisplayRole:
                units = QLocale.DataSizeFormat.DataSizeTraditionalFormat
                return QLocale().formattedDataSize(min(member.size, 1 << 62), 1, units)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return (self.tr("Name"), self.tr("Size"))[section]
        return None


class ArchiveViewer(QWidget):
    chosen = Signal(Path, str)
    """The unpacked file, and its whole name in the archive."""

    def __init__(self, archive: Archive):
        super().__init__()
        self._archive = archive
        self._worker = Worker(self)
        self._model = _MemberModel(archive.members, self)
        self.entry = QLineEdit(clearButtonEnabled=True, placeholderText=self.tr("Filter by name"))
        self.entry.setAccessibleName(self.tr("Filter by name"))
        self.entry.textChanged.connect(self._narrow)
        self.entry.returnPressed.connect(self._open)
        self.files = QTableView(showGrid=False)
        self.files.setModel(self._model)
        style_table(self.files)
        self.files.setAccessibleName(self.tr("Files in the archive"))
        self.files.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.files.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.files.verticalHeader().hide()
        self.files.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.files.activated.connect(self._open)
        self._opener = widgets.button(self.tr("Open"), self._open, icon="open-in-app")
        self.status = widgets.label(role="muted")
        self.problem = widgets.label(role="banner")
        top = widgets.column(widgets.row((self.entry, 1), self._opener), self.problem, margin=8)
        bottom = widgets.row(self.status, margin=8)
        self.setLayout(widgets.column(widgets.frame("bar", top), self.files, bottom, spacing=0))
        self.setFocusProxy(self.files)
        self._narrow("")

    def focus_search(self) -> None:
        self.entry.setFocus()
        self.entry.selectAll()

    def shut_down(self) -> None:
        self.setEnabled(False)
        self._worker.shut_down()

    def _narrow(self, text: str) -> None:
        self._model.narrow(text.strip())
        self.files.setCurrentIndex(self._model.index(0, 0))
        self._opener.setEnabled(bool(self._model.members))
        self._settle()

    def _settle(self, problem: str = "") -> None:
        shown, total = len(self._model.members), len(self._archive.members)
        self.status.setText(self.tr("{0:,} of {1:,} files").format(shown, total))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _open(self) -> None:
        if (index := self.files.currentIndex()).isValid():
            self._settle()
            self.status.setText(self.tr("Unpacking…"))
            self._worker.cancel()
            member = self._model.members[index.row()]
            self._worker.run(
                partial(self._archive.extract, member),
                partial(self._deliver, member),
                lambda cause: self._settle(tr_recorded(cause)),
            )

    def _deliver(self, member: Member, path: Path) -> None:
        self._settle()
        self.chosen.emit(path, member.name)
