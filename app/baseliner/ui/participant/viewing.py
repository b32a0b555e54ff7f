"""A viewing: the picture and its controls, under the study's rule, and on the record."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baseliner.journal import Phase
from baseliner.kit import VideoReader
from baseliner.progress import Progress
from baseliner.sitting import Entry, Workplace
from baseliner.ui.background import Worker
from baseliner.ui.dialogs import confirm
from baseliner.ui.participant.curtain import Curtain
from baseliner.ui.participant.playback import Playback
from baseliner.ui.participant.recorder import Recorder
from baseliner.ui.participant.stills import Stills
from baseliner.ui.participant.viewing_bar import ViewingBar
from baseliner.ui.participant.viewing_stage import ViewingStage
from baseliner.ui.participant.wakefulness import Wakefulness
from baseliner.ui.widgets import column


class Viewing(QWidget):
    full_screen_changed = Signal(bool)
    broken = Signal(str)
    """The cause, just before the task is set aside."""
    _entry: Entry
    _downloads: Path
    _open_video: Callable[[Progress], VideoReader]

    def __init__(self, recorder: Recorder):
        super().__init__()
        self._recorder, self._sitting = recorder, recorder.sitting
        self._cause, self._at_end = "", False
        self._curtain = curtain = Curtain(self._toggle, self._prepare, self._set_aside)
        self._worker, self._wakefulness = Worker(self), Wakefulness(self)
        self._worker.progressed.connect(curtain.show_progress)
        self.stage, self.stills, self.bar = ViewingStage(curtain), Stills(), ViewingBar()
        self.stage.full_screen_changed.connect(self.full_screen_changed)
        self.stage.full_screen_changed.connect(self.bar.show_full_screen)
        self.stage.minimised.connect(self._stop)
        self.playback = playback = Playback(self.stage.picture)
        playback.shown.connect(self._on_shown)
        playback.stepped.connect(self._note_seek)
        playback.ended.connect(self._on_ended)
        playback.failed.connect(self._on_failed)
        playback.interrupted.connect(self._note_pause)
        playback.playing_changed.connect(self._wakefulness.want)
        self.bar.toggled.connect(self._toggle)
        self.bar.sought.connect(self._seek)
        self.bar.skipped.connect(lambda by_ms: self._seek(playback.position_ms + by_ms))
        self.bar.stepped.connect(self._step)
        self.bar.still_wanted.connect(lambda: recorder.note(self._save_still))
        self.bar.volume.valueChanged.connect(lambda n: playback.audio.setVolume((n / 100) ** 2))
        self.bar.full_screen_toggled.connect(self.stage.toggle_full_screen)
        self.bar.finished.connect(self._ask_to_finish)
        self.start, self.retry, self.set_aside = curtain.start, curtain.retry, curtain.set_aside
        self.play, self.finish = self.bar.play, self.bar.finish
        self.setLayout(column((self.stage, 1), self.stills, self.bar, spacing=0))

    def begin(self, entry: Entry, workplace: Workplace) -> None:
        assert entry.video
        self._entry, self._open_video = entry, workplace.video_opener(entry.video)
        self._downloads = workplace.downloads(entry)
        self._prepare()

    def set_warning(self, text: str) -> None:
        self._curtain.set_warning(text)

    def set_full_screen(self, on: bool) -> None:
        self.stage.set_full_screen(on)

    def pause(self) -> None:
        self._stop()
        self.set_full_screen(False)

    def end(self) -> None:
        self._worker.cancel()
        self.playback.unload()
        self.set_full_screen(False)
        self.stills.leave()

    def shut_down(self) -> None:
        self._worker.shut_down()
        self.playback.unload()
        self.stills.shut_down()
        self._wakefulness.shut_down()

    @property
    def _is_watching(self) -> bool:
        """A time limit, or an unanswered question, can move the attempt on while it plays."""
        return self._sitting.at_work and self._entry.state.phase == Phase.WATCHING

    def _prepare(self) -> None:
        self._worker.cancel()
        self._curtain.show_wait(self._entry)
        self._draw_curtain()
        self._worker.run(self._open_video, self._on_ready, self._on_failed)

    def _on_ready(self, reader: VideoReader) -> None:
        self._curtain.show_ready(self._entry)
        self.playback.load(reader, self._entry.state.video_position_ms or 0)

    def _on_ended(self) -> None:
        self.set_full_screen(False)
        if self._entry.protocol.replay:
            self._at_end = True
            self._note_pause()
        elif not self._end_viewing(early=False):
            self._prepare()

    def _on_failed(self, cause: str) -> None:
        self._cause = cause
        if self._is_watching:
            self._recorder.note(self._sitting.video_failed, cause)
        self._curtain.show_failure(cause)
        self._draw_curtain()

    def _set_aside(self) -> None:
        self.broken.emit(self._cause)
        self._recorder.step(self._sitting.set_aside)

    def _draw_curtain(self) -> None:
        self._at_end = False
        self.set_full_screen(False)
        self.stage.setCurrentWidget(self._curtain)
        self._refresh()

    def _toggle(self) -> None:
        if self.playback.is_playing:
            self._stop()
            return
        if self._at_end:
            self._seek(0)
        if self._recorder.note(self._sitting.video_playing, True):
            self.stage.setCurrentWidget(self.stage.picture)
            self.playback.play()
            self._refresh()
            self.play.setFocus()

    def _stop(self) -> None:
        if self.playback.is_playing:
            self.playback.pause()
            self._note_pause()

    def _note_pause(self) -> None:
        if self._is_watching:
            self._recorder.note(self._sitting.video_playing, False)
        self._refresh()

    def _seek(self, position_ms: int) -> None:
        position_ms = max(0, min(position_ms, self.bar.position.maximum()))
        if self._note_seek(position_ms):
            self.playback.seek(position_ms)

    def _note_seek(self, position_ms: int) -> bool:
        noted = self._is_watching and self._recorder.note(self._sitting.video_seeked, position_ms)
        self._at_end &= not noted
        self._refresh()
        return noted

    def _step(self, direction: int) -> None:
        self._stop()
        self.playback.step(forwards=direction > 0)

    def _save_still(self) -> None:
        if (frame := self.playback.frame).isValid():
            name = self._sitting.take_still(frame.startTime() // 1000)
            self.stills.save(frame, self._downloads / name)
            self._refresh()

    def _on_shown(self, position_ms: int) -> None:
        if self._is_watching:
            self._recorder.note(self._sitting.video_shown, position_ms)
        self._refresh()

    def _refresh(self) -> None:
        has_picture, is_playing = self.stage.has_picture, self.playback.is_playing
        self.bar.present(
            self._entry, has_picture=has_picture, is_playing=is_playing, at_end=self._at_end
        )

    def _ask_to_finish(self) -> None:
        self._stop()
        entry, state = self._entry, self._entry.state
        is_repeat = entry.protocol.replay and state.n_viewings > 1
        if self._at_end or is_repeat or state.video_position_ms is None:
            self._end_viewing(early=not self._at_end)
            return
        if entry.protocol.replay or state.n_viewings < entry.viewings:
            text = self.tr("You will go on to the browser, and can watch the video again later.")
        else:
            text = self.tr("You will not see the rest of the video, and cannot come back to it.")
        title, action = self.tr("Finish watching?"), self.tr("Finish watching")
        confirm(self, title, text, action, lambda: self._end_viewing(early=True))

    def _end_viewing(self, *, early: bool) -> bool:
        return self._is_watching and self._recorder.step(self._sitting.end_viewing, early=early)
