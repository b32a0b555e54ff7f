"""A participant's folder on their own computer: journal, cookies and downloads."""

import os
import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Self

from baseliner import locations
from baseliner.errors import BaselinerError
from baseliner.files import atomic_file, held_alone
from baseliner.ids import derived_id, file_name_part
from baseliner.journal import SUFFIX, Journal, Kind, Snapshot, receipt_for, seal_results
from baseliner.kit import Kit, KitVideo, VideoReader
from baseliner.language import recordable, tr
from baseliner.progress import Progress
from baseliner.sitting.entries import Entry
from baseliner.sitting.moves import Sitting
from baseliner.trail import bundle

_WITHDRAWN, _CHOSEN_FOLDERS = "withdrawn", "results-folders"


class Workplace:
    """Found by the ids inside the kit, so a renamed or copied kit leads to the same journal."""

    def __init__(
        self, kit_path: Path, *, data_folder: Path | None = None, results_folder: Path | None = None
    ):
        kit = Kit.open(kit_path)
        manifest = kit.envelope.manifest
        study_id, participant_id = manifest.study_id, manifest.participant_id
        root = data_folder or locations.data_folder()
        self.folder = root / "journals" / derived_id(study_id, participant_id)
        self.screenshots = self.folder / "screenshots"
        with ExitStack() as opened:
            in_use = tr(
                "Your tasks are already open in another Baseliner window. Use that one, or close "
                "it and open this kit again."
            )
            opened.enter_context(held_alone(self.folder / "in-use.lock", in_use))
            if (self.folder / _WITHDRAWN).exists():
                raise BaselinerError(tr("You have withdrawn from this study on this computer."))
            journal = Journal(self.folder / "journal.sqlite", study_id, participant_id)
            opened.callback(journal.close)
            self.sitting = Sitting(journal, kit.envelope, kit.path)
            self._opened = opened.pop_all()
        name = f"results-{file_name_part(participant_id)}-{journal.identity.journal_id[:6]}{SUFFIX}"
        self.results_path = self._results_folders()[-1] / name
        if results_folder:
            self.results_path = results_folder / name
            with suppress(OSError):  # A full disk must not keep the window from saying so.
                self.choose_results_folder(results_folder)
        self.has_withdrawn = False

    def downloads(self, entry: Entry) -> Path:
        return self.folder / "downloads" / f"task-{entry.task.position}"

    def choose_results_folder(self, folder: Path) -> None:
        """It is remembered, so that a synced folder keeps getting the newest file."""
        self.results_path, known = folder / self.results_path.name, self._results_folders()
        if known[-1] != folder.absolute():
            with atomic_file(self.folder / _CHOSEN_FOLDERS) as file:
                file.write(b"\0".join(map(os.fsencode, [*known[1:], folder.absolute()])))

    def _results_folders(self) -> list[Path]:
        """Each that may hold a results file, the present one last."""
        path = self.folder / _CHOSEN_FOLDERS
        chosen = path.read_bytes().split(b"\0") if path.is_file() else []
        return [locations.results_folder(), *(Path(os.fsdecode(each)) for each in chosen)]

    def video_opener(self, video: KitVideo) -> Callable[[Progress], VideoReader]:
        """Work for another thread: find the video in a kit that is still there, and check it."""
        paths = [
            self.sitting.journal.kit_path(manifest.kit_id)
            for manifest in reversed(self.sitting.manifests)
            if video in manifest.videos
        ]
        return partial(_open_video, paths, video)

    @property
    def has_results(self) -> bool:
        return self.sitting.is_recording and not self.has_withdrawn

    def write_results(self) -> Path:
        """Any thread may call this."""
        self._seal(self.sitting.journal.snapshot())
        return self.results_path

    def receipt(self) -> str:
        entries, sender = self.sitting.entries, self.sitting.journal.identity.participant_id
        return receipt_for(sender, sorted(event for each in entries for event in each.events))

    def withdraw(self) -> None:
        """Turn the results file into a notice that holds no work, and erase what is kept here."""
        sitting = self.sitting
        with closing(Journal(None, *sitting.journal.identity[:2])) as notice:
            notice.keep_kit(sitting.envelope.manifest.kit_id, sitting.envelope.raw, None)
            notice.append(Kind.WITHDREW, None, {})
            self._seal(notice.snapshot())
        self.has_withdrawn = True
        (self.folder / _WITHDRAWN).touch()  # Or withdrawing would buy a second viewing.
        sitting.journal.close()
        for folder in self._results_folders():
            with suppress(OSError):  # It may be on a drive that is gone.
                (folder / self._screenshots_file.name).unlink(missing_ok=True)
                if not folder.samefile(self.results_path.parent):
                    (folder / self.results_path.name).unlink(missing_ok=True)
        for each in self.folder.iterdir():
            if each.is_dir():
                shutil.rmtree(each, ignore_errors=True)
            elif each.name.startswith(("journal.", _CHOSEN_FOLDERS)):
                each.unlink()

    def _seal(self, snapshot: Snapshot) -> None:
        sealed = seal_results(snapshot, self.sitting.study_key)
        with atomic_file(self.results_path) as file:
            file.write(sealed)

    @property
    def _screenshots_file(self) -> Path:
        name = self.results_path.stem.replace("results", "screenshots", 1) + bundle.SUFFIX
        return self.results_path.with_name(name)

    def write_screenshots(self, progress: Progress) -> Path:
        """Beside the results file. Any thread may call this."""
        pictures, sitting = bundle.bundled_in(self.screenshots), self.sitting
        sender = sitting.journal.identity.participant_id
        return bundle.write_bundle(
            self._screenshots_file, pictures, sender, sitting.study_key, progress
        )

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _open_video(paths: list[Path], video: KitVideo, progress: Progress) -> VideoReader:
    for kit in (Kit.open(path) for path in paths if path.is_file()):
        if video in kit.envelope.manifest.videos:
            reader = kit.read_video(video)
            try:
                reader.verify(progress)
            except BaseException:
                reader.close()
                raise
            return reader
    text = recordable(
        "The video is in the kit {name}, which was moved, deleted or replaced. "
        "If you still have it, close Baseliner and open that kit again."
    )
    raise BaselinerError(text.format(name=paths[0].name))
