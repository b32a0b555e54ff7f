"""Following a study: next steps, kits that are due, signs, timelines and hours."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from baseliner.assignment import Room, Unmeetable, assign, reassign
from baseliner.assignment.viewings import grant_viewing
from baseliner.collection import collect
from baseliner.collection.watching import Watch
from baseliner.errors import BaselinerError
from baseliner.grading import grade, set_verdicts
from baseliner.journal import Beat, Kind
from baseliner.kit import Kit
from baseliner.oversight import overview_of
from baseliner.oversight.hours import export_hours
from baseliner.oversight.next_steps import next_steps
from baseliner.oversight.reviewing import mark_reviewed
from baseliner.oversight.signs import Topic
from baseliner.oversight.timeline import timeline_of
from baseliner.packing import browser_terms, write_kits
from baseliner.packing.preview import Preview
from baseliner.participants import (
    add_from_roster,
    add_participants,
    edit_participant,
    exclude,
    reinstate,
)
from baseliner.study import Study
from baseliner.study.editing import change_settings
from baseliner.study.rule_lists import allow_sites
from baseliner.tasks import edit_task, import_tasks, preview_import
from support.studies import (
    admit,
    exported,
    kit_for,
    make_study,
    open_on,
    play,
    read_csv,
    run,
    task_sheet,
    work_on,
    write_csv,
)


def step(study):
    return next_steps(overview_of(study))[0].step


def kits(study):
    return [(each.state.name, each.is_due) for each in overview_of(study).batches]


def signs(study):
    return [
        (each.topic, each.participant_id) for each in overview_of(study).signs if each.note is None
    ]


def search(sitting):
    sitting.browsed(Kind.TAB_OPENED, tab=1, url="")
    sitting.browsed(Kind.TAB_SELECTED, tab=1)
    sitting.browsed(Kind.NAVIGATION, tab=1, url="https://s.test/?q=x", cause="typed")
    sitting.browsed(Kind.SEARCH, tab=1, engine="s.test", vertical="web", query="lighthouse")
    sitting.browsed(Kind.PAGE_LOADED, tab=1, url="https://s.test/?q=x", title="Results")


def test_the_next_step_leads_through_a_study(tmp_path):
    study = Study.create(tmp_path / "study")
    settings = {"design.attempts_per_task": 1, "sitting.practice": False}
    for wanted, take in (
        ("set_protocol", lambda: change_settings(study, settings)),
        ("import_tasks", lambda: import_tasks(study, task_sheet(tmp_path, 2))),
        ("add_videos", lambda: change_settings(study, {"video.required": False})),
        ("add_people", lambda: add_participants(study, 1)),
        ("assign", lambda: assign(study)),
        ("write_kits", lambda: run("kits", study.folder, "--due", "--out", tmp_path)),
        (
            "collect",
            lambda: collect(
                study, [play(next(tmp_path.glob("*.blkit")), tmp_path / "a", [True, None])]
            ),
        ),
        ("grade", lambda: grade(study)),
        ("review", lambda: mark_reviewed(study, overview_of(study).signs, "")),
        ("export", lambda: exported(study)),
        ("done", lambda: edit_task(study, "1", {"category": "new"})),
    ):
        assert step(study) == wanted
        take()
    assert json.loads(run("status", study.folder, "--json"))["next"][0]["step"] == "export"


def test_batches_fall_due_one_after_another_and_again_after_a_change(tmp_path, clip):
    study = make_study(tmp_path, 4, 1, 1, clip, settings="tasks_per_batch = 2")
    assert kits(study) == [("HELD_BACK", True), ("HELD_BACK", False)]
    first = kit_for(study, batch=1)
    assert kits(study) == [("OUT", False), ("HELD_BACK", False)]
    collect(study, [play(first, tmp_path / "a", [True, True])])
    assert kits(study) == [("DONE", False), ("HELD_BACK", True)]
    one, other = (each.task_id for each in Kit.open(kit_for(study)).envelope.manifest.tasks)
    for change in (
        lambda: edit_task(study, one, {"question": "Another?"}),
        lambda: change_settings(study, {"video.stills": 1}),
        lambda: grant_viewing(study, "P001", one, "a power cut"),
        lambda: reassign(study, "P001", [one], room=Room(newcomers=1)),
        lambda: reassign(study, "P001", [other]),
    ):
        assert kits(study)[1] == ("OUT", False)
        change()
        assert kits(study)[1] == ("OUTDATED", True)
        run("kits", study.folder, "--due", "--out", tmp_path / "due")
    assert "No kit is due" not in run("batches", study.folder)
    assert ("OUTDATED", True) not in kits(study)


def test_each_attempt_keeps_the_versions_that_it_saw(tmp_path):
    study = make_study(tmp_path, 1, 2, 2)
    early = kit_for(study, "P001")
    run("tasks", "edit", study.folder, "1", "question=Reworded?", "accepted=one\nuno")
    change_settings(study, {"browser.translation": False})
    late = kit_for(study, "P002")
    collect(study, [play(early, tmp_path / "a", [True]), play(late, tmp_path / "b", ["UNO"])])
    grade(study)
    rows = exported(study).attempts
    assert [(each["task_version"], each["protocol_version"], each["correct"]) for each in rows] == [
        ("1", "1", "1"),
        ("2", "2", "1"),
    ]
    assert [timeline_of(study, each["attempt_id"]).question for each in rows] == [
        "Question 1?",
        "Reworded?",
    ]
    assert (
        "translation"
        in json.loads(run("settings", "history", study.folder, "--json"))[1]["changed"]
    )
    assert edit_task(study, "1", {"accepted": ""}).corrected == ["1"]
    grade(study)
    assert exported(study).attempts[1]["correct"] == ""


def test_a_preview_of_an_import_shows_the_changes_and_makes_none(tmp_path):
    study = make_study(tmp_path, 3)
    before = exported(study).files
    rows = [
        ["id", "question", "answer", "era"],
        [1, "Question 1?", "other", "old"],
        [4, "New?", "", ""],
    ]
    found = preview_import(study, sheet := write_csv(tmp_path / "new.csv", rows))
    assert found.details == [("1", "reference", "reference 1", "other"), ("1", "era", "", "old")]
    assert (found.added, found.corrected, found.untouched) == (["4"], ["1"], ["2", "3"])
    assert "'reference 1' → 'other'" in run("tasks", "import", study.folder, sheet, "--dry-run")
    assert exported(study).files == before


def test_a_previews_kit_is_the_real_one_but_its_results_fit_no_study(tmp_path, clip):
    study = make_study(tmp_path, 2, 1, 1, clip)
    with closing(Preview(study, "P001")) as trial:
        assert kits(study) == [("HELD_BACK", True)]
        shown, real = (Kit.open(each).envelope.manifest for each in (trial.kit, kit_for(study)))
        assert (shown.protocol, shown.tasks) == (real.protocol, real.tasks)
        admit((workplace := trial.open_workplace()).sitting)
        (outcome,) = collect(study, [workplace.write_results()]).values()
        assert "another study" in str(outcome)
    assert not trial.kit.parent.exists()


def test_nobody_gets_a_task_that_they_know_or_two_on_one_video(tmp_path):
    rows = [
        ["id", "question", "author", "reviewers", "url", "video_id"],
        [1, "Q?", "WEI, li", "", "https://youtu.be/abcdefghijk", ""],
        [
            2,
            "Q?",
            "Jose Diaz & Nobody",
            "李 娜",
            "https://www.youtube.com/watch?v=abcdefghijk",
            "v",
        ],
        [3, "Q?", "", "", "", "V"],
        [4, "Q?", "", "d@example.org; P005", "", ""],
    ]
    people = [
        ["name", "email", "seen"],
        ["Li Wei", "", ""],
        ["José Díaz", "", "4"],
        ["李娜", "", ""],
    ]
    people += [[name, f"{name}@example.org", ""] for name in "defghi"]
    for seed in range(3):
        (folder := tmp_path / str(seed)).mkdir()
        study = make_study(folder, per_task=2, sheet=write_csv(folder / "tasks.csv", rows))
        add_from_roster(study, write_csv(folder / "people.csv", people))
        assigned = assign(study, seed)
        pairs = {(each.participant_id, each.task_id) for each in assigned.added}
        on_the_video = sorted(person for person, task in pairs if task != "4")
        assert on_the_video == [f"P00{n}" for n in range(4, 10)]
        assert not pairs & {("P002", "4"), ("P004", "4"), ("P005", "4")}
        assert assigned.strangers == ["Nobody"]
    edit_participant(
        study, person := next(person for person, task in pairs if task == "4"), seen="4"
    )
    assert [(each.participant_id, each.task_id) for each in reassign(study).handed_over] == [
        (person, "4")
    ]


def test_a_shared_video_can_be_allowed_where_it_cannot_be_avoided(tmp_path):
    rows = [["id", "question", "video_id"], [1, "Q?", "v"], [2, "Q?", "v"]]
    study = make_study(tmp_path, per_task=1, sheet=write_csv(tmp_path / "tasks.csv", rows))
    add_participants(study, 1)
    with pytest.raises(Unmeetable, match="one_task_per_video"):
        assign(study)
    change_settings(study, {"design.one_task_per_video": False})
    assert assign(study).same_video_twice == ["P001"]


def test_a_dropout_in_a_full_design_needs_room_and_finished_work_stays(tmp_path):
    study = make_study(tmp_path, 6, 4, 2, settings="tasks_per_participant = 3")
    collect(study, [play(kit_for(study), tmp_path / "a", [True, ...])])
    before = exported(study)
    with pytest.raises(Unmeetable):
        reassign(study, "P001")
    assert exported(study).files == before.files
    run("reassign", study.folder, "P001", "--over-limit")
    held = [row for row in exported(study).assignments if row["reassigned"] == "0"]
    assert set(Counter(row["task_id"] for row in held).values()) == {2}
    assert sorted(Counter(row["participant_id"] for row in held).values()) == [1, 3, 4, 4]
    assert exported(study).attempts[0] == before.attempts[0]


def test_what_an_excluded_person_has_left_is_not_awaited(tmp_path):
    study = make_study(tmp_path, n_tasks=2, n_people=2, per_task=2)
    exclude(study, "P001", "used a chat")
    overview = overview_of(study)
    assert (len(overview.lost), overview.n_to_come) == (2, 2)
    assert "--add 1" in run("reassign", study.folder, fails=True)


def test_receipts_can_be_looked_up_and_match_the_participants(tmp_path):
    study = make_study(tmp_path, n_tasks=3, n_people=2, per_task=2)
    kit = kit_for(study)
    older, newer = (play(kit, tmp_path / "laptop", answers) for answers in ([True], [None, "x"]))
    collect(study, [newer, older])
    with open_on(tmp_path / "laptop", kit) as workplace:
        shown = workplace.receipt()
    listed = json.loads(run("receipts", study.folder, "--json"))
    assert listed == [{"participant_id": "P001", "receipt": shown, "simulated": False}]


def test_an_exclusion_can_be_undone_until_its_slots_are_handed_over(tmp_path):
    study = make_study(tmp_path, 2, 1, 1)
    collect(study, [play(kit_for(study), tmp_path / "a", [None, None])])
    before = exported(study).files
    exclude(study, "p001", "used a phone")
    assert [row["why_not_counted"] for row in exported(study).attempts] == ["excluded"] * 2
    assert (exported(study).summary["n_attempts"], step(study)) == (0, "hand_over")
    reinstate(study, "P001", "it was a calculator")
    assert exported(study).files == before
    exclude(study, "P001", "no, a phone")
    assert {each.participant_id for each in reassign(study, room=Room(1)).added} == {"P002"}
    assert [path.name for path in write_kits(study, tmp_path / "new")] == ["P002-batch1.blkit"]
    reinstate(study, "P001", "too late")
    assert [row["why_not_counted"] for row in exported(study).attempts] == ["reassigned"] * 2


def test_each_sign_shows_with_its_evidence_and_changes_no_figure(tmp_path):
    study = make_study(tmp_path, 1, 8, 8)

    def honest(sitting, clock):
        sitting.browsed(Kind.BLOCKED, tab=None, url="https://widget.test/", rule="r")
        sitting.pasted_in("notes", "my own list of ideas")
        sitting.browsed(
            Kind.BLOCK_REPORTED, url="https://wrong.test/a", rule="study", comment="a museum"
        )

    def blocked(sitting, clock):
        sitting.browsed(Kind.BLOCKED, tab=1, url="https://llm.test/", rule="r")
        sitting.browsed(Kind.FLAGGED, tab=1, url="https://chat.test/", rule="chat")

    def away(sitting, clock):
        sitting.note_conditions(Kind.MONITORING, works=True, cause="")
        for _ in range(110):
            clock.pass_time(4)
            sitting.heartbeat(Beat(outside=3))

    def pasting(sitting, clock):
        sitting.pasted_in("notes", "Sure! The answer is Reference  1.")

    for number, (act, answer) in enumerate(
        [
            (honest, "reference 1"),
            (blocked, "no"),
            (away, "no"),
            (pasting, "reference 1"),
            (None, "reference 1"),
            (lambda *_: None, "Zanzibar"),
            (lambda *_: None, "zanzibar."),
        ],
        1,
    ):
        with work_on(study, f"P00{number}") as (sitting, clock):
            if act:
                search(sitting)
                act(sitting, clock)
            sitting.submit(answer)
    collect(study, [play(kit_for(study, "P008"), tmp_path / laptop, [...]) for laptop in "ab"])
    grade(study)
    wrong = [
        row["attempt_id"]
        for row in exported(study).attempts
        if row["answer"][:1] in ("n", "Z", "z")
    ]
    set_verdicts(study, wrong, False, "me")
    before = exported(study).files

    assert signs(study) == [
        (Topic.SECOND_JOURNAL, "P008"),
        (Topic.PASTED, "P004"),
        (Topic.NO_RESEARCH, "P005"),
        (Topic.SAME_WRONG_ANSWER, "P006"),
        (Topic.SAME_WRONG_ANSWER, "P007"),
        (Topic.FLAGGED, "P002"),
        (Topic.BLOCKED, "P002"),
        (Topic.AWAY, "P003"),
        (Topic.BLOCK_REPORTED, "P001"),
    ]
    listed = json.loads(run("signs", "list", study.folder, "--json"))
    expected = [
        "Batch 1",
        "Sure!",
        "reference 1",
        "P007",
        "P006",
        "chat.test",
        "llm.test",
        "6:20",
        "a museum",
    ]
    assert all(words in each["evidence"][0] for words, each in zip(expected, listed, strict=True))
    run("signs", "review", study.folder, *(each["sign"] for each in listed[1:]))
    assert signs(study) == [(Topic.SECOND_JOURNAL, "P008")]
    assert exported(study).files == before


def test_a_wrongly_blocked_site_can_be_allowed_but_not_the_studys_own_blocks(tmp_path):
    study = make_study(tmp_path, settings="[browser]\nblock = ['claude.ai/answers']")
    for url, cause in (("claude.ai/answers/1", "own list"), ("http://", "not a web address")):
        with pytest.raises(BaselinerError, match=cause):
            allow_sites(study, [url])
    assert allow_sites(study, ["https://claude.ai/new"]) == ["claude.ai"]
    decide = browser_terms(study, None)[1].decide
    assert [decide(f"https://claude.ai/{page}").action for page in ("new", "answers")] == [
        "allow",
        "block",
    ]


def test_journals_that_an_earlier_version_collected_are_read_again(tmp_path):
    study = make_study(tmp_path, 1, 1, 1)
    with work_on(study, "P001") as (sitting, _):
        sitting.browsed(Kind.FLAGGED, tab=1, url="https://chat.test/", rule="chat")
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as db:
        db.executescript("DELETE FROM sightings; UPDATE participants SET derivation = 0")
    assert signs(study) == [(Topic.FLAGGED, "P001")]


def test_a_timeline_tells_the_attempt_in_order(tmp_path):
    study = make_study(tmp_path, 1, 1, 1)
    with work_on(study, "P001") as (sitting, clock):
        search(sitting)
        for text in ("a", "a cl", "a clue"):
            clock.pass_time(2)
            sitting.save_draft("notes", text)
        for name in ("sent.webp", "../../study.key"):
            clock.pass_time(1)
            sitting.browsed(Kind.SCREENSHOT, tab=1, url="https://s.test/?q=x", file=name)
        sitting.browsed(Kind.PINNED, url="https://s.test/?q=x", title="Results", selection="1902")
        clock.pass_time(2)
        sitting.submit("1902")
    study.screenshots("P001").mkdir(parents=True)
    (picture := study.screenshots("P001") / "sent.webp").touch()
    attempt_id = exported(study).attempts[0]["attempt_id"]
    moments = json.loads(run("attempts", "timeline", study.folder, attempt_id, "--json"))
    assert [(each["time"], each["what"], each["text"], each["picture"]) for each in moments] == [
        ("0:00", "Question shown", "", None),
        ("0:00", "Search", "lighthouse", None),
        ("0:00", "Page", "Results", None),
        ("0:06", "Notes", "a clue", None),
        ("0:07", "Screenshot", "", str(picture)),
        ("0:08", "Screenshot", "", None),
        ("0:08", "Pin", "1902", None),
        ("0:10", "Answer", "1902", None),
    ]


def test_hours_cover_all_work_and_run_no_formula(tmp_path):
    study = make_study(tmp_path, 1, 2, 2)
    edit_participant(study, "P001", name="=李娜()")
    with work_on(study, "P001") as (sitting, clock):
        for _ in range(450):
            clock.pass_time(4)
            sitting.heartbeat(Beat(input=True))
        sitting.give_up()
    exclude(study, "P001", "a reason")
    run("participants", "hours", study.folder, "--out", tmp_path / "hours.csv")
    paid = [
        (row["name"], row["hours"], row["counted_hours"])
        for row in read_csv(tmp_path / "hours.csv")
    ]
    assert paid == [("'=李娜()", "0.5", "0.0"), ("", "0.0", "0.0")]
    with pytest.raises(BaselinerError, match="holds something else"):
        export_hours(study, tmp_path / "tasks.csv")


def test_someone_stalls_only_with_a_kit_and_no_news(tmp_path):
    study = make_study(tmp_path, 2, 3, 3)
    kit_for(study, "P001")
    collect(study, [play(kit_for(study, "P002"), tmp_path / "b", [None])])
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as db:
        db.executescript("UPDATE assignments SET issued_us = issued_us - 4 * 86400000000")
    assert [each.status for each in overview_of(study).people] == [
        "stalled",
        "working",
        "waiting for a kit",
    ]


def test_a_watched_file_is_taken_once_it_has_stopped_growing(tmp_path):
    study = make_study(tmp_path, 2, 1, 1)
    content = play(kit_for(study), tmp_path / "a", [None]).read_bytes()
    (inbox := tmp_path / "inbox").mkdir()
    watch, file = Watch(study, [inbox]), inbox / "renamed.bin"
    shutil.copy(tmp_path / "tasks.csv", inbox)
    for length in (100, len(content)):
        file.write_bytes(content[:length])
        assert watch.arrivals() == []
    assert watch.arrivals() == [file]
    assert watch.take([file])[file].n_finished == 1
    assert watch.arrivals() == []


@pytest.mark.parametrize("footer", [["Total", ""], ["TOTAL:", "2"], ["合计：2人", ""]])
def test_a_rosters_closing_total_is_no_person(tmp_path, footer):
    rows = [["name", "email"], ["Toto", "a@x.test"], ["计合", "b@x.test"], footer]
    added = add_from_roster(make_study(tmp_path), write_csv(tmp_path / "people.csv", rows)).added
    assert [each.name for each in added] == ["Toto", "计合"]
