"""Finding out which sites answer, through the engine, and so through the participant's proxy."""

from collections.abc import Sequence
from functools import partial

import shiboken6
from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEngineNavigationRequest,
    QWebEnginePage,
    QWebEngineSettings,
)

from baseliner.ui.browser.guard import text_of
from baseliner.ui.browser.web_engine import WebEngine

_AT_ONCE, _PATIENCE_MS = 4, 10_000
_Info = QWebEngineLoadingInfo


class SiteCheck(QObject):
    finished = Signal(list)
    """The sites that did not answer."""

    def __init__(self, engine: WebEngine):
        super().__init__(engine)
        self._engine = engine
        self._waiting: list[str] = []
        self._pages: dict[str, QWebEnginePage] = {}
        self._silent: list[str] = []

    @property
    def is_running(self) -> bool:
        return bool(self._pages)

    def start(self, sites: Sequence[str]) -> None:
        if not self.is_running:
            self._waiting, self._silent = list(sites), []
            self._go_on()

    def stop(self) -> None:
        self._waiting, self._pages = [], {}
        self._engine.guard.probes.clear()
        for page in self.findChildren(QWebEnginePage):
            shiboken6.delete(page)

    def _go_on(self) -> None:
        while self._waiting and len(self._pages) < _AT_ONCE:
            self._ask(self._waiting.pop(0))
        if not self._pages:
            self.finished.emit(sorted(self._silent))

    def _ask(self, site: str) -> None:
        page = self._pages[site] = QWebEnginePage(self._engine.profile, self)
        for each in ("JavascriptEnabled", "AutoLoadImages", "AutoLoadIconsForPage"):
            page.settings().setAttribute(QWebEngineSettings.WebAttribute[each], False)
        page.navigationRequested.connect(partial(self._on_navigation, site))
        page.loadingChanged.connect(partial(self._on_loading, site))
        QTimer.singleShot(_PATIENCE_MS, page, partial(self._settle, site, False))
        self._engine.guard.probes.add(text_of(QUrl(site)))
        page.load(QUrl(site))

    def _on_navigation(self, site: str, request: QWebEngineNavigationRequest) -> None:
        if request.url() != QUrl(site):  # A redirect or a frame: the site has answered.
            request.reject()
            self._settle(site, True)

    def _on_loading(self, site: str, info: QWebEngineLoadingInfo) -> None:
        if info.status() != _Info.LoadStatus.LoadStartedStatus:
            has_loaded = info.status() == _Info.LoadStatus.LoadSucceededStatus
            has_status = info.errorDomain() == _Info.ErrorDomain.HttpStatusCodeDomain
            self._settle(site, has_loaded or (has_status and info.errorCode() < 500))

    def _settle(self, site: str, has_answered: bool) -> None:
        if page := self._pages.pop(site, None):
            page.blockSignals(True)
            page.deleteLater()
            self._engine.guard.probes.discard(text_of(QUrl(site)))
            if not has_answered:
                self._silent.append(site)
            if self._waiting:
                QTimer.singleShot(0, self, self._go_on)
            else:
                self._go_on()
