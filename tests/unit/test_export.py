import json
import subprocess
import sys

import polars as pl
import pytest

from baseliner.collection import import_attempts
from baseliner.errors import BaselinerError
from baseliner.export import export
from baseliner.grading import set_verdicts
from baseliner.participants import add_from_roster
from baseliner.simulation import simulate
from support.studies import ROOT, Exported, exported, make_study, write_csv

HEADER = ["participant_id", "task_id", "answer", "correct", "time_s"]


def imported(study, rows, header=HEADER, **options):
    path = write_csv(study.folder.parent / "attempts.csv", [header, *rows])
    return import_attempts(study, path, **options)


def test_an_ungraded_or_missing_attempt_leaves_its_task_without_a_tier(tmp_path):
    study = make_study(tmp_path, n_tasks=3)
    marks = {1: [1, 0, 0, 0, 0], 2: [1, 1, 1, 1, ""], 3: [1, 1, 1, 1]}
    imported(
        study, [[f"p{n}", task, "a", m, 60] for task in marks for n, m in enumerate(marks[task])]
    )
    result = exported(study)
    assert [(row["score"], row["tier"], row["why_no_tier"]) for row in result.tasks.values()] == [
        ("0.2", "Medium", ""),
        ("", "", "1 answer undecided"),
        ("", "", "1 of 5 attempts missing"),
    ]
    expected = {"accuracy": None, "accuracy_bounds": [0.5, 0.6], "n_complete_tasks": 1}
    assert expected.items() <= result.summary.items()


def test_imported_attempts_fill_slots_in_file_order_whatever_their_verdicts(tmp_path):
    study = make_study(tmp_path, n_tasks=1, per_task=2)
    rows = [
        ["z", 1, "no", 0, 1800],
        ["Z", 1, "yes", 1, 9],
        ["y", "1.0", "no", 0, ""],
        ["a", 1, "yes", 1, 9],
    ]
    imported(study, rows)
    result = exported(study)
    assert [(row["participant_id"], row["why_not_counted"]) for row in result.attempts] == [
        ("a", "no_free_slot"),
        ("y", ""),
        ("z", ""),
        ("z", "repeat"),
    ]
    expected = {"accuracy": 0, "solved_by_any": 0, "total_hours": 0.5, "n_untimed_attempts": 1}
    assert expected.items() <= result.summary.items()
    assert imported(study, rows).n_added == 0
    assert exported(study).files == result.files


def test_importing_again_brings_new_verdicts(tmp_path):
    study = make_study(tmp_path, n_tasks=1, per_task=1)
    imported(study, [["p", 1, "a", "", ""]])
    assert exported(study).summary["total_hours"] is None
    imported(study, [["p", 1, "a", "TRUE", "1:00:00"]])
    summary = exported(study).summary
    assert (summary["n_attempts"], summary["accuracy"], summary["total_hours"]) == (1, 1, 1)


def test_outcomes_decide_what_counts(tmp_path):
    study = make_study(tmp_path, n_tasks=1)
    rows = [["a", 1, "", "Gave up"], ["b", 1, "half", "timed_out"], ["c", 1, "", "unfinished"]]
    imported(study, rows, ["participant_id", "task_id", "answer", "outcome"])
    marks = [(row["counted"], row["correct"]) for row in exported(study).attempts]
    assert marks == [("1", "0"), ("1", "0"), ("0", "")]


def test_an_unfinished_row_takes_no_slot(tmp_path):
    study = make_study(tmp_path, n_tasks=1, per_task=2)
    rows = [
        ["a", 1, "", "unfinished"],
        ["b", 1, "", "unfinished"],
        ["c", 1, "x", ""],
        ["a", 1, "x", ""],
    ]
    imported(study, rows, ["participant_id", "task_id", "answer", "outcome"])
    assert [row["participant_id"] for row in exported(study).attempts if row["counted"] == "1"] == [
        "a",
        "c",
    ]


