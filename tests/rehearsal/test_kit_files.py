"""Bots that play kit files."""

import shutil

import pytest

from baseliner.assignment import reassign
from baseliner.collection import collect
from baseliner.errors import BaselinerError
from baseliner.packing import write_kits
from baseliner.simulation import clear_simulation, play_kits, simulate
from baseliner.sitting import Sitting
from baseliner.study import Study
from support.clips import make_clip
from support.studies import exported, kit_for, make_study, play, read_csv, run


@pytest.fixture
def study(tmp_path):
    """Two people, each with two batches of four tasks."""
    return make_study(tmp_path, 8, 2, per_task=2, settings="tasks_per_batch = 4")


def send(study, batch=None, **options):
    kits = study.folder.with_name(f"kits-{batch}")
    write_kits(study, kits, batch=batch)
    return play_kits(study, kits, study.folder.with_name("inbox"), events_per_attempt=20, **options)


def column(study, name, person="P001"):
    return [row[name] for row in exported(study).attempts if row["participant_id"] == person]


def test_each_bot_keeps_one_journal_and_nothing_counts_until_it_is_collected(study):
    first = send(study, 1)
    assert (first.n_attempts, len(first.files), exported(study).attempts) == (8, 2, [])
    assert send(study, 1) == (0, first.files)
    first.files[0].unlink()
    outcomes = collect(study, send(study, 2).files).values()
    assert [(each.n_finished, each.simulated) for each in outcomes] == [(8, True)] * 2
    result = exported(study)
    assert (result.summary["n_simulated_attempts"], result.summary["n_complete_tasks"]) == (16, 8)
    assert {row["simulated"] for row in read_csv(result.folder / "events.csv")} == {"1"}
    assert len(set(column(study, "journal_id"))) == 1
    started = column(study, "started_at")
    assert started == sorted(set(started))


def test_a_seed_gives_the_same_answers_with_and_without_kit_files(study, tmp_path):
    twin = Study(shutil.copytree(study.folder, tmp_path / "twin"))
    simulate(twin, seed=5, events_per_attempt=20)
    collect(study, send(study, seed=5).files)
    for name in ("task_id", "answer", "correct", "time_s"):
        assert column(study, name) == column(twin, name)


def test_a_dropout_stops_in_mid_task_and_may_come_back(study):
    for _ in range(2):
        collect(study, send(study, 1, drop_out=["p001"], skip=["P002"]).files)
        assert column(study, "why_not_counted") == ["", "", "unfinished"]
    assert column(study, "counted", "P002") == []
    collect(study, send(study, 1).files)
    assert column(study, "why_not_counted") == [""] * 4


def test_a_task_that_a_newer_kit_takes_away_is_not_done(tmp_path):
    study = make_study(tmp_path, 4, 2, per_task=1, settings="tasks_per_batch = 1")
    write_kits(study, tmp_path / "old", ["P001"])
    taken, kept = (row["task_id"] for row in exported(study).assignments[:2])
    reassign(study, "P001", [taken])
    write_kits(study, tmp_path / "old" / "new", ["P001"])
    collect(study, play_kits(study, tmp_path / "old", tmp_path / "inbox").files)
    assert column(study, "task_id") == [kept]


def test_a_run_that_was_stopped_before_a_rating_carries_on(study, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Sitting, "rate", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            send(study, 1)
    collect(study, send(study, 1).files)
    assert [bool(each) for each in column(study, "difficulty")] == [True] * 4


def test_the_two_kinds_of_bot_never_become_rivals(study):
    uncollected = send(study, 1).files
    assert simulate(study, events_per_attempt=10) == 8
    collect(study, uncollected)
    with pytest.raises(BaselinerError, match="Other bots have done tasks in the kits of P001"):
        send(study, 2)
    assert column(study, "why_not_counted") == [""] * 8
    clear_simulation(study)
    assert not list(study.folder.glob("simulated*"))
    assert send(study).n_attempts == 16


def test_a_study_with_real_attempts_is_refused(study, tmp_path):
    collect(study, [play(kit_for(study), tmp_path / "laptop", [True])])
    with pytest.raises(BaselinerError, match="holds real attempts"):
        send(study)
    assert not (tmp_path / "inbox").exists()


def test_kits_in_parts_are_played_and_a_bad_kit_stops_all(study, tmp_path):
    (other := tmp_path / "other").mkdir()
    clip = make_clip(other / "clip.mp4", size=(640, 480), noisy=True)
    large = make_study(other, 1, 2, per_task=2, clip=clip, settings="[kits]\nmax_megabytes = 1")
    kits, inbox = other / "kits", other / "inbox"
    *_, last = parts = write_kits(large, kits)
    assert len(parts) > 2
    whole = last.read_bytes()
    last.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    for owner, folder, cause in (
        (large, kits, r"P002.*damaged"),
        (study, kits, "another study"),
        (study, tmp_path / "nowhere", "No kit was found"),
    ):
        with pytest.raises(BaselinerError, match=cause):
            play_kits(owner, folder, inbox)
    assert not inbox.exists()
    last.write_bytes(whole)
    with pytest.raises(BaselinerError, match="P001 has no kit to play"):
        play_kits(large, kits, inbox, skip=["P001"], drop_out=["P001"])
    assert play_kits(large, kits, inbox).n_attempts == 2


def test_options_that_need_each_other_say_so(study, tmp_path):
    for options in (["--kits", tmp_path], ["--out", tmp_path], ["--drop-out", "P001"]):
        assert "go together" in run("simulate", study.folder, *options, fails=True)
    both = ("--kits", tmp_path, "--out", tmp_path)
    assert "does not go with" in run("simulate", study.folder, "--clear", *both, fails=True)
