"""The coordinator's window. Only participants act outside it."""

import shutil
from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel

from baseliner.collection import collect, import_attempts
from baseliner.grading.answers import list_items
from baseliner.grading.by_model import ask_judge
from baseliner.grading.sheets import read_sheet
from baseliner.journal import Claim, Kind
from baseliner.models import import_models
from baseliner.study.editing import change_settings
from baseliner.tasks import edit_task
from baseliner.ui.coordinator.listing import Listing
from baseliner.ui.coordinator.sidebar import Place
from baseliner.ui.participant import ParticipantWindow
from baseliner.ui.start import StartWindow
from support.coordinating import LEFT, Coordinator, cells
from support.driving import Driver
from support.judge_server import JudgeServer, saying
from support.studies import (
    Exported,
    exported,
    kit_for,
    make_study,
    play,
    read_csv,
    run,
    work_on,
    write_csv,
)
from support.web import BROWSER_SETTINGS


def test_a_study_from_an_empty_folder_through_a_dropout(qtbot, coordinate, tmp_path, clip):
    sheet, videos, kits, inbox = (
        tmp_path / name for name in ("任务.csv", "videos", "kits", "inbox")
    )
    lines = [
        "序号;What we ask;答案",
        *(f"{n};这段视频里的第{n}座灯塔建于哪一年？;reference {n}" for n in range(1, 7)),
    ]
    sheet.write_text("\n".join(lines), encoding="gbk")
    for folder in (videos, kits, inbox, out := tmp_path / "out"):
        folder.mkdir()
    for number in range(1, 7):
        shutil.copy(clip, videos / f"{number}.mp4")
    roster = write_csv(tmp_path / "people.csv", [["姓名"], ["甲"], ["乙"], ["丙"]])

    qtbot.addWidget(start := StartWindow())
    start.show()
    me = Coordinator(qtbot, start)
    me.click("New study…")
    me.type("Folder", str(tmp_path / "study"))
    me.click("Create")
    me = coordinate(window=me.wait(lambda: start.successor))
    me.take_next_step("title and a contact")
    for name, text in (
        ("Title", "Lighthouses"),
        ("Attempts per task", "2"),
        ("Tasks per participant", "4"),
        ("Tasks per batch", "2"),
    ):
        me.type(name, text, enter=True)
    qtbot.mouseClick(me.box("Practice task"), LEFT)

    me.take_next_step("Import your task sheet")
    me.pick(sheet)
    me.see("no column for 'question'")
    qtbot.keyClicks(me.box("Question *"), "What")
    me.see("6 tasks: 6 new")
    me.click("Import")
    me.take_next_step("videos of 6 tasks")
    me.pick(videos)
    me.see("Took the videos of 6 tasks")
    me.click("OK")
    me.take_next_step("Add the people")
    me.pick(roster)
    me.click("Import")
    me.take_next_step("Assign 12 open slots")
    me.reply("7", "Assign")
    me.see("4 tasks each for 3 participants (seed 7)")
    me.click("OK")

    def send_kits(advice):
        me.take_next_step(advice)
        me.pick(kits)
        me.click("OK")

    def do(name, answers):
        return play(kits / f"{name}.blkit", tmp_path / name[:4], answers)

    send_kits("Write and send 3 kits")
    me.drop(
        do("P001-batch1", [True, True]),
        do("P002-batch1", [True, None]),
        do("P003-batch1", [True, ...]),
        roster,
    )
    assert [row[3][:6] for row in cells(me.page.arrived)] == ["", "P001-2", "P002-2", "P003-1"]

    me.select(me.go(Place.PEOPLE).people, lambda each: each.participant.name == "丙")
    me.click("Dropped out…")
    me.click("Hand over")
    me.click("Add 1 participant")
    me.see("Write new kits for: P004")
    me.click("OK")
    me.go(Place.COLLECT)
    me.click("Watch a folder…")
    me.pick(inbox)
    send_kits("Write and send 3 kits")
    for name in ("P001-batch2", "P002-batch2", "P004-batch1"):
        shutil.copy(do(name, [True, True]), inbox / name)
    me.wait(lambda: me.window.office.overview.n_to_come == 1)
    send_kits("Write and send 1 kit")
    me.drop(do("P004-batch2", [True]), do("P003-batch1", [True]))

    assert cells(me.go(Place.PROGRESS).short) == []
    assert [row[3] for row in cells(me.page.attempts)].count("handed over") == 1
    me.take_next_step("Grade 11 answers")
    me.settle()
    me.go(Place.RESULTS)
    me.click("Export…")
    me.click("Choose a folder…")
    me.pick(out)
    me.see("91.67%")
    me.click("OK")
    me.go(Place.PEOPLE)
    me.click("Export hours…")
    me.pick(tmp_path / "pay.csv")
    me.see("It holds names")

    result = Exported(out)
    assert (result.summary["title"], result.summary["n_complete_tasks"]) == ("Lighthouses", 6)
    assert result.tasks["3"]["question"] == "这段视频里的第3座灯塔建于哪一年？"
    assert [(row["name"], row["n_finished"]) for row in read_csv(tmp_path / "pay.csv")] == [
        ("甲", "4"),
        ("乙", "4"),
        ("丙", "1"),
        ("", "3"),
    ]
    me.go(Place.RECORDS)
    me.settle()
    assert {each.via for each in me.page.log.rows} == {"window"}


