"""Rewriting a video as an MP4 that Qt's player shows, without metadata that could hold a clue."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, Protocol

import av
from av.container import InputContainer, OutputContainer

from baseliner.language import tr
from baseliner.video.decoding import Blankness, Decoder
from baseliner.video.survey import Packet, Survey, open_video, picture_of, sound_of, survey
from baseliner.video.tracks import ConvertedPicture, ConvertedSound, Copied, Track
from baseliner.video.unusable import UnusableVideoError, damaged, pictureless, unreadable


class Watcher(Protocol):
    def __call__(self, frame: av.VideoFrame, at: float, duration: float, aspect: float) -> None:
        """Sees each frame, with times in seconds and a pixel's shape. It cancels by raising."""


@contextmanager
def reading(source: Path) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise unreadable(source.name, error.strerror) from error


def prepare(
    source: Path, target: BinaryIO, watcher: Watcher | None = None, n_threads: int = 0
) -> int:
    """Decode everything, copy safe streams and convert the others. Returns the duration in ms.

    With no `n_threads`, FFmpeg decodes on every core.
    """
    with reading(source):
        found = survey(source)
        with open_video(source) as reader, av.open(target, "w", format="mp4") as writer:
            picture_of(reader, source.name).thread_count = n_threads
            return round(_rewrite(source, found, reader, writer, watcher) * 1000)


def _first_frame(source: Path, start: Fraction) -> av.VideoFrame:
    with open_video(source) as reader:
        picture = picture_of(reader, source.name)
        decoder = Decoder(picture, source.name, start)
        for packet in reader.demux(picture):
            for _, frame in decoder.frames(packet):
                first: av.VideoFrame = frame
                return first
    raise pictureless(source.name)


def _rewrite(
    source: Path,
    found: Survey,
    reader: InputContainer,
    writer: OutputContainer,
    watcher: Watcher | None,
) -> Fraction:
    picture, sound = picture_of(reader, source.name), sound_of(reader, source.name)
    tracks: dict[int, Track] = {
        picture.index: Copied(picture, writer, found.start)
        if found.copies_picture
        else ConvertedPicture(picture, writer, _first_frame(source, found.start))
    }
    if sound and found.copies_sound:
        tracks[sound.index] = Copied(sound, writer, found.start)
    elif sound:
        tracks[sound.index] = ConvertedSound(sound, writer)
    streams = [each for each in (picture, sound) if each]
    decoders = {each.index: Decoder(each, source.name, found.start) for each in streams}
    blankness, lasting = Blankness(), _LastingPicture(writer)
    duration, aspect = float(found.duration), float(picture.sample_aspect_ratio or 1)

    for packet in reader.demux(streams):
        index = packet.stream.index
        if not packet.size and packet.dts is not None:
            continue  # It repeats the frame before, but a decoder would take it for the end.
        frames = decoders[index].frames(packet)
        if index != picture.index:
            writer.mux(list(tracks[index].packets(packet, frames)))
            continue
        for at, frame in frames:
            blankness.see(frame)
            if watcher:
                watcher(frame, float(at), duration, aspect)
        try:
            rewritten = list(tracks[index].packets(packet, frames))
        except av.InvalidDataError as error:  # A filter meets it before the decoder's threads do.
            raise damaged(source.name, "picture", decoders[index].end) from error
        lasting.write(rewritten)

    if blankness.is_blank:
        text = tr("{name} is blank: its picture is one colour throughout")
        raise UnusableVideoError(text.format(name=source.name))
    end = max(decoder.end for decoder in decoders.values())
    lasting.finish(end)
    return end


class _LastingPicture:
    """Makes the last frame last to the end.

    Qt goes black when the picture's track ends, and stops at a frame that lies past the track's
    length, as those of a variable rate can.
    """

    def __init__(self, writer: OutputContainer):
        self._writer = writer
        self._held: Packet | None = None
        self._lead = 0
        """How far decoding runs ahead of showing at the start."""

    def write(self, packets: Iterable[Packet]) -> None:
        for packet in packets:
            if packet.dts is None:
                self._lead += packet.duration or 0
            elif self._held is None:
                self._lead = (packet.pts or 0) - packet.dts
            if self._held is not None:
                self._writer.mux(self._held)
            self._held = packet

    def finish(self, end: Fraction) -> None:
        if (last := self._held) is not None:
            shown = last.pts or 0
            at = shown if last.dts is None else min(shown, last.dts + self._lead)
            last.duration = max(round(end / last.time_base) - at, last.duration or 1)
            self._writer.mux(last)
