"""Starting Qt the same way for every window."""

import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QLoggingCategory, Qt, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from baseliner import locations
from baseliner.errors import describe
from baseliner.language import tr
from baseliner.preferences import Preferences
from baseliner.ui.appearance import apply_preferences
from baseliner.ui.dialogs import tell


class Application(QApplication):
    file_opened = Signal(Path)
    """macOS tells of a double-click this way, where others start the program with an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def prepare_process() -> None:
    """What must be settled before Qt starts."""
    if sys.platform == "linux" and os.geteuid() == 0:
        # Chromium will not start as root with its sandbox on. Everyone else keeps it.
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")
    if "fcitx" in os.environ.get("QT_IM_MODULE", "") + os.environ.get("XMODIFIERS", ""):
        # Qt's wheels have no plugin for Fcitx, which also speaks IBus's protocol.
        os.environ["QT_IM_MODULE"] = "ibus"
        os.environ.setdefault("IBUS_USE_PORTAL", "1")
    elif "ibus" in os.environ.get("XMODIFIERS", "") and "WAYLAND_DISPLAY" not in os.environ:
        os.environ.setdefault("QT_IM_MODULE", "ibus")
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")


def start_application() -> Application:
    prepare_process()
    application = Application(["Baseliner"])
    application.setDesktopFileName("baseliner")
    apply_preferences(Preferences.load(locations.data_folder()))
    sys.excepthook = _report
    # Qt's loop would sit on Ctrl+C. Dying at once is safe, since every event is committed.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    print(f"Error: {describe(error)}", file=sys.stderr)
    if QApplication.activeModalWidget() is None:
        tell(QApplication.activeWindow(), tr("Something went wrong"), describe(error))
