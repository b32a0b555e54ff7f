"""Playing a kit's video forwards, and knowing how far it was really shown."""

from PySide6.QtCore import QIODevice, QObject, QTimer, QUrl, Signal
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer, QVideoFrame
from PySide6.QtMultimediaWidgets import QVideoWidget

from baseliner.errors import BaselinerError, describe
from baseliner.kit import VideoReader

_REPORT_EVERY_MS = 500
_WAIT_FOR_PICTURE_MS = 6000
_NEAR_END_MS = 1500


class _KitDevice(QIODevice):
    """Read from the player's own threads."""

    def __init__(self, reader: VideoReader):
        super().__init__()
        self.reader, self.problem = reader, ""
        self.open(QIODevice.OpenModeFlag.ReadOnly | QIODevice.OpenModeFlag.Unbuffered)

    def size(self) -> int:
        return self.reader.video.size

    def readData(self, limit: int) -> bytes:
        try:
            return self.reader.read_at(self.pos(), limit)
        except (BaselinerError, OSError) as error:
            self.problem = describe(error)
            return b""


class Playback(QObject):
    shown = Signal(int)
    """A position in ms: at the first frame, twice a second after it, and on stopping."""
    ended = Signal()
    failed = Signal(str)

    def __init__(self, screen: QVideoWidget):
        super().__init__(screen)
        self.audio = QAudioOutput(self)
        self.speakers = QMediaDevices(self)
        self.speakers.audioOutputsChanged.connect(self._follow_default_speaker)
        self.player = QMediaPlayer(self)
        self.player.setAudioOutput(self.audio)
        self.player.setVideoOutput(screen)
        self.is_playing = False
        self._device: _KitDevice | None = None
        self._start_ms = 0
        self._latest_ms: int | None = None
        self._reported_ms: int | None = None
        self._is_loaded = False
        self._no_picture = QTimer(self, singleShot=True, interval=_WAIT_FOR_PICTURE_MS)
        self._no_picture.timeout.connect(self._fail_without_picture)
        screen.videoSink().videoFrameChanged.connect(self._on_frame)
        self.player.positionChanged.connect(self._on_position)
        self.player.mediaStatusChanged.connect(self._on_status)
        self.player.errorOccurred.connect(lambda _, cause: self._fail(cause))

    def load(self, reader: VideoReader, start_ms: int) -> None:
        self.unload()
        self._device, self._start_ms = _KitDevice(reader), start_ms
        self.player.setSourceDevice(self._device)

    def unload(self) -> None:
        self.pause()
        device, self._device = self._device, None
        self._latest_ms = self._reported_ms = None
        self._is_loaded = False
        if device is not None:
            # setSource lets go of the GIL while it waits for the threads that read the device.
            # setSourceDevice and the destructor do not, and would deadlock with them.
            self.player.setSource(QUrl())
            device.reader.close()

    def play(self) -> None:
        self.is_playing = True
        if self._latest_ms is None:
            self._no_picture.start()
        if self.player.mediaStatus() == QMediaPlayer.MediaStatus.EndOfMedia:
            self._end_soon()  # Paused at the very end, where play() would start again from zero.
        elif self._is_loaded:
            self.player.play()

    def pause(self) -> None:
        if self.is_playing:
            self.is_playing = False
            self._no_picture.stop()
            if self.player.isPlaying():
                self.player.pause()
            self._report()

    def _follow_default_speaker(self) -> None:
        self.audio.setDevice(QMediaDevices.defaultAudioOutput())

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if self._device is None:
            return
        if status == QMediaPlayer.MediaStatus.LoadedMedia and not self._is_loaded:
            self._is_loaded = True
            self.player.setPosition(self._start_ms)
            if self.is_playing:
                self.player.play()
        elif status == QMediaPlayer.MediaStatus.EndOfMedia:
            self._end_soon()

    def _end_soon(self) -> None:
        # Not at once, so that frames still queued for this thread are counted first.
        QTimer.singleShot(0, self, self._on_end)

    def _on_end(self) -> None:
        if self._device is None or not self.is_playing:
            return
        left_ms = self._device.reader.video.duration_ms - self._start_ms
        resumed_at_end = self._start_ms > 0 and left_ms < _NEAR_END_MS
        if self._device.problem:
            self._fail(self._device.problem)
        elif self._latest_ms is None and not resumed_at_end:
            self._fail_without_picture()
        else:
            self.unload()
            self.ended.emit()

    def _on_frame(self, frame: QVideoFrame) -> None:
        if self.is_playing and frame.isValid():
            self._no_picture.stop()
            self._advance(frame.startTime() // 1000)

    def _on_position(self, position_ms: int) -> None:
        # A slide stays on screen without new frames, while its sound goes on.
        if self.is_playing and self._latest_ms is not None:
            self._advance(position_ms)

    def _advance(self, position_ms: int) -> None:
        self._latest_ms = max(position_ms, self._latest_ms or 0)
        if self._reported_ms is None or self._latest_ms - self._reported_ms >= _REPORT_EVERY_MS:
            self._report()

    def _report(self) -> None:
        if self._latest_ms != self._reported_ms:
            self._reported_ms = self._latest_ms
            self.shown.emit(self._latest_ms)

    def _fail_without_picture(self) -> None:
        self._fail(self.tr("No picture appeared."))

    def _fail(self, cause: str) -> None:
        if self._device is not None:
            cause = self._device.problem or cause
            self.unload()
            self.failed.emit(cause)
