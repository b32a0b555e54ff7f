"""Answering what pages ask of the browser: popups, full screen, messages and downloads."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWebEngineCore import (
    QWebEngineDownloadRequest,
    QWebEngineFullScreenRequest,
    QWebEngineNewWindowRequest,
)

from baseliner.journal import Kind
from baseliner.language import tr_recorded
from baseliner.policy import Decision
from baseliner.policy.decide import CHAT
from baseliner.ui.browser.guard import text_of
from baseliner.ui.browser.tab import Tab
from baseliner.ui.browser.web_engine import WebEngine

if TYPE_CHECKING:
    from baseliner.ui.browser.browser import Browser

MAX_TABS = 100
_UNASKED = Decision("block", "unasked-popup")


class PageRequests(QObject):
    def __init__(self, browser: "Browser"):
        super().__init__(browser)
        self._browser = browser
        self._objections: set[tuple[str, bool]] = set()

    def listen_to_engine(self, engine: WebEngine) -> None:
        # Later, because Qt has begun to follow a redirect while it waits for the guard.
        engine.guard.objected.connect(self._on_objection, Qt.ConnectionType.QueuedConnection)
        engine.profile.downloadRequested.connect(self._on_download)

    def listen_to(self, tab: Tab) -> None:
        tab.refused.connect(self._on_refused)
        tab.page.said.connect(self._on_page_message)
        tab.page.newWindowRequested.connect(partial(self._on_popup, tab))
        tab.page.fullScreenRequested.connect(partial(self._on_full_screen, tab))

    def forget(self) -> None:
        self._objections.clear()

    def _on_popup(self, opener: Tab, request: QWebEngineNewWindowRequest) -> None:
        if not request.isUserInitiated() or len(self._browser.tabs) >= MAX_TABS:
            url = text_of(request.requestedUrl())
            self._on_objection(url, _UNASKED)
            if url.startswith("http") and opener is self._browser.tab:
                actions = {self.tr("Open it"): partial(self._open_popup, url)}
                self._browser.messages.say(self.tr("This page tried to open another tab."), actions)
            return
        background = QWebEngineNewWindowRequest.DestinationType.InNewBackgroundTab
        tab = self._browser.open_beside(select=request.destination() != background)
        tab.show_face(tab.view)
        request.openIn(tab.page)

    def _open_popup(self, url: str) -> None:
        self._browser.messages.hide()
        self._browser.open_beside(url)

    def _on_full_screen(self, tab: Tab, request: QWebEngineFullScreenRequest) -> None:
        if request.toggleOn() and tab is not self._browser.tab:
            request.reject()
            return
        request.accept()
        self._browser.set_full_screen(request.toggleOn())

    def _on_refused(self, reason: str) -> None:
        text = self.tr("That link is blocked. {reason}")
        self._browser.messages.say(text.format(reason=tr_recorded(reason)))

    def _on_page_message(self, text: str) -> None:
        self._browser.messages.say(self.tr("A page says: {text}").format(text=text))

    def _on_download(self, download: QWebEngineDownloadRequest) -> None:
        if not self._browser.tabs:
            return
        # One that the guard has stopped arrives here all the same.
        decision = self._browser.terms.policy.decide(text_of(download.url()))
        if decision.action == "block":
            text = self.tr("The download is blocked. {reason}")
            self._browser.messages.say(text.format(reason=tr_recorded(decision.reason)))
        elif not self._browser.opener.takes_stream(download):
            self._browser.downloads.accept(download)

    def _on_objection(self, url: str, decision: Decision) -> None:
        # Once a rule, since a page may retry without end.
        which = decision.rule + decision.reason, decision.flagged
        if which not in self._objections:
            self._objections.add(which)
            kind = Kind.FLAGGED if decision.flagged else Kind.BLOCKED
            self._browser.note(
                kind, {"tab": None, "url": url, "rule": decision.rule, "reason": decision.reason}
            )
        if decision.rule == CHAT.rule and not decision.flagged:
            self._browser.messages.say(self.tr("A request to an AI assistant was stopped."))
