"""What the participant can ask of the browser: by key, by button and by menu."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWidgets import QMenu, QToolButton

from baseliner.journal import Kind
from baseliner.ui import theme
from baseliner.ui.browser import menus
from baseliner.ui.browser.tab import Tab
from baseliner.ui.browser.viewers import ArchiveViewer, TableViewer

if TYPE_CHECKING:
    from baseliner.ui.browser.browser import Browser

_ZOOMS = (0.3, 0.5, 0.67, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0)
_HISTORY_KEYS = "Ctrl+Y" if sys.platform == "darwin" else "Ctrl+H"  # Cmd+H hides a program.
_Web = QWebEnginePage.WebAction


class Commands(QObject):
    def __init__(self, browser: "Browser"):
        super().__init__(browser)
        self._browser, add, tr = browser, self._add, self.tr
        self.new_tab = add(tr("New tab"), "plus", "Ctrl+T", browser.open_tab)
        self.reopen = add(tr("Reopen closed tab"), "", "Ctrl+Shift+T", browser.reopen_tab)
        self.back = add(tr("Back"), "arrow-left", "Alt+Left Ctrl+[", lambda: browser.tab.back())
        self.forward = add(tr("Forward"), "arrow-right", "Alt+Right Ctrl+]", self._on(_Web.Forward))
        self.reload = add(tr("Reload"), "refresh", "Ctrl+R F5", lambda: browser.tab.reload())
        self.stop = add(tr("Stop"), "close", "", self._on(_Web.Stop))
        self.find = add(tr("Find in page"), "", "Ctrl+F", self._find)
        self.zoom_in = add(tr("Zoom in"), "", "Ctrl++ Ctrl+=", partial(self._zoom, 1))
        self.zoom_out = add(tr("Zoom out"), "", "Ctrl+-", partial(self._zoom, -1))
        self.actual_size = add(tr("Actual size"), "", "Ctrl+0", partial(self._zoom, 0))
        self.pin = add(tr("Pin as evidence"), "pin-outline", "Ctrl+D", self.pin_page)
        self.play = add(tr("Play in Baseliner's player"), "", "", browser.opener.play_page)
        self.full_screen = add(tr("Full screen"), "", "F11", self.toggle_full_screen)
        self._leave = add("", "", "Escape", partial(browser.set_full_screen, False))
        self._leave.setEnabled(False)  # Pages need the key at other times.
        browser.full_screen_changed.connect(self._leave.setEnabled)
        self._add_plain_keys()
        self._build_toolbar()
        browser.refreshed.connect(self._refresh)

    def toggle_full_screen(self) -> None:
        self._browser.set_full_screen(not self._browser.is_full_screen)

    def show_context_menu(self, tab: Tab, point: QPoint) -> None:
        menu = QMenu(tab)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menus.fill_context(menu, self._browser, tab.view.lastContextMenuRequest())
        menu.popup(tab.view.mapToGlobal(point))

    def _add_plain_keys(self) -> None:
        browser = self._browser
        actions: dict[str, Callable[[], object]] = {
            "Ctrl+W Ctrl+F4": lambda: browser.close_tab(browser.tab),
            "Ctrl+L Alt+D F6": browser.address.edit,
            "Ctrl+Shift+R Ctrl+F5": self._on(_Web.ReloadAndBypassCache),
            "Ctrl+Tab Meta+Tab Ctrl+PgDown": partial(browser.strip.step, 1),
            "Ctrl+Shift+Tab Ctrl+Shift+Backtab Meta+Shift+Tab Ctrl+PgUp": partial(
                browser.strip.step, -1
            ),
            "F3 Ctrl+G": partial(self._find_again, False),
            "Shift+F3 Ctrl+Shift+G": partial(self._find_again, True),
            "Ctrl+9": lambda: browser.strip.select(browser.tabs[-1]),
            **{f"Ctrl+{n + 1}": partial(browser.strip.setCurrentIndex, n) for n in range(8)},
        }
        for keys, action in actions.items():
            self._add("", "", keys, action)

    def _build_toolbar(self) -> None:
        tools = self._browser.tool_row
        self._browser.tab_row.insertWidget(1, _button(self.new_tab))
        self._reload_button, self._stop_button = _button(self.reload), _button(self.stop)
        leading = _button(self.back), _button(self.forward), self._reload_button, self._stop_button
        for at, each in enumerate(leading):
            tools.insertWidget(at, each)
        self._zoom_button = QToolButton()
        self._zoom_button.setToolTip(self.actual_size.text())
        self._zoom_button.clicked.connect(self.actual_size.trigger)
        tools.addWidget(self._zoom_button)
        tools.addWidget(_button(self.pin))
        self.menus = {
            name: self._menu_button(text, icon, keys, fill)
            for name, text, icon, keys, fill in (
                (
                    "downloads",
                    self.tr("Downloads"),
                    "download-outline",
                    "Ctrl+J",
                    menus.fill_downloads,
                ),
                ("history", self.tr("History"), "history", _HISTORY_KEYS, menus.fill_history),
                ("more", self.tr("More"), "dots-vertical", "Alt+F", menus.fill_more),
            )
        }

    def _menu_button(
        self, text: str, icon: str, keys: str, fill: Callable[[QMenu, "Browser"], None]
    ) -> QMenu:
        menu = QMenu(self._browser)
        menu.setStyleSheet("QMenu { menu-scrollable: 1 }")

        def show() -> None:
            menu.clear()
            fill(menu, self._browser)
            corner = made.mapToGlobal(made.rect().bottomRight())
            menu.popup(corner - QPoint(menu.sizeHint().width(), 0))

        made = _button(self._add(text, icon, keys, show))
        self._browser.tool_row.addWidget(made)
        return menu

    def _add(self, text: str, icon: str, keys: str, act: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        if icon:
            action.setIcon(theme.icon(icon))
            action.setIconVisibleInMenu(False)
        if keys:
            action.setShortcuts([QKeySequence(each) for each in keys.split()])
            action.setToolTip(
                f"{text} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(lambda: act())
        self._browser.addAction(action)
        return action

    def _on(self, action: QWebEnginePage.WebAction) -> Callable[[], None]:
        return lambda: self._browser.tab.page.triggerAction(action)

    def _refresh(self) -> None:
        tab = self._browser.tab
        self.back.setEnabled(tab.can_go_back)
        self.forward.setEnabled(tab.page.history().canGoForward())
        self.pin.setEnabled(bool(tab.url) and not tab.notice)
        self._reload_button.setVisible(tab.progress == 100)
        self._stop_button.setVisible(tab.progress < 100)
        percent = round(tab.page.zoomFactor() * 100)
        self._zoom_button.setText(f"{percent}%")
        self._zoom_button.setVisible(percent != 100)

    def _find(self) -> None:
        tab = self._browser.tab
        if isinstance(tab.cover, TableViewer | ArchiveViewer):
            tab.cover.focus_search()
        elif tab.currentWidget() is tab.view:
            self._browser.find_bar.open(tab)

    def _find_again(self, backwards: bool) -> None:
        if self._browser.find_bar.isHidden():
            self._find()
        self._browser.find_bar.find(backwards=backwards)

    def _zoom(self, steps: int) -> None:
        if self._browser.tab.cover:
            return
        page = self._browser.tab.page
        now = min(range(len(_ZOOMS)), key=lambda at: abs(_ZOOMS[at] - page.zoomFactor()))
        page.setZoomFactor(_ZOOMS[max(0, min(now + steps, len(_ZOOMS) - 1))] if steps else 1)
        self._refresh()

    def pin_page(self, selection: str = "") -> None:
        """Only the context menu knows what is selected in a PDF."""
        tab = self._browser.tab
        selection = selection or ("" if tab.cover else tab.page.selectedText())
        if isinstance(tab.cover, TableViewer):
            selection = tab.cover.selected_text()
        tab.report(Kind.PINNED, url=tab.url, title=tab.title, selection=selection.strip())


def _button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(20, 20))
    made.setAccessibleName(action.text())
    return made
