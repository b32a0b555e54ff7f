"""One tab: where it goes, and what is recorded of that."""

import json
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo, QWebEngineNavigationRequest

from baseliner.journal import Kind
from baseliner.policy import Decision
from baseliner.ui.browser.faces import Faces
from baseliner.ui.browser.guard import text_of
from baseliner.ui.browser.page import Page
from baseliner.ui.browser.page_scripts import OWN_WORLD
from baseliner.ui.browser.player import Player
from baseliner.ui.browser.terms import Terms
from baseliner.ui.browser.troubles import Troubles
from baseliner.ui.browser.web_engine import WebEngine

_Type = QWebEngineNavigationRequest.NavigationType
_CAUSES = {
    _Type.TypedNavigation: "typed",
    _Type.LinkClickedNavigation: "link",
    _Type.FormSubmittedNavigation: "form",
    _Type.BackForwardNavigation: "history",
    _Type.ReloadNavigation: "reload",
    _Type.RedirectNavigation: "redirect",
}
_BY_THE_PARTICIPANT = (_Type.TypedNavigation, _Type.BackForwardNavigation, _Type.ReloadNavigation)
_Status, _Domain = QWebEngineLoadingInfo.LoadStatus, QWebEngineLoadingInfo.ErrorDomain
_BLANK = ("", "about:blank")


