"""Keeping videos and their contact sheets in the study."""

from collections.abc import Collection, Mapping
from functools import partial
from math import ceil
from pathlib import Path

import av

from baseliner.files import atomic_file, sha256_of
from baseliner.ids import file_name_part, new_id
from baseliner.progress import Progress, unreported
from baseliner.study import Study
from baseliner.study.schema import Video
from baseliner.study.threads import N_CORES, N_WORKERS
from baseliner.video.contact_sheet import ContactSheet
from baseliner.video.decoding import Decoder
from baseliner.video.parallel import Advance, run_all
from baseliner.video.prepare import prepare, reading
from baseliner.video.survey import open_video, picture_of, survey
from baseliner.video.unusable import UnusableVideoError, pictureless, unreadable

_MAX_THREADS = 16  # FFmpeg advises no more.


def add_video(study: Study, source: Path, by_source: dict[str, Video]) -> Video:
    """Prepare the file unless `by_source` shows that this was done before, and note it there."""
    digest = _digest(source)
    return _known(study, digest, by_source) or _store(study, source, digest, by_source)


def add_videos(
    study: Study, sources: Collection[Path], by_source: dict[str, Video], progress: Progress
) -> dict[Path, Video | UnusableVideoError]:
    """`add_video` for many at once. If cancelled, `by_source` holds those that were finished."""
    digests = run_all(
        lambda source, _: _digest(source),
        dict.fromkeys(sources, 1),
        lambda _, total: progress(0, total),
    )
    new = {
        digest: source
        for source, digest in digests.items()
        if isinstance(digest, str) and not _known(study, digest, by_source)
    }
    sizes = {digest: source.stat().st_size for digest, source in new.items()}
    total = sum(sizes.values()) or 1

    def store(digest: str, advance: Advance) -> Video:
        # Threads within one file cost more than they give once every core has a file.
        n_threads = ceil(N_CORES * max(sizes[digest] / total, 1 / N_WORKERS))
        return _store(study, new[digest], digest, by_source, advance, min(n_threads, _MAX_THREADS))

    made = run_all(store, sizes, progress)
    return {
        source: made.get(digest) or by_source[digest] if isinstance(digest, str) else digest
        for source, digest in digests.items()
    }


def place_sheets(
    study: Study, videos: Mapping[str, Video], progress: Progress = unreported
) -> dict[str, Path | UnusableVideoError]:
    """Give each task its video's contact sheet, and draw those that are absent."""
    stored = {task_id: study.video_path(video.sha256) for task_id, video in videos.items()}
    absent = {path: 1 for path in stored.values() if not _sheet_beside(path).is_file()}
    failures = run_all(_draw_sheet, absent, progress)
    return {
        task_id: failures.get(path) or _named_copy(study, task_id, _sheet_beside(path))
        for task_id, path in stored.items()
    }


def _digest(source: Path) -> str:
    try:
        return sha256_of(source)
    except OSError as error:
        raise unreadable(source.name, error.strerror) from error


def _known(study: Study, digest: str, by_source: dict[str, Video]) -> Video | None:
    known = by_source.get(digest)
    return known if known and study.video_path(known.sha256).is_file() else None


def _store(
    study: Study,
    source: Path,
    digest: str,
    by_source: dict[str, Video],
    advance: Advance = lambda _: None,
    n_threads: int = 0,
) -> Video:
    scratch, sheet = study.video_path(f".{new_id()}"), ContactSheet()
    try:
        with atomic_file(scratch) as file:
            duration_ms = prepare(source, file, partial(_see, sheet, advance), n_threads)
        video = Video(
            sha256=sha256_of(scratch),
            size=scratch.stat().st_size,
            duration_ms=duration_ms,
            source_sha256=digest,
        )
        sheet.save(_sheet_beside(study.video_path(video.sha256)))
        scratch.replace(study.video_path(video.sha256))
    finally:
        scratch.unlink(missing_ok=True)
    by_source[digest] = video
    return video


def _see(
    sheet: ContactSheet,
    advance: Advance,
    frame: av.VideoFrame,
    at: float,
    duration: float,
    aspect: float,
) -> None:
    advance(at / (duration or 1))
    sheet.see(frame, at, duration, aspect)


def _sheet_beside(video: Path) -> Path:
    """Kept by video as well as by task, so that a task whose video changes gets the right one."""
    return video.with_suffix(".jpg")


def _draw_sheet(video: Path, advance: Advance) -> None:
    sheet = ContactSheet()
    with reading(video), open_video(video) as reader:
        found, picture = survey(video), picture_of(reader, video.name)
        decoder, aspect = Decoder(picture, video.name, found.start), picture.sample_aspect_ratio
        for packet in reader.demux(picture):
            for at, frame in decoder.frames(packet):
                _see(sheet, advance, frame, float(at), float(found.duration), float(aspect or 1))
    sheet.save(_sheet_beside(video))
    if not _sheet_beside(video).is_file():
        raise pictureless(video.name)


def _named_copy(study: Study, task_id: str, sheet: Path) -> Path:
    path = study.folder / "contact-sheets" / f"{file_name_part(task_id)}.jpg"
    content = sheet.read_bytes()
    if not path.is_file() or path.read_bytes() != content:
        with atomic_file(path) as file:
            file.write(content)
    return path
