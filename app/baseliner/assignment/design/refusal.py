"""Why a design cannot be met, and what would work."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import ceil

from baseliner.assignment.design.chance import Chance
from baseliner.assignment.design.filling import Filling
from baseliner.assignment.design.need import Need
from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.phrases import count, some_of
from baseliner.progress import Progress


class Unmeetable(BaselinerError):  # noqa: N818
    """`n_open` slots cannot be filled. With `newcomers` more participants, all could."""

    def __init__(self, message: str, n_open: int, newcomers: int):
        hint = f"Use `--add {newcomers}` for new people, or `--over-limit` to give people more."
        super().__init__(message, hint)
        self.n_open, self.newcomers = n_open, newcomers


def check_design(n_tasks: int, n_people: int, per_task: int, per_person: int) -> None:
    """Refuse numbers that cannot work, whoever the people and whatever the tasks."""
    people_needed = max(per_task, ceil(n_tasks * per_task / per_person))
    newcomers = people_needed - n_people
    if newcomers <= 0 or not n_tasks:
        return
    people = count(people_needed, tr("participant"))
    ways = [tr("{people} (add {n})").format(people=people, n=newcomers)]
    if n_people >= per_task:
        ways.append(f"tasks_per_participant = {ceil(n_tasks * per_task / n_people)}")
        fewer_tasks = count(n_people * per_person // per_task, tr("task"))
        ways.append(tr("at most {tasks}").format(tasks=fewer_tasks))
    if fewer_attempts := min(n_people, n_people * per_person // n_tasks):
        ways.append(f"attempts_per_task = {fewer_attempts}")
    cause = tr(
        "This design cannot be met: {tasks}, each tried by {per_task} different people, with "
        "{people} taking at most {per_person} each. Any one of these would work:"
    ).format(
        tasks=count(n_tasks, tr("task")),
        per_task=per_task,
        people=count(n_people, tr("participant")),
        per_person=per_person,
    )
    n_open = n_tasks * per_task - n_people * min(per_person, n_tasks)
    raise Unmeetable("\n  ".join([cause, *ways]), n_open, newcomers)


def refusal(
    short: Filling,
    needs: Sequence[Need],
    loads: Mapping[str, int],
    per_person: int,
    progress: Progress,
) -> Unmeetable:
    """Each remedy is tried before it is offered."""

    def left_open(needs: Sequence[Need] = needs, newcomers: int = 0, most: int = per_person) -> int:
        # Longer than any real name, so different from all of them.
        prefix = max(loads, key=len, default="") + "+"
        everyone = {**loads, **{f"{prefix}{n}": 0 for n in range(newcomers)}}
        return Filling(needs, everyone, most, Chance(0), lambda *_: progress(0, 1)).n_open

    newcomers = too_few = ceil(short.n_open / per_person)
    while left_open(newcomers=newcomers):
        too_few, newcomers = newcomers, newcomers * 2
    newcomers = bisect_left(
        range(newcomers), True, lo=too_few, key=lambda n: not left_open(newcomers=n)
    )
    sentences = [
        _cause(short, needs, per_person),
        tr("It would work with {newcomers}.").format(
            newcomers=count(newcomers, tr("more participant"))
        ),
    ]
    unlimited = max(loads.values(), default=0) + len(needs)
    roomy = Filling(needs, loads, unlimited, Chance(0), lambda *_: progress(0, 1))
    if not roomy.n_open:
        before = (loads[name] for name in roomy.people)
        most = max(load for load, old in zip(roomy.loads, before, strict=True) if load > old)
        sentences.append(tr("So would tasks_per_participant = {n}.").format(n=most))
    if left_open([need._replace(video="") for need in needs]) < short.n_open:
        sentences.append(
            tr(
                "Some tasks share a video, and nobody may get two of those: "
                "`one_task_per_video = false` under [design] allows it."
            )
        )
    return Unmeetable(" ".join(sentences), short.n_open, newcomers)


def _cause(short: Filling, needs: Sequence[Need], per_person: int) -> str:
    slots, most = count(short.n_open, tr("open slot")), count(per_person, tr("task"))
    if all(load >= per_person for load in short.loads):
        text = tr("This design cannot be met: for {slots}, nobody has room, at {most} each.")
        return text.format(slots=slots, most=most)
    tasks = sorted(task for pool in short.pools if pool.shortfall for task in pool.tasks)
    return tr(
        "This design cannot be met: for {slots}, everyone with fewer than {most} wrote, reviewed, "
        "saw or was given the task, or another on its video. Short of people: {tasks}."
    ).format(slots=slots, most=most, tasks=some_of(needs[task].task_id for task in tasks))
