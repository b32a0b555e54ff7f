"""Backups, restoring, erasing, the audit log, and two programs on one study."""

import json
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.assignment import Room, assign, reassign
from baseliner.collection import collect, import_attempts
from baseliner.collection.restoring import restore
from baseliner.errors import BaselinerError
from baseliner.grading import grade, set_verdicts
from baseliner.oversight import overview_of, revision_of
from baseliner.participants import add_from_roster, add_participants, exclude
from baseliner.participants.withdrawal import erase_participant
from baseliner.study import Study
from baseliner.study.audit import Action, entries_of
from baseliner.study.backups import KEEP_LATEST, Backup, Occasion, backups_in, thinned_out
from baseliner.study.editing import change_settings, replace_settings
from baseliner.tasks import edit_task, import_tasks
from support.studies import (
    ROOT,
    command_line,
    exported,
    kit_for,
    make_study,
    play,
    run,
    task_sheet,
    write_csv,
)

SECRETS = (
    b"Marguerite Quillfeather",
    b"mq@example.org",
    b"a very private answer",
    b"a private reason",
)


@pytest.fixture
def study(tmp_path):
    """Two people have both tasks. P001 has sent them back."""
    study = make_study(tmp_path, per_task=2)
    people = [
        ["name", "email"],
        [each.decode() for each in SECRETS[:2]],
        ["Other", "o@example.org"],
    ]
    add_from_roster(study, write_csv(tmp_path / "people.csv", people))
    assign(study, seed=1)
    collect(study, [play(kit_for(study), tmp_path / "one", [True, SECRETS[2].decode()])])
    grade(study)
    return study


def occasions(study):
    return [each.occasion for each in backups_in(study.folder)]


def all_bytes(folder):
    for path in filter(Path.is_file, folder.rglob("*")):
        yield path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from map(archive.read, archive.namelist())


def test_imports_collections_and_migrations_are_backed_up_with_the_key(study, tmp_path):
    assert occasions(study) == ["before-import", "before-import", "after-kits", "before-collect"]
    for backup in backups_in(study.folder):
        assert (
            zipfile.ZipFile(backup.path).read("study.key")
            == (study.folder / "study.key").read_bytes()
        )
    old = Study(shutil.copytree(ROOT / "tests/formats/1/study", tmp_path / "old"))
    (backup,) = backups_in(old.folder)
    with closing(
        sqlite3.connect(zipfile.ZipFile(backup.path).extract("study.sqlite", tmp_path))
    ) as db:
        assert db.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
    before = exported(old).files
    restore(old.folder, backup.path)
    assert exported(old).files == before


def test_a_restore_undoes_a_bad_import_and_keeps_results_that_came_since(study, tmp_path):
    late = play(kit_for(study, "P002"), tmp_path / "two", [True, None])
    twin = Study(shutil.copytree(study.folder, tmp_path / "twin"))
    collect(twin, [late])
    rows = [["id", "question", "answer"], [1, "Wrong sheet?", "x"], [9, "Stray?", "y"]]
    import_tasks(study, write_csv(tmp_path / "bad.csv", rows))
    backup = backups_in(study.folder)[-1]
    change_settings(study, {"design.attempts_per_task": 1})
    collect(study, [late])
    spoilt = exported(study).files

    assert restore(study.folder, backup.path).n_files == 2
    assert exported(study).files == exported(twin).files
    actions = [each.action for each in entries_of(study)]
    assert (actions.count(Action.COLLECTED), actions.count(Action.RESTORED)) == (2, 1)
    assert occasions(study)[-1] == Occasion.RESTORE
    restore(study.folder, backups_in(study.folder)[-1].path)
    assert exported(study).files == spoilt


@pytest.mark.parametrize("harm", ["garbage", "gone", "emptied", "middle", "key"])
def test_a_damaged_study_comes_back_whole(study, harm):
    before, database = exported(study).files, study.folder / "study.sqlite"
    study.back_up()
    content = database.read_bytes()
    if harm in ("gone", "key"):
        (database if harm == "gone" else study.folder / "study.key").unlink()
    else:
        middle = content[:8192] + b"\xff" * (len(content) - 8192)
        database.write_bytes({"garbage": b"x" * 9000, "emptied": b"", "middle": middle}[harm])
    assert "backups restore" in run("backups", "create", study.folder, fails=True)
    newest = json.loads(run("backups", "list", study.folder, "--json"))[-1]
    run("backups", "restore", study.folder, newest["number"])
    assert exported(Study(study.folder)).files == before
    assert Study(study.folder).key


def test_a_restore_that_would_lose_something_is_refused(study, tmp_path):
    before, (first, *_, last) = exported(study).files, backups_in(study.folder)
    with pytest.raises(BaselinerError, match="Kits were written after"):
        restore(study.folder, first.path)
    with pytest.raises(BaselinerError, match="another study"):
        restore(study.folder, make_study(tmp_path / "other").back_up().path)
    (tmp_path / "cut.zip").write_bytes(last.path.read_bytes()[:-100])
    with pytest.raises(BaselinerError, match="damaged"):
        restore(study.folder, tmp_path / "cut.zip")
    with pytest.raises(BaselinerError, match="changed while"):
        restore(study.folder, last.path, lambda *_: add_participants(study, 1) and None)
    shutil.rmtree(study.archive(simulated=False))
    with pytest.raises(BaselinerError, match="lose work by P001"):
        restore(study.folder, last.path)
    assert exported(study).files["attempts.csv"] == before["attempts.csv"]
    assert not list(study.folder.glob(".partial*"))


