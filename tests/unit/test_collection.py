import shutil
import zipfile
from io import BytesIO
from itertools import permutations
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.assignment import reassign
from baseliner.collection import collect, collect_one
from baseliner.counting import choose_attempt
from baseliner.errors import BaselinerError
from baseliner.grading import grade, set_verdicts
from baseliner.journal import Kind, seal_results, unseal_results
from baseliner.kit import Kit
from baseliner.participants import add_participants
from baseliner.simulation import clear_simulation, simulate
from baseliner.study import Study
from support.studies import exported, kit_for, make_study, open_on, play


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path, n_tasks=3, n_people=2, per_task=2)


def copy_of(study, name):
    return Study(shutil.copytree(study.folder, study.folder.with_name(name)))


def fork(study, folder):
    """One task, then the laptop's data is copied and each copy answers the second task."""
    kit = kit_for(study)
    early = play(kit, folder / "a", [True, ...])
    shutil.copytree(folder / "a", folder / "b")
    return early, play(kit, folder / "a", ["first try"]), play(kit, folder / "b", [True, None])


def standing(study):
    return sorted((row["answer"][:9], row["why_not_counted"]) for row in exported(study).attempts)


def test_neither_order_nor_repeats_change_the_export(study, tmp_path):
    files = [*fork(study, tmp_path), play(kit_for(study), tmp_path / "c", [...])]
    exports = []
    for number, order in enumerate(permutations(files)):
        copy = copy_of(study, f"copy{number}")
        for path in (*order, order[0]):
            assert not isinstance(collect(copy, [path])[path], BaselinerError)
        grade(copy)
        exports.append(exported(copy).files)
        assert len(list(copy.archive(simulated=False).rglob("*.blresults"))) == len(files)
    assert all(files == exports[0] for files in exports)


def test_a_later_file_finishes_an_attempt_and_keeps_verdicts(study, tmp_path):
    kit = kit_for(study)
    collect(study, [play(kit, tmp_path / "a", ["near miss", ...])])
    assert standing(study) == [("", "unfinished"), ("near miss", "")]
    set_verdicts(study, [exported(study).attempts[0]["attempt_id"]], True, "grader")
    collect(study, [play(kit, tmp_path / "a", [None])])
    rows = exported(study).attempts
    assert [(row["outcome"], row["counted"], row["correct"]) for row in rows] == [
        ("answered", "1", "1"),
        ("gave_up", "1", "0"),
    ]


def test_only_what_differs_in_a_fork_waits_for_a_ruling(study, tmp_path):
    collect(study, fork(study, tmp_path))
    assert standing(study) == [
        ("", ""),
        ("first try", "conflict"),
        ("reference", ""),
        ("reference", "conflict"),
    ]
    before = exported(study)
    assert before.summary["n_conflicts"] == 1
    events = pl.read_parquet(before.folder / "events.parquet")
    assert events.filter(kind="answer_locked").height == 4

    first = next(row for row in before.attempts if row["answer"] == "first try")
    choose_attempt(study, first["attempt_id"], "It came first.")
    assert {("first try", ""), ("reference", "not_chosen")} < set(standing(study))


def test_a_copy_that_was_only_opened_is_no_rival(study, tmp_path):
    kit = kit_for(study)
    play(kit, tmp_path / "a", [...])
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    collect(study, [play(kit, tmp_path / "a", [True]), play(kit, tmp_path / "b", [])])
    assert standing(study) == [("reference", "")]


def test_a_second_journal_waits_and_its_slot_can_be_handed_over(study, tmp_path):
    kit = kit_for(study)
    collect(study, [play(kit, tmp_path / "a", [...]), play(kit, tmp_path / "b", [True])])
    assert standing(study) == [("", "conflict"), ("reference", "conflict")]
    add_participants(study, 1)
    reassign(study, "P001", [exported(study).attempts[0]["task_id"]])
    assert standing(study) == [("", "reassigned"), ("reference", "reassigned")]


def test_the_archive_restores_a_study(study, tmp_path):
    kit, backup = kit_for(study), copy_of(study, "backup")
    collect(study, [play(kit, tmp_path / "a", [True, "other"])])
    collect(backup, [study.archive(simulated=False)])
    assert exported(backup).files == exported(study).files


def test_an_unreadable_file_in_a_folder_stops_no_other(study, tmp_path, monkeypatch):
    (inbox := tmp_path / "inbox").mkdir()
    good = Path(shutil.copy(play(kit_for(study), tmp_path / "a", [True]), inbox))
    (locked := inbox / "locked").touch()
    real = Path.open

    def refusing(path, *arguments, **options):
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refusing)
    outcomes = collect(study, [inbox])
    assert (outcomes[good].n_finished, str(outcomes[locked])) == (1, "Permission denied.")


