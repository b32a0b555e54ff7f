"""Opening what the engine cannot: media in our player, and downloads in their viewers."""

import json
import shutil
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest

from baseliner.documents import Archive, Document, Page, Recording, open_document
from baseliner.journal import Kind
from baseliner.language import tr_recorded
from baseliner.media import MediaRequest, Track
from baseliner.ui.background import Worker
from baseliner.ui.browser.flags import proxy_from_flags
from baseliner.ui.browser.guard import text_of
from baseliner.ui.browser.page_scripts import OWN_WORLD
from baseliner.ui.browser.player import Player
from baseliner.ui.browser.tab import Tab
from baseliner.ui.browser.viewers import ArchiveViewer, TableViewer
from baseliner.ui.browser.watcher import Watcher
from baseliner.ui.widgets import show_folder

if TYPE_CHECKING:
    from baseliner.ui.browser.browser import Browser


class Opener(QObject):
    def __init__(self, browser: "Browser"):
        super().__init__(browser)
        self._browser, self._worker = browser, Worker(self)
        self._opening = ""
        self._scratch: Path | None = None
        self._members: dict[str, Path] = {}
        self._worker.progressed.connect(self._on_progress)
        browser.offer.closed.connect(lambda: Watcher.of(browser.tab).withdraw_offers())

    def cancel(self) -> None:
        self._worker.cancel()
        self._browser.messages.hide()

    def tidy_up(self) -> None:
        """Once the attempt's tabs are closed, the copies that they showed can go."""
        self.cancel()
        self._members.clear()
        if scratch := self._scratch:
            self._worker.run(lambda _: shutil.rmtree(scratch, ignore_errors=True), str, str)
        self._scratch = None

    def shut_down(self) -> None:
        self._worker.shut_down()

    def present_offer(self) -> None:
        offers = list(Watcher.of(self._browser.tab).offers.values())
        if not offers:
            self._browser.offer.hide()
            return
        text = self.tr("The browser cannot play the video or sound on this page.")
        if len(offers) > 1:
            text += " " + self.tr("There are several: click the one that you want first.")
        play = {self._browser.commands.play.text(): partial(self._play, offers[-1])}
        self._browser.offer.say(text, play)

    def play_page(self, url: str = "") -> None:
        """For what was not noticed: the media at `url`, or else whatever the page has."""

        def play(found: object) -> None:
            media = json.loads(found) if isinstance(found, str) and found else {"page": page}
            if tab in self._browser.tabs:
                self._play(media | {"urls": [url]} if url.startswith("http") else media)

        tab, page = self._browser.tab, self._browser.tab.url
        tab.page.runJavaScript("baseliner.media()", OWN_WORLD, play)

    def takes_stream(self, download: QWebEngineDownloadRequest) -> bool:
        """A playlist is of no use as a file."""
        is_stream = "mpegurl" in download.mimeType().lower() or "dash+xml" in download.mimeType()
        if is_stream:
            url, tab = text_of(download.url()), self._browser.tab
            Watcher.of(tab).offer({"page": tab.url or url, "urls": [url]})
        return is_stream

    def open_address(self, address: str, tab: Tab) -> None:
        """An archive's member that is not unpacked in this run leads to its archive."""
        name = address.removeprefix("download:")
        outer = self._browser.terms.downloads / Path(name.partition("/")[0]).name
        if name in self._members:
            self.open_file(self._members[name], tab, name)
        else:
            self.open_file(outer, tab)

    def open_file(self, path: Path, tab: Tab | None = None, name: str = "") -> None:
        self._scratch = scratch = self._browser.terms.downloads / ".opened"
        self._opening, name = path.name, name or path.name
        self._on_progress(0, 1)
        self._worker.run(
            partial(open_document, path, scratch),
            partial(self._show, name, tab),
            partial(self._on_failure, name),
        )

    def _play(self, media: dict[str, Any]) -> None:
        browser, source = self._browser, self._browser.tab
        engine = browser.warm_up()
        page = media["page"] if media["page"].startswith("http") else source.url
        request = MediaRequest(
            page_url=page,
            urls=tuple(media.get("urls", ())),
            tracks=tuple(Track(*each) for each in media.get("tracks", ())),
            cookies=engine.cookies.all,
            user_agent=engine.profile.httpUserAgent(),
            proxy=proxy_from_flags(),
            proxy_login=engine.proxy_login,
        )
        source.page.call_in_every_frame("pause")
        player = self._add_player(browser.open_beside(), f"▶ {source.title}", page)
        player.setFocus()
        player.play_online(request, browser.terms.policy.decide)

    def _add_player(self, tab: Tab, title: str, address: str) -> Player:
        def note(kind: str, data: dict[str, object]) -> None:
            # As for a page's own requests: no notice covers the tab.
            self._browser.note(kind, {"tab": None if kind == Kind.BLOCKED else tab.number, **data})

        player = Player()
        player.happened.connect(note)
        player.full_screen_toggled.connect(self._browser.commands.toggle_full_screen)
        tab.show_face(player, title, address)
        return player

    def _show(self, name: str, tab: Tab | None, document: Document) -> None:
        browser, address = self._browser, f"download:{name}"
        browser.messages.hide()
        if tab is None or tab not in browser.tabs:
            tab = browser.open_beside()
        tab.report(Kind.DOWNLOAD_OPENED, name=name)
        if isinstance(document, Page):
            url = text_of(QUrl.fromLocalFile(document.path))
            browser.terms.policy.admit_download(url)
            tab.download_addresses[url] = address
            tab.load(url, cause="download")
        elif isinstance(document, Recording):
            self._add_player(tab, name, address).play_file(document.path)
        elif isinstance(document, Archive):
            archive = ArchiveViewer(document)
            archive.chosen.connect(partial(self._open_member, name))
            tab.show_face(archive, name, address)
        else:
            table = TableViewer(document)
            table.happened.connect(lambda kind, data: tab.report(kind, **data))
            tab.show_face(table, name, address)

    def _open_member(self, archive: str, path: Path, member: str) -> None:
        name = f"{archive}/{member}"
        self._members[name] = path
        self.open_file(path, name=name)

    def _on_progress(self, done: int, total: int) -> None:
        text = self.tr("Opening {name}…").format(name=self._opening)
        text += f" {100 * done // total}%" if done else ""
        self._browser.messages.say(text, {self.tr("Cancel"): self.cancel})

    def _on_failure(self, name: str, cause: str) -> None:
        folder = self._browser.terms.downloads
        cause = cause.replace(str(folder), "")  # It holds the user's name.
        self._browser.note(Kind.OBSTACLE, {"url": f"download:{name}", "cause": cause})
        self._browser.messages.say(
            tr_recorded(cause), {self.tr("Show folder"): partial(show_folder, folder)}
        )
