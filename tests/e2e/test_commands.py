import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.studies import kit_for, make_study, play, run, task_sheet, write_csv


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return make_study(tmp_path_factory.mktemp("commands")).folder


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("init STUDY", "already holds a study"),
        ("init NOWHERE --protocol other", "default, videodr"),
        ("grade NOWHERE", "is not a study"),
        ("tasks import STUDY NOWHERE", "nowhere: "),
        ("tasks import STUDY NOWHERE --column question", "FIELD=HEADER"),
        ("participants add STUDY", "either --count N or --roster"),
        ("assign STUDY", "5 participants (add 5)"),
        ("kits STUDY --out NOWHERE", "Run `baseliner assign` first"),
        ("collect STUDY NOWHERE", "1 of 1 file not taken"),
        ("verdicts set STUDY correct 0123456789", "No attempt has"),
        ("take NOWHERE", "nowhere: "),
    ],
)
def test_a_failure_names_its_cause(study, tmp_path, arguments, cause):
    places = {"STUDY": study, "NOWHERE": tmp_path / "nowhere"}
    assert cause in run(*(places.get(word, word) for word in arguments.split()), fails=True)
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_a_window_without_a_screen():
    no_screen = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"), "")
    assert "there is no screen" in run("demo", fails=True, env=no_screen)


@pytest.mark.skipif(not __file__.isascii(), reason="an ASCII Python could not find this checkout")
def test_listing_shows_text_as_text_in_any_locale(tmp_path, clip):
    study = make_study(tmp_path, n_tasks=1, clip=clip).folder
    question = "\x1b[2J[bold]故宫?"
    run(
        "tasks", "import", study, write_csv(tmp_path / "t.csv", [["id", "question"], [2, question]])
    )
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "\ufffd[2J[bold]故宫?" in run("tasks", "list", study, env=plain)
    first, second = json.loads(run("tasks", "list", study, "--json", env=plain))
    assert Path(first["video"]).is_file()
    assert second == {
        "task_id": "2",
        "question": question,
        "reference": None,
        "category": None,
        "video": None,
    }


def test_a_conflict_a_dropout_and_a_verdict_by_command(tmp_path):
    study = make_study(tmp_path, n_tasks=1, n_people=2, per_task=2)
    kit, folder = kit_for(study), study.folder
    files = [play(kit, tmp_path / laptop, [f"from {laptop}"]) for laptop in ("home", "work")]
    assert "wait for your ruling in 1 slot" in run("collect", folder, *files)
    rivals = json.loads(run("attempts", "list", folder, "--not-counted", "--json"))
    chosen = next(each["attempt_id"] for each in rivals if each["answer"] == "from work")
    run("attempts", "choose", folder, chosen, "--reason", "agreed by mail")
    assert f"Reference: reference 1\n  {chosen}  from work" in run(
        "attempts", "list", folder, "--undecided"
    )
    run("verdicts", "set", folder, "correct", chosen, "--by", "second grader")
    assert "second grader" in run("verdicts", "history", folder, chosen)
    run(
        "participants", "add", folder, "--roster", write_csv(tmp_path / "r.csv", [["name"], ["丙"]])
    )
    assert "Write new kits for: P003" in run("reassign", folder, "P002")
    people = json.loads(run("participants", "list", folder, "--json"))
    assert [(each["name"], each["dropped_out"]) for each in people[1:]] == [
        ("", True),
        ("丙", False),
    ]
    assert "Wrote 1 kit" in run("kits", folder, "--out", tmp_path / "new")


def test_two_commands_at_once_both_take_effect(tmp_path):
    study = make_study(tmp_path).folder
    command = [sys.executable, "-m", "baseliner", "participants", "add", study, "--count", "500"]
    others = [subprocess.Popen(command) for _ in range(2)]
    run("tasks", "import", study, task_sheet(tmp_path, 500))
    assert [each.wait() for each in others] == [0, 0]
    assert len(json.loads(run("participants", "list", study, "--json"))) == 1000


def test_a_participant_loads_none_of_the_coordinators_libraries():
    code = "import sys, baseliner.cli, baseliner.ui.start; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "PySide6" in loaded
    assert loaded.isdisjoint({"sqlalchemy", "polars", "av", "cv2", "yt_dlp", "baseliner.study"})
