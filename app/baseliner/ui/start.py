"""What opens with no command: the participant's welcome, and a coordinator's choices."""

from pathlib import Path

from baseliner import locations
from baseliner.preferences import STUDIES, note_recent
from baseliner.ui.application import start_application
from baseliner.ui.dialogs import tell
from baseliner.ui.participant.welcome import Welcome
from baseliner.ui.widgets import Part, button, label, row


class StartWindow(Welcome):
    """It imports the coordinator's side, which is slow to load, only once that is chosen."""

    def open_study(self, folder: Path) -> None:
        from baseliner.study.layout import is_study
        from baseliner.ui.coordinator import CoordinatorWindow

        if not is_study(folder):
            text = self.tr("{folder} is not a study: it has no {name}.")
            tell(
                self,
                self.tr("The study cannot be opened"),
                text.format(folder=folder, name="study.sqlite"),
            )
            return
        note_recent(locations.data_folder(), STUDIES, folder)
        self._give_way_to(CoordinatorWindow(folder))

    def _further_choices(self) -> list[Part]:
        return [
            label(self.tr("Running a study?")),
            row(
                button(self.tr("New study…"), self._new_study, icon="plus"),
                button(self.tr("Open a study…"), self._choose_study, icon="folder-outline"),
                button(self.tr("Try the demo"), self._open_demo),
                None,
            ),
            *self._recent(STUDIES, self.open_study),
        ]

    def _new_study(self) -> None:
        from baseliner.ui.coordinator.new_study import NewStudy

        NewStudy(self, self.open_study)

    def _choose_study(self) -> None:
        from baseliner.ui.coordinator.forms import pick_folder

        pick_folder(self, self.tr("The study's folder"), self.open_study)

    def _open_demo(self) -> None:
        from baseliner.ui.demo import DemoWindow

        self._give_way_to(DemoWindow())


def run_start_window(study: Path | None = None) -> None:
    application = start_application()
    window = StartWindow()
    if study:
        window.open_study(study)
    else:
        window.show()
    application.exec()
