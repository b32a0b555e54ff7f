"""Changing tasks. Nothing is ever removed, and each change gets a version."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from sqlmodel import Session, col, select

from baseliner.study.rows import fields_of, insert_all, read_all, stand_in
from baseliner.study.schema import Attempt, Task, TaskRevision
from baseliner.tables import id_key

_SEEN = ("question", "video_sha256")
_JUDGED_BY = ("reference", "accepted")
_OF_REVISION = ("task_id", "version", "reference_version", *_SEEN, *_JUDGED_BY)


class Change(NamedTuple):
    task_id: str
    field: str
    old: Any
    new: Any


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    details: list[Change] = field(default_factory=list)
    """Of the tasks that were there before."""
    corrected: list[str] = field(default_factory=list)
    """Tasks whose reference changed, which reopens the verdicts that rested on it."""
    reworded: list[str] = field(default_factory=list)
    """Tasks whose question changed after someone had tried them."""
    without_reference: list[str] = field(default_factory=list)
    untouched: list[str] = field(default_factory=list)
    """Tasks of the study that were not named."""


def all_tasks(session: Session) -> list[Task]:
    """Read-only."""
    return sorted(read_all(session, Task), key=attrgetter("position"))


def questions_by_version(session: Session) -> dict[tuple[str, int], str]:
    columns = TaskRevision.task_id, TaskRevision.version, TaskRevision.question
    return {(task, version): text for task, version, text in session.exec(select(*columns))}


def apply_changes(
    session: Session, wanted: Mapping[str, Mapping[str, Any]], report: Changes
) -> None:
    """`wanted` has new values by task id. Fields that it does not name keep theirs."""
    tasks = {
        id_key(task.task_id): task
        for task in session.exec(select(Task).order_by(col(Task.position)))
    }
    named = set(map(id_key, wanted))
    report.untouched = [task.task_id for key, task in tasks.items() if key not in named]
    history: dict[str, list[TaskRevision]] = defaultdict(list)
    for revision in read_all(session, TaskRevision):
        history[revision.task_id].append(revision)
    new: list[Task] = []
    for task_id, values in wanted.items():
        if task := tasks.get(id_key(task_id)):
            _update(task, values, history[task.task_id], report)
        else:
            task = stand_in(
                Task,
                **values,
                task_id=task_id,
                position=len(tasks) + len(new) + 1,
                version=1,
                reference_version=int(bool(values.get("reference"))),
            )
            new.append(task)
            report.added.append(task_id)
        if not task.reference:
            report.without_reference.append(task.task_id)
    insert_all(session, Task, list(map(fields_of, new)))
    revisions = []
    for task in (*tasks.values(), *new):
        known = [(each.version, each.reference_version) for each in history[task.task_id]]
        if (task.version, task.reference_version) not in known:
            revisions.append({name: getattr(task, name) for name in _OF_REVISION})
    insert_all(session, TaskRevision, revisions)
    attempted = set(session.exec(select(Attempt.task_id).distinct()))
    report.reworded = [task_id for task_id in report.reworded if task_id in attempted]


def _update(
    task: Task, values: Mapping[str, Any], history: list[TaskRevision], report: Changes
) -> None:
    values = {**values, "extra": task.extra | values.get("extra", {})}
    changes = {name: value for name, value in values.items() if getattr(task, name) != value}
    if not changes:
        return
    for name, value in changes.items():
        if name == "extra":
            differing = (key for key in value if task.extra.get(key) != value[key])
            report.details += (
                Change(task.task_id, key, task.extra.get(key, ""), value[key]) for key in differing
            )
        else:
            report.details.append(Change(task.task_id, name, getattr(task, name), value))
    task.sqlmodel_update(changes)
    report.changed.append(task.task_id)
    if "question" in changes:
        report.reworded.append(task.task_id)
    task.version += any(name in changes for name in _SEEN)
    if task.reference and any(name in changes for name in _JUDGED_BY):
        # Going back to an earlier reference brings its number back, and so its verdicts.
        numbers = {
            (each.reference, *sorted(each.accepted)): each.reference_version for each in history
        }
        key, before = (task.reference, *sorted(task.accepted)), task.reference_version
        task.reference_version = numbers.get(key, max(numbers.values(), default=0) + 1)
        if before not in (0, task.reference_version):
            report.corrected.append(task.task_id)
