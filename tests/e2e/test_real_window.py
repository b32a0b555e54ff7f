import json
import shutil
import signal
import time
from collections import Counter
from contextlib import closing

import pytest

from baseliner.kit import Kit
from support.clips import make_clip
from support.screen import GO, Program, virtual_screen, wait_for
from support.session_bus import screen_saver
from support.studies import Exported, kit_for, make_study, outside_data, run
from support.web import BROWSER_SETTINGS, Web


@pytest.fixture(scope="module")
def display():
    with virtual_screen() as display:
        yield display


@pytest.fixture
def web():
    with closing(Web()) as web:
        yield web


@pytest.mark.timeout(400)
def test_a_study_from_a_real_task_sheet_to_tiers(tmp_path, display, web):
    sheet, study, videos = outside_data("tasks/Video-LLM.xlsx"), tmp_path / "study", tmp_path / "v"
    clips = ["sample_av1.mp4", "h265_with_metadata_track.mp4", "bear-vp9-odd-dimensions.webm"]
    videos.mkdir()
    for number in range(1, 101):
        shutil.copy(outside_data(f"videos/{clips[number % 3]}"), videos / f"{number}.mp4")
    run("init", study)
    (study / "study.toml").write_text(f"{BROWSER_SETTINGS}\n[sitting]\npractice = false")
    run("tasks", "import", study, sheet)
    tasks = {each["task_id"]: each for each in json.loads(run("tasks", "list", study, "--json"))}
    assert list(tasks) == [str(number) for number in range(1, 101)]
    assert len({task["category"] for task in tasks.values()}) == 6
    assert [tasks[each]["reference"] for each in ("19", "2", "10")] == ["2:14:56", "35", "1357.6"]
    assert not [task for task in tasks.values() if task["reference"].endswith(".0")]

    run("tasks", "import", study, sheet, "--videos", videos)
    run("participants", "add", study, "--count", 25)
    run("assign", study, "--seed", 7)
    run("kits", study, "--out", tmp_path / "kits")
    run("simulate", study, "--skip", "P001", "--events-per-attempt", 20)
    kit = tmp_path / "kits" / "P001-batch1.blkit"
    typed = []
    with Program(kit, tmp_path / "home", display, web) as program:
        program.get_admitted()
        for number, task in enumerate(Kit.open(kit).envelope.manifest.tasks, start=1):
            program.press_until("question_shown", GO, before=number - 1)
            time.sleep(0.2)
            program.press_until("video_played", GO, before=number - 1)
            wait_for(lambda done=number: len(program.events("tab_opened")) == done)
            if number == 1:
                program.xdotool("type", "first search")
                program.press_until("page_loaded", "Return")
            reference = tasks[task.task_id]["reference"]
            typed.append(reference if number % 4 and reference.isascii() else "perhaps that")
            program.submit(typed[-1])
            program.press_until("rated", "3", "4", "sleep", "0.2", "key", GO)
        wait_for(
            lambda: "20 tasks finished" in run("collect", study, tmp_path / "home" / "results")
        )

    run("grade", study)
    assert "not final" in run("export", study, "--out", tmp_path / "out")
    waiting = json.loads(run("attempts", "list", study, "--undecided", "--json"))
    assert len(waiting) == typed.count("perhaps that")
    run("verdicts", "set", study, "wrong", *(each["attempt_id"] for each in waiting))
    run("export", study, "--out", tmp_path / "out")
    result = Exported(tmp_path / "out")
    assert list(Counter(row["participant_id"] for row in result.assignments).values()) == [20] * 25
    assert list(Counter(row["task_id"] for row in result.assignments).values()) == [5] * 100
    assert [row["answer"] for row in result.attempts if row["simulated"] == "0"] == typed
    assert all(row["tier"] for row in result.tasks.values())
    assert result.summary["accuracy"] == sum(row["correct"] == "1" for row in result.attempts) / 500
    assert web.hosts == {"search.test"}


def test_killing_the_program_rewinds_no_video_and_loses_no_answer(tmp_path, display, web, clip):
    study = make_study(tmp_path, 1, 1, per_task=1, clip=clip, settings=BROWSER_SETTINGS)
    kit, home = kit_for(study), tmp_path / "home"
    # A field of the page has the focus when the key for the answer box is pressed.
    web.pages["http://search.test/find"] = "<input autofocus>"
    with Program(kit, home, display, web) as program:
        program.get_admitted()
        program.press_until("question_shown", GO)
        program.press_until("video_played", GO)
        wait_for(lambda: len(program.events("video_progress")) >= 3)
    seen = [each["position_ms"] for each in program.events("video_progress")]

    with Program(kit, home, display, web) as program:
        program.focus()
        window = program.window()
        program.press_until("video_played", GO)
        wait_for(lambda: program.events("tab_opened"))
        assert program.events("video_played")[1] == {"position_ms": seen[-1]}
        program.xdotool("type", "a search")
        program.press_until("page_loaded", "Return")
        program.xdotool("sleep", "1", "mousemove", "60", "160", "click", "1", "sleep", "0.5")
        assert program.window() == window, "the window was made anew when the browser opened"
        program.submit("reference 1")

    shutil.rmtree(home / "results")
    with Program(kit, home, display, web) as program:
        wait_for(lambda: list(home.glob("results/*.blresults")))
    assert "1 task finished" in run("collect", study.folder, home / "results")
    assert "Marked 1 answer as correct" in run("grade", study.folder)


def test_sleep_in_mid_video_skips_none_of_it(tmp_path, display, web):
    """A stopped process is a sleep under which every clock runs on, as on Windows."""
    clip = make_clip(tmp_path / "clip.mp4", seconds=6)
    study = make_study(tmp_path, 1, 1, per_task=1, clip=clip, settings=BROWSER_SETTINGS)
    with (
        screen_saver(tmp_path) as (bus, calls),
        Program(kit_for(study), tmp_path, display, web, DBUS_SESSION_BUS_ADDRESS=bus) as program,
    ):
        program.get_admitted()
        program.press_until("question_shown", GO)
        program.press_until("video_played", GO)
        wait_for(lambda: program.events("video_progress") and calls)
        program.process.send_signal(signal.SIGSTOP)
        time.sleep(7)
        seen = program.events("video_progress")[-1]["position_ms"]
        program.process.send_signal(signal.SIGCONT)
        wait_for(lambda: program.events("video_paused") or program.events("viewing_ended"))
        assert not program.events("viewing_ended")
        program.press_until("video_played", "space")
        assert program.events("video_played")[-1]["position_ms"] - seen < 1000
        wait_for(lambda: program.events("viewing_ended"))
        positions = [each["position_ms"] for each in program.events("video_progress")]
        assert positions == sorted(positions)
        assert len(positions) > 6
        wait_for(lambda: len(calls) == 4)
        assert calls == ["Inhibit", "UnInhibit"] * 2