def test_rulings_review_exclusion_and_erasure(coordinate, tmp_path):
    study = make_study(tmp_path, 1, 3, 3)
    with work_on(study, "P001") as (sitting, _):
        sitting.claim(Claim.BROKEN, "<b>no sound</b>")
        sitting.browsed(Kind.BLOCKED, tab=1, url="https://llm.test/", rule="r")
        sitting.browsed(Kind.BLOCK_REPORTED, url="https://poe.com/", rule="r", comment="why")
        sitting.submit("the secret answer")
    kit = kit_for(study, "P002")
    collect(study, [play(kit, tmp_path / laptop, [laptop]) for laptop in "ab"])
    me = coordinate(study.folder)

    me.take_next_step("Rule on claims or rival attempts in 2 slots")
    assert "secret" not in str([me.words(), *map(cells, me.shown(Listing))])
    me.select(me.page.claims, bool)
    me.click("Reject…")
    me.reply("it had sound", "Reject")
    me.select(me.page.rivals, lambda each: each.attempt.answer == "a")
    me.click("Count this one…")
    me.reply("the first", "Count it")
    assert sorted(row["answer"] for row in exported(study).attempts if row["counted"] == "1") == [
        "a",
        "the secret answer",
    ]

    me.take_next_step("Look at 1 report")
    me.select(me.page.reports, bool)
    me.click("Allow the site…")
    me.click("Allow")
    me.settle()
    assert (study.settings.browser.allow, me.page.reports.rows) == (["poe.com"], [])
    me.page.tabs.setCurrentIndex(0)
    me.select(me.page.signs, lambda each: each.participant_id == "P001")
    me.see("https://llm.test/")
    me.click("Open the attempt")
    me.see("P001, task 1")
    assert [row[1] for row in cells(me.front.moments)] == [
        "Question shown",
        "Trouble",
        "Blocked",
        "Trouble",
        "Answer",
    ]
    me.click("Close")
    me.click("Exclude…")
    me.reply("asked a chatbot", "Exclude")
    assert cells(me.go(Place.PEOPLE).people)[0][4] == "excluded: asked a chatbot"
    me.select(me.page.people, bool)
    me.click("Reinstate…")
    me.reply("it was blocked", "Reinstate")
    assert exported(study).summary["n_attempts"] == 2
    me.click("Erase…")
    me.reply("p001", "Erase")
    me.see("Earlier exports")
    assert exported(study).summary["n_attempts"] == 1


def test_receipts_outlast_the_window(coordinate, tmp_path):
    study = make_study(tmp_path, n_tasks=1, n_people=1, per_task=1)
    (collected,) = collect(study, [play(kit_for(study), tmp_path / "laptop", [True])]).values()
    coordinator = coordinate(study.folder)
    coordinator.go(Place.COLLECT)
    coordinator.click("All receipts")
    coordinator.see(collected.receipt)


def test_a_commands_changes_appear_and_survive_an_open_form(coordinate, tmp_path):
    study = make_study(tmp_path)
    me = coordinate(study.folder)
    me.select(me.go(Place.TASKS).tasks, lambda each: each.task.task_id == "2")
    me.click("Edit…")
    run("tasks", "edit", study.folder, "2", "category=<i>from a command</i>")
    me.wait(lambda: cells(me.page.tasks)[1][3] == "<i>from a command</i>")
    me.type("Reference", "x")
    me.box("Question").clear()
    me.click("Save")
    me.see("not removed")
    me.type("Question", "From the window?")
    me.click("Save")
    me.see("verdicts are reopened")
    me.settle()
    assert cells(me.page.tasks)[1][1:4] == ["From the window?", "x", "<i>from a command</i>"]
    assert me.page.tasks.selected[0].task.task_id == "2"
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText for each in me.shown(QLabel) if each.text()
    )


