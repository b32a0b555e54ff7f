"""The coordinator's dialogs. None blocks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from baseliner.errors import BaselinerError
from baseliner.language import tr, tr_recorded
from baseliner.ui.dialogs import ask_for_text
from baseliner.ui.widgets import Part, button, column, label, row, show_folder

_SHORT = 400


class Sheet(QDialog):
    """A heading, a body, a line for what is wrong, and buttons."""

    def __init__(self, parent: QWidget, title: str, *body: Part, size: tuple[int, int] = (560, 0)):
        super().__init__(parent, modal=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.problem, self._buttons = label(role="problem", copyable=True), row(None)
        self.problem.hide()
        parts = label(title, "heading"), *body, self.problem, self._buttons
        self._layout = column(*parts, margin=22, spacing=12)
        self.setLayout(self._layout)
        room = self.screen().availableSize()
        self.resize(min(size[0], room.width() - 40), min(size[1], room.height() - 60))

    def offer(self, *buttons: QPushButton) -> None:
        for each in buttons:
            each.setAutoDefault(False)
            self._buttons.addWidget(each)
        self._make_room()
        self.open()

    def _make_room(self) -> None:
        """Qt leaves wrapped labels out of a dialog's least size."""
        layout = self._layout
        width = max(self.width(), layout.totalMinimumSize().width())
        self.resize(width, max(self.height(), layout.totalMinimumHeightForWidth(width)))

    def reject(self) -> None:
        if self.isEnabled():  # Otherwise a job is at work for it.
            super().reject()

    def cancel_button(self) -> QPushButton:
        return button(tr("Cancel"), self.reject)

    def done_with(self, _: object) -> None:
        self.accept()

    def show_problem(self, cause: str) -> None:
        self.setEnabled(True)
        self.problem.setText(tr_recorded(cause)[:1000])
        self.problem.setVisible(bool(cause))
        self._make_room()


def text_box(text: str = "") -> QPlainTextEdit:
    return QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)


def rescored_box() -> QCheckBox:
    return QCheckBox(tr("Rescored: the file's verdicts rest on the corrected references"))


def report(parent: QWidget, title: str, lines: Sequence[str], folder: Path | None = None) -> None:
    text = "\n\n".join(lines)
    if len(text) < _SHORT and text.count("\n") < 10:
        sheet = Sheet(parent, title, label(text, copyable=True))
    else:
        sheet = Sheet(parent, title, (text_box(text), 1), size=(760, 420))
    done = button(tr("OK"), sheet.accept, "primary")
    shows = [button(tr("Show the files"), partial(show_folder, folder))] if folder else []
    sheet.offer(*shows, done)
    done.setDefault(True)
    done.setFocus()


def choose(
    parent: QWidget, title: str, text: str, ways: Mapping[str, Callable[[], object]]
) -> None:
    def take(way: Callable[[], object]) -> None:
        sheet.accept()
        way()

    sheet = Sheet(parent, title, label(text))
    sheet.offer(sheet.cancel_button(), *(button(name, partial(take, ways[name])) for name in ways))


def ask_reason(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[str], object]
) -> None:
    ask_for_text(
        parent, title, f"{text}\n\n{tr('Give a reason, for the record.')}", {action: then}, bool
    )


class Entry(NamedTuple):
    name: str
    text: str = ""
    n_lines: int = 1


def ask_form(
    parent: QWidget,
    title: str,
    text: str,
    entries: Mapping[str, Entry],
    action: str,
    submit: Callable[[dict[str, str], Sheet], object],
    width: int = 560,
    below: Sequence[Part] = (),
) -> None:
    """It stays open, with what was typed, until `submit` accepts it."""
    form, boxes = QFormLayout(), dict[str, QLineEdit | QPlainTextEdit]()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for key, entry in entries.items():
        if entry.n_lines == 1:
            boxes[key] = QLineEdit(entry.text, cursorPosition=0)
        else:
            boxes[key] = QPlainTextEdit(entry.text, tabChangesFocus=True)
            boxes[key].setFixedHeight(22 + 19 * entry.n_lines)
        boxes[key].setAccessibleName(entry.name or title)
        form.addRow(label(entry.name, wrap=False, shrinks=False), boxes[key])

    def typed() -> dict[str, str]:
        return {
            key: box.text() if isinstance(box, QLineEdit) else box.toPlainText()
            for key, box in boxes.items()
        }

    def send() -> None:
        sheet.setEnabled(False)
        # A box may show a text in another form, which must not pass for a change.
        now = {key: entries[key].text if it == shown[key] else it for key, it in typed().items()}
        submit(now, sheet)

    shown = typed()
    sheet = Sheet(parent, title, label(text, "muted"), form, *below, size=(width, 0))
    sheet.offer(sheet.cancel_button(), main := button(action, send, "primary"))
    main.setDefault(True)


def pick_files(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, title, kinds, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda paths: then(list(map(Path, paths))))
    dialog.open()


def pick_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    _pick_one(_file_dialog(parent, title, kinds, QFileDialog.FileMode.ExistingFile), then)


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, "", QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    _pick_one(dialog, then)


def pick_new_file(parent: QWidget, title: str, name: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, "", QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix[1:])
    dialog.selectFile(name)
    _pick_one(dialog, then)


def _file_dialog(
    parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode
) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.setNameFilters([*filter(None, [kinds]), tr("All files (*)")])
    return dialog


def _pick_one(dialog: QFileDialog, then: Callable[[Path], object]) -> None:
    # Later, so that the dialog has closed before the next one opens.
    dialog.fileSelected.connect(lambda path: QTimer.singleShot(0, partial(then, Path(path))))
    dialog.open()


def whole_number(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 19):
        raise BaselinerError(tr("Type a whole number."))
    return int(text)
