"""Saving files to the attempt's folder."""

import shutil
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest

from baseliner.documents.names import safe_name
from baseliner.journal import Kind
from baseliner.ui.browser.guard import text_of
from baseliner.ui.browser.message_bar import MessageBar

MAX_FILES = 500
MIN_FREE_BYTES = 300 << 20
"""Left for the journal."""
_State = QWebEngineDownloadRequest.DownloadState
_UNDER_WAY = (_State.DownloadRequested, _State.DownloadInProgress)


class Downloads(QObject):
    happened = Signal(str, dict)
    chosen = Signal(Path)

    def __init__(self, messages: MessageBar):
        super().__init__(messages)
        self.folder, self._messages = Path(), messages
        self._under_way: dict[str, QWebEngineDownloadRequest] = {}

    @property
    def files(self) -> list[Path]:
        """The newest first."""
        found = self.folder.glob("*") if self.folder.is_dir() else ()
        done = (each for each in found if each.is_file() and each.suffix != ".download")
        return sorted(done, key=lambda each: each.stat().st_mtime, reverse=True)

    def cancel_all(self) -> None:
        cancelled, self._under_way = self._under_way, {}
        for download in cancelled.values():
            download.cancel()

    def accept(self, download: QWebEngineDownloadRequest) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        taken = {each.name.lower() for each in self.folder.iterdir()} | self._under_way.keys()
        if len(taken) >= MAX_FILES:
            text = self.tr("This task has reached the limit of {n} downloads.")
            self._messages.say(text.format(n=MAX_FILES))
            return
        asked = safe_name(download.downloadFileName())
        names = (f"{number}-{asked}" if number > 1 else asked for number in count(1))
        name = next(each for each in names if each.lower() not in taken)
        download.setDownloadDirectory(str(self.folder))
        download.setDownloadFileName(name)
        self._under_way[name.lower()] = download
        download.receivedBytesChanged.connect(partial(self._on_progress, download, name))
        download.stateChanged.connect(partial(self._on_finished, download, name))
        download.accept()
        self.happened.emit(Kind.DOWNLOAD, {"url": text_of(download.url()), "name": name})
        self._on_progress(download, name)
        self._on_finished(download, name)  # It may have failed already.

    def _on_progress(self, download: QWebEngineDownloadRequest, name: str) -> None:
        if download.state() not in _UNDER_WAY:
            return
        if shutil.disk_usage(self.folder).free < MIN_FREE_BYTES:
            download.cancel()
            text = self.tr("{name} was not downloaded, because the disk is nearly full.")
            self._messages.say(text.format(name=name))
            return
        size = QLocale().formattedDataSize(download.receivedBytes(), 1)
        text = self.tr("Downloading {name}… {size}").format(name=name, size=size)
        self._messages.say(text, {self.tr("Cancel"): download.cancel})

    def _on_finished(self, download: QWebEngineDownloadRequest, name: str, *_: object) -> None:
        if download.state() in _UNDER_WAY or self._under_way.pop(name.lower(), None) is None:
            return
        error = ""
        if download.state() == _State.DownloadCompleted:
            actions = {self.tr("Open"): partial(self.chosen.emit, self.folder / name)}
            self._messages.say(self.tr("Saved {name}").format(name=name), actions)
        else:
            error = download.interruptReason().name
            text = self.tr("{name} was not downloaded: {cause}")
            self._messages.say(text.format(name=name, cause=download.interruptReasonString()))
        ended = {"name": name, "bytes": download.receivedBytes(), "error": error}
        self.happened.emit(Kind.DOWNLOAD_ENDED, ended)
