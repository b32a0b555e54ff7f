"""Choosing people for open slots. No database here, so that designs are quick to test."""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from baseliner.errors import BaselinerError
from baseliner.phrases import count


class Need(NamedTuple):
    task_id: str
    open_slots: int
    met_by: frozenset[str] = frozenset()
    """Those who hold, or once held, one of its slots."""
    video: str = ""
    """Equal for tasks on the same video."""
    category: str = ""


def check_design(n_tasks: int, n_people: int, per_task: int, per_person: int) -> None:
    people_needed = max(per_task, ceil(n_tasks * per_task / per_person))
    if n_people >= people_needed:
        return
    ways = [f"{count(people_needed, 'participant')} (add {people_needed - n_people})"]
    if n_people >= per_task:
        ways.append(f"tasks_per_participant = {ceil(n_tasks * per_task / n_people)}")
        ways.append(f"at most {count(n_people * per_person // per_task, 'task')}")
    if fewer_attempts := min(n_people, n_people * per_person // n_tasks):
        ways.append(f"attempts_per_task = {fewer_attempts}")
    raise BaselinerError(
        f"This design cannot be met: {count(n_tasks, 'task')}, each tried by {per_task} different "
        f"people, with {count(n_people, 'participant')} taking at most {per_person} each. "
        "Any one of these would work:\n  " + "\n  ".join(ways)
    )


def plan(
    needs: Sequence[Need], loads: Mapping[str, int], per_person: int, random: Random
) -> dict[str, list[str]]:
    """Task to its new people. Each slot goes to whoever has least to do."""
    planner = _Planner(needs, loads, per_person, random)
    unfilled = Counter({need.task_id: planner.fill(need) for need in _in_turn(needs, random)})
    if unfilled.total():
        newcomers = max(max(unfilled.values()), ceil(unfilled.total() / per_person))
        raise BaselinerError(
            f"This design cannot be met: for {count(unfilled.total(), 'open slot')}, everyone has "
            f"met the task already or has {count(per_person, 'task')}. "
            f"It would work with {count(newcomers, 'more participant')}."
        )
    return planner.chosen


def _in_turn(needs: Sequence[Need], random: Random) -> list[Need]:
    """Neighbours in this order go to different people, which spreads videos and categories."""
    by_video: dict[str, list[Need]] = defaultdict(list)
    for need in needs:
        by_video[need.video or need.task_id].append(need)
    groups = random.sample(list(by_video.values()), len(by_video))
    return [need for group in sorted(groups, key=lambda group: group[0].category) for need in group]


class _Planner:
    def __init__(
        self, needs: Sequence[Need], loads: Mapping[str, int], per_person: int, random: Random
    ):
        self.chosen: dict[str, list[str]] = {need.task_id: [] for need in needs}
        self._loads, self._per_person, self._random = dict(loads), per_person, random
        self._met = {need.task_id: set(need.met_by) for need in needs}
        self._watched: dict[str, set[str]] = defaultdict(set)
        self._new_tasks: dict[str, list[str]] = defaultdict(list)
        for need in needs:
            self._watched[need.video or need.task_id] |= need.met_by

    def fill(self, need: Need) -> int:
        """Returns how many of the task's slots stay open."""
        if not need.open_slots:
            return 0
        watched, met = self._watched[need.video or need.task_id], self._met[need.task_id]
        ranked = [
            (load, person in watched, self._random.random(), person)
            for person, load in self._loads.items()
            if load < self._per_person and person not in met
        ]
        for *_, person in heapq.nsmallest(need.open_slots, ranked):
            self._give(need.task_id, person)
            watched.add(person)
        chosen = self.chosen[need.task_id]
        while len(chosen) < need.open_slots and self._make_room(need.task_id):
            pass
        return need.open_slots - len(chosen)

    def _make_room(self, task_id: str) -> bool:
        """Pass planned tasks along a chain of people until one with room takes the last."""
        would_take: dict[str, tuple[str, str | None]] = {}
        offers: deque[tuple[str, str | None]] = deque([(task_id, None)])
        offered = {task_id}
        while offers:
            offer = offers.popleft()
            for person, load in self._loads.items():
                if person in would_take or person in self._met[offer[0]]:
                    continue
                would_take[person] = offer
                if load < self._per_person:
                    self._pass_along(person, would_take)
                    return True
                offers.extend(
                    (each, person) for each in self._new_tasks[person] if each not in offered
                )
                offered.update(self._new_tasks[person])
        return False

    def _pass_along(self, last: str, would_take: dict[str, tuple[str, str | None]]) -> None:
        taker: str | None = last
        while taker is not None:
            task_id, giver = would_take[taker]
            self._give(task_id, taker)
            if giver is not None:
                self.chosen[task_id].remove(giver)
                self._met[task_id].remove(giver)
                self._new_tasks[giver].remove(task_id)
                self._loads[giver] -= 1
            taker = giver

    def _give(self, task_id: str, person: str) -> None:
        self.chosen[task_id].append(person)
        self._met[task_id].add(person)
        self._new_tasks[person].append(task_id)
        self._loads[person] += 1
