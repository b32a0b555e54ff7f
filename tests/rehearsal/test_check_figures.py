"""exports/check_figures.py against real exports, and against doctored ones."""

import json
import shutil
import subprocess
import sys
from random import Random

import pytest

from baseliner.collection import import_attempts
from baseliner.models import import_models
from baseliner.study import Study
from baseliner.study.schema import Decision
from baseliner.tasks import import_tasks
from baseliner.validation import decide
from support.studies import ROOT, exported, read_csv, task_sheet, write_csv


def check(folder):
    """Without site packages, so that it cannot lean on Baseliner."""
    command = [sys.executable, "-IS", ROOT / "exports" / "check_figures.py", folder]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


def random_export(folder, preset="default", people=(5,), marks=("0", "1"), model_marks=("0", "1")):
    """Each task has a number of attempts from `people`. The last task is retired."""
    random, study = Random(1), Study.create(folder / "study", preset)
    import_tasks(study, task_sheet(folder, 30))
    attempts = [["participant_id", "task_id", "answer", "correct", "time_s"]]
    runs = [["model", "task_id", "epoch", "answer", "correct"]]
    for task in range(1, 31):
        for person in range(random.choice(people)):
            seconds = random.choice(("", random.randrange(3000)))
            attempts.append([f"P{person}", task, f"said {person}", random.choice(marks), seconds])
        for name, epochs in (("-like a formula", (1,)), ("uneven", (0, 1, 3))):
            for epoch in range(1, random.choice(epochs) + 1):
                runs.append([name, task, epoch, f"said in {epoch}", random.choice(model_marks)])
    if attempts[1:]:
        import_attempts(study, write_csv(folder / "attempts.csv", attempts))
    import_models(study, write_csv(folder / "runs.csv", runs))
    decide(study, ["30"], Decision.RETIRE, "ambiguous")
    return exported(study).folder


@pytest.mark.parametrize(
    "design",
    [
        {"people": (0,)},
        {"people": (1, 4)},
        {"people": (0, 4, 5, 5, 6)},
        {"people": (4, 5, 5), "marks": ("0", "0", "0", "1", "1", "")},
        {"preset": "videodr", "marks": ("0", "1", "1"), "model_marks": ("0", "1", "1", "")},
    ],
    ids=["no attempts", "no full task", "some full", "undecided people", "undecided models"],
)
def test_it_agrees_with_an_export_at_each_stage(tmp_path, design):
    code, printed = check(random_export(tmp_path, **design))
    assert (code, printed.endswith("figures agree.\n")) == (0, True), printed


def test_it_agrees_with_the_shipped_sample():
    assert check(ROOT / "exports" / "sample")[0] == 0


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = random_export(tmp_path_factory.mktemp("original"), marks=("0", "0", "1"))
    assert check(folder)[0] == 0
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "export")


@pytest.mark.parametrize(
    "place",
    [
        *("n_tasks", "n_full_tasks", "n_complete_tasks", "n_attempts", "n_correct", "n_undecided"),
        *("accuracy", "solved_by_any", "total_hours", "tiers Low n_tasks", "tiers Low accuracy"),
        *("models uneven accuracy", "models uneven all_tasks n_correct"),
        *("models uneven tiers Medium accuracy", "models uneven difference value"),
    ],
)
def test_it_names_a_doctored_figure(folder, place):
    inner = summary = json.loads((folder / "summary.json").read_bytes())
    *path, last = place.split()
    for key in path:
        inner = inner[key]
    inner[last] += 1e-5
    (folder / "summary.json").write_text(json.dumps(summary), encoding="utf-8")
    code, printed = check(folder)
    assert (code, printed.count("\n")) == (1, 1)
    assert printed.startswith(f"summary.json: {place} is ")


def flip(rows):
    rows[0]["correct"] = str(1 - int(rows[0]["correct"]))


@pytest.mark.parametrize(
    ("table", "doctor", "named"),
    [
        ("attempts", flip, "accuracy_bounds [0]"),
        ("attempts", lambda rows: rows.pop(0), "n_attempts"),
        ("attempts", lambda rows: rows.append(rows[0]), "counts 2 times"),
        ("attempts", lambda rows: rows[0].update(why_not_counted="excluded"), "either count"),
        ("attempts", lambda rows: rows[0].update(outcome="unfinished"), "not a finished"),
        ("attempts", lambda rows: rows[0].update(simulated="1"), "simulated is false"),
        ("tasks", lambda rows: rows[0].update(tier="Another"), "task 1 tier"),
        ("tasks", lambda rows: rows[0].update(score="0.5"), "task 1 score"),
        ("tasks", lambda rows: rows.pop(0), "is not in tasks.csv"),
        ("model_attempts", flip, "all_tasks accuracy"),
        ("model_attempts", lambda rows: rows[0].update(model="third"), "models third"),
    ],
)
def test_it_notices_doctored_rows(folder, table, doctor, named):
    rows = read_csv(folder / f"{table}.csv")
    doctor(rows)
    write_csv(folder / f"{table}.csv", [list(rows[0]), *(row.values() for row in rows)])
    code, printed = check(folder)
    assert (code, named in printed) == (1, True), printed


def test_an_unreadable_export_is_no_pass(folder):
    (folder / "tasks.csv").unlink()
    code, printed = check(folder)
    assert (code, "tasks.csv" in printed, "Traceback" in printed) == (2, True, False)
