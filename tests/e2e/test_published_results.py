"""Published figures, from attempt tables constructed to fit their counts."""

from random import Random

import pytest

from support.studies import Exported, run, task_sheet, write_csv


def run_study(folder, protocol, solvers, n_people, time_s):
    """`solvers` says, for each task, how many of its five attempts are correct."""
    rows = [
        [f"person {(task * 5 + slot) % n_people}", task, "an answer", int(slot < n_correct), time_s]
        for task, n_correct in enumerate(solvers, start=1)
        for slot in range(5)
    ]
    Random(1).shuffle(rows)
    header = ["participant_id", "task_id", "answer", "correct", "time_s"]
    study = folder / "study"
    run("init", study, "--protocol", protocol)
    run("tasks", "import", study, task_sheet(folder, len(solvers)))
    run("attempts", "import", study, write_csv(folder / "attempts.csv", [header, *rows]))
    return run("export", study, "--out", folder / "out"), Exported(folder / "out").summary


def test_200_tasks_under_the_default_protocol(tmp_path):
    solvers = [0] * 85 + [1] * 61 + [2] * 25 + [3] * 19 + [4] * 7 + [5] * 3
    printed, summary = run_study(tmp_path, "default", solvers, 50, 2325.6)
    expected = {
        "n_tasks": 200,
        "n_complete_tasks": 200,
        "n_attempts": 1000,
        "n_correct": 211,
        "n_undecided": 0,
        "accuracy": 0.211,
        "solved_by_any": 115,
        "simulated": False,
    }
    assert expected.items() <= summary.items()
    assert summary["total_hours"] == pytest.approx(646)
    sizes = {name: tier["n_tasks"] for name, tier in summary["tiers"].items()}
    assert sizes == {"Low": 54, "Medium": 61, "High": 85}
    assert "21.10%" in printed


def test_table_1_of_videodr(tmp_path):
    solvers = [5] * 16 + [4] * 16 + [3] * 19 + [2] * 17 + [1] * 17 + [0] * 15
    printed, summary = run_study(tmp_path, "videodr", solvers, 5, "")
    assert summary["accuracy"] == 0.504
    assert [(name, t["n_tasks"], t["accuracy"]) for name, t in summary["tiers"].items()] == [
        ("Low", 32, 144 / 160),
        ("Mid", 36, 91 / 180),
        ("High", 32, 17 / 160),
    ]
    for line in (
        "50.40%",
        "Low: 32 tasks, 90.00%",
        "Mid: 36 tasks, 50.56%",
        "High: 32 tasks, 10.63%",
    ):
        assert line in printed
