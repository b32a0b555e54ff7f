"""The kit file: a framed envelope, then each video in separately encrypted chunks.

Chunks let the player start anywhere without a readable copy ever reaching the disk.
"""

import hashlib
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nacl.exceptions
from nacl.secret import SecretBox

from baseliner.errors import BaselinerError
from baseliner.files import atomic_file
from baseliner.kit.manifest import KIT, Envelope, KitVideo
from baseliner.progress import Progress, reporting, unreported

SUFFIX = ".blkit"
CHUNK = 256 << 10
_STORED_CHUNK = CHUNK + SecretBox.MACBYTES


def _nonce(video_number: int, chunk_number: int) -> bytes:
    return struct.pack(">8xQQ", video_number, chunk_number)


def _chunks(video: KitVideo) -> range:
    return range(-(-video.size // CHUNK))


def _stored_size(video: KitVideo) -> int:
    return video.size + len(_chunks(video)) * SecretBox.MACBYTES


def write_kit(path: Path, envelope: Envelope, find_video: Callable[[str], Path]) -> None:
    box = SecretBox(envelope.content_key)
    with atomic_file(path) as file:
        file.write(KIT.wrap(envelope.raw))
        for number, video in enumerate(envelope.manifest.videos):
            source, digest = find_video(video.sha256), hashlib.sha256()
            with source.open("rb") as clear:
                for chunk_number in _chunks(video):
                    chunk = clear.read(CHUNK)
                    digest.update(chunk)
                    file.write(box.encrypt(chunk, _nonce(number, chunk_number)).ciphertext)
            if digest.hexdigest() != video.sha256:
                raise BaselinerError(
                    f"{source} has changed since it was imported. "
                    "Delete it and import the tasks' videos again."
                )


@dataclass(frozen=True)
class Kit:
    path: Path
    envelope: Envelope
    _offsets: dict[KitVideo, int]

    @classmethod
    def open(cls, path: Path) -> "Kit":
        with path.open("rb") as file:
            envelope = Envelope.open(KIT.read(file))
            offsets, end = {}, file.tell()
        for video in envelope.manifest.videos:
            offsets[video] = end
            end += _stored_size(video)
        if path.stat().st_size < end:
            raise KIT.cut_short()
        return cls(path.resolve(), envelope, offsets)

    def read_video(self, video: KitVideo) -> "VideoReader":
        number = self.envelope.manifest.videos.index(video)
        box = SecretBox(self.envelope.content_key)
        return VideoReader(self.path, self._offsets[video], number, video, box)


class VideoReader:
    """Random access to one video of a kit."""

    def __init__(self, path: Path, offset: int, number: int, video: KitVideo, box: SecretBox):
        self.video = video
        self._file = path.open("rb")
        self._offset, self._number, self._box = offset, number, box
        self._held = (-1, b"")

    def read_at(self, position: int, limit: int) -> bytes:
        """Up to `limit` bytes; fewer at the end of a chunk, none at the end of the video."""
        if position >= self.video.size:
            return b""
        chunk_number, start = divmod(position, CHUNK)
        return self._chunk(chunk_number)[start : start + limit]

    def verify(self, progress: Progress = unreported) -> None:
        """Find damage before the one viewing is spent on it."""
        digest = hashlib.sha256()
        for chunk_number in reporting(_chunks(self.video), progress):
            digest.update(self._chunk(chunk_number))
        if digest.hexdigest() != self.video.sha256:
            raise KIT.damaged()

    def close(self) -> None:
        self._file.close()

    def _chunk(self, chunk_number: int) -> bytes:
        if self._held[0] != chunk_number:
            start = chunk_number * _STORED_CHUNK
            self._file.seek(self._offset + start)
            stored = self._file.read(min(_STORED_CHUNK, _stored_size(self.video) - start))
            try:
                clear = self._box.decrypt(stored, _nonce(self._number, chunk_number))
            except nacl.exceptions.CryptoError as error:
                raise KIT.damaged() from error
            self._held = (chunk_number, clear)
        return self._held[1]
