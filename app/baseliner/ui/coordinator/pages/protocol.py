"""The settings, each with a line on what it does. A change is saved when its box is left."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from baseliner.language import LANGUAGES, tr
from baseliner.oversight import Overview
from baseliner.oversight.next_steps import Step
from baseliner.phrases import count, local_time, some_of
from baseliner.study import Study, editing
from baseliner.study.guide import Explained, guide
from baseliner.study.protocol import protocol_history, texts_of
from baseliner.study.rule_lists import Merged, merge_list
from baseliner.study.settings import flattened, parse_settings
from baseliner.ui.coordinator import moves
from baseliner.ui.coordinator.forms import Entry, Sheet, ask_form, pick_file
from baseliner.ui.coordinator.office import Office
from baseliner.ui.coordinator.pages.page import Actions, Page, menu_button, say_in
from baseliner.ui.coordinator.planner import Planner
from baseliner.ui.dialogs import confirm
from baseliner.ui.widgets import button, column, frame, label, scrolling


class ProtocolPage(Page):
    def __init__(self, office: Office):
        super().__init__(office)
        self.boxes: dict[str, QCheckBox | QLineEdit] = {}
        self._banner = label(role="banner")
        more: Actions = {
            tr("Consent text…"): partial(self._edit_text, "consent", tr("Consent text")),
            tr("Instructions…"): partial(self._edit_text, "instructions", tr("Instructions")),
            tr("Tiers, questionnaire and all of study.toml…"): partial(edit_settings_file, office),
            tr("Merge a block list…"): partial(
                pick_file, self, tr("Merge a block list"), "", self._merge
            ),
            tr("Versions"): self._show_versions,
            tr("Plan the size of the study…"): lambda: Planner(self, self.overview),
        }
        actions = [
            menu_button(tr("Texts and more"), more),
            button(tr("Preview"), partial(moves.preview, office), icon="eye-outline"),
        ]
        cards = [self._card(title, group) for title, group in guide().items()]
        self.lay_out(tr("Protocol"), [*actions], self._banner, (scrolling(*cards), 1))

    def present(self, overview: Overview) -> None:
        values = flattened(overview.findings.settings)
        for key, box in self.boxes.items():
            if isinstance(box, QCheckBox):
                box.setChecked(values[key])
            elif not box.isModified():
                box.setText(editing.as_typed(values[key]))
                box.setCursorPosition(box.cursorPosition() if box.hasFocus() else 0)
        is_out = any(each.issued_us for each in overview.batches)
        versioned = tr(
            "Kits are out. A change to what participants get makes a new version of the protocol, "
            "for the kits that you write afterwards. Each attempt keeps the version that it saw."
        )
        say_in(self._banner, overview.protocol_problem or versioned * is_out)

    def follow(self, step: Step) -> None:
        self.boxes["study.title"].setFocus()

    def _card(self, title: str, group: list[Explained]) -> QWidget:
        values, grid = flattened(parse_settings("", "")), QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setColumnMinimumWidth(0, 200)
        grid.setColumnMinimumWidth(1, 280)
        grid.setColumnStretch(2, 1)
        for line, (key, name, meaning) in enumerate(group):
            box: QCheckBox | QLineEdit
            if isinstance(values[key], bool):
                box = QCheckBox()
                box.setFixedWidth(26)
                box.clicked.connect(partial(self._on_ticked, key, box))
            else:
                box = QLineEdit()
                box.setFixedWidth(90 if isinstance(values[key], int | float) else 280)
                box.editingFinished.connect(partial(self._on_typed, key, box))
            box.setAccessibleName(name)
            box.setAccessibleDescription(meaning)
            self.boxes[key] = box
            for at, widget in enumerate((label(name), box, label(meaning, "muted"))):
                grid.addWidget(widget, line, at)
        return frame("card", column(label(title, "heading"), grid, margin=16))

    def _on_ticked(self, key: str, box: QCheckBox) -> None:
        self._save(key, box.isChecked())

    def _on_typed(self, key: str, box: QLineEdit) -> None:
        if box.isModified():
            box.setModified(False)
            save = partial(self._save, key, box.text())
            if key != "design.attempts_per_task" or not self.overview.slots:
                save()
                return
            self.present(self.overview)
            text = tr(
                "Tasks are assigned already. With fewer attempts, the last slots of each task "
                "stop counting, finished or not. With more, no task is complete until its new "
                "slots are filled."
            )
            confirm(self, tr("Change the attempts per task?"), text, tr("Change"), save)

    def _save(self, key: str, value: str | bool) -> None:
        def save(study: Study) -> None:
            typed = editing.typed_value(study, key, value) if isinstance(value, str) else value
            editing.change_settings(study, {key: typed})

        def refuse(cause: str) -> None:
            self.present(self.overview)
            self.office.complain(
                cause.replace(f"study.toml: {key}", self.boxes[key].accessibleName())
            )

        self.office.change(save, lambda _: self.office.said.emit(tr("Saved.")), refuse)

    def _edit_text(self, name: str, title: str) -> None:
        def save(typed: dict[str, str], sheet: Sheet) -> None:
            self.office.change(
                lambda study: editing.change_text(study, name, typed),
                sheet.done_with,
                sheet.show_problem,
            )

        def ask(texts: dict[str, str]) -> None:
            entries = {
                code: Entry(LANGUAGES[code], texts.get(f"{name}.{code}", ""), 10)
                for code in LANGUAGES
            }
            text = tr(
                "If you leave one language empty, everyone gets the other. With both empty, the "
                "shipped text returns."
            )
            ask_form(self, title, text, entries, tr("Save"), save, width=860)

        self.office.read(texts_of, ask)

    def _merge(self, path: Path) -> None:
        def tell(merged: Merged) -> None:
            text = tr("{rules}; {n:,} blocked already.")
            lines = [text.format(rules=count(len(merged.added), tr("new rule")), n=merged.n_known)]
            if merged.spared:
                text = tr("Left open, as ordinary or expressly allowed: {sites}.")
                lines.append(text.format(sites=some_of(merged.spared, limit=30)))
            self.office.tell(tr("Merge a block list"), lines)

        self.office.work(
            tr("Merge a block list"), lambda _: merge_list(self.office.study, path), tell
        )

    def _show_versions(self) -> None:
        def lines(study: Study) -> list[str]:
            return [
                f"{each.version}.  {local_time(each.created_us)}  {', '.join(changed)}"
                for each, changed in protocol_history(study)
            ] or [tr("The first version is made when tasks are assigned.")]

        self.office.read(lines, partial(self.office.tell, tr("Versions")))


def edit_settings_file(office: Office) -> None:
    def ask(before: str) -> None:
        def save(typed: dict[str, str], sheet: Sheet) -> None:
            job = partial(editing.replace_settings, text=typed["text"], based_on=before)
            office.change(job, sheet.done_with, sheet.show_problem)

        text = tr("It is checked before it is saved.")
        ask_form(
            office.window,
            "study.toml",
            text,
            {"text": Entry("", before, 24)},
            tr("Save"),
            save,
            width=900,
        )

    office.read(lambda study: study.settings_text, ask)
