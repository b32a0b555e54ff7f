"""Rewriting a video as an MP4 that Qt's player shows, without metadata that could hold a clue."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import av
from av.container import InputContainer, OutputContainer

from baseliner.errors import BaselinerError

# AV1 is left out on purpose: without a hardware decoder Qt plays it as a black screen, no error.
_SAFE_VIDEO = {"h264", "hevc", "vp9"}
_SAFE_AUDIO = {"aac", "mp3", "opus"}

_Track: TypeAlias = Callable[["av.Packet[Any]"], Iterable["av.Packet[Any]"]]


class UnusableVideoError(BaselinerError):
    """The message completes "Task 7 has no video: ..."."""


def prepare(source: Path, target: BinaryIO) -> int:
    """Copy safe streams as they are and convert the others. Returns the duration in ms."""
    try:
        with av.open(str(source), metadata_errors="replace") as reader:
            rotation = _first_frame(reader, source).rotation
        with (
            av.open(str(source), metadata_errors="replace") as reader,
            av.open(target, "w", format="mp4") as writer,
        ):
            return _rewrite(reader, writer, rotation, source)
    except av.FFmpegError as error:
        raise UnusableVideoError(f"{source.name} cannot be read ({error.strerror})") from error


def _picture(reader: InputContainer, source: Path) -> av.VideoStream:
    for stream in reader.streams.video:
        is_cover_art = stream.disposition & av.stream.Disposition.attached_pic
        if stream.codec_context and not is_cover_art:
            return stream
    raise UnusableVideoError(f"{source.name} has no picture")


def _first_frame(reader: InputContainer, source: Path) -> av.VideoFrame:
    for frame in reader.decode(_picture(reader, source)):
        return frame
    raise UnusableVideoError(f"{source.name} has no picture")


def _rewrite(reader: InputContainer, writer: OutputContainer, rotation: int, source: Path) -> int:
    picture = _picture(reader, source)
    tracks: dict[av.stream.Stream, _Track] = {}
    if picture.codec_context.codec.canonical_name in _SAFE_VIDEO:
        tracks[picture] = _copied(picture, writer)
    else:
        tracks[picture] = _converted_picture(picture, writer, rotation)
    for sound in reader.streams.audio[:1]:
        if not sound.codec_context:
            raise UnusableVideoError(f"{source.name} has sound in an unknown format")
        is_safe = sound.codec_context.codec.canonical_name in _SAFE_AUDIO
        tracks[sound] = _copied(sound, writer) if is_safe else _converted_sound(sound, writer)

    # Playback and resuming count from zero, and some files start their clock elsewhere.
    start = Fraction(reader.start_time or 0, av.time_base)
    end = picture_end = Fraction(0)
    for packet in reader.demux(list(tracks)):
        if packet.pts is not None and packet.time_base:
            shift = int(start / packet.time_base)
            packet.pts -= shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            packet_end = (packet.pts + (packet.duration or 0)) * packet.time_base
            end = max(end, packet_end)
            picture_end = max(picture_end, packet_end) if packet.stream is picture else picture_end
        writer.mux(list(tracks[packet.stream](packet)))

    if picture.duration and picture.time_base:
        promised, held = picture.duration * picture.time_base, picture_end
    else:
        promised, held = Fraction(reader.duration or 0, av.time_base), start + end
    if held < promised - 1:
        raise UnusableVideoError(
            f"{source.name} is cut short ({float(held):.0f} s of {float(promised):.0f} s)"
        )
    return round(end * 1000)


def _copied(stream: av.stream.Stream, writer: OutputContainer) -> _Track:
    copy = writer.add_stream_from_template(stream)

    def track(packet: "av.Packet[Any]") -> Iterable["av.Packet[Any]"]:
        if packet.size:
            packet.stream = copy
            yield packet

    return track


def _converted_picture(stream: av.VideoStream, writer: OutputContainer, rotation: int) -> _Track:
    stream.thread_type = "AUTO"
    options = {"crf": "18", "preset": "veryfast"}
    target = writer.add_stream("libx264", rate=stream.guessed_rate or 30, options=options)
    # H.264 in 4:2:0 needs even sides.
    target.width, target.height = (side + side % 2 for side in (stream.width, stream.height))
    target.pix_fmt = "yuv420p"
    target.codec_context.time_base = stream.time_base or Fraction(1, 1000)
    if stream.sample_aspect_ratio:
        target.codec_context.sample_aspect_ratio = stream.sample_aspect_ratio
    if rotation:
        target.set_display_rotation(rotation)
    return _recoded(target)


def _converted_sound(stream: av.AudioStream, writer: OutputContainer) -> _Track:
    layout = "mono" if stream.channels == 1 else "stereo"
    return _recoded(writer.add_stream("aac", rate=48_000, layout=layout))


def _recoded(target: Any) -> _Track:
    def track(packet: "av.Packet[Any]") -> Iterable["av.Packet[Any]"]:
        for frame in packet.decode():
            yield from target.encode(frame)
        if not packet.size:  # The empty packet that ends a stream.
            yield from target.encode(None)

    return track
