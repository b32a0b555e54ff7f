"""Saving downloads, and saying where they went."""

from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWebEngineCore import QWebEngineDownloadRequest
from PySide6.QtWidgets import QFrame

from baseliner.ui.widgets import button, label, row, show_folder, tool_button


class DownloadBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.hide()
        self._folder = Path()
        self._status = label()
        self.setLayout(
            row(
                (self._status, 1),
                button(self.tr("Show folder"), lambda: show_folder(self._folder)),
                tool_button("close", self.tr("Hide"), self.hide),
                margin=8,
            )
        )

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
        self.show()

    def _describe(self, download: QWebEngineDownloadRequest, *_: object) -> None:
        if not download.isFinished():
            text = self.tr("Downloading {name}…")
        elif download.state() == QWebEngineDownloadRequest.DownloadState.DownloadCompleted:
            text = self.tr("Saved {name}")
        else:
            text = self.tr("{name} could not be downloaded")
        self._status.setText(text.format(name=download.downloadFileName()))
