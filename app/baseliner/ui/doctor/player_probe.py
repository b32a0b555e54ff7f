"""Playing a clip of the same kind as a kit's videos, unseen and unheard."""

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtMultimedia import (
    QAudioBufferOutput,
    QMediaDevices,
    QMediaPlayer,
    QVideoFrame,
    QVideoSink,
)

from baseliner.doctor import Check, Status, Topic
from baseliner.language import translatable
from baseliner.locations import shipped
from baseliner.ui.deadlock import safe_for_threads
from baseliner.ui.doctor.waiting import wait_until

_MOVING = 3  # Different pictures.
_QUEUED = Qt.ConnectionType.QueuedConnection


def probe() -> list[Check]:
    player = QMediaPlayer()
    sink = safe_for_threads(QVideoSink(player))
    samples = safe_for_threads(QAudioBufferOutput(player))
    pictures: set[int] = set()
    loudness: list[bool] = []

    def on_frame(frame: QVideoFrame) -> None:
        if not (image := frame.toImage()).isNull():
            pictures.add(hash(bytes(image.constBits())))

    sink.videoFrameChanged.connect(on_frame, type=_QUEUED)
    samples.audioBufferReceived.connect(
        lambda buffer: loudness.append(buffer.isValid() and any(bytes(buffer.constData()))),
        type=_QUEUED,
    )
    player.setVideoSink(sink)
    player.setAudioBufferOutput(samples)
    player.setSource(QUrl.fromLocalFile(shipped("study_config", "clips", "check.mp4")))
    player.play()
    # Reaching the end proves nothing: Qt does that without a decoder too.
    wait_until(
        lambda: (
            (len(pictures) >= _MOVING and any(loudness))
            or player.errorString()
            or player.mediaStatus() == QMediaPlayer.MediaStatus.EndOfMedia
        )
    )
    cause = player.errorString()
    player.setSource(QUrl())
    return [_picture(len(pictures) >= _MOVING, cause), _sound(any(loudness), cause)]


def _picture(moves: bool, cause: str) -> Check:
    if moves:
        return Check(Topic.PLAYBACK, Status.OK, translatable("Videos play."), f"Qt {qVersion()}")
    finding = translatable("The test video showed no moving picture.")
    return Check(Topic.PLAYBACK, Status.FAILED, finding, cause)


def _sound(is_decoded: bool, cause: str) -> Check:
    if not is_decoded:
        return Check(Topic.SOUND, Status.FAILED, translatable("The test video was silent."), cause)
    if not QMediaDevices.audioOutputs():
        finding = translatable("No speakers or headphones were found. Clues may be in the sound.")
        return Check(Topic.SOUND, Status.WARNING, finding)
    return Check(
        Topic.SOUND, Status.OK, translatable("Sound plays, and there are speakers for it.")
    )
