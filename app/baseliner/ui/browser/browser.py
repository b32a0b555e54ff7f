"""Tabs, the address bar and downloads."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeySequence, QShortcut
from PySide6.QtQuickWidgets import QQuickWidget
from PySide6.QtWebEngineCore import (
    QWebEngineDownloadRequest,
    QWebEngineNewWindowRequest,
    QWebEngineProfile,
)
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QTabBar, QWidget

from baseliner.journal import Kind
from baseliner.policy import Engine, Policy, address_or_search
from baseliner.ui.browser.message_bar import MessageBar
from baseliner.ui.browser.profile import Guard, guarded_profile, text_of
from baseliner.ui.browser.tab import Tab
from baseliner.ui.widgets import column, frame, progress_bar, row, tool_button

_Key = QKeySequence.StandardKey


class _AddressBar(QLineEdit):
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # After the click has placed the cursor.


class Browser(QWidget):
    happened = Signal(str, dict)
    """An event's kind and data."""

    def __init__(self, folder: Path):
        super().__init__()
        self._guard = Guard(self)
        self._guard.blocked.connect(self._on_blocked_request)
        self._folder = folder
        self._profile: QWebEngineProfile | None = None
        self._engines: Sequence[Engine] = ()
        self._last_number = 0
        self._reported_blocks: set[str] = set()

        # Pages are drawn by Qt Quick. A window that is shown without any Quick widget in it
        # vanishes and is made anew when the first page arrives.
        QQuickWidget(self).hide()
        self._pages = QStackedWidget()
        self._bar = QTabBar(expanding=False, drawBase=False, usesScrollButtons=True)
        self._bar.setElideMode(Qt.TextElideMode.ElideRight)
        self._bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._bar.currentChanged.connect(self._on_selected)
        self.address = _AddressBar(placeholderText=self.tr("Search, or type an address"))
        self.address.returnPressed.connect(self._on_typed)
        self._back = tool_button("arrow-left", self.tr("Back"), lambda: self.tab.back())
        self._forward = tool_button(
            "arrow-right", self.tr("Forward"), lambda: self.tab.view.forward()
        )
        reload = tool_button("refresh", self.tr("Reload"), lambda: self.tab.view.reload())
        add = tool_button("plus", self.tr("New tab"), self.open_tab)
        self._loading = progress_bar("loading")
        self.messages = MessageBar()
        tabs = row(self._bar, add, None, spacing=4)
        tabs.setContentsMargins(0, 6, 0, 0)
        tools = row(self._back, self._forward, reload, (self.address, 1), margin=6, spacing=4)
        self.setLayout(
            column(
                tabs,
                frame("sheet", tools),
                self._loading,
                (self._pages, 1),
                self.messages,
                spacing=0,
            )
        )
        self._add_shortcuts(
            {
                "Ctrl+T": self.open_tab,
                "Ctrl+W": lambda: self.close_tab(self.tab),
                "Ctrl+L": self._edit_address,
                "Ctrl+R": reload.click,
                "F5": reload.click,
                _Key.NextChild: partial(self._step, 1),
                _Key.PreviousChild: partial(self._step, -1),
                _Key.Back: self._back.click,
                _Key.Forward: self._forward.click,
            }
        )

    @property
    def tabs(self) -> list[Tab]:
        pages = map(self._pages.widget, range(self._pages.count()))
        return [page for page in pages if isinstance(page, Tab)]

    @property
    def tab(self) -> Tab:
        return self.tabs[self._pages.currentIndex()]

    def warm_up(self) -> QWebEngineProfile:
        """Start the engine, which holds up the window for a moment."""
        if self._profile is None:
            self._profile = guarded_profile(self._folder, self._guard, self)
            self._profile.downloadRequested.connect(self._on_download)
        return self._profile

    def begin(
        self,
        policy: Policy,
        engines: Sequence[Engine],
        downloads: Path,
        tabs: Mapping[int, str],
        selected: int | None,
    ) -> None:
        """Start browsing for one attempt, with the tabs that it had open."""
        self._guard.policy, self._engines = policy, engines
        self.messages.use_folder(downloads)
        self._last_number = max(tabs, default=0)
        for number, url in list(tabs.items()):
            tab = self._add_tab(number)
            if url.startswith("http"):
                tab.load(url)
        if not tabs:
            self.open_tab()
        elif selected is not None and selected in tabs:
            self._bar.setCurrentIndex(list(tabs).index(selected))

    def end(self) -> None:
        """Close every tab and refuse every request. Cookies stay for the next task."""
        self._guard.policy = None
        self._reported_blocks.clear()
        for tab in self.tabs:
            self._remove_tab(tab)
            shiboken6.delete(tab)  # Now, because pages must go before their profile does.
        if self._profile is not None:
            self._profile.clearAllVisitedLinks()

    def shut_down(self) -> None:
        self.end()
        for closing in self._pages.findChildren(Tab):
            shiboken6.delete(closing)
        if self._profile is not None:
            shiboken6.delete(self._profile)

    def set_muted(self, muted: bool) -> None:
        for tab in self.tabs:
            tab.page.setAudioMuted(muted)

    def open_tab(self, *, select: bool = True) -> Tab:
        self._last_number += 1
        self.happened.emit(Kind.TAB_OPENED, {"tab": self._last_number, "url": ""})
        tab = self._add_tab(self._last_number)
        if select:
            self._bar.setCurrentIndex(self._bar.count() - 1)
            tab.start_page.setFocus()
        return tab

    def close_tab(self, tab: Tab) -> None:
        if self._bar.count() == 1:
            self.open_tab()
        self.happened.emit(Kind.TAB_CLOSED, {"tab": tab.number})
        self._remove_tab(tab)
        tab.deleteLater()

    def _add_tab(self, number: int) -> Tab:
        assert self._guard.policy is not None
        tab = Tab(number, self.warm_up(), self._guard.policy, self._engines)
        tab.happened.connect(self.happened)
        tab.changed.connect(partial(self._refresh, tab))
        tab.page.said.connect(self._on_page_message)
        tab.page.newWindowRequested.connect(self._on_popup)
        tab.page.windowCloseRequested.connect(partial(self.close_tab, tab))
        self._pages.addWidget(tab)
        index = self._bar.addTab(tab.title)
        close = tool_button("close", self.tr("Close tab"), partial(self.close_tab, tab))
        self._bar.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        return tab

    def _remove_tab(self, tab: Tab) -> None:
        tab.blockSignals(True)
        index = self._pages.indexOf(tab)
        self._pages.removeWidget(tab)
        self._bar.removeTab(index)

    def _on_selected(self, index: int) -> None:
        if index >= 0 and self._guard.policy is not None:
            self._pages.setCurrentIndex(index)
            self.address.setModified(False)
            self._refresh(self.tab)
            self.happened.emit(Kind.TAB_SELECTED, {"tab": self.tab.number})

    def _refresh(self, tab: Tab) -> None:
        index = self._pages.indexOf(tab)
        self._bar.setTabText(index, tab.title.replace("&", "&&"))
        self._bar.setTabIcon(index, tab.page.icon())
        if index != self._pages.currentIndex():
            return
        being_edited = self.address.hasFocus() and self.address.isModified()
        if not being_edited and self.address.text() != tab.address:
            self.address.setText(tab.address)
            self.address.setCursorPosition(0)
        self._back.setEnabled(tab.can_go_back)
        self._forward.setEnabled(tab.page.history().canGoForward())
        self._loading.setValue(tab.progress % 100)

    def _on_typed(self) -> None:
        if typed := self.address.text().strip():
            self.address.setModified(False)
            self.tab.load(address_or_search(typed, self._engines[0]))

    def _on_popup(self, request: QWebEngineNewWindowRequest) -> None:
        if not request.isUserInitiated():
            self._on_blocked_request(text_of(request.requestedUrl()), "unasked-popup")
            return
        background = QWebEngineNewWindowRequest.DestinationType.InNewBackgroundTab
        tab = self.open_tab(select=request.destination() != background)
        tab.setCurrentWidget(tab.view)
        request.openIn(tab.page)

    def _on_page_message(self, text: str) -> None:
        self.messages.say(self.tr("A page says: {text}").format(text=text))

    def _on_download(self, download: QWebEngineDownloadRequest) -> None:
        self.messages.accept(download)
        data = {"url": text_of(download.url()), "name": download.downloadFileName()}
        self.happened.emit(Kind.DOWNLOAD, data)

    def _on_blocked_request(self, url: str, rule: str) -> None:
        # Once a rule, since a page may retry without end.
        if rule not in self._reported_blocks:
            self._reported_blocks.add(rule)
            self.happened.emit(Kind.BLOCKED, {"tab": None, "url": url, "rule": rule})

    def _edit_address(self) -> None:
        self.address.setFocus()
        self.address.selectAll()

    def _step(self, by: int) -> None:
        self._bar.setCurrentIndex((self._bar.currentIndex() + by) % self._bar.count())

    def _add_shortcuts(self, actions: Mapping[str | _Key, Callable[[], object]]) -> None:
        for keys, action in actions.items():
            # Only a standard key's first binding: Back also lists Backspace, which pages need.
            QShortcut(QKeySequence(keys), self).activated.connect(action)
