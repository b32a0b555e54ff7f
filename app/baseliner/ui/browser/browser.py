"""The tabs of one attempt, and the one door through which their events leave."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QTimer, Signal

from baseliner.journal import AttemptState, Kind
from baseliner.journal.attempt import remember
from baseliner.policy import Engine, address_or_search
from baseliner.policy.engines import is_bare_host
from baseliner.trail import Trail
from baseliner.ui.browser.camera import Camera
from baseliner.ui.browser.chrome import Chrome
from baseliner.ui.browser.commands import Commands
from baseliner.ui.browser.downloads import Downloads
from baseliner.ui.browser.opener import Opener
from baseliner.ui.browser.page_requests import PageRequests
from baseliner.ui.browser.player import Player
from baseliner.ui.browser.tab import Tab
from baseliner.ui.browser.terms import Terms
from baseliner.ui.browser.watcher import Watcher
from baseliner.ui.browser.web_engine import WebEngine


class Browser(Chrome):
    happened = Signal(str, dict)
    """An event's kind and data, fit to be recorded."""

    def __init__(self, folder: Path):
        super().__init__()
        self._folder = folder
        self._engine: WebEngine | None = None
        self._terms: Terms | None = None
        self._trail = Trail(())
        self._last_number = 0
        self._chosen_engine: Engine | None = None
        self._requests = PageRequests(self)
        self._closed: list[tuple[int, str]] = []
        self.downloads, self.opener = Downloads(self.messages), Opener(self)
        self.downloads.happened.connect(self.note)
        self.downloads.chosen.connect(self.opener.open_file)
        self.camera = Camera(self._subject, self)
        self.camera.happened.connect(self.note)
        self._catching_up = QTimer(self, singleShot=True, interval=2100)
        self._catching_up.timeout.connect(lambda: self._pass_on(self._trail.held_back()))
        self.commands = Commands(self)
        self.address.entered.connect(self._on_typed)
        self.strip.closing.connect(self.close_tab)
        self.strip.selected.connect(self._on_selected)

    @property
    def terms(self) -> Terms:
        assert self._terms is not None
        return self._terms

    @property
    def is_playing(self) -> bool:
        """Sound from any tab, or a silent film in the one in front."""
        return any(
            tab.page.recentlyAudible()
            or (isinstance(tab.cover, Player) and tab.cover.is_playing)
            or (tab is self.tab and tab.cover is None and Watcher.of(tab).is_playing)
            for tab in self.tabs
        )

    @property
    def search_engine(self) -> Engine:
        """The one last picked, since a participant's network may not reach the study's first."""
        engines = self.terms.protocol.engines
        return next((each for each in engines if each == self._chosen_engine), engines[0])

    def warm_up(self) -> WebEngine:
        if self._engine is None:
            self._engine = WebEngine(self._folder, self)
            self._requests.listen_to_engine(self._engine)
        return self._engine

    def begin(self, terms: Terms, state: AttemptState) -> None:
        """Start browsing for one attempt, with the tabs and history that it had."""
        tabs, selected = dict(state.tabs), state.selected_tab
        self._terms, self._trail = terms, Trail(terms.protocol.engines)
        self.warm_up().enforce(terms.policy, terms.protocol.switches)
        self.downloads.folder, self._last_number = terms.downloads, state.last_tab
        self.history.update(state.history)
        self.camera.start(terms.screenshots)
        for number, url in tabs.items():
            tab = self._add_tab(number)
            if url.startswith(("http", "download:")):
                self.go(tab, url, "restored")
        if not tabs:
            self.open_tab()
        elif selected is not None and selected in tabs:
            self.strip.setCurrentIndex(list(tabs).index(selected))

    def end(self) -> None:
        """Close every tab and refuse every request. Cookies stay for the next task."""
        self._terms = None
        self._catching_up.stop()
        self.set_full_screen(False)
        self.camera.stop()
        self.downloads.cancel_all()
        self.messages.hide()
        self._requests.forget()
        self._closed.clear()
        self.history.clear()
        if self._engine is not None:
            self._engine.refuse_everything()
        for tab in list(self.tabs):
            self._remove_tab(tab)
            shiboken6.delete(tab)  # Now, because pages must go before their profile does.
        self.opener.tidy_up()

    def shut_down(self) -> None:
        self.end()
        self.camera.shut_down()
        self.opener.shut_down()
        for closing in self.findChildren(Tab):
            shiboken6.delete(closing)
        if self._engine is not None:
            self._engine.shut_down()

    def set_paused(self, paused: bool) -> None:
        for tab in self.tabs:
            tab.set_paused(paused)
        if paused:
            self.set_full_screen(False)

    def note(self, kind: str, seen: dict[str, object]) -> None:
        if self._terms is not None:
            self._pass_on(self._trail.note(Kind(kind), seen))

    def _pass_on(self, events: Iterable[tuple[Kind, dict[str, object]]]) -> None:
        for kind, data in events:
            remember(self.history, kind, data)
            if kind == Kind.PAGE_LOADED:
                self.camera.look_soon()
            self.happened.emit(kind, data)
        if self._trail.holds_back and not self._catching_up.isActive():
            self._catching_up.start()

    def open_tab(
        self, url: str = "", *, cause: str = "", select: bool = True, at: int | None = None
    ) -> Tab:
        self._last_number += 1
        self.note(Kind.TAB_OPENED, {"tab": self._last_number, "url": ""})
        tab = self._add_tab(self._last_number, at)
        if select:
            self.strip.select(tab)
            tab.start_page.setFocus()
        if url:
            self.go(tab, url, cause)
        return tab

    def open_beside(self, url: str = "", *, cause: str = "link", select: bool = True) -> Tab:
        """To the right of the tab in front, and of those that it has opened."""
        opener, at = self.tab, self.strip.currentIndex() + 1
        while at < len(self.tabs) and self.tabs[at].opened_by == opener.number:
            at += 1
        tab = self.open_tab(url, cause=cause, select=select, at=at)
        tab.opened_by = opener.number
        return tab

    def go(self, tab: Tab, url: str, cause: str) -> None:
        """To an address from the attempt's history or pins."""
        if url.startswith("download:"):
            self.opener.open_address(url, tab)
        else:
            tab.load(url, cause=cause)

    def close_tab(self, tab: Tab) -> None:
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        if len(self.tabs) == 1:
            self.open_tab()
        opener = next((each for each in self.tabs if each.number == tab.opened_by), None)
        if opener and tab is self.tab:
            self.strip.select(opener)
        if tab.url:
            self._closed.append((self.tabs.index(tab), tab.url))
        self._remove_tab(tab)
        self.note(Kind.TAB_CLOSED, {"tab": tab.number})
        tab.deleteLater()
        if had_focus:  # Or it would go to the next button, and Space would start a break.
            self.tab.focus_face()

    def reopen_tab(self) -> None:
        if self._closed:
            at, url = self._closed.pop()
            self.open_tab(url, cause="restored", at=at)

    def _add_tab(self, number: int, at: int | None = None) -> Tab:
        tab = Tab(number, self.warm_up(), self.terms)
        tab.happened.connect(self.note)
        tab.changed.connect(partial(self.refresh, tab))
        tab.start_page.entered.connect(self._on_typed)
        tab.start_page.engine_chosen.connect(self._choose_search_engine)
        self._requests.listen_to(tab)
        tab.left_empty.connect(lambda: self.close_tab(tab) if tab.opened_by else None)
        tab.page.linkHovered.connect(self.show_link)
        tab.page.windowCloseRequested.connect(partial(self.close_tab, tab))
        tab.view.customContextMenuRequested.connect(partial(self.commands.show_context_menu, tab))
        watcher = Watcher(tab, self.terms.policy, self._trail)
        watcher.offers_changed.connect(self.opener.present_offer)
        watcher.new_document.connect(partial(self.forget_page, tab))
        self.strip.add(tab, at)
        return tab

    def _remove_tab(self, tab: Tab) -> None:
        self.find_bar.dismiss()
        for each in (tab, tab.page):
            each.blockSignals(True)
        tab.shut_down()
        self.strip.remove(tab)

    def _subject(self) -> Tab | None:
        in_view = self.isVisible() and not self.window().isMinimized()
        return self.tab if in_view else None

    def _on_selected(self) -> None:
        if self._terms is not None:
            self.present_tab()
            self._name_search_engine()
            self.opener.present_offer()
            self.camera.look_soon()
            self.note(Kind.TAB_SELECTED, {"tab": self.tab.number})

    def _choose_search_engine(self, number: int) -> None:
        self._chosen_engine = self.terms.protocol.engines[number]
        self._name_search_engine()

    def _name_search_engine(self) -> None:
        if len(self.terms.protocol.engines) > 1:
            text = self.tr("Search with {name}, or type an address")
            for box in (self.address, self.tab.start_page.words):
                box.setPlaceholderText(text.format(name=self.search_engine.name))

    def _on_typed(self, typed: str) -> None:
        if typed.startswith("download:"):
            self.go(self.tab, typed, "typed")
            return
        url = address_or_search(typed, self.search_engine)
        self.tab.load(url, or_plain_http=is_bare_host(typed) and url.startswith("https"))
