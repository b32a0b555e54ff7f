"""The demo takes the same steps as a coordinator, with bots as the other four participants."""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from string import Template

from baseliner import locations
from baseliner.analysis import Findings
from baseliner.assignment import assign
from baseliner.collection import collect_one
from baseliner.demo import scenes
from baseliner.demo.site import HOST, Site
from baseliner.export import export
from baseliner.files import held_alone
from baseliner.grading import grade, set_verdicts
from baseliner.kit import SUFFIX
from baseliner.language import tr
from baseliner.packing import write_kits
from baseliner.participants import add_participants
from baseliner.progress import Progress, unreported
from baseliner.simulation import simulate
from baseliner.sitting import Workplace
from baseliner.study import Study
from baseliner.tasks import import_tasks

YOU = "P001"
_SOURCE = locations.shipped("study_config", "demo")


class Demo:
    """An unfinished demo is taken up again. A finished one makes way for a new one."""

    site: Site

    def __init__(self, folder: Path | None = None):
        self.folder = folder or locations.data_folder() / "demo"
        self.export_folder = self.folder / "export"
        self._study, self._port = self.folder / "study", self.folder / "port"
        self._opened = ExitStack()

    def prepare(self, progress: Progress = unreported) -> None:
        lock = self.folder.with_suffix(".lock")
        self._opened.enter_context(
            held_alone(lock, tr("The demo is already open in another window."))
        )
        is_over = self.export_folder.exists() or any(self.folder.glob("journals/*/withdrawn"))
        if self._port.is_file() and not is_over:
            # The kit names the site's port, so the demo can only go on if that is still free.
            with suppress(OSError):
                self._serve(int(self._port.read_bytes()))
                return
        self._serve(0)
        self._build(progress)
        self._port.write_bytes(b"%d" % self.site.server_port)

    def open_workplace(self) -> Workplace:
        kit = next(self.folder.glob(f"kits/*{SUFFIX}"))
        workplace = Workplace(kit, data_folder=self.folder, results_folder=self.folder / "sent")
        return self._opened.enter_context(workplace)

    def conclude(self, results_file: Path) -> Findings:
        study = Study(self._study)
        with results_file.open("rb") as file:
            collect_one(study, file)
        grade(study)
        return export(study, self.export_folder).findings

    def judge(self, attempt_id: str, correct: bool) -> Findings:
        study = Study(self._study)
        set_verdicts(study, [attempt_id], correct, grader=YOU)
        return export(study, self.export_folder).findings

    def close(self) -> None:
        self._opened.close()

    def _serve(self, port: int) -> None:
        self.site = Site(port)
        self._opened.callback(self.site.close)

    def _build(self, progress: Progress) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)
        videos, n_steps = self.folder / "videos", len(scenes.SCENES) + 1
        videos.mkdir(parents=True)
        for done, task_id in enumerate(scenes.SCENES):
            progress(done, n_steps)
            scenes.render(task_id, videos / f"{task_id}.mp4")
        progress(n_steps - 1, n_steps)
        study = Study.create(self._study)
        settings = Template((_SOURCE / "study.toml").read_text(encoding="utf-8"))
        filled = settings.substitute(site=self.site.address, host=HOST)
        (self._study / "study.toml").write_text(filled, encoding="utf-8")
        shutil.copytree(_SOURCE / "texts", self._study / "texts", copy_function=shutil.copyfile)
        import_tasks(study, _SOURCE / "tasks.csv", videos)
        add_participants(study, study.settings.design.attempts_per_task)
        assign(study, seed=1)
        simulate(study, seed=1, skip=[YOU])
        write_kits(study, self.folder / "kits", [YOU])