class Tab(Faces):
    changed = Signal()
    """Its address, title or progress."""
    happened = Signal(str, dict)
    refused = Signal(str)
    """Why a link did nothing."""
    left_empty = Signal()
    """All that it was opened for was a download."""

    def __init__(self, number: int, engine: WebEngine, terms: Terms):
        super().__init__(terms.protocol.engines, terms.screenshots is not None)
        self.number, self._engine, self._policy = number, engine, terms.policy
        self.progress = 100
        self.opened_by: int | None = None
        """The number of the tab that opened it."""
        self.download_addresses: dict[str, str] = {}
        """What each file's address is shown and recorded as, since it holds the user's name."""
        self._waiting: Callable[[], object] | None = None
        self.requested = self._typed = self._failed = self._plain_http = self._cause = ""
        self._shown = ("", "")
        self._started = time.monotonic()
        self.page = Page(engine, terms.downloads, self.view)
        self.view.setPage(self.page)
        self._troubles = Troubles(self, engine)
        self.page.navigationRequested.connect(self._on_navigation)
        self.page.urlChanged.connect(self._on_url)
        self.page.loadingChanged.connect(self._on_loading)
        self.page.loadProgress.connect(self._on_progress)
        self.page.titleChanged.connect(self._note_shown)
        self.page.iconChanged.connect(self.changed)
        self.page.zoomFactorChanged.connect(self.changed)
        self.currentChanged.connect(self._note_shown)
        engine.checked.connect(self._on_engine_checked)

    @property
    def address(self) -> str:
        if self.currentWidget() is not self.view:
            return self.recorded(self.cover_address)
        url = QUrl(self._typed) if self._typed else self.page.url()
        return self.recorded(text_of(url)) if url.isLocalFile() else url.toDisplayString()

    @property
    def title(self) -> str:
        if self.currentWidget() is not self.view:
            return self.cover_title or self.tr("New tab")
        is_download = self.address.startswith("download:")
        return self.address.removeprefix("download:") if is_download else self.page.title()

    @property
    def url(self) -> str:
        """What is in front, as it is recorded."""
        is_page = self.currentWidget() is self.view
        return self.recorded(self._committed if is_page else self.cover_address)

    @property
    def can_go_back(self) -> bool:
        return self.notice is not None or self.page.history().canGoBack()

    @property
    def _committed(self) -> str:
        return text_of(self.page.mainFrame().url())

    def load(self, url: str, *, cause: str = "", or_plain_http: bool = False) -> None:
        if not self._engine.is_guarded:
            self.requested = url
            self._waiting = partial(self.load, url, cause=cause, or_plain_http=or_plain_http)
            self._on_engine_checked()
        elif self._admit(text_of(QUrl(url)) or url):
            self._cause, self._typed = cause, url
            self._plain_http = url.replace("https:", "http:", 1) if or_plain_http else ""
            self._troubles.expect_life(url)
            self.page.load(QUrl(url))
            self.show_face(self.view)
            if self.isVisible():
                self.view.setFocus()

    def back(self) -> None:
        history, self._typed = self.page.history(), ""
        if self.cover and self._committed not in (*_BLANK, self._failed):
            self.show_face(self.view)
        elif earlier := history.backItems(1):
            self._typed = text_of(earlier[0].url()) if self.cover else ""
            self.show_face(self.view)
            # back() skips entries that a page added by itself, and may then have none left.
            history.back() if history.canGoBack() else history.goToItem(earlier[0])
        elif self.cover:
            self.show_face(self.start_page)

    def reload(self) -> None:
        if self.notice and self.cover_address != self._failed:
            self.load(self.cover_address, cause="reload")
        elif self.notice or self.currentWidget() is self.view:
            self._troubles.expect_life(self._committed)
            self.view.reload()  # Unlike loading the address, it sends a form again.

    def set_paused(self, paused: bool) -> None:
        self.page.setAudioMuted(paused)
        if paused:
            self.page.call_in_every_frame("pause")
            if isinstance(self.cover, Player):
                self.cover.pause()

    def stop_page(self, url: str, decision: Decision) -> None:
        """For a page that is already running."""
        self._troubles.explain_block(url, decision)
        self._replace_with("about:blank")

    def report(self, kind: str, **data: object) -> None:
        self.happened.emit(kind, {"tab": self.number, **data})

    def recorded(self, url: str) -> str:
        return self.download_addresses.get(url.partition("#")[0], url)

    def _replace_with(self, url: str) -> None:
        """So that Back does not lead to this page."""
        self.page.runJavaScript(f"location.replace({json.dumps(url)})", OWN_WORLD)

    def _on_engine_checked(self) -> None:
        if self._engine.problem:
            self._troubles.explain_no_guard(self.requested)
        elif self._engine.is_guarded and self._waiting:
            waiting, self._waiting = self._waiting, None
            typing_in = self.window().focusWidget()
            waiting()
            if typing_in and not self.isAncestorOf(typing_in):  # Such as the answer box.
                typing_in.setFocus()

    def _admit(self, url: str) -> bool:
        """The guard would stop the request too. Stopping it here keeps the page and says why."""
        decision = self._policy.decide(url)
        if decision.action == "block":
            self._troubles.explain_block(url, decision)
        return decision.action != "block"

    def _on_navigation(self, request: QWebEngineNavigationRequest) -> None:
        url, kind = text_of(request.url()), request.navigationType()
        if not request.isMainFrame():
            self._on_frame_navigation(url, request)
        elif url not in _BLANK and not self._admit(url):
            request.reject()
        elif url not in _BLANK:
            is_script = kind == _Type.LinkClickedNavigation and not request.isUserInitiated()
            cause = self._cause or ("script" if is_script else _CAUSES.get(kind, "other"))
            if cause != "redirect":
                self._started = time.monotonic()
            self.requested, self._cause = url, ""
            self.report(Kind.NAVIGATION, url=self.recorded(url), cause=cause)
            if not self.cover or kind in _BY_THE_PARTICIPANT:
                self._typed = url if self._typed or self.currentWidget() is not self.view else ""
                self.show_face(self.view)

    def _on_frame_navigation(self, url: str, request: QWebEngineNavigationRequest) -> None:
        by_hand = (_Type.LinkClickedNavigation, _Type.FormSubmittedNavigation)
        is_wanted = request.isUserInitiated() and request.navigationType() in by_hand
        decision = self._policy.decide(url)
        if decision.action == "block" and url.startswith("http"):
            request.reject()  # The guard hears of a redirect only once it is being followed.
            self._engine.guard.objected.emit(url, decision)
            if is_wanted:
                self.refused.emit(decision.reason)
        elif is_wanted:
            self.report(Kind.NAVIGATION, url=url, cause="frame")

    def _on_url(self, address: QUrl) -> None:
        url = text_of(address)
        if url not in _BLANK and url == self._committed:
            decision = self._policy.decide(url)
            if decision.action == "block":
                self.stop_page(url, decision)
            elif url != self.requested and not self.notice and not self._typed:
                self.requested = url  # Scripts and anchors change it with no request.
                self.report(Kind.NAVIGATION, url=self.recorded(url), cause="in_page")
        self._note_shown()

    def note_new_document(self) -> None:
        self._troubles.note_life()
        self._typed = ""
        self._note_shown()

    def _note_shown(self) -> None:
        # While a page is on its way, its title is already here and the address is the old one.
        is_settled = self.cover or (not self._typed and text_of(self.page.url()) == self._committed)
        shown = ("", "") if self.notice else (self.url, self.title)
        if is_settled and shown != self._shown:
            before, self._shown = self._shown, shown
            if (url := shown[0]) not in _BLANK:
                self.report(Kind.PAGE_SHOWN, url=url, title=shown[1])
            if url != before[0] and (decision := self._policy.decide(url)).flagged:
                self.report(Kind.FLAGGED, url=url, rule=decision.rule, reason=decision.reason)
        self.changed.emit()

    def _on_loading(self, info: QWebEngineLoadingInfo) -> None:
        url, status = text_of(info.url()), info.status()
        if status == _Status.LoadStartedStatus:
            return
        if url == self.requested or status == _Status.LoadSucceededStatus:
            self._typed = ""
        if url not in _BLANK and not self.cover:
            self._on_load_ended(url, info)
        self._note_shown()

    def _on_load_ended(self, url: str, info: QWebEngineLoadingInfo) -> None:
        facts = {"url": self.recorded(url), "ms": round((time.monotonic() - self._started) * 1000)}
        if info.isDownload():
            if self._committed in _BLANK:
                self.show_face(self.start_page)
                QTimer.singleShot(0, self, self.left_empty.emit)
        elif info.status() == _Status.LoadSucceededStatus:
            self._failed = ""
            self._note_shown()
            self.report(Kind.PAGE_LOADED, **facts, title=self.title)
        elif not url.startswith("http") and self._policy.decide(url).action == "block":
            # The engine has refused to start another program, and the page stays.
            self.report(Kind.BLOCKED, tab=None, url=f"{info.url().scheme()}:", rule="not-web")
            self.refused.emit(self._policy.decide(url).reason)
        elif info.status() == _Status.LoadStoppedStatus:
            if url != self._committed:  # Leaving a page that is still loading is no failure.
                self.report(Kind.LOAD_FAILED, **facts, error="stopped")
        elif info.errorDomain() == _Domain.HttpStatusCodeDomain:
            self._failed = ""
            self.report(Kind.LOAD_FAILED, **facts, error=f"HTTP {info.errorCode()}")
        else:
            self.report(Kind.LOAD_FAILED, **facts, error=info.errorString())
            plain, self._plain_http, self._failed = self._plain_http, "", url
            is_same_site = QUrl(plain).host() == info.url().host()
            if is_same_site and info.errorDomain() == _Domain.ConnectionErrorDomain:
                self._cause, self._typed = "redirect", plain
                self._replace_with(plain)
            else:
                self._troubles.explain_failure(info)

    def _on_progress(self, percent: int) -> None:
        self.progress = percent
        self.changed.emit()