def test_a_bad_setting_is_refused_and_a_broken_study_can_be_mended(coordinate, tmp_path):
    study = make_study(tmp_path)
    study.back_up()
    me = coordinate(study.folder)
    me.go(Place.PROTOCOL)
    me.type("Attempts per task", "many", enter=True)
    me.see("Attempts per task: 'many' is not a number")
    me.click("OK")
    assert me.box("Attempts per task").text() == "5"

    (study.folder / "study.toml").write_text("[design")
    me.see("not valid TOML")
    me.click("Edit study.toml…")
    me.wait(QApplication.activeModalWidget)
    me.type("study.toml", "video.stills = 2")
    me.click("Save")
    me.wait(lambda: me.window.office.overview)
    assert study.settings.video.stills == 2

    me.settle()
    (study.folder / "study.sqlite").write_bytes(b"rubbish" * 1000)
    me.see("cannot be opened")
    me.select(me.window.desk.trouble.backups, bool)
    me.click("Restore…")
    me.click("Restore")
    me.click("OK")
    assert len(me.wait(lambda: me.window.office.overview).findings.tasks) == 2


def test_a_long_job_can_be_cancelled_and_leaves_no_kit(coordinate, tmp_path, monkeypatch):
    from baseliner.packing import writing

    study, (begun, go_on) = make_study(tmp_path, 2, 3, 3), (Event(), Event())
    write_kit = writing.write_kit
    monkeypatch.setattr(
        writing, "write_kit", lambda *a: begun.set() or (go_on.wait(30) and write_kit(*a))
    )
    (kits := tmp_path / "kits").mkdir()
    me = coordinate(study.folder)
    me.take_next_step("Write and send 3 kits")
    me.pick(kits)
    me.wait(begun.is_set)
    me.click("Cancel")
    go_on.set()
    me.see("Cancelled")
    me.settle()
    assert list(kits.iterdir()) == []
    assert "Write and send 3 kits" in me.words()


def test_the_preview_is_the_participants_window(qtbot, coordinate, tmp_path, clip, web):
    study = make_study(tmp_path, 2, 0, 1, clip, BROWSER_SETTINGS)
    me = coordinate(study.folder)
    me.select(me.go(Place.TASKS).tasks, lambda each: each.task.task_id == "2")
    me.click("Preview")
    driver = Driver(qtbot, me.wait(lambda: me.window.findChild(ParticipantWindow)))
    driver.pass_the_checks()
    driver.start()
    driver.watch_to_the_end()
    assert driver.panel.question.toPlainText() == "Question 2?"
    kit = driver.sitting.journal.kit_path(driver.sitting.manifests[0].kit_id)
    driver.window.close()
    assert not kit.parent.exists()
    assert exported(study).assignments == []


def test_every_page_in_chinese(coordinate, tmp_path):
    study = make_study(tmp_path, 2, 2, 2)
    collect(study, [play(kit_for(study), tmp_path / "a", [True, None])])
    me = coordinate(study.folder)
    try:
        me.click("简体中文")
        me.see("下一步")
        for place in Place:
            me.go(place)
            headings = [
                each.text() for each in me.shown(QLabel) if each.property("role") == "title"
            ]
            assert not headings[0].isascii()
    finally:
        me.click("English")
        me.see("Next step")


def test_grading_by_keyboard_then_models_and_the_report(qtbot, coordinate, tmp_path, web):
    study = make_study(tmp_path, 1, per_task=4)
    rows = [
        [f"secret{n}", 1, answer]
        for n, answer in enumerate(["Reference 1", "apple", "APPLE", "<b>pear"])
    ]
    import_attempts(
        study, write_csv(tmp_path / "a.csv", [["participant_id", "task_id", "answer"], *rows])
    )
    me = coordinate(study.folder)
    me.go(Place.RESULTS)
    me.drop(write_csv(tmp_path / "secret model.csv", [["task_id", "answer"], [1, "plum"]]))
    me.click("Import")
    me.click("OK")
    me.take_next_step("Grade 5 answers")
    me.see("1 / 3")
    me.window.activateWindow()
    me.wait(me.window.isActiveWindow)
    shown = []
    for key in ("1", "Left", "0", "Y", "1"):
        shown.append(me.page.answer.toPlainText())
        assert "secret" not in me.words()
        QTest.keySequence(me.page, QKeySequence(key))
    assert shown == ["<b>pear", "APPLE", "<b>pear", "APPLE", "plum"]
    me.see("That was the last one")

    me.go(Place.RESULTS)
    me.see("Human baseline: 75.00%")
    me.wait(lambda: cells(me.page.models)[0][:3] == ["secret model", "100.00%", "25.0"])
    me.page.tabs.setCurrentIndex(1)
    view, texts = me.wait(lambda: me.page.report.view), [""]
    me.wait(lambda: view.page().toPlainText(texts.append) or "75.0" in texts[-1])
    me.click("Write the report…")
    me.pick(tmp_path)
    me.click("OK")
    assert (tmp_path / "report.html").is_file()
    assert not web.requests


