"""The kit file: a framed envelope, then each video in separately encrypted chunks.

Chunks let the player start anywhere without a readable copy ever reaching the disk.
"""

import hashlib
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import nacl.exceptions
from nacl.bindings import crypto_secretbox_easy
from nacl.secret import SecretBox

from baseliner.errors import BaselinerError
from baseliner.files import atomic_file
from baseliner.kit.manifest import KIT, Envelope, KitVideo
from baseliner.kit.parts import Parts, write_parts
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


def write_kit(
    path: Path, envelope: Envelope, find_video: Callable[[str], Path], max_bytes: int = 0
) -> list[Path]:
    """One file, or parts named after it if it would be larger than a `max_bytes` above zero."""
    blocks = _blocks(envelope, find_video)
    total = len(KIT.wrap(envelope.raw)) + sum(map(_stored_size, envelope.manifest.videos))
    if 0 < max_bytes < total:
        fingerprint = hashlib.blake2b(envelope.raw, digest_size=16).digest()
        return write_parts(path, blocks, fingerprint, total, max_bytes)
    with atomic_file(path) as file:
        file.writelines(blocks)
    return [path]


def _blocks(envelope: Envelope, find_video: Callable[[str], Path]) -> Iterator[bytes]:
    yield KIT.wrap(envelope.raw)
    for number, video in enumerate(envelope.manifest.videos):
        source, digest, chunks = find_video(video.sha256), hashlib.sha256(), _chunks(video)
        with source.open("rb") as clear:
            for chunk_number in chunks:
                chunk = clear.read(CHUNK)
                digest.update(chunk)
                # Before the last block, after which the writer of parts asks for no more.
                if chunk_number == chunks[-1] and digest.hexdigest() != video.sha256:
                    raise BaselinerError(
                        f"{source} has changed since it was imported. "
                        "Delete it and import the tasks' videos again."
                    )
                # SecretBox.encrypt gives the same bytes, but copies them twice more.
                yield crypto_secretbox_easy(
                    chunk, _nonce(number, chunk_number), envelope.content_key
                )


@dataclass(frozen=True)
class Kit:
    path: Path
    """The file, or any one of its parts."""
    envelope: Envelope
    _parts: Parts
    _offsets: dict[KitVideo, int]

    @classmethod
    def open(cls, path: Path) -> "Kit":
        path = path.resolve()
        parts = Parts.find(path)
        with parts.open() as file:
            envelope = Envelope.open(KIT.read(file))
            offsets, end = {}, file.tell()
        for video in envelope.manifest.videos:
            offsets[video] = end
            end += _stored_size(video)
        if parts.total < end:
            raise KIT.cut_short()
        # A copy that was cut short, and passed over, is likely to be deleted.
        return cls(path if path in parts.paths else parts.paths[0], envelope, parts, offsets)

    def read_video(self, video: KitVideo) -> "VideoReader":
        number = self.envelope.manifest.videos.index(video)
        box = SecretBox(self.envelope.content_key)
        return VideoReader(self._parts.open(), self._offsets[video], number, video, box)


class VideoReader:
    """Random access to one video of a kit."""

    def __init__(self, file: BinaryIO, offset: int, number: int, video: KitVideo, box: SecretBox):
        self.video = video
        self._file = file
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
