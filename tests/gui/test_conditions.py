"""From candidates to a baseline on the survivors, with each check played in the real window."""

from PySide6.QtWidgets import QToolButton

from baseliner.analysis.full import full_analysis
from baseliner.journal import Phase
from baseliner.participants import add_participants
from baseliner.progress import unreported
from baseliner.report import methods, page
from baseliner.study.editing import change_settings
from baseliner.ui.coordinator.sidebar import Place
from support.coordinating import cells
from support.studies import exported, make_study, play, read_csv, write_csv
from support.web import BROWSER_SETTINGS


def test_from_candidates_to_a_baseline(qtbot, take, coordinate, web, tmp_path, clip):
    rows = [["id", "question", "answer", "url", "evidence"]]
    rows += [
        [n, f"Question {n}?", 1900 + n, f"http://video.test/{n}", f"http://source.test/{n}"]
        for n in range(1, 5)
    ]
    study = make_study(
        tmp_path, 4, 0, 1, clip, BROWSER_SETTINGS, write_csv(tmp_path / "t.csv", rows)
    )
    counts = {"attempts_per_check": 1, "reviews_per_task": 1}
    change_settings(study, {f"validation.{name}": n for name, n in counts.items()})
    (kits := tmp_path / "kits").mkdir()
    me = coordinate(study.folder)

    def send_kits():
        me.take_next_step("Write and send")
        me.pick(kits)
        me.click("OK")

    def check(name, do_task):
        """One more validator, who has met no task yet, does this check alone."""
        (person,) = add_participants(study, 1, validator=True)
        me.go(Place.VALIDATION)
        me.choose("Assign a check", f"{name}…")
        me.click("Assign")
        me.click("OK")
        send_kits()
        driver = take(next(kits.glob(f"{person.participant_id}-*.blkit")))
        while driver.sitting.upcoming:
            driver.start()
            do_task(driver, int(driver.sitting.current.task.task_id))
        workplace = driver.window._workplace
        me.drop(workplace.write_results(), workplace.write_screenshots(unreported))

    def watch(driver):
        driver.play_until(1)
        driver.click(driver.viewing.finish)
        driver.reply("Finish watching")
        driver.wait(lambda: driver.state.phase == Phase.RESEARCHING)

    def web_only(driver, number):
        assert not driver.viewing.isVisible()
        driver.type_address(f"http://video.test/{number}")
        driver.await_event("blocked", url=f"http://video.test/{number}")
        driver.visit("a search")
        driver.answer("1901" if number == 1 else "1700")
        driver.rate(4)

    def video_only(driver, number):
        watch(driver)
        assert (driver.browser.isVisible(), driver.browser.tabs) == (False, [])
        assert not driver.panel.reference.toPlainText()
        driver.answer("1902" if number == 2 else "1700")
        driver.rate(4)

    def review(driver, number):
        form = driver.panel.review
        assert driver.desk.header.alarm.isVisible()
        assert driver.panel.reference.toPlainText() == str(1900 + number)
        watch(driver)
        assert driver.panel.watch_again.isVisible()
        tools = {
            each.accessibleName()[:4]: each
            for each in form.findChildren(QToolButton)
            if not each.isHidden()
        }
        driver.loading(lambda: driver.click(tools["Open"]))
        driver.click(tools["Save"])
        driver.await_event("copy_saved", url=f"http://source.test/{number}")
        form.tag_actions["format:pdf" if number == 4 else "modality:text"].trigger()
        qtbot.keyClicks(form.judgement, "Fact" if number == 3 else "Sound")
        assert not form.submit.isEnabled()
        qtbot.keyClicks(form.marks[0], "Uns" if number == 3 else "Sup")
        driver.click(form.submit)
        driver.reply("Submit")

    for name, do_task in (("Web only", web_only), ("Video only", video_only), ("Review", review)):
        check(name, do_task)
    assert "video.test" not in web.hosts
    me.go(Place.GRADING)
    me.click("Grade by rule")
    me.take_next_step("Add the people")
    me.front.reject()
    add_participants(study, 1)
    me.take_next_step("Keep or retire the tasks that failed a check or are being revised: 1, 2, 3")
    assert [row[1:4] for row in cells(me.page.tasks)] == [
        ["failed (1/1)", "passed (0/1)", "1 × Sound"],
        ["passed (0/1)", "failed (1/1)", "1 × Sound"],
        ["passed (0/1)", "passed (0/1)", "1 × Factual error"],
        ["passed (0/1)", "passed (0/1)", "1 × Sound"],
    ]
    for task_id in "123":
        me.select(me.page.tasks, lambda each, wanted=task_id: each.task.task_id == wanted)
        me.click("Retire…")
        me.reply("it failed", "Retire")
    me.take_next_step("Assign 1 open slot")
    me.click("Assign")
    me.click("OK")
    send_kits()
    me.drop(play(kits / "P004-batch1.blkit", tmp_path / "fourth", ["1904"]))
    me.go(Place.GRADING)
    me.click("Grade by rule")
    me.settle()

    result, funnel = exported(study), full_analysis(study).funnel
    assert (list(result.tasks), result.summary["n_attempts"], result.summary["accuracy"]) == (
        ["4"],
        1,
        1,
    )
    assert funnel.removed == {"web_only": 1, "video_only": 1, "review": 1, "links": 0, "other": 0}
    assert (funnel.make_up["format"], funnel.make_up["modality"], funnel.mean_chain_length) == (
        {"pdf": 1},
        {},
        1,
    )
    assert "We kept 1 of 4 candidate tasks" in methods(full_analysis(study))
    assert "Removed by review" in page(full_analysis(study))
    sources = read_csv(result.folder / "sources.csv")
    assert sorted(row["mark"] for row in sources) == ["supported"] * 3 + ["unsupported"]
    assert all(
        (study.screenshots("P003") / row["copy"]).read_bytes().startswith(b"%PDF")
        for row in sources
    )