def test_in_a_table_without_answers_a_blank_is_undecided(tmp_path):
    study = make_study(tmp_path, n_tasks=1, per_task=3)
    imported(study, [["a", 1, "", 1, ""], ["b", 1, "", 0, ""], ["c", 1, "", "", ""]])
    assert [row["correct"] for row in exported(study).attempts] == ["1", "0", ""]
    imported(study, [["c", 1, "", "", 60]])
    assert exported(study).attempts[2]["correct"] == ""
    imported(study, [["c", 1, "filled in", 1, ""]])
    result = exported(study)
    assert (len(result.attempts), result.summary["accuracy"]) == (3, 2 / 3)


def test_a_wrong_import_can_be_replaced(tmp_path):
    study = make_study(tmp_path, n_tasks=1, per_task=2)
    imported(study, [["slip", 1, "x", 1, ""], ["a", 1, "kept", "", ""]])
    set_verdicts(study, [exported(study).attempts[0]["attempt_id"]], True, "grader")
    imported(study, [["a", 1, "kept", "", ""], ["b", 1, "y", 0, ""]], replace=True)
    result = exported(study)
    assert [(row["answer"], row["correct"]) for row in result.attempts] == [
        ("kept", "1"),
        ("y", "0"),
    ]
    assert result.summary["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ("participant_answer", "2 columns that could be answer"),
        ("simulated", "marked as simulated"),
    ],
)
def test_a_table_that_would_give_a_false_baseline_is_refused(tmp_path, column, cause):
    with pytest.raises(BaselinerError, match=cause):
        imported(make_study(tmp_path), [["p", 1, "reference 1", 1]], [*HEADER[:3], column])


def test_an_export_does_not_replace_the_coordinators_own_files(tmp_path):
    study = make_study(tmp_path)
    sheet = (tmp_path / "tasks.csv").read_bytes()
    with pytest.raises(BaselinerError, match=r"holds tasks\.csv"):
        export(study, tmp_path)
    assert (tmp_path / "tasks.csv").read_bytes() == sheet


def test_every_bad_row_is_named_and_none_is_imported(tmp_path):
    study = make_study(tmp_path)
    rows = [["p", 1, "a", 1, 5], ["p", 9, "a", 1, 5], ["p", 2, "a", "0.5", 5], ["q", 1, "a", 1, -4]]
    with pytest.raises(BaselinerError, match=r"(?s)row 3.*no task 9.*row 4.*'0.5'.*row 5.*'-4'"):
        imported(study, rows)
    assert exported(study).assignments == []


def test_csv_runs_no_formula_and_parquet_keeps_each_answer(tmp_path):
    study = make_study(tmp_path, n_tasks=1)
    answers = ["=1+1", "@SUM(A1)", "-2+3", "-5", '北京, "市"\n二']
    imported(study, [[f"p{n}", 1, answer, "", ""] for n, answer in enumerate(answers)])
    result = exported(study)
    assert [row["answer"] for row in result.attempts] == [
        *(f"'{a}" for a in answers[:3]),
        *answers[3:],
    ]
    assert result.files["attempts.csv"].startswith(b"\xef\xbb\xbf")
    assert pl.read_parquet(result.folder / "attempts.parquet")["answer"].to_list() == answers


def test_the_export_keeps_to_its_schemas_and_holds_no_name(tmp_path, clip):
    study = make_study(tmp_path / "odd [name]", n_people=5, clip=clip)
    add_from_roster(
        study, write_csv(tmp_path / "r.csv", [["pseudonym", "name"], ["P001", "CANARY"]])
    )
    simulate(study)
    for folder in (exported(study).folder, ROOT / "exports" / "sample"):
        for path in (ROOT / "exports" / "schemas").iterdir():
            schema = json.loads(path.read_bytes())
            table = pl.read_parquet((folder / f"{path.stem}.parquet").read_bytes())
            assert table.columns == [field["name"] for field in schema["fields"]]
            assert table.select(schema["primaryKey"]).is_unique().all()
            assert "CANARY" not in table.write_csv()
            for field in schema["fields"]:
                if allowed := field.get("constraints", {}).get("enum"):
                    assert set(table[field["name"]].drop_nulls()) <= set(allowed)


def test_the_example_script_finds_the_samples_baseline():
    script, sample = ROOT / "exports" / "read_export.py", ROOT / "exports" / "sample"
    printed = subprocess.check_output([sys.executable, script, sample], text=True)
    assert f"Baseline: {Exported(sample).summary['accuracy']:.4f}" in printed
