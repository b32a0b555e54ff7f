"""Playing a kit's video, and knowing how far it was really shown."""

import time

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtMultimedia import (
    QAudioOutput,
    QMediaDevices,
    QMediaMetaData,
    QMediaPlayer,
    QVideoFrame,
    QVideoSink,
)
from PySide6.QtMultimediaWidgets import QVideoWidget

from baseliner.journal import GAP_US
from baseliner.kit import VideoReader
from baseliner.language import recordable
from baseliner.ui.deadlock import safe_for_threads
from baseliner.ui.participant.frame_finder import FrameFinder
from baseliner.ui.participant.kit_device import KitDevice

_REPORT_EVERY_MS = 500
_WAIT_FOR_PICTURE_MS = 6000
_NEAR_END_MS = 1500


class Playback(QObject):
    """It loads paused, and neither sound nor progress starts until there is a frame to show."""

    shown = Signal(int)
    """A position in ms: at the first frame, twice a second after it, and on stopping."""
    stepped = Signal(int)
    ended = Signal()
    failed = Signal(str)
    playing_changed = Signal(bool)
    interrupted = Signal()
    """The computer slept, so it has paused where it last showed a picture."""

    def __init__(self, screen: QVideoWidget):
        super().__init__(screen)
        self.audio = safe_for_threads(QAudioOutput(self))
        self.speakers = QMediaDevices(self)
        self.speakers.audioOutputsChanged.connect(self._follow_default_speaker)
        self.player = QMediaPlayer(self)
        self.player.setAudioOutput(self.audio)
        # Frames are passed on by hand, or Qt would blank the screen after the last.
        self._screen, sink = screen.videoSink(), safe_for_threads(QVideoSink(self))
        self.player.setVideoSink(sink)
        self.is_playing = False
        self.frame = QVideoFrame()
        self.position_ms = 0
        self._device: KitDevice | None = None
        self._reported_ms: int | None = None
        self._picture_end_ms = 0
        self._is_loaded = self._is_stepping = False
        self._is_adrift = False  # The finder has taken the player away from `position_ms`.
        self._finder = FrameFinder(self.player)
        self._finder.found.connect(self._on_found)
        self._no_picture = QTimer(self, singleShot=True, interval=_WAIT_FOR_PICTURE_MS)
        self._no_picture.timeout.connect(self._fail_without_picture)
        self._awake_at = 0.0
        self._pulse = QTimer(self, interval=_REPORT_EVERY_MS)
        self._pulse.timeout.connect(self._has_slept)
        sink.videoFrameChanged.connect(self._on_frame)
        self.player.positionChanged.connect(self._on_position)
        self.player.mediaStatusChanged.connect(self._on_status)
        self.player.errorOccurred.connect(lambda _, cause: self._fail(cause))

    def load(self, reader: VideoReader, start_ms: int) -> None:
        self.unload()
        self._device, self.position_ms = KitDevice(reader), start_ms
        self.player.setSourceDevice(self._device)

    def unload(self) -> None:
        self.pause()
        device, self._device = self._device, None
        self.frame, self._reported_ms = QVideoFrame(), None
        self._is_loaded = False
        self._finder.cancel()
        self._screen.setVideoFrame(self.frame)
        if device is not None:
            # setSource lets go of the GIL while it waits for the threads that read the device.
            # setSourceDevice and the destructor do not, and would deadlock with them.
            self.player.setSource(QUrl())
            device.reader.close()

    def play(self) -> None:
        self.is_playing, self._awake_at = True, time.time()
        self._pulse.start()
        self.playing_changed.emit(True)
        if self.frame.isValid():
            self._run()
        else:
            self._no_picture.start()

    def pause(self) -> None:
        if self.is_playing:
            self.is_playing = False
            self._pulse.stop()
            self.playing_changed.emit(False)
            self._no_picture.stop()
            if self.player.isPlaying() and not self._finder.is_busy:
                self.player.pause()
            self._report()

    def seek(self, position_ms: int) -> None:
        self.position_ms = self._reported_ms = position_ms
        self._go_to_position()

    def step(self, *, forwards: bool) -> None:
        """One frame, while paused."""
        if self.frame.isValid() and not self._finder.is_busy:
            moment_us = self.frame.startTime() - (not forwards)
            self._is_adrift = self._is_stepping = True
            self._finder.find(moment_us, moment_us // 1000, wants_next=forwards)

    def _has_slept(self) -> bool:
        """Where the player's clock runs on in sleep, as on Windows, it skips all that time."""
        before, self._awake_at = self._awake_at, time.time()
        if not self.is_playing or self._awake_at - before <= GAP_US / 1e6:
            return False
        self.pause()
        if self._is_loaded:
            self._go_to_position()
        self.interrupted.emit()
        return True

    def _go_to_position(self) -> None:
        self._finder.cancel()
        # Only sound may be left there, and the file states the picture's end only roughly.
        self._is_adrift = self.position_ms > max(0, self._picture_end_ms - _NEAR_END_MS)
        self._is_stepping = False
        if self._is_adrift:
            from_ms = min(self.position_ms, self._picture_end_ms - 1)
            self._finder.find(self.position_ms * 1000, from_ms)
            return
        if not self.player.isPlaying():
            self.player.pause()
        self.player.setPosition(self.position_ms)
        if self.is_playing and self.frame.isValid():
            self.player.play()

    def _on_found(self, frame: QVideoFrame) -> None:
        if frame.isValid():
            self._show(frame)
            if self._is_stepping:
                self.position_ms = self._reported_ms = max(0, frame.startTime() // 1000 + 1)
                self.stepped.emit(self.position_ms)
        if self.is_playing and self.frame.isValid():
            self._run()

    def _run(self) -> None:
        if self._finder.is_busy:
            return
        self._no_picture.stop()
        if self._is_adrift:
            self.player.setPosition(self.position_ms)
            self._is_adrift = False
        if self.player.mediaStatus() == QMediaPlayer.MediaStatus.EndOfMedia:
            self._end_soon()  # Paused at the very end, where play() would start again from zero.
        else:
            self.player.play()
        QTimer.singleShot(0, self, self._report_if_due)

    def _follow_default_speaker(self) -> None:
        self.audio.setDevice(QMediaDevices.defaultAudioOutput())

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if self._device is None:
            return
        if status == QMediaPlayer.MediaStatus.LoadedMedia and not self._is_loaded:
            self._is_loaded = True
            lengths = [
                each.value(QMediaMetaData.Key.Duration) for each in self.player.videoTracks()
            ]
            self._picture_end_ms = max(filter(None, lengths), default=0)
            self._go_to_position()
        elif status == QMediaPlayer.MediaStatus.EndOfMedia and not self._is_adrift:
            self._end_soon()

    def _end_soon(self) -> None:
        # Not at once, so that frames still queued for this thread are shown first.
        QTimer.singleShot(0, self, self._on_end)

    def _on_end(self) -> None:
        if self._device is None or self._has_slept() or not self.is_playing:
            return
        if self._device.problem:
            self._fail(self._device.problem)
        elif self.frame.isValid():
            self.pause()
            self.ended.emit()

    def _on_frame(self, frame: QVideoFrame) -> None:
        if not self._has_slept() and self._is_loaded and frame.isValid() and not self._is_adrift:
            is_first = not self.frame.isValid()
            self._show(frame)
            if is_first and self.is_playing:
                self._run()

    def _show(self, frame: QVideoFrame) -> None:
        self.frame = frame
        self._screen.setVideoFrame(frame)

    def _on_position(self, position_ms: int) -> None:
        # Not the frames' own times: a slide stays on screen while its sound goes on.
        if self._has_slept():
            return
        if self.is_playing and self.frame.isValid() and not self._is_adrift:
            self.position_ms = max(position_ms, self.position_ms)
            self._report_if_due()

    def _report_if_due(self) -> None:
        if self._reported_ms is None or self.position_ms - self._reported_ms >= _REPORT_EVERY_MS:
            self._report()

    def _report(self) -> None:
        if self.frame.isValid() and self.position_ms != self._reported_ms:
            self._reported_ms = self.position_ms
            self.shown.emit(self.position_ms)

    def _fail_without_picture(self) -> None:
        self._fail(recordable("No picture appeared."))

    def _fail(self, cause: str) -> None:
        if self._device is not None:
            cause = self._device.problem or cause
            self.unload()
            self.failed.emit(cause)
