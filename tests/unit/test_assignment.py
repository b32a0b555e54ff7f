import re
from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from baseliner.assignment import assign, reassign
from baseliner.assignment.planning import Need, check_design, plan
from baseliner.collection import collect, import_attempts
from baseliner.errors import BaselinerError
from baseliner.packing import write_kits
from baseliner.participants import add_participants
from baseliner.simulation import simulate
from baseliner.tasks import import_tasks
from support.studies import exported, kit_for, make_study, play, task_sheet, write_csv

designs = st.tuples(st.integers(1, 40), st.integers(0, 30), st.integers(1, 6), st.integers(1, 25))


def can_be_met(n_tasks, n_people, per_task, per_person):
    return n_people >= per_task and n_people * per_person >= n_tasks * per_task


def planned(needs, n_people, per_person, seed=0):
    return plan(needs, {f"p{n}": 0 for n in range(n_people)}, per_person, Random(seed))


@given(designs, st.integers())
def test_each_task_gets_different_people_and_loads_are_within_one(design, seed):
    assume(can_be_met(*design))
    n_tasks, n_people, per_task, per_person = design
    check_design(*design)
    chosen = planned([Need(str(n), per_task) for n in range(n_tasks)], n_people, per_person, seed)
    assert [len(set(people)) for people in chosen.values()] == [per_task] * n_tasks
    loads = Counter(person for people in chosen.values() for person in people)
    assert max(loads.values()) - min(loads[f"p{n}"] for n in range(n_people)) <= 1


@given(designs)
def test_every_number_in_a_refusal_would_work(design):
    assume(not can_be_met(*design))
    with pytest.raises(BaselinerError, match="cannot be met") as refusal:
        check_design(*design)
    ways = str(refusal.value).splitlines()[1:]
    assert ways
    for way in ways:
        place = next(
            at for at, word in enumerate(("at most", "(add", "attempts_", "tasks_")) if word in way
        )
        number = int(re.search(r"\d+", way)[0])
        assert can_be_met(*design[:place], number, *design[place + 1 :])


@given(
    st.lists(st.tuples(st.integers(1, 2), st.frozensets(st.sampled_from("abcd"))), max_size=4),
    st.fixed_dictionaries(dict.fromkeys("abcd", st.integers(0, 2))),
    st.integers(),
)
def test_open_slots_are_filled_whenever_any_way_exists(wants, loads, seed):
    needs = [Need(str(n), *want) for n, want in enumerate(wants)]

    def fits(choice):
        added = Counter(person for people in choice for person in people)
        return all(loads[person] + added[person] <= 2 for person in loads)

    ways = product(*(combinations(set(loads) - need.met_by, need.open_slots) for need in needs))
    if any(map(fits, ways)):
        chosen = plan(needs, loads, 2, Random(seed))
        assert fits(chosen.values())
        assert all(
            len(set(chosen[need.task_id]) - need.met_by) == need.open_slots for need in needs
        )
    else:
        with pytest.raises(BaselinerError, match="more participant") as refusal:
            plan(needs, loads, 2, Random(seed))
        more = int(re.search(r"(\d+) more", str(refusal.value))[1])
        assert plan(needs, loads | {f"new{n}": 0 for n in range(more)}, 2, Random(seed))


@given(st.integers())
def test_nobody_gets_two_tasks_on_one_video(seed):
    chosen = planned([Need(str(n), 5, video=f"v{n // 3}") for n in range(30)], 17, 20, seed)
    viewings = [(person, int(task) // 3) for task, people in chosen.items() for person in people]
    assert len(set(viewings)) == len(viewings) == 150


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
