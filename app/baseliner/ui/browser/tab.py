"""One tab: its page, and the notices that can stand in front of it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEngineNavigationRequest,
    QWebEnginePage,
    QWebEngineProfile,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QStackedWidget

from baseliner.journal import Kind
from baseliner.policy import Engine, Policy
from baseliner.ui import theme
from baseliner.ui.browser.profile import text_of
from baseliner.ui.browser.start_page import StartPage
from baseliner.ui.widgets import button, centred, excerpt, frame, label, picture, row

_Type = QWebEngineNavigationRequest.NavigationType
_CAUSES = {
    _Type.TypedNavigation: "typed",
    _Type.LinkClickedNavigation: "link",
    _Type.FormSubmittedNavigation: "form",
    _Type.BackForwardNavigation: "history",
    _Type.ReloadNavigation: "reload",
    _Type.RedirectNavigation: "redirect",
}
_Status = QWebEngineLoadingInfo.LoadStatus
_MAX_TITLE = 300


class _Page(QWebEnginePage):
    """Qt's own dialogs are modal, so a page could keep the participant from their answer."""

    said = Signal(str)

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self.said.emit(message)

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        self.said.emit(message)
        return True

    def javaScriptPrompt(self, origin: QUrl | str, message: str, *_: str) -> tuple[bool, str]:
        self.said.emit(message)
        return False, ""

    def javaScriptConsoleMessage(self, *message: object) -> None:
        """Pages' chatter does not belong in the participant's terminal."""


class Tab(QStackedWidget):
    changed = Signal()
    """Its address, title or progress."""
    happened = Signal(str, dict)

    def __init__(
        self, number: int, profile: QWebEngineProfile, policy: Policy, engines: Sequence[Engine]
    ):
        super().__init__()
        self.number, self._policy = number, policy
        self.progress = 100
        self._requested = self._blocked = ""
        self.view = QWebEngineView()
        self.page = _Page(profile, self.view)
        self.view.setPage(self.page)
        self.start_page = StartPage(engines)
        self._notice_title, self._notice_text = label(role="title"), label()
        self._notice_action: Callable[[], object] = self.back
        self._notice_button = button("", lambda: self._notice_action())
        self.notice = frame(
            "sheet",
            centred(
                picture("shield-alert-outline", theme.BAD),
                self._notice_title,
                self._notice_text,
                row(self._notice_button, None),
                role="",
            ),
        )
        for face in (self.start_page, self.view, self.notice):
            self.addWidget(face)

        self.start_page.chosen.connect(self.load)
        self.page.navigationRequested.connect(self._on_navigation)
        self.page.urlChanged.connect(self._on_url)
        self.page.loadingChanged.connect(self._on_loading)
        self.page.loadProgress.connect(self._on_progress)
        self.page.titleChanged.connect(self.changed)
        self.page.iconChanged.connect(self.changed)
        self.page.permissionRequested.connect(lambda permission: permission.deny())
        self.page.renderProcessTerminated.connect(self._on_crash)
        self.currentChanged.connect(self.changed)

    @property
    def address(self) -> str:
        if self.currentWidget() is self.start_page:
            return ""
        return self._blocked or self.page.url().toDisplayString()

    @property
    def title(self) -> str:
        if self.currentWidget() is self.notice:
            return self._notice_title.text()
        return self.page.title() if self.address else self.tr("New tab")

    @property
    def can_go_back(self) -> bool:
        return bool(self._blocked) or self.page.history().canGoBack()

    def load(self, url: str) -> None:
        address = QUrl(url)
        if self._admit(text_of(address) or url):
            self.page.load(address)
            self._show_page()
            self.view.setFocus()

    def back(self) -> None:
        if self._blocked:
            self._show_what_was_there()
        else:
            self.view.back()

    def _show_what_was_there(self) -> None:
        self._blocked = ""
        is_blank = self.page.mainFrame().url().toString() in ("", "about:blank")
        self.setCurrentWidget(self.start_page if is_blank else self.view)

    def _show_page(self) -> None:
        self._blocked = ""
        self.setCurrentWidget(self.view)

    def _show_notice(self, title: str, text: str, action: str, act: Callable[[], object]) -> None:
        self._notice_title.setText(title)
        self._notice_text.setText(text)
        self._notice_button.setText(action)
        self._notice_action = act
        self.setCurrentWidget(self.notice)
        self.changed.emit()

    def _admit(self, url: str) -> bool:
        """The guard would stop the request too. Stopping it here keeps the page and says why."""
        decision = self._policy.decide(url)
        if decision.action != "block":
            return True
        self._blocked = url
        self._report(Kind.BLOCKED, url=url, rule=decision.rule)
        text = f"{excerpt(url, max_lines=3)}\n\n{decision.reason}"
        self._show_notice(self.tr("This address is blocked"), text, self.tr("Go back"), self.back)
        return False

    def _on_navigation(self, request: QWebEngineNavigationRequest) -> None:
        if not request.isMainFrame():
            return
        url = text_of(request.url())
        if not self._admit(url):
            request.reject()
            return
        self._requested = url
        self._report(Kind.NAVIGATION, url=url, cause=_CAUSES.get(request.navigationType(), "other"))
        self._show_page()

    def _on_url(self, url: QUrl) -> None:
        # Scripts and anchors change the address with no request.
        address = text_of(url)
        if address and address != self._requested and not self._blocked and self._is_committed(url):
            self._requested = address
            self._report(Kind.NAVIGATION, url=address, cause="in_page")
        self.changed.emit()

    def _is_committed(self, url: QUrl) -> bool:
        return self.page.mainFrame().url() == url

    def _on_loading(self, info: QWebEngineLoadingInfo) -> None:
        url = text_of(info.url())
        if info.isDownload():
            self._show_what_was_there()
        elif info.status() == _Status.LoadSucceededStatus:
            self._report(Kind.PAGE_LOADED, url=url, title=self.page.title()[:_MAX_TITLE])
        elif info.status() == _Status.LoadFailedStatus and not self._blocked:
            self._report(Kind.LOAD_FAILED, url=url, error=info.errorString())

    def _on_progress(self, percent: int) -> None:
        self.progress = percent
        self.changed.emit()

    def _on_crash(self, status: QWebEnginePage.RenderProcessTerminationStatus) -> None:
        if status != QWebEnginePage.RenderProcessTerminationStatus.NormalTerminationStatus:
            self._report(Kind.LOAD_FAILED, url=text_of(self.page.url()), error="The page crashed.")
            text = self.tr("Your notes and answer are safe.")
            self._show_notice(
                self.tr("This page crashed"), text, self.tr("Reload"), self.view.reload
            )

    def _report(self, kind: Kind, **data: object) -> None:
        self.happened.emit(kind, {"tab": self.number, **data})
