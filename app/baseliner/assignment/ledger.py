"""Who holds which slot. Assigning and importing attempts both go through this."""

from collections import Counter, defaultdict
from itertools import count

from sqlmodel import Session

from baseliner.conditions import Condition
from baseliner.ids import new_id
from baseliner.study.rows import insert_tuples, read_all, stand_in
from baseliner.study.schema import Assignment, Task


class Ledger:
    """Slots and loads are those of one condition. Having met a task under any is having met it."""

    def __init__(self, session: Session, condition: str = Condition.BASELINE):
        self._session, self.condition = session, condition
        self.by_task: dict[str, dict[str, Assignment]] = defaultdict(dict)
        self.loads: Counter[str] = Counter()
        self.last_batch: Counter[str] = Counter()
        self.last_position: Counter[str] = Counter()
        self._unsaved: list[Assignment] = []
        for assignment in read_all(session, Assignment):
            self._note(assignment)

    def holders(self, task_id: str) -> list[Assignment]:
        return list(filter(self._is_held, self.by_task[task_id].values()))

    def open_slots(self, task_id: str, per_task: int) -> int:
        return len(set(range(1, per_task + 1)) - {each.slot for each in self.holders(task_id)})

    def add(
        self,
        task: Task,
        participant_id: str,
        batch: int,
        protocol_version: int | None = None,
        seed: int | None = None,
    ) -> Assignment:
        """Give the task's lowest free slot, at the end of the participant's list."""
        held = {each.slot for each in self.holders(task.task_id)}
        assignment = stand_in(
            Assignment,
            assignment_id=new_id(),
            participant_id=participant_id,
            task_id=task.task_id,
            condition=self.condition,
            slot=next(slot for slot in count(1) if slot not in held),
            batch=batch,
            position=self.last_position[participant_id] + 1,
            task_version=task.version,
            protocol_version=protocol_version,
            seed=seed,
        )
        self._unsaved.append(assignment)
        self._note(assignment)
        return assignment

    def save(self) -> None:
        self._session.flush()
        insert_tuples(self._session, Assignment, list(map(tuple, self._unsaved)))
        self._unsaved.clear()

    def _is_held(self, assignment: Assignment) -> bool:
        return assignment.condition == self.condition and not assignment.handed_over_us

    def _note(self, assignment: Assignment) -> None:
        person = assignment.participant_id
        self.by_task[assignment.task_id][person] = assignment
        if assignment.condition == self.condition:
            self.loads[person] += not assignment.handed_over_us
        self.last_batch[person] = max(self.last_batch[person], assignment.batch)
        self.last_position[person] = max(self.last_position[person], assignment.position)
