"""The Help menu that every window has."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextBlockFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QToolButton, QWidget

from baseliner import __version__
from baseliner.language import current_language, tr
from baseliner.locations import shipped
from baseliner.ui.dialogs import tell
from baseliner.ui.widgets import button, column, drop_down, row, tool_button

_PICTURE_WIDTH = 720


def help_button(guide: str = "participant") -> QToolButton:
    """`guide` names a page of the manual."""
    made: QToolButton = tool_button("help-circle-outline", tr("Help"), lambda: _pop_up(made, guide))
    return made


def _pop_up(below: QWidget, guide: str) -> None:
    menu, window = QMenu(below), below.window()
    menu.aboutToHide.connect(menu.deleteLater)
    menu.addAction(tr("Guide"), lambda: Guide(guide, window).show())
    menu.addAction(tr("Check this computer…"), partial(_open_doctor, window))
    if (licences := shipped("THIRD-PARTY-LICENCES.txt")).is_file():
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(licences))
        menu.addAction(tr("Third-party licences"), show)
    about = tr("Human-baseline studies for video deep-research benchmarks. Apache License 2.0.")
    menu.addAction(tr("About Baseliner"), lambda: tell(window, f"Baseliner {__version__}", about))
    drop_down(menu, below)


def _open_doctor(window: QWidget) -> None:
    from baseliner.ui.doctor.dialog import DoctorDialog

    DoctorDialog(window).open()


class Guide(QDialog):
    def __init__(self, name: str, parent: QWidget):
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Guide"))
        self.page = page = QTextBrowser(openLinks=False)
        page.anchorClicked.connect(self._follow)
        page.sourceChanged.connect(self._lay_out)
        back = button(tr("Go back"), page.backward, icon="arrow-left")
        page.backwardAvailable.connect(back.setEnabled)
        back.setEnabled(False)
        self.setLayout(column(page, row(back, None, button(tr("Close"), self.reject)), margin=12))
        self.resize(_PICTURE_WIDTH + 130, 640)
        translated = shipped("docs", f"{name}.{current_language()}.md")
        path = translated if translated.is_file() else shipped("docs", f"{name}.md")
        page.setSource(QUrl.fromLocalFile(path))

    def _follow(self, link: QUrl) -> None:
        """Only to other pages of the manual, since a participant may be in the middle of a task."""
        target = self.page.source().resolved(link)
        if target.path().endswith(".md") and Path(target.toLocalFile()).is_file():
            self.page.setSource(target)

    def _lay_out(self) -> None:
        """Qt's Markdown leaves no room round headings, and pictures at their full size."""
        document = self.page.document()
        document.setDocumentMargin(24)
        block, spaced = document.begin(), QTextBlockFormat()
        spaced.setTopMargin(20)
        spaced.setBottomMargin(8)
        while block.isValid():
            cursor = QTextCursor(block)
            cursor.movePosition(cursor.MoveOperation.NextCharacter, cursor.MoveMode.KeepAnchor)
            if block.blockFormat().headingLevel():
                cursor.mergeBlockFormat(spaced)
            elif (style := cursor.charFormat()).isImageFormat():
                style.setProperty(QTextFormat.Property.ImageWidth, float(_PICTURE_WIDTH))
                cursor.setCharFormat(style)
            block = block.next()
