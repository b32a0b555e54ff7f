"""The player's tab: it joins a feed to the deck and the controls, and reports what happens."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from baseliner.journal import Kind
from baseliner.language import recordable, tr_recorded
from baseliner.media import FileFeed, MediaRequest, OnlineFeed
from baseliner.media.feed import Broken, Exhausted, Subtitled
from baseliner.media.values import Blocked, Source
from baseliner.policy import Decision
from baseliner.ui.browser.player.captions import Captions
from baseliner.ui.browser.player.controls import Controls
from baseliner.ui.browser.player.deck import Deck
from baseliner.ui.browser.player.stage import Stage
from baseliner.ui.browser.player.transport import Transport
from baseliner.ui.widgets import column

_POLL_MS = 30
_PATIENCE_MS = 90_000


class Player(QWidget):
    happened = Signal(str, dict)
    full_screen_toggled = Signal()

    _make_feed: Callable[[], OnlineFeed | FileFeed]

    def __init__(self) -> None:
        super().__init__()
        self.stage, self.controls, self.deck = Stage(), Controls(), Deck(self)
        self.setLayout(column((self.stage, 1), self.controls, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._transport = Transport(self.deck, self.controls, self.stage.waiting)
        self._captions = Captions(self.deck, self.controls.subtitles, self.stage.caption)
        self._feed: OnlineFeed | FileFeed | None = None
        self._source: Source | None = None
        self._url, self._place, self._resume_ms = "", "", 0
        # Polled, so that no thread holds on to a widget that may be deleted at any time.
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._read_news)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._time_out)
        self._transport.acted.connect(self._note)
        self._captions.chosen.connect(self._on_subtitles_chosen)
        self._captions.failed.connect(self._note_obstacle)
        self.deck.sink.videoFrameChanged.connect(self.stage.show_frame)
        self.deck.started.connect(self._on_started)
        self.deck.failed.connect(self._on_deck_failed)
        self.stage.cancelled.connect(self._cancel)
        self.stage.retried.connect(self._search)
        self.stage.double_clicked.connect(self.full_screen_toggled)
        self.controls.full_screen_toggled.connect(self.full_screen_toggled)

    @property
    def is_playing(self) -> bool:
        return self.deck.has_started and self.deck.is_playing

    def play_online(self, request: MediaRequest, decide: Callable[[str], Decision]) -> None:
        url = request.page_url or next(iter(request.urls), "")
        self._open(partial(OnlineFeed, request, decide), url, QUrl(url).host())

    def play_file(self, path: Path) -> None:
        self._open(partial(FileFeed, path), f"download:{path.name}", "")

    def pause(self) -> None:
        self._transport.pause()

    def shut_down(self) -> None:
        self._transport.pause()
        self._stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F and not event.modifiers():
            if not event.isAutoRepeat():
                self.full_screen_toggled.emit()
        elif not self._transport.press(event):
            super().keyPressEvent(event)

    def _open(self, make_feed: Callable[[], OnlineFeed | FileFeed], url: str, place: str) -> None:
        self.shut_down()
        self._make_feed, self._url, self._place, self._resume_ms = make_feed, url, place, 0
        self._search()

    def _search(self) -> None:
        self._stop()
        if self.isAncestorOf(self.focusWidget()):
            self.setFocus()  # Or Space would press the next button to appear.
        self.stage.show_search(self._place)
        self.deck.set_playing(True)
        self._feed = self._make_feed()
        self._feed.find()
        self._poll.start()
        self._patience.start()

    def _stop(self) -> None:
        feed, self._feed, self._source = self._feed, None, None
        self._poll.stop()
        self._patience.stop()
        if isinstance(feed, OnlineFeed):
            feed.close()  # First, so that the deck has no read to wait for.
            while not feed.news.empty():
                if isinstance(news := feed.news.get(), Blocked):
                    self.happened.emit(Kind.BLOCKED, news._asdict())
        self.deck.unload()
        self._captions.clear()
        self._transport.refresh()

    def _cancel(self) -> None:
        self._stop()
        self.stage.show_cancelled()

    def _read_news(self) -> None:
        while self._feed and not self._feed.news.empty():
            match news := self._feed.news.get():
                case Source():
                    self._source = news
                    self.deck.load(news, self._resume_ms)
                case Blocked():
                    self.happened.emit(Kind.BLOCKED, news._asdict())
                case Subtitled():
                    self._captions.receive(news)
                case Broken():
                    self._drop_source(news.cause)
                case Exhausted():
                    self._give_up(news.cause)

    def _on_started(self) -> None:
        assert self._source
        self._patience.stop()
        if self.deck.main.hasVideo():
            self.stage.show_picture()
        else:
            self.stage.show_sound(self._source.title, self._place)
        self._captions.offer(self._source.subtitles)

    def _on_deck_failed(self, cause: str) -> None:
        source = self._source
        self._read_news()  # The relay may know the real cause.
        if self._source is source:
            self._drop_source(cause)

    def _drop_source(self, cause: str) -> None:
        if self.deck.has_started:
            self._give_up(cause)
        elif self._feed and self._source:
            self._source = None
            if isinstance(self._feed, OnlineFeed):
                self._feed.hang_up()
            self.deck.unload()
            self._feed.find(cause)

    def _time_out(self) -> None:
        self._give_up(recordable("It did not start in time."))

    def _give_up(self, cause: str) -> None:
        if self.deck.has_started:
            self._resume_ms = self.deck.position_ms
        self.shut_down()
        self.stage.show_obstacle(tr_recorded(cause))
        self._note_obstacle(cause)

    def _on_subtitles_chosen(self) -> None:
        if isinstance(self._feed, OnlineFeed):
            self._feed.choose_subtitle(self._captions.wanted)
        self._note({"action": "subtitles", "position_ms": self.deck.position_ms})

    def _note(self, data: dict[str, object]) -> None:
        self.happened.emit(Kind.MEDIA, {**data, "url": self._url, "player": "app"})

    def _note_obstacle(self, cause: str) -> None:
        self.happened.emit(Kind.OBSTACLE, {"url": self._url, "cause": cause})