def test_results_are_found_in_zip_files_and_a_damaged_one_is_named(study, tmp_path):
    inbox, sent = tmp_path / "inbox", play(kit_for(study), tmp_path / "laptop", [True])
    inbox.mkdir()
    with zipfile.ZipFile(inbox / "mail.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(sent, "附件/results.blresults")
        archive.writestr("__MACOSX/附件/._results.blresults", "shadow")
    with zipfile.ZipFile(inbox / "photos.zip", "w") as archive:
        archive.writestr("holiday.jpg", "no results")
    content = (inbox / "mail.ZIP").read_bytes()
    (inbox / "cut.zip").write_bytes(content[:400])
    (inbox / "flipped.zip").write_bytes(content[:400] + bytes([content[400] ^ 1]) + content[401:])
    outcomes = {
        path.relative_to(inbox).parts[0]: each for path, each in collect(study, [inbox]).items()
    }
    assert outcomes.pop("mail.ZIP").n_finished == 1
    assert sorted(outcomes) == ["cut.zip", "flipped.zip"]
    assert all(isinstance(each, BaselinerError) for each in outcomes.values())
    assert [each.read_bytes() for each in study.archive(simulated=False).rglob("*.blresults")] == [
        sent.read_bytes()
    ]


def test_bad_files_are_named_and_the_others_taken(study, tmp_path):
    good = play(kit_for(study), tmp_path / "a", [True]).read_bytes()
    other = make_study(tmp_path / "other", n_people=1, per_task=1)
    causes = {
        "cut short": good[:-9],
        "damaged or was altered": good[:-1] + bytes([good[-1] ^ 1]),
        "newer version": good[:16] + b"\x00\x07" + good[18:],
        "another study": play(kit_for(other), tmp_path / "b", [True]).read_bytes(),
        "not a Baseliner results file": kit_for(study).read_bytes(),
        "is empty": b"",
    }
    inbox = tmp_path / "inbox"
    (inbox / "deep").mkdir(parents=True)
    for cause, content in causes.items():
        (inbox / f"{cause}.blresults").write_bytes(content)
    (inbox / "deep" / "renamed by chat (1).dat").write_bytes(good)
    (inbox / "notes.txt").write_text("passed over")
    outcomes = collect(study, [inbox])
    refused = {
        path.stem: str(each) for path, each in outcomes.items() if isinstance(each, Exception)
    }
    assert refused.keys() == causes.keys()
    assert all(cause in message for cause, message in refused.items())
    assert len(outcomes) == len(causes) + 1
    assert standing(study) == [("reference", "")]


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sealed")
    study = make_study(folder, n_people=1, per_task=1)
    return study, play(kit_for(study), folder, ["a private answer"]).read_bytes()


def test_a_results_file_shows_nothing(sealed):
    assert not [word for word in (b"private", b"P001", b"answer") if word in sealed[1]]


@given(st.data())
def test_any_changed_byte_is_refused(sealed, data):
    study, content = sealed[0], bytearray(sealed[1])
    at = data.draw(st.integers(0, 80) | st.integers(0, len(content) - 1))
    content[at] ^= data.draw(st.integers(1, 255))
    with pytest.raises(BaselinerError):
        unseal_results(BytesIO(content), study.key)


def test_an_edited_journal_or_a_borrowed_kit_is_refused(study, tmp_path):
    with play(kit_for(study), tmp_path / "a", ["wrong"]).open("rb") as file:
        snapshot = unseal_results(file, study.key)
    edited = [each._replace(data=each.data.replace("wrong", "right")) for each in snapshot.events]
    borrowed = [Kit.open(kit_for(study, "P002")).envelope.raw]
    for changed, cause in (
        (snapshot._replace(events=edited), "chain breaks"),
        (snapshot._replace(envelopes=borrowed), "did not sign for its sender"),
    ):
        with pytest.raises(BaselinerError, match=cause):
            collect_one(study, BytesIO(seal_results(changed, study.public_key)))
    assert standing(study) == []


def test_odd_events_neither_change_nor_lose_a_locked_answer(study, tmp_path):
    kit = kit_for(study)
    play(kit, tmp_path, ["first"])
    with open_on(tmp_path, kit) as workplace:
        done = workplace.sitting.entries[0].task.assignment_id
        again = {"outcome": "answered", "answer": "second"}
        workplace.sitting.journal.append(Kind.ANSWER_LOCKED, done, again)
        workplace.sitting.journal.append(Kind.TAB_OPENED, done, {"tab": "no number"})
    collect(study, [play(kit, tmp_path, ["next"])])
    assert standing(study) == [("first", ""), ("next", "")]


def test_bots_are_marked_everywhere_and_repeat_with_a_seed(study):
    twin = copy_of(study, "twin")
    assert simulate(study, seed=3, events_per_attempt=40) == 6
    assert simulate(study) == 0
    simulate(twin, seed=3, events_per_attempt=40)
    result = exported(study)
    assert (result.summary["simulated"], result.summary["n_undecided"]) == (True, 0)
    assert {row["simulated"] for row in (*result.attempts, *result.tasks.values())} == {"1"}
    events = pl.read_parquet(result.folder / "events.parquet")
    assert set(events["simulated"]) == {1}
    assert set(events.drop_nulls("task_id").group_by("assignment_id").len()["len"]) == {40}
    assert result.summary == exported(twin).summary


def test_people_displace_bots_and_bots_never_join_people(study, tmp_path):
    simulate(study)
    collect(study, [play(kit_for(study), tmp_path / "a", [True])])
    reasons = [(row["origin"], row["why_not_counted"]) for row in exported(study).attempts]
    assert reasons.count(("simulated", "replaced_by_person")) == reasons.count(("journal", "")) == 1
    with pytest.raises(BaselinerError, match="holds real attempts"):
        simulate(study)
    assert clear_simulation(study) == 6
    result = exported(study)
    assert (len(result.attempts), result.summary["simulated"]) == (1, False)
    assert set(pl.read_parquet(result.folder / "events.parquet")["simulated"]) == {0}


def test_bots_files_from_a_copy_stay_out_of_a_real_study(study, tmp_path):
    kit = kit_for(study)
    trial = Study(shutil.copytree(study.folder, tmp_path / "trial"))
    simulate(trial, events_per_attempt=20)
    collect(study, [play(kit, tmp_path / "laptop", [True])])
    outcomes = collect(study, [trial.archive(simulated=True)])
    assert all("a bot's" in str(each) for each in outcomes.values())
    assert [row["simulated"] for row in exported(study).attempts] == ["0"]
