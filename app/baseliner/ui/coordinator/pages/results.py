"""The figures, models beside people, the report and the export."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from baseliner.analysis import Findings
from baseliner.analysis.wording import (
    baseline_line,
    detail_lines,
    headline,
    model_remarks,
    simulation_warning,
)
from baseliner.language import tr
from baseliner.oversight import Overview
from baseliner.oversight.next_steps import Step
from baseliner.phrases import percent, signed
from baseliner.progress import Progress
from baseliner.study import Study
from baseliner.ui.coordinator.forms import (
    Entry,
    Sheet,
    ask_form,
    choose,
    pick_file,
    pick_folder,
    rescored_box,
)
from baseliner.ui.coordinator.listing import Col, Listing
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages.page import Page, say_in, tabs
from baseliner.ui.coordinator.report_view import ReportView
from baseliner.ui.dialogs import confirm
from baseliner.ui.widgets import button, column, frame, label, row

if TYPE_CHECKING:
    from baseliner.analysis.comparison import Compared
    from baseliner.analysis.headline import Headline


def _headline_of(findings: Findings, study: Study) -> "Headline":
    from baseliner.analysis.headline import headline_of  # NumPy is slow to import.

    with study.reading() as session:
        return headline_of(session, findings)


class ResultsPage(Page):
    def __init__(self, office: Office):
        super().__init__(office)
        self.baseline, self.figures = label(role="heading", copyable=True), label(copyable=True)
        self._simulated, self.report = label(role="banner"), ReportView()
        columns = [
            Col(tr("Model"), lambda each: each.name, 190),
            Col(tr("Accuracy"), lambda each: each.score.accuracy, 100, percent),
            Col(
                tr("Points above people"),
                lambda each: each.difference and each.difference.value,
                165,
                lambda it: signed(100 * it, 1),
            ),
            Col(tr("Remarks"), lambda each: " ".join(model_remarks(each))),
        ]
        empty = tr("Import models' answers: a table, VideoDR's predictions.json or an Inspect log.")
        self.models = models = Listing["Compared"](
            tr("Models"), columns, lambda each: each.name, empty
        )
        for_models = row(
            button(
                tr("Import models…"),
                partial(pick_file, self, tr("Models' answers"), "", self._import),
                icon="table-arrow-left",
            ),
            None,
            models.action(tr("Verdicts…"), self._choose_verdicts),
            models.action(tr("Replay…"), self._choose_replay),
            models.action(tr("Remove…"), self._remove),
        )
        figures = frame("card", column(self.baseline, self.figures, margin=16))
        self.tabs = tabs(
            {
                tr("Figures"): column(figures, for_models, (models, 1)),
                tr("Report"): column(self.report),
            }
        )
        self.tabs.currentChanged.connect(self._show_report)
        actions = [
            button(
                tr("Write the report…"),
                partial(pick_folder, self, tr("A folder for the report"), self._write_report),
                icon="file-chart-outline",
            ),
            button(tr("Export…"), self._ask_to_export, icon="database-export-outline"),
        ]
        self.lay_out(tr("Results"), [*actions], self._simulated, (self.tabs, 1))

    def present(self, overview: Overview) -> None:
        say_in(self._simulated, simulation_warning(overview.findings))
        self.baseline.setText(baseline_line(overview.findings))
        self.office.read(partial(_headline_of, overview.findings), self._show_headline)
        self._show_report()

    def follow(self, step: Step) -> None:
        if step == Step.EXPORT:
            self._ask_to_export()

    def take_drop(self, path: Path, *, is_table: bool) -> bool:
        if is_ours := is_table or path.suffix.lower() == ".eval":
            self._import(path)
        return is_ours

    def _show_headline(self, found: "Headline") -> None:
        self.figures.setText("\n".join(map(str.strip, detail_lines(found))))
        self.models.set_rows(found.models)

    def _show_report(self) -> None:
        if self.tabs.currentIndex():
            self.report.present(self.office.study, self.overview)

    def _import(self, path: Path) -> None:
        def take(typed: dict[str, str], sheet: Sheet) -> None:
            def job(study: Study) -> list[str]:
                from baseliner.models import import_models

                found = import_models(study, path, name, rescored=is_rescored)
                return ["\n".join(each.lines) for each in found]

            def done(lines: list[str]) -> None:
                sheet.accept()
                self.office.tell(tr("Models"), lines)

            name, is_rescored = typed["name"].strip() or None, rescored.isChecked()
            self.office.change(job, done, sheet.show_problem)

        text = tr(
            "Leave the name empty to take it from the file. Importing a name again replaces its "
            "answers."
        )
        entries, rescored = {"name": Entry(tr("Model"))}, rescored_box()
        ask_form(self, path.name, text, entries, tr("Import"), take, below=[rescored])

    def _setter(self, model: "Compared", **changes: bool) -> Callable[[], None]:
        from baseliner.models import change_model

        return lambda: self.office.change(
            lambda study: change_model(study, model.name, **changes),
            lambda remarks: self.office.said.emit(" ".join(remarks)),
        )

    def _choose_verdicts(self, model: "Compared") -> None:
        text = tr(
            "The study's own graders can judge its answers as they judge people's. The file's "
            "verdicts are kept either way."
        )
        ways = {
            tr("Use the file's"): self._setter(model, regraded=False),
            tr("Grade afresh"): self._setter(model, regraded=True),
        }
        choose(self, model.name, text, ways)

    def _choose_replay(self, model: "Compared") -> None:
        ways = {
            tr("It watched once"): self._setter(model, replay=False),
            tr("It could replay"): self._setter(model, replay=True),
        }
        choose(self, model.name, tr("Could this model go back to the video?"), ways)

    def _remove(self, model: "Compared") -> None:
        from baseliner.models import remove_model

        remove = partial(self.office.change, partial(remove_model, name=model.name))
        confirm(
            self,
            model.name,
            tr("Its answers and their verdicts are removed, after a backup."),
            tr("Remove"),
            remove,
        )

    def _write_report(self, folder: Path) -> None:
        def job(progress: Progress) -> list[str]:
            from baseliner.oversight.reporting import report_on

            return headline(report_on(self.office.study, folder, (), progress))

        self._run(tr("Writing the report"), job, folder)

    def _ask_to_export(self) -> None:
        def pick() -> None:
            wanted = [each.isChecked() for each in boxes]
            sheet.accept()
            pick_folder(self, tr("A folder for the dataset"), partial(self._export, wanted))

        boxes = [
            QCheckBox(tr("Public: no references or answers, nor what gives them away")),
            QCheckBox(tr("Also an Excel workbook")),
            QCheckBox(tr("Also one JSON Lines trail for each attempt")),
        ]
        sheet = Sheet(
            self,
            tr("Export the dataset"),
            label(tr("It holds no names, contacts or screenshots."), "muted"),
            *boxes,
        )
        sheet.offer(sheet.cancel_button(), button(tr("Choose a folder…"), pick, "primary"))

    def _export(self, wanted: list[bool], folder: Path) -> None:
        def job(progress: Progress) -> list[str]:
            from baseliner.export import Options, export

            return headline(export(self.office.study, folder, progress, Options(*wanted)))

        self._run(tr("Exporting"), job, folder)

    def _run(self, what: str, job: Callable[[Progress], list[str]], folder: Path) -> None:
        self.office.work(
            what, job, lambda lines: self.office.tell(tr("Results"), ["\n".join(lines)], folder)
        )
