"""A line under the page for downloads and pages' messages. It never takes the keyboard."""

from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWebEngineCore import QWebEngineDownloadRequest
from PySide6.QtWidgets import QFrame

from baseliner.ui.widgets import button, excerpt, label, row, show_folder, tool_button


class MessageBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.hide()
        self._folder = Path()
        self.message = label()
        self._show = button(self.tr("Show folder"), lambda: show_folder(self._folder))
        close = tool_button("close", self.tr("Hide"), self.hide)
        self.setLayout(row((self.message, 1), self._show, close, margin=8))

    def say(self, text: str, *, about_download: bool = False) -> None:
        self.message.setText(excerpt(text, max_lines=3))
        self._show.setVisible(about_download)
        self.show()

    def use_folder(self, folder: Path) -> None:
        self._folder = folder
        self.hide()

    def accept(self, download: QWebEngineDownloadRequest) -> None:
        name = Path(download.downloadFileName()).name
        names = (f"{number}-{name}" if number > 1 else name for number in count(1))
        self._folder.mkdir(parents=True, exist_ok=True)
        download.setDownloadDirectory(str(self._folder))
        download.setDownloadFileName(next(n for n in names if not (self._folder / n).exists()))
        download.stateChanged.connect(partial(self._describe, download))
        download.accept()

    def _describe(self, download: QWebEngineDownloadRequest, *_: object) -> None:
        if not download.isFinished():
            text = self.tr("Downloading {name}…")
        elif download.state() == QWebEngineDownloadRequest.DownloadState.DownloadCompleted:
            text = self.tr("Saved {name}")
        else:
            text = self.tr("{name} could not be downloaded")
        self.say(text.format(name=download.downloadFileName()), about_download=True)
