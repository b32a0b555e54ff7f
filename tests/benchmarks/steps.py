"""The coordinator's steps. Each runs in a folder that holds a copy of `study` and an empty `out`.

Its baseline, and its clicks in `clicks.py`, are the functions that have the step's name.
Every measured process imports this module, so it imports no library.
"""

from collections import namedtuple
from pathlib import Path

INPUTS, OUT, DROPOUT = Path("../inputs"), Path("out"), "P001"

Step = namedtuple("Step", "label stage usual command module call is_logged", defaults=[True])
"""`stage` is a study of `stages.py`. `call` gets `baseliner.MODULE` and a way to open it."""


def _check_addresses(lists, _):
    from baseliner.policy import rules_of, shipped_rule_files

    policy = lists.Policy(rules_of(shipped_rule_files()))
    return lists.check_addresses(policy, lists.read_list_file(INPUTS / "addresses.txt"))


STEPS = {
    "usage": Step("`--help`", "empty", "usage", "--help", None, None, False),
    "tasks": Step(
        "`tasks import`", "empty", "tables",
        "tasks import study ../inputs/tasks.xlsx",
        "tasks", lambda it, study: it.import_tasks(study(), INPUTS / "tasks.xlsx"),
    ),
    "videos": Step(
        "`videos add`", "before_videos", "videos",
        "videos add study ../inputs/videos",
        "tasks.videos", lambda it, study: it.add_task_videos(study(), INPUTS / "videos"),
    ),
    "participants": Step(
        "`participants add`", "with_tasks", "tables",
        "participants add study --roster ../inputs/people.csv",
        "participants", lambda it, study: it.add_from_roster(study(), INPUTS / "people.csv"),
    ),
    "assign": Step(
        "`assign`", "with_people", "tables",
        "assign study --seed 1",
        "assignment", lambda it, study: it.assign(study(), 1),
    ),
    "reassign": Step(
        "`reassign`", "assigned", "tables",
        f"reassign study {DROPOUT}",
        "assignment", lambda it, study: it.reassign(study(), DROPOUT),
    ),
    "kits": Step(
        "`kits`", "with_videos", "files",
        "kits study --out out",
        "packing", lambda it, study: it.write_kits(study(), OUT),
    ),
    "collect": Step(
        "`collect`", "before_collecting", "tables",
        "collect study ../inputs/results",
        "collection", lambda it, study: it.collect(study(), [INPUTS / "results"]),
    ),
    "attempts": Step(
        "`attempts import`", "with_tasks", "tables",
        "attempts import study ../inputs/attempts.csv",
        "collection", lambda it, study: it.import_attempts(study(), INPUTS / "attempts.csv"),
    ),
    "grade": Step(
        "`grade`", "imported", "tables",
        "grade study",
        "grading", lambda it, study: it.grade(study()),
    ),
    "sheet": Step(
        "`verdicts sheet`", "graded", "tables",
        "verdicts sheet study --out sheet.xlsx",
        "grading.sheets", lambda it, study: it.write_sheet(study(), Path("sheet.xlsx")),
    ),
    "verdicts": Step(
        "`verdicts read`", "graded", "tables",
        "verdicts read study ../inputs/filled.xlsx --by second",
        "grading.sheets",
        lambda it, study: it.read_sheet(study(), INPUTS / "filled.xlsx", "second"),
    ),
    "models": Step(
        "`models import`", "graded", "tables",
        "models import study ../inputs/model.csv",
        "models", lambda it, study: it.import_models(study(), INPUTS / "model.csv"),
    ),
    "status": Step(
        "`status`", "played", "tables",
        "status study",
        "oversight", lambda it, study: it.overview_of(study()), False,
    ),
    "export": Step(
        "`export`", "played", "tables",
        "export study --out out",
        "export", lambda it, study: it.export(study(), OUT),
    ),
    "report": Step(
        "`report`", "played", "report",
        "report study --out out",
        "oversight.reporting", lambda it, study: it.report_on(study(), OUT),
    ),
    "api": Step(
        "`api.load`", "played", "tables",
        None,
        "api", lambda it, _: it.load("study").table("tasks"), False,
    ),
    "events": Step(
        "`api.load`, and its events", "played", "tables",
        None,
        "api", lambda it, _: it.load("study").table("events"), False,
    ),
    "backup": Step(
        "`backups create`", "played", "files",
        "backups create study",
        "study", lambda _, study: study().back_up(),
    ),
    "restore": Step(
        "`backups restore`", "played", "files",
        "backups restore study ../inputs/backup.zip",
        "collection.restoring", lambda it, _: it.restore(Path("study"), INPUTS / "backup.zip"),
    ),
    "policy": Step(
        "`policy check`", "empty", "files",
        "policy check ../inputs/addresses.txt --json",
        "policy.lists", _check_addresses, False,
    ),
}  # fmt: skip
