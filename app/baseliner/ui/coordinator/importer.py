"""Importing a table: which column is what, and what would change, before anything does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox

from baseliner.errors import BaselinerError
from baseliner.language import tr, tr_recorded
from baseliner.progress import Progress
from baseliner.tables import ROW_NUMBER, Column, Glimpse, ReadOptions
from baseliner.ui import theme
from baseliner.ui.background import Worker
from baseliner.ui.coordinator.forms import Sheet, pick_file, rescored_box, text_box
from baseliner.ui.coordinator.listing import Col, Listing
from baseliner.ui.coordinator.office import Office
from baseliner.ui.widgets import button, column, label, row, scrolling

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".parquet")
_ENCODINGS = ("utf-8", "gb18030", "big5", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis")
Changed = tuple[str, str, Any, Any]


class Outlook(NamedTuple):
    lines: list[str]
    changes: Sequence[Changed] = ()


class Intake(NamedTuple):
    """One kind of table."""

    title: str
    columns: Sequence[Column]
    names: Mapping[str, str]
    glimpse: Callable[[Path, ReadOptions], Glimpse]
    preview: Callable[[Path, ReadOptions], Outlook]
    take: Callable[[Path, ReadOptions, Progress], list[str]]
    rescored: "Intake | None" = None
    """The same, for a table whose verdicts were given again after references were corrected."""


def import_table(office: Office, intake: Intake, path: Path | None = None) -> None:
    if path:
        Importer(office, intake, path)
    else:
        kinds = tr("Tables ({kinds})").format(kinds=" ".join(f"*{each}" for each in SUFFIXES))
        pick_file(office.window, intake.title, kinds, partial(Importer, office, intake))


class Importer(Sheet):
    def __init__(self, office: Office, intake: Intake, path: Path):
        self._office, self._intake, self._path, self._options = office, intake, path, ReadOptions()
        self.sheets, self.encodings = QComboBox(), QComboBox()
        self.header_row = QSpinBox(maximum=1000)
        self.header_row.setSpecialValueText(tr("none"))
        self.header_row.setKeyboardTracking(False)
        self.fields = {each.field: QComboBox() for each in intake.columns}
        self._form = QFormLayout()
        named = [
            (tr("Sheet"), self.sheets),
            (tr("Encoding"), self.encodings),
            (tr("Header row"), self.header_row),
        ]
        for each in intake.columns:
            named.append(
                (tr(intake.names[each.field]) + " *" * each.required, self.fields[each.field])
            )
        for name, box in named:
            box.setAccessibleName(name)
            box.setFixedWidth(170)
            self._form.addRow(label(name, wrap=False, shrinks=False), box)
        self.sample = Listing[list[str]](tr("The first rows"), [])
        self.outlook = text_box()
        columns = [
            Col(tr("Id"), itemgetter(0), 80),
            Col(
                tr("Field"),
                lambda each: tr(intake.names[each[1]]) if each[1] in intake.names else each[1],
                130,
            ),
            Col(tr("Now"), itemgetter(2)),
            Col(tr("After the import"), itemgetter(3)),
        ]
        self.changes = Listing[Changed](tr("What would change"), columns)
        self.changes.hide()
        mapping = scrolling(self._form)
        mapping.setFixedWidth(330)
        right = column(
            label(tr("The first rows"), "caption"),
            (self.sample, 3),
            label(tr("What would change"), "caption"),
            (self.outlook, 2),
            (self.changes, 3),
            spacing=6,
        )
        if intake.rescored:
            right.addWidget(rescored := rescored_box())
            rescored.toggled.connect(partial(self._on_rescored, intake))
        body = row(mapping, (right, 1), spacing=16)
        super().__init__(office.window, f"{intake.title}: {path.name}", (body, 1), size=(1150, 700))
        self._worker = Worker(self)
        self.finished.connect(self._worker.cancel)
        for box in self.fields.values():
            box.activated.connect(partial(self._on_mapped, box))
        self.sheets.activated.connect(
            lambda: self._look(ReadOptions(sheet=self.sheets.currentText()))
        )
        self.encodings.activated.connect(
            lambda: self._look(ReadOptions(encoding=self.encodings.currentText()))
        )
        self.header_row.valueChanged.connect(
            lambda n: self._look(replace(self._options, columns={}, header_row=n))
        )
        self.take = button(tr("Import"), self._take, "primary")
        self.offer(self.cancel_button(), self.take)
        self._look(self._options)

    def _on_rescored(self, usual: Intake, is_ticked: bool) -> None:
        self._intake = usual.rescored if is_ticked and usual.rescored else usual
        self._look(self._options)

    def _on_mapped(self, changed: QComboBox, _: int) -> None:
        columns = {
            field: ""
            if box is not changed and box.currentData() == changed.currentData()
            else box.currentData()
            for field, box in self.fields.items()
        }
        self._look(replace(self._options, columns=columns, header_row=self.header_row.value()))

    def _look(self, options: ReadOptions) -> None:
        intake, path = self._intake, self._path

        def look(_: Progress) -> tuple[Glimpse, ReadOptions, Outlook | str]:
            seen = intake.glimpse(path, options)
            settled = replace(options, sheet=seen.sheet)
            try:
                return seen, settled, intake.preview(path, settled)
            except BaselinerError as error:
                return seen, settled, str(error)

        self.take.setEnabled(False)
        self.outlook.setPlainText(tr("Reading…"))
        self._worker.cancel()
        self._worker.run(look, lambda found: self._present(*found), self._refuse)

    def _present(self, seen: Glimpse, options: ReadOptions, outlook: Outlook | str) -> None:
        self._options = options
        self._form.setRowVisible(self.sheets, len(seen.sheets) > 1)
        self._form.setRowVisible(self.encodings, bool(seen.encoding))
        _fill(self.sheets, {each: each for each in seen.sheets}, seen.sheet)
        _fill(
            self.encodings,
            {each: each for each in (seen.encoding or "", *_ENCODINGS)},
            seen.encoding,
        )
        self.header_row.blockSignals(True)
        self.header_row.setValue(seen.header_row)
        self.header_row.blockSignals(False)
        for field, box in self.fields.items():
            choices = {"": "—"} | {name: name for name in seen.names}
            if field == self._intake.columns[0].field == "task_id":
                choices[ROW_NUMBER] = tr("Number the rows")
            _fill(box, choices, seen.mapped.get(field, ""))
        taken = {*seen.mapped.values(), *(name for names in seen.spread.values() for name in names)}
        titles = (f"✓ {name}" if name in taken else name for name in seen.names)
        self.sample.set_columns(
            [Col(title, itemgetter(at), 150) for at, title in enumerate(titles)]
        )
        self.sample.set_rows([each + [""] * len(seen.names) for each in seen.rows])
        if isinstance(outlook, str):
            self._refuse(outlook)
            return
        self.outlook.setPlainText("\n".join(outlook.lines))
        self.outlook.setStyleSheet("")
        self.changes.set_rows(outlook.changes)
        self.changes.setVisible(bool(outlook.changes))
        self.take.setEnabled(True)

    def _refuse(self, cause: str) -> None:
        self.outlook.setPlainText(tr_recorded(cause))
        self.outlook.setStyleSheet(f"color: {theme.BAD}")
        self.changes.hide()

    def _take(self) -> None:
        office, title = self._office, self._intake.title
        take = partial(self._intake.take, self._path, self._options)
        self.accept()
        office.work(title, take, lambda lines: office.said.emit(" ".join(lines)))


def _fill(box: QComboBox, choices: Mapping[str, str], chosen: str | None) -> None:
    box.clear()
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))
