"""Sets the demo up, steps aside for the participant's window, and comes back with the export."""

from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget

from baseliner.analysis import Findings
from baseliner.demo import Demo
from baseliner.ui.application import start_application
from baseliner.ui.background import Worker
from baseliner.ui.demo.findings_page import FindingsPage
from baseliner.ui.participant import ParticipantWindow
from baseliner.ui.widgets import centred, frame, label, logo, progress_bar


class DemoWindow(QStackedWidget):
    def __init__(self, folder: Path | None = None):
        super().__init__()
        self.setWindowTitle(self.tr("Baseliner demo"))
        self.demo, self._worker = Demo(folder), Worker(self)
        self.participant: ParticipantWindow | None = None
        self._status = label(self.tr("Drawing three videos and setting up a small study…"))
        self._progress = progress_bar()
        self._worker.progressed.connect(self._on_progress)
        title = label(self.tr("Baseliner demo"), "title")
        self.addWidget(frame("", centred(logo(), title, self._status, self._progress)))
        self.findings = FindingsPage(self.demo.export_folder)
        self.findings.judged.connect(self._judge)
        self.addWidget(self.findings)
        self.resize(720, 420)
        self._worker.run(self.demo.prepare, lambda _: self._play(), self._on_failed)

    def _on_progress(self, done: int, total: int) -> None:
        self._progress.setRange(0, total)
        self._progress.setValue(done)

    def _play(self) -> None:
        workplace = self.demo.open_workplace()
        self.participant = ParticipantWindow(workplace)
        self.participant.finished.connect(lambda: self._conclude(workplace.results_path))
        self.participant.closed.connect(self._on_participant_closed)
        self.participant.show()
        self.hide()

    def _conclude(self, results_file: Path) -> None:
        assert self.participant is not None
        self._status.setText(self.tr("Collecting your results file, grading and exporting…"))
        self._progress.setRange(0, 0)
        self.setGeometry(self.participant.geometry())
        self.show()
        self.participant.close()
        self._worker.run(lambda _: self.demo.conclude(results_file), self._show, self._on_failed)

    def _judge(self, attempt_id: str, correct: bool) -> None:
        self._worker.run(
            lambda _: self.demo.judge(attempt_id, correct), self._show, self._on_failed
        )

    def _show(self, findings: Findings) -> None:
        self.findings.present(findings)
        self.setCurrentWidget(self.findings)

    def _on_failed(self, cause: str) -> None:
        self._status.setText(cause)
        self._progress.hide()
        self.setCurrentIndex(0)

    def _on_participant_closed(self) -> None:
        if self.isHidden():
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._worker.shut_down()
        self.demo.close()
        event.accept()


def run_demo() -> None:
    application = start_application()
    window = DemoWindow()
    window.show()
    application.exec()