def test_a_second_graders_verdict_is_hidden_until_the_main_grader_has_judged(coordinate, tmp_path):
    study = make_study(tmp_path, 1, per_task=1)
    table = [["participant_id", "task_id", "answer"], ["P1", 1, "apple"]]
    import_attempts(study, write_csv(tmp_path / "a.csv", table))
    (item,) = list_items(study)
    read_sheet(study, write_csv(tmp_path / "2.csv", [["item", "verdict"], [item.item_id, 1]]), "B")
    me = coordinate(study.folder)
    me.go(Place.GRADING)
    me.page.which.setCurrentText("Judged only by a second grader")
    me.page.which.activated.emit(me.page.which.currentIndex())
    me.see("Now: Judged only by a second grader")
    me.click("Wrong  (0)")
    me.click("← Back")
    me.see("Now: Graders differ")
    me.wait(lambda: list_items(study)[0].is_disputed)


def test_rescored_files_and_a_new_judge_replace_earlier_verdicts(coordinate, tmp_path):
    study = make_study(tmp_path, 1, per_task=2)
    header = ["participant_id", "task_id", "answer", "correct"]
    table = write_csv(tmp_path / "a.csv", [header, ["P1", 1, "apple", 1], ["P2", 1, "pear", ""]])
    model = write_csv(tmp_path / "m.csv", [header[1:], [1, "plum", 1]])
    import_attempts(study, table)
    import_models(study, model)
    edit_task(study, "1", {"reference": "a fruit"})
    me = coordinate(study.folder)

    def tick_rescored():
        (box,) = me.wait(lambda: me.shown(QCheckBox))
        box.click()

    me.go(Place.COLLECT)
    me.drop(table)
    me.see("Not taken: the verdicts on 1 answer")
    tick_rescored()
    me.click("Import")
    me.go(Place.RESULTS)
    me.drop(model)
    tick_rescored()
    me.click("Import")
    me.see("1 correct by the file")
    me.click("OK")

    verdict = "wrong"
    with JudgeServer(lambda request: saying(request.opinion(verdict))) as server:
        change_settings(study, {"judge.url": server.endpoint.url, "judge.model": "first"})
        ask_judge(study)
        verdict = "correct"
        change_settings(study, {"judge.model": "second"})
        me.wait(lambda: me.window.office.overview.findings.settings.judge.model == "second")
        me.see("Human baseline: 50.00%")
        me.go(Place.GRADING)
        me.click("Ask the LLM judge…")
        me.click("Replace an earlier judge's verdicts")
        me.see("The judge decided 1 answer")
        me.click("OK")
    assert exported(study).summary["accuracy"] == 1


def test_a_sheet_goes_to_a_second_grader_and_comes_back(coordinate, tmp_path):
    study = make_study(tmp_path, 1, per_task=1)
    table = [["participant_id", "task_id", "answer"], ["P1", 1, "apple"]]
    import_attempts(study, write_csv(tmp_path / "a.csv", table))
    me = coordinate(study.folder)
    me.go(Place.GRADING)
    me.choose("Second grader", "Write a sheet for a second grader…")
    me.pick(sheet := tmp_path / "sheet.csv")
    me.click("OK")
    write_csv(sheet, [["item", "verdict"], [read_csv(sheet)[0]["item"], 1]])
    me.choose("Second grader", "Read a sheet back…")
    me.pick(sheet)
    me.type("Name", "B")
    me.click("Read")
    me.see("Took verdicts on 1 answer")
    me.choose("Second grader", "Agreement")
    me.see("No answer has verdicts from two graders yet")
    me.click("OK")
