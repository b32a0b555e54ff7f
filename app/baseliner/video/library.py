"""Finding a task's video, and keeping it in the study."""

from pathlib import Path, PureWindowsPath

from baseliner.errors import BaselinerError
from baseliner.files import atomic_file, sha256_of
from baseliner.ids import new_id
from baseliner.phrases import some_of
from baseliner.study import Study
from baseliner.study.schema import Video
from baseliner.tables.cells import id_key
from baseliner.video.prepare import UnusableVideoError, prepare

_SUFFIXES = {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".flv", ".wmv", ".mpg", ".ts", ".ogv"}


class VideoFolder:
    def __init__(self, folder: Path):
        if not folder.is_dir():
            raise BaselinerError(f"The video folder {folder} does not exist.")
        self._by_name: dict[str, list[Path]] = {}
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in _SUFFIXES:
                for name in (path.name, path.stem):
                    self._by_name.setdefault(id_key(name), []).append(path)

    def find(self, task_id: str, file_name: str) -> Path:
        """The file that the sheet names; if it names none, the one named after the task."""
        name = PureWindowsPath(file_name).name
        found = self._by_name.get(id_key(name or task_id))
        if not found:
            raise UnusableVideoError(f"there is no file {name or task_id + '.mp4'}")
        if len(found) > 1:
            raise UnusableVideoError(f"several files fit ({some_of(path.name for path in found)})")
        return found[0]


def add_video(study: Study, source: Path, by_source: dict[str, Video]) -> Video:
    """Prepare the file unless `by_source` shows that this was done before, and note it there."""
    source_sha256 = sha256_of(source)
    known = by_source.get(source_sha256)
    if known and study.video_path(known.sha256).is_file():
        return known
    scratch = study.video_path(f".{new_id()}")
    try:
        with atomic_file(scratch) as file:
            duration_ms = prepare(source, file)
        video = Video(
            sha256=sha256_of(scratch),
            size=scratch.stat().st_size,
            duration_ms=duration_ms,
            source_sha256=source_sha256,
        )
        scratch.replace(study.video_path(video.sha256))
    finally:
        scratch.unlink(missing_ok=True)
    by_source[source_sha256] = video
    return video
