import pytest

from baseliner.assignment import Room, assign, reassign
from baseliner.collection import collect, import_attempts
from baseliner.conditions import Condition
from baseliner.counting import choose_attempt
from baseliner.counting.claims import list_claims, rule_on_claims
from baseliner.errors import BaselinerError
from baseliner.journal import Claim
from baseliner.packing import write_kits
from baseliner.participants import add_participants, exclude
from baseliner.simulation import simulate
from baseliner.tasks import import_tasks
from support.studies import exported, kit_for, make_study, play, sitting_of, task_sheet, write_csv


def places(study):
    names = ("participant_id", "task_id", "slot", "position", "batch")
    return [tuple(row[name] for name in names) for row in exported(study).assignments]


def test_a_seed_gives_the_same_assignments(tmp_path):
    one, other = (make_study(tmp_path / name, n_tasks=12, n_people=7) for name in "ab")
    assert places(one) == places(other)


def test_assigning_again_only_adds(tmp_path):
    study = make_study(tmp_path, n_tasks=4, n_people=5, settings="tasks_per_batch = 3")
    before = places(study)
    assert assign(study).added == []
    import_tasks(study, task_sheet(tmp_path, 5))
    assert {(each.task_id, each.batch, each.position) for each in assign(study).added} == {
        ("5", 3, 5)
    }
    assert set(before) < set(places(study))


def test_a_dropouts_late_file_changes_no_tier(tmp_path):
    study = make_study(tmp_path, n_tasks=2, n_people=1, per_task=1)
    kit = kit_for(study)
    collect(study, [play(kit, tmp_path / "one", [None])])
    with pytest.raises(BaselinerError, match="1 more participant"):
        reassign(study, "P001")
    add_participants(study, 1)
    (handed,) = reassign(study, "p001").added
    assert (handed.participant_id, handed.slot) == ("P002", 1)
    collect(study, [play(kit_for(study, "P002"), tmp_path / "two", [None])])
    before = exported(study)

    collect(study, [play(kit, tmp_path / "one", [True])])
    after = exported(study)
    assert (after.tasks, after.summary) == (before.tasks, before.summary)
    assert after.summary["n_complete_tasks"] == 2
    assert [row["why_not_counted"] for row in after.attempts] == ["", "reassigned", ""]


def test_imported_people_get_no_new_tasks(tmp_path):
    study = make_study(tmp_path, per_task=1)
    rows = [["participant_id", "task_id", "answer"], ["elsewhere", 1, "a"]]
    import_attempts(study, write_csv(tmp_path / "attempts.csv", rows))
    with pytest.raises(BaselinerError, match="1 more participant"):
        assign(study)


def test_neither_bots_nor_unfinished_tries_hold_a_dropouts_slots(tmp_path):
    study = make_study(tmp_path, n_people=1, per_task=1)
    simulate(study)
    collect(study, [play(kit_for(study), tmp_path / laptop, [...]) for laptop in "ab"])
    add_participants(study, 1)
    assert len(reassign(study, "P001").added) == 2


def test_no_kit_is_written_for_a_slot_that_the_design_dropped(tmp_path):
    study = make_study(tmp_path, n_tasks=1, n_people=3, per_task=3)
    settings = study.folder / "study.toml"
    settings.write_text(settings.read_text().replace("= 3", "= 2"))
    assert len(write_kits(study, tmp_path / "kits")) == 2


def test_a_slot_is_lost_when_the_claim_of_its_chosen_rival_is_upheld(tmp_path):
    study = make_study(tmp_path, 1, 1, 1)
    kit = kit_for(study)
    for has_seen_it in (True, False):
        with sitting_of(study, kit) as (sitting, _):
            sitting.start_next()
            if has_seen_it:
                sitting.claim(Claim.SEEN, "last week")
            sitting.submit("an answer")
    (claim,) = list_claims(study)
    choose_attempt(study, claim["attempt_id"], "the first")
    rule_on_claims(study, claim["attempt_id"], False, "another task")
    assert not reassign(study).handed_over
    rule_on_claims(study, claim["attempt_id"], True, "it was this one")
    assert [each.participant_id for each in reassign(study, room=Room(1)).added] == ["P002"]


def test_handing_over_slots_of_several_conditions_reports_the_one_seed_that_it_used(tmp_path):
    study = make_study(tmp_path, 2, 4, 1, settings="tasks_per_participant = 1")
    add_participants(study, 2, validator=True)
    assign(study, condition=Condition.WEB_ONLY)
    add_participants(study, 1, validator=True)
    for person in {places(study)[0][0], "P005"}:
        exclude(study, person, "a test")
    done = reassign(study)
    assert {each.condition for each in done.added} == {Condition.BASELINE, Condition.WEB_ONLY}
    assert {each.seed for each in done.added} == {done.seed}
