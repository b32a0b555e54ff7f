"""Watching a folder, such as a synced one, for results files."""

from contextlib import suppress
from pathlib import Path

from baseliner.collection.inbox import collectable_in, visible_files
from baseliner.collection.results_files import Outcomes, collect
from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.progress import Progress, unreported
from baseliner.study import Study
from baseliner.study.audit import Action, note


def set_watched_folder(study: Study, folder: Path | None) -> None:
    """The coordinator's window goes on watching it each time that it opens."""
    with study.writing() as session:
        study.record(session).watched_folder = str(folder.absolute()) if folder else ""
        note(session, Action.WATCHED_FOLDER, folder=folder and folder.name)


class Watch:
    """It looks rather than listens, since synced and network folders give no reliable signal."""

    def __init__(self, study: Study, folders: list[Path]):
        self._study, self.folders = study, folders
        self._before: dict[Path, tuple[int, int]] = {}
        self._done: dict[Path, tuple[int, int]] = {}

    def arrivals(self) -> list[Path]:
        """Files that are new or changed, and have stopped growing since the last look."""
        now = {}
        for folder in self.folders:
            if not folder.is_dir():
                raise BaselinerError(tr("{folder} is not a folder.").format(folder=folder))
            for path in visible_files(folder):
                with suppress(OSError):  # It was moved just now.
                    now[path] = ((found := path.stat()).st_size, found.st_mtime_ns)
        steady = [
            path for path in now if self._done.get(path) != now[path] == self._before.get(path)
        ]
        self._before, ready = now, []
        for path in steady:
            with suppress(OSError):
                if collectable_in(path):
                    ready.append(path)
                else:
                    self._done[path] = now[path]
        return ready

    def take(self, paths: list[Path], progress: Progress = unreported) -> Outcomes:
        """A file that is refused is tried again once it changes."""
        outcomes = collect(self._study, paths, progress)
        self._done |= {path: self._before[path] for path in paths if path in self._before}
        return outcomes