def test_erasing_reaches_backups_and_nothing_brings_the_person_back(study, tmp_path):
    exclude(study, "P001", SECRETS[3].decode())
    outside = shutil.copy(study.back_up().path, tmp_path / "outside.zip")
    assert all(any(each in content for content in all_bytes(study.folder)) for each in SECRETS)

    assert "Earlier exports" in run("participants", "erase", study.folder, "P001", "--yes")
    assert not [each for content in all_bytes(study.folder) for each in SECRETS if each in content]
    for backup in (backups_in(study.folder)[-1].path, outside):
        restore(study.folder, backup)
    collect(study, list((tmp_path / "one").glob("sent-*")))
    assert add_from_roster(study, tmp_path / "people.csv").withdrawn_rows == [2]
    rows = [["participant_id", "task_id", "answer"], ["p001", 1, SECRETS[2].decode()]]
    assert import_attempts(study, write_csv(tmp_path / "attempts.csv", rows)).n_withdrawn == 1
    assert not [each for content in all_bytes(study.folder) for each in SECRETS if each in content]
    assert exported(study).attempts == []
    assert len(reassign(study, room=Room(newcomers=1)).added) == 2


def test_an_erasure_that_was_cut_short_is_asked_for_again(study):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        erase_participant(study, "P001", stop)
    assert overview_of(study).people[0].status == "withdrew"
    erase_participant(study, "P001")
    assert overview_of(study).people[0].status == "erased"


@given(st.lists(st.tuples(st.integers(0, 10), st.sampled_from(Occasion)), max_size=90))
def test_thinning_keeps_the_latest_and_each_days_ends(steps):
    backups, made = [], datetime(2030, 1, 1, tzinfo=UTC)
    for number, (hours, occasion) in enumerate(steps):
        backups.append(Backup(number, occasion, made := made + timedelta(hours=hours), Path()))
    kept = [each for each in backups if each not in thinned_out(backups)]
    assert kept[-KEEP_LATEST:] == backups[-KEEP_LATEST:]
    for order in (1, -1):
        assert set({each.made.date(): each for each in backups[::order]}.values()) <= set(kept)
    routine = [each for each in kept[:-KEEP_LATEST] if each.occasion == Occasion.COLLECTION]
    assert len(routine) <= 2 * len({each.made.date() for each in backups})


def test_a_moved_study_works_on(study, tmp_path):
    kit, before = kit_for(study, "P002"), exported(study).files
    moved = Study(shutil.move(study.folder, tmp_path / "搬家 #1%"))
    restore(moved.folder, moved.back_up().path)
    assert exported(moved).files == before
    collect(moved, [play(kit, tmp_path / "two", [True, True])])
    assert exported(moved).summary["n_attempts"] == 4


def test_commands_and_python_work_on_one_study_at_once(tmp_path):
    study = make_study(tmp_path)
    adding = command_line("participants", "add", study.folder, "--count", 3)
    importing = command_line("tasks", "import", study.folder, task_sheet(tmp_path, 30))
    others = [subprocess.Popen(each) for each in (adding, importing, adding)]
    n_added = 0
    while any(each.poll() is None for each in others):
        before = revision_of(study)
        n_added += len(add_participants(study, 1))
        study.back_up(Occasion.IMPORT)
        assert revision_of(study) != before
    overview = overview_of(study)
    assert [each.returncode for each in others] == [0, 0, 0]
    assert (len(overview.people), len(overview.findings.tasks)) == (n_added + 6, 30)


def test_the_log_tells_who_did_what_and_holds_no_name(study):
    run("settings", "set", study.folder, "video.stills=2", "browser.block=a.test, b.test")
    settings = study.folder / "study.toml"
    settings.write_text(settings.read_text().replace("stills = 2", "stills = 3"))
    edit_task(study, "1", {"reference": "new"})
    set_verdicts(study, [exported(study).attempts[0]["attempt_id"]], False, "me", "why")
    with pytest.raises(BaselinerError):
        exclude(study, "P001", " ")
    log = json.loads(run("log", study.folder, "--json"))
    assert [each["action"] for each in log[-7:]] == [
        *(Action.COLLECTED, Action.GRADED, Action.CHANGED_SETTINGS, Action.EDITED_BY_HAND),
        *(Action.EDITED_TASK, Action.EXPORTED, Action.SET_VERDICTS),
    ]
    assert (log[-5]["via"], log[-1]["via"], log[-1]["reason"]) == ("command", "python", "why")
    assert log[-4]["details"] == {"video.stills": "2 → 3"}
    assert "Quillfeather" not in str(log)


def test_settings_keep_their_comments_and_never_become_unreadable(tmp_path):
    study = Study.create(tmp_path)
    before, title = study.settings_text, 'A "study"\n[video] 研究'
    for bad in ({"design.attempts_per_task": 0}, {"design.nothing": 1}, {"browser.engines": []}):
        with pytest.raises(BaselinerError, match=next(iter(bad))):
            change_settings(study, {"video.stills": 4, **bad})
    assert study.settings_text == before
    change_settings(study, {"study.title": title})
    assert (study.settings.study.title, study.settings_text.count("#")) == (
        title,
        before.count("#"),
    )
    with pytest.raises(BaselinerError, match="changed while"):
        replace_settings(study, "", based_on=before)
