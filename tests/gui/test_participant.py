import pytest
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit

from baseliner.collection import collect
from baseliner.grading import grade
from baseliner.journal import Phase
from baseliner.tasks import import_tasks
from support.clips import make_clip
from support.studies import exported, kit_for, make_study, outside_data, write_csv
from support.web import BROWSER_SETTINGS


def study_with(folder, clip, n_tasks=2):
    return make_study(folder, n_tasks, 1, per_task=1, clip=clip, settings=BROWSER_SETTINGS)


def frames_shown(driver):
    times = []
    sink = driver.viewing.playback.player.videoSink()
    sink.videoFrameChanged.connect(lambda f: f.isValid() and times.append(f.startTime() // 1000))
    return times


def visible_text(widget):
    texts = [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]
    texts += [
        each.toPlainText() for each in widget.findChildren(QPlainTextEdit) if each.isVisible()
    ]
    return " ".join(texts).replace("\u200b", "")


def test_the_whole_path(take, web, tmp_path, clip):
    study = study_with(tmp_path, clip)
    web.pages["http://search.test/find"] = '<a href="http://source.test/page">A source</a>'
    web.pages["http://source.test/page"] = (
        '<title>Source</title><img src="http://llm.test/hint.png"><img src="http://cdn.test/a.png">'
    )
    driver = take(kit_for(study))
    assert driver.desk.task_list.tasks.count() == 2
    assert "Question" not in visible_text(driver.window)

    driver.start()
    task_id = driver.sitting.current.task.task_id
    assert f"Question {task_id}?" in visible_text(driver.window)
    assert not driver.browser.isVisible()
    assert not driver.panel.answer.isVisible()
    frames = frames_shown(driver)
    driver.play_until(500)
    assert driver.viewing.playback.player.hasAudio()
    driver.qtbot.keyClicks(driver.panel.notes, "a clue")
    driver.wait(driver.browser.isVisible)
    assert (frames[0], frames[-1], frames) == (0, 2950, sorted(frames))

    driver.visit("which ferry")
    driver.loading(lambda: driver.point_at("a"))
    for address in ("http://llm.test/chat", "http://www.doubao.com/chat"):
        driver.type_address(address)
        assert address in visible_text(driver.browser.tab.notice)
    driver.browser.tab.back()
    assert driver.browser.address.text() == "http://source.test/page"
    driver.answer(f"REFERENCE {task_id}")
    assert not driver.desk.rating.proceed.isEnabled()
    driver.rate(4)

    driver.start()
    assert driver.panel.notes.toPlainText() == ""
    driver.play_until(100)
    driver.click(driver.viewing.finish)
    driver.reply("Finish watching")
    assert [tab.address for tab in driver.browser.tabs] == [""]
    driver.click(driver.panel.give_up)
    driver.reply("Give up")
    with driver.qtbot.waitSignal(driver.window.finished, timeout=30_000):
        driver.rate(5)

    assert web.hosts == {"search.test", "source.test", "cdn.test"}
    assert [(each["url"], each["cause"]) for each in driver.events("navigation")] == [
        ("http://search.test/find?q=which+ferry", "typed"),
        ("http://source.test/page", "link"),
    ]
    assert [each["url"] for each in driver.events("blocked")] == [
        "http://llm.test/hint.png",
        "http://llm.test/chat",
        "http://www.doubao.com/chat",
    ]
    collect(study, [tmp_path / "laptop" / "documents"])
    grade(study)
    result = exported(study)
    assert [(row["outcome"], row["correct"], row["difficulty"]) for row in result.attempts] == [
        ("answered", "1", "4"),
        ("gave_up", "0", "5"),
    ]
    assert float(result.attempts[0]["time_s"]) > 0
    assert result.summary["accuracy"] == 0.5


def test_reopening_returns_to_the_same_place_in_every_phase(take, web, tmp_path, clip):
    kit = kit_for(study_with(tmp_path, clip))
    driver = take(kit)
    driver.start()
    frames = frames_shown(driver)
    driver.play_until(1000)
    driver.panel.notes.setPlainText("线索")

    driver = take(kit)
    assert driver.panel.notes.toPlainText() == "线索"
    resumed = frames_shown(driver)
    driver.watch_to_the_end()
    assert resumed[0] >= max(1000, frames[-1] - 500) - 50
    driver.visit("http://one.test/")
    driver.script("history.pushState(null, '', '/moved')")
    driver.browser.open_tab()
    driver.visit("http://two.test/")
    driver.qtbot.keyClicks(driver.panel.answer, "half an ans")
    driver.click(driver.desk.header.take_break)
    assert "Question" not in visible_text(driver.window)

    driver = take(kit)
    driver.click(driver.desk.break_page.go_on)
    addresses = ["http://one.test/moved", "http://two.test/"]
    driver.wait(lambda: [tab.address for tab in driver.browser.tabs] == addresses)
    assert driver.browser.tab is driver.browser.tabs[1]
    assert not driver.viewing.isVisible()
    driver.answer("wer")

    driver = take(kit)
    assert driver.state.answer == "half an answer"
    driver.rate(2)
    assert take(kit).desk.task_list.start.text() == "Start task 2"


def test_pausing_and_breaks_go_on_from_the_same_frame(take, tmp_path, clip):
    driver = take(kit_for(study_with(tmp_path, clip)))
    driver.start()
    frames = frames_shown(driver)
    driver.play_until(400)
    driver.click(driver.desk.header.take_break)
    assert not driver.viewing.playback.player.isPlaying()
    driver.click(driver.desk.break_page.go_on)
    driver.click(driver.viewing.play)
    driver.wait(driver.browser.isVisible)
    assert (frames[-1], frames) == (2950, sorted(frames))


def test_a_still_picture_is_not_replayed(take, tmp_path):
    slide = make_clip(tmp_path / "slide.mp4", seconds=4, still=range(5, 70))
    kit = kit_for(study_with(tmp_path, slide))
    driver = take(kit)
    driver.start()
    driver.play_until(1500)
    driver = take(kit)
    assert 1500 <= driver.state.video_position_ms < 3500
    driver.watch_to_the_end()


def test_long_texts_stay_on_the_screen(take, tmp_path):
    driver = take(kit_for(study_with(tmp_path, None)))
    driver.start()
    width = driver.window.width()
    driver.type_address(f"http://llm.test/{'w' * 300}")
    driver.panel.answer.setPlainText("w" * 200 + "\nline" * 80)
    driver.click(driver.panel.submit)
    assert QApplication.activeModalWidget().height() < 500
    assert driver.window.width() == width
    driver.reply("Go back")


def test_going_back_from_a_confirmation_locks_nothing(take, tmp_path):
    study = study_with(tmp_path, None, n_tasks=1)
    question = "<b>Bold?</b> <img src='x'> & 问题"
    import_tasks(study, write_csv(tmp_path / "t.csv", [["id", "question"], [1, question]]))
    driver = take(kit_for(study))
    driver.start()
    assert not driver.panel.submit.isEnabled()
    assert question in visible_text(driver.panel)
    driver.qtbot.keyClicks(driver.panel.answer, "maybe")
    for button in (driver.panel.submit, driver.panel.give_up):
        driver.click(button)
        driver.reply("Go back")
    assert (driver.state.phase, driver.state.drafts["answer"]) == (Phase.RESEARCHING, "maybe")


def test_a_damaged_video_spends_no_viewing_and_holds_up_no_other_task(take, tmp_path, clip):
    kit = kit_for(study_with(tmp_path, clip))
    intact = kit.read_bytes()
    kit.write_bytes(intact[:-1] + bytes([intact[-1] ^ 1]))
    driver = take(kit)
    driver.start()
    driver.wait(driver.viewing.retry.isVisible)
    assert "damaged" in visible_text(driver.viewing)
    assert not driver.viewing.finish.isEnabled()
    driver.click(driver.viewing.set_aside)
    assert driver.desk.task_list.start.text() == "Start task 2"
    assert driver.sitting.entries[0].state.video_position_ms is None

    driver.start()
    driver.wait(driver.viewing.retry.isVisible)
    kit.write_bytes(intact)
    driver.click(driver.viewing.retry)
    driver.play_until(100)


def test_a_video_that_shows_no_picture_is_not_spent(take, tmp_path, monkeypatch):
    # Import refuses such a file, so it has to be slipped past.
    def unchecked(source, target, *_):
        target.write(source.read_bytes())
        return 1000

    monkeypatch.setattr("baseliner.video.library.prepare", unchecked)
    driver = take(kit_for(study_with(tmp_path, make_clip(tmp_path / "sound.mp4", video=None))))
    driver.start()
    driver.click(driver.viewing.start)
    driver.wait(driver.viewing.retry.isVisible)
    assert (driver.state.phase, driver.state.video_position_ms) == (Phase.WATCHING, None)
    assert driver.events("video_failed") == [{"cause": "No picture appeared."}]


@pytest.mark.parametrize(
    "name",
    [
        "sample_av1.mp4",
        "h265_with_metadata_track.mp4",
        "bear-vp9-odd-dimensions.webm",
        "bbb_800x640_768kbps_30fps_avc_2b_firstpts_10_sec.mp4",
    ],
)
def test_awkward_outside_videos_play(take, tmp_path, name):
    driver = take(kit_for(study_with(tmp_path, outside_data(f"videos/{name}"), n_tasks=1)))
    driver.start()
    duration_ms = driver.sitting.current.task.video.duration_ms
    frames = frames_shown(driver)
    driver.watch_to_the_end()
    assert frames[0] < 200
    assert driver.state.video_position_ms == pytest.approx(duration_ms, abs=250)


def test_a_full_disk_pauses_the_task_and_loses_nothing(take, tmp_path):
    driver = take(kit_for(study_with(tmp_path, None)))
    driver.start()
    database = driver.sitting.journal._db
    database.execute("PRAGMA max_page_count = 1")
    answer = "long " * 3000 + "answer"
    driver.panel.answer.setPlainText(answer)
    driver.wait(driver.desk.halted.isVisible)
    assert "full" in visible_text(driver.desk.halted)
    driver.click(driver.desk.halted.retry)
    assert driver.desk.halted.isVisible()

    database.execute("PRAGMA max_page_count = 100000")
    driver.click(driver.desk.halted.retry)
    driver.answer("")
    assert driver.state.answer == answer
    assert QApplication.activeModalWidget() is None


def test_an_unwritable_results_folder_is_reported(take, tmp_path):
    (tmp_path / "laptop").mkdir()
    (tmp_path / "laptop" / "documents").write_text("a file in the way")
    driver = take(kit_for(study_with(tmp_path, None)))
    driver.start()
    driver.answer("safe")
    driver.rate(1)
    driver.wait(driver.desk.task_list.results.problem.isVisible)
    assert "could not be written" in visible_text(driver.window)
