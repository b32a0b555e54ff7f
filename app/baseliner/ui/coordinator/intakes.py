"""The tables that the window imports."""

from pathlib import Path

from baseliner import collection, participants, tasks
from baseliner.collection import attempt_sheet
from baseliner.collection.wording import imported_lines
from baseliner.conditions import Condition
from baseliner.language import tr, translatable
from baseliner.participants import roster
from baseliner.phrases import count, some_of
from baseliner.progress import Progress
from baseliner.study import Study
from baseliner.tables import ReadOptions, glimpse
from baseliner.tasks import sheet, wording
from baseliner.ui.coordinator.importer import Intake, Outlook

_NAMES = {
    "name": translatable("Name"),
    "contact": translatable("Contact"),
    "participant_id": translatable("Pseudonym"),
    "seen": translatable("Tasks seen before"),
    "task_id": translatable("Task id"),
    "answer": translatable("Answer"),
    "correct": translatable("Correct"),
    "time_s": translatable("Seconds"),
    "difficulty": translatable("Difficulty"),
    "outcome": translatable("Outcome"),
    "condition": translatable("Condition"),
    "validator": translatable("Validator"),
    "counted": translatable("Counted"),
    "simulated": translatable("Simulated"),
}


def task_sheet(study: Study) -> Intake:
    def preview(path: Path, options: ReadOptions) -> Outlook:
        found = tasks.preview_import(study, path, options)
        lines = [wording.tally_line(found, len(found.table.rows)), *wording.consequences(found)]
        if found.untouched:
            text = tr("Not in this file, and left as they are: {tasks}.")
            lines.append(text.format(tasks=some_of(found.untouched)))
        if others := found.table.other_headers:
            lines.append(tr("Also kept: {columns}.").format(columns=some_of(others, limit=6)))
        return Outlook(lines, found.details)

    def take(path: Path, options: ReadOptions, progress: Progress) -> list[str]:
        done = tasks.import_tasks(study, path, None, options, progress)
        return [wording.tally_line(done, len(done.table.rows))]

    return Intake(
        tr("Import tasks"),
        sheet.COLUMNS,
        wording.FIELD_NAMES,
        sheet.glimpse_task_sheet,
        preview,
        take,
    )


def roster_of_people(study: Study) -> Intake:
    def lines(found: participants.RosterImport) -> list[str]:
        said = [f"{count(len(found.added), tr('new participant'))}."]
        if found.withdrawn_rows:
            text = tr("Passed over, as by people who withdrew: {rows}.")
            said.append(text.format(rows=count(len(found.withdrawn_rows), tr("row"))))
        return said

    def preview(path: Path, options: ReadOptions) -> Outlook:
        found = participants.add_from_roster(study, path, options, dry_run=True)
        private = tr("Names and contacts stay in the study. Everything else uses the pseudonym.")
        return Outlook([*lines(found), private], found.changes)

    return Intake(
        tr("Import people"),
        roster.COLUMNS,
        _NAMES,
        lambda path, options: glimpse(path, roster.COLUMNS, options),
        preview,
        lambda path, options, _: lines(participants.add_from_roster(study, path, options)),
    )


def attempt_table(
    study: Study, condition: Condition | None = None, *, rescored: bool = False
) -> Intake:
    def lines(path: Path, options: ReadOptions, *, dry_run: bool) -> list[str]:
        found = collection.import_attempts(
            study, path, options, rescored=rescored, dry_run=dry_run, condition=condition
        )
        return imported_lines(found)

    return Intake(
        tr("Import attempts"),
        attempt_sheet.COLUMNS,
        _NAMES,
        lambda path, options: glimpse(path, attempt_sheet.COLUMNS, options),
        lambda path, options: Outlook(lines(path, options, dry_run=True)),
        lambda path, options, _: lines(path, options, dry_run=False),
        None if rescored else attempt_table(study, condition, rescored=True),
    )
