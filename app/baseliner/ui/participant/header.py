"""The bar at the top: where the participant is, and what they can do from anywhere."""

from functools import partial
from math import ceil

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu

from baseliner.language import LANGUAGES, current_language, tr
from baseliner.sitting import Sitting, Step
from baseliner.ui import theme
from baseliner.ui.help import help_button
from baseliner.ui.widgets import button, drop_down, label, logo, progress_bar, row, tool_button


class Header(QFrame):
    break_wanted = Signal()
    problem_reported = Signal()
    preferred = Signal(str, str)
    """A field of the preferences, and its new value."""
    check_wanted = Signal()
    data_wanted = Signal()
    withdrawal_wanted = Signal()

    def __init__(self, sitting: Sitting):
        super().__init__()
        self.setProperty("role", "bar")
        self.setFixedHeight(52)
        self._sitting, manifest = sitting, sitting.manifests[-1]
        self.step, self._done = label(role="muted", wrap=False), progress_bar()
        self._done.setRange(0, len(sitting.entries))
        self._done.setFixedWidth(140)
        self.report = button(
            self.tr("Something is broken"), self.problem_reported.emit, icon="flag-outline"
        )
        self.take_break = button(
            self.tr("Take a break"), self.break_wanted.emit, icon="coffee-outline"
        )
        other = next(code for code in LANGUAGES if code != current_language())
        self.language = button(
            LANGUAGES[other], partial(self.preferred.emit, "language", other), icon="translate"
        )
        self.help = help_button()
        self.more = tool_button("dots-vertical", self.tr("More"), self._show_menu)
        self.alarm = label(self.tr("REVIEW KIT: holds answers"), "alarm", wrap=False, shrinks=False)
        parts = row(
            logo(28),
            label(tr(manifest.protocol.title), "heading", wrap=False),
            label(manifest.participant_id, "muted", wrap=False),
            self.alarm,
            None,
            *(self.step, self._done, self.report, self.take_break, self.language),
            *(self.help, self.more),
            spacing=12,
        )
        parts.setContentsMargins(16, 0, 16, 0)
        self.setLayout(parts)

    def present(self) -> None:
        sitting, entry, total = self._sitting, self._sitting.current, len(self._sitting.entries)
        if entry is None:
            text = self.tr("{n} of {total} done").format(n=sitting.n_done, total=total)
        elif entry.is_practice:
            text = self.tr("Practice, not counted")
        else:
            text = self.tr("Task {n} of {total}").format(
                n=sitting.entries.index(entry) + 1, total=total
            )
        if entry and sitting.at_work and (left := entry.seconds_left) is not None:
            text += "  ·  " + self.tr("{minutes} min left").format(minutes=ceil(left / 60))
        shown = entry or sitting.upcoming
        self.alarm.setVisible(
            shown.manifest.holds_references if shown else sitting.envelope.manifest.holds_references
        )
        self.step.setText(text)
        self._done.setValue(sitting.n_done)
        for each in (self.report, self.take_break):
            each.setVisible(sitting.at_work)
        # Changing either makes the window anew, which must not happen under a video or a page.
        for other in (self.language, self.more):
            other.setVisible(not sitting.at_work)

    def _show_menu(self) -> None:
        menu, sitting = QMenu(self), self._sitting
        menu.aboutToHide.connect(menu.deleteLater)
        for look, text in theme.looks().items():
            menu.addAction(text, partial(self.preferred.emit, "look", look))
        if sitting.is_recording:
            menu.addSeparator()
            check = menu.addAction(self.tr("Check picture and sound"), self.check_wanted.emit)
            check.setEnabled(
                sitting.current is None and sitting.admission.next_step != Step.CONSENT
            )
            menu.addAction(self.tr("What is recorded about you"), self.data_wanted.emit)
            menu.addAction(self.tr("Withdraw from the study…"), self.withdrawal_wanted.emit)
        drop_down(menu, self.more)
