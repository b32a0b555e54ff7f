"""What opens when Baseliner is started with no command."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from baseliner.errors import BaselinerError, describe
from baseliner.kit import SUFFIX
from baseliner.sitting import Workplace
from baseliner.ui.application import start_application
from baseliner.ui.dialogs import tell
from baseliner.ui.participant import ParticipantWindow
from baseliner.ui.widgets import button, centred, label, picture, row


class StartWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Baseliner")
        self.successor: QWidget | None = None
        self.setLayout(
            centred(
                picture("movie-search"),
                label("Baseliner", "title"),
                label(self.tr("Taking part in a study? Open the kit that you were sent.")),
                row(
                    button(self.tr("Open a kit…"), self._choose_kit, "primary", "folder-open"),
                    button(self.tr("Try the demo"), self._open_demo),
                    None,
                ),
                label(self.tr("To run a study, start with: baseliner --help"), "muted"),
            )
        )
        self.resize(640, 380)

    def open_kit(self, path: Path) -> None:
        try:
            workplace = Workplace(path)
        except (BaselinerError, OSError) as error:
            tell(self, self.tr("The kit cannot be opened"), describe(error))
            return
        window = ParticipantWindow(workplace)
        window.closed.connect(workplace.close)
        self._give_way_to(window)

    def _choose_kit(self) -> None:
        kinds = self.tr("Kits (*{suffix});;All files (*)").format(suffix=SUFFIX)
        path, _ = QFileDialog.getOpenFileName(self, self.tr("Open a kit"), filter=kinds)
        if path:
            self.open_kit(Path(path))

    def _open_demo(self) -> None:
        # Only now, since the demo brings in the coordinator's libraries.
        from baseliner.ui.demo import DemoWindow

        self._give_way_to(DemoWindow())

    def _give_way_to(self, window: QWidget) -> None:
        self.successor = window
        window.show()
        self.close()


def run_start_window() -> None:
    application = start_application()
    window = StartWindow()
    window.show()
    application.exec()
