"""The first window of someone who has not yet opened a kit."""

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from baseliner import locations
from baseliner.errors import BaselinerError, describe
from baseliner.kit import SUFFIX
from baseliner.preferences import KITS, note_recent, recent
from baseliner.sitting import Workplace
from baseliner.ui.application import start_application
from baseliner.ui.dialogs import tell
from baseliner.ui.help import help_button
from baseliner.ui.participant.window import ParticipantWindow
from baseliner.ui.widgets import Part, button, centred, label, logo, row


class Welcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Baseliner")
        self.successor: QWidget | None = None
        open_kit = button(self.tr("Open a kit…"), self._choose_kit, "primary", "folder-open")
        self.setLayout(
            centred(
                row(logo(), None, help_button()),
                label("Baseliner", "title"),
                label(self.tr("Taking part in a study? Open the kit that you were sent.")),
                row(open_kit, None),
                *self._recent(KITS, self.open_kit),
                *self._further_choices(),
            )
        )
        self.resize(640, 460)
        open_kit.setFocus()

    def open_kit(self, path: Path) -> None:
        try:
            workplace = Workplace(path)
        except (BaselinerError, OSError) as error:
            shown = self.successor if self.successor and self.isHidden() else self
            tell(shown, self.tr("The kit cannot be opened"), describe(error))
            return
        note_recent(locations.data_folder(), KITS, path)
        window = ParticipantWindow(workplace)
        window.closed.connect(workplace.close)
        self._give_way_to(window)

    def _further_choices(self) -> list[Part]:
        return []

    def _recent(self, kind: str, on_chosen: Callable[[Path], None]) -> list[Part]:
        return [
            row(
                button(each.name.replace("&", "&&"), partial(on_chosen, each), icon="history"), None
            )
            for each in recent(locations.data_folder(), kind)
        ]

    def _choose_kit(self) -> None:
        kinds = self.tr("Kits (*{suffix});;All files (*)").format(suffix=SUFFIX)
        path, _ = QFileDialog.getOpenFileName(self, self.tr("Open a kit"), filter=kinds)
        if path:
            self.open_kit(Path(path))

    def _give_way_to(self, window: QWidget) -> None:
        if self.successor:
            self.successor.close()
        self.successor = window
        window.show()
        self.close()


def run_welcome(kit: Path | None) -> None:
    application = start_application()
    window = Welcome()
    application.file_opened.connect(window.open_kit)
    if kit:
        window.open_kit(kit)
    if window.successor is None:
        window.show()
    gc.freeze()  # Or each full collection walks all that was imported, and the window stutters.
    application.exec()
