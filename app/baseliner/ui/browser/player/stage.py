"""The dark area: the picture, a card for sound alone, or a message."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtMultimedia import QVideoFrame
from PySide6.QtMultimediaWidgets import QVideoWidget
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from baseliner.ui import theme
from baseliner.ui.widgets import button, centred, column, excerpt, frame, label, progress_bar, row


class Stage(QFrame):
    cancelled = Signal()
    retried = Signal()
    double_clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "stage")
        self.screen_widget = QVideoWidget()
        self._picture, self.title, self.text = label(), label(role="title"), label()
        self._busy = progress_bar()
        self._busy.setRange(0, 0)
        self.cancel = button(self.tr("Cancel"), self.cancelled.emit)
        self.retry = button(self.tr("Try again"), self.retried.emit, icon="refresh")
        for each in (self._picture, self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, self.cancel, self.retry, None)
        parts = self._picture, self.title, self.text, self._busy, buttons
        self._card = frame("", centred(*parts, role=""))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._card)
        self._pages.addWidget(self.screen_widget)
        # Under the picture, where it hides no clue and can be copied.
        self.caption = label(copyable=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setStyleSheet("font-size: 19px; padding: 0 24px;")
        self.caption.setFixedHeight(84)
        self.caption.hide()
        self.waiting = progress_bar("loading")
        self.waiting.setRange(0, 0)
        self.waiting.hide()
        room = self.waiting.sizePolicy()
        room.setRetainSizeWhenHidden(True)
        self.waiting.setSizePolicy(room)
        self.setLayout(column((self._pages, 1), self.caption, self.waiting, spacing=0))
        self._show_card("movie-open-play-outline", "", "")

    def show_search(self, place: str) -> None:
        title = self.tr("Finding the video…")
        self._show_card("movie-search-outline", title, place, self._busy, self.cancel)

    def show_cancelled(self) -> None:
        self._show_card("movie-open-play-outline", self.tr("Stopped"), "", self.retry)

    def show_obstacle(self, cause: str) -> None:
        self._show_card(
            "movie-open-off-outline", self.tr("This cannot be played"), cause, self.retry
        )

    def show_sound(self, title: str, place: str) -> None:
        self._show_card("headphones", title or self.tr("Audio"), place)

    def show_picture(self) -> None:
        self._pages.setCurrentWidget(self.screen_widget)

    def show_frame(self, picture: QVideoFrame) -> None:
        # Passed on by hand, or Qt would draw embedded subtitles over it as well.
        if picture.isValid():
            self.screen_widget.videoSink().setVideoFrame(picture)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def _show_card(self, icon: str, title: str, text: str, *shown: QWidget) -> None:
        self._picture.setPixmap(theme.icon(icon, theme.FAINT).pixmap(72))
        self.title.setText(excerpt(title, 2))
        self.text.setText(excerpt(text, 6))
        for each in (self._busy, self.cancel, self.retry):
            each.setVisible(each in shown)
        self.waiting.hide()
        self._pages.setCurrentWidget(self._card)
        self.screen_widget.videoSink().setVideoFrame(QVideoFrame())
