"""Keeping models' runs in the study. Importing a name again replaces its answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, delete, select

from baseliner.errors import BaselinerError
from baseliner.grading.verdicts import (
    Source,
    current_verdicts,
    drop_verdicts,
    import_verdicts,
    standing_among,
)
from baseliner.grading.wording import overruled_lines, reopened_lines
from baseliner.ids import derived_id
from baseliner.journal import Outcome
from baseliner.language import tr
from baseliner.models.readers import Run, read_runs
from baseliner.phrases import count, some_of
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.backups import Occasion
from baseliner.study.rows import insert_all
from baseliner.study.schema import Decision, Model, ModelAttempt, Task, Verdict
from baseliner.tables import ReadOptions, id_key
from baseliner.tasks import all_tasks


class Imported(NamedTuple):
    name: str
    n_answers: int
    n_correct: int
    n_without_verdict: int
    n_missing_tasks: int
    unknown_tasks: list[str]
    replaced: bool
    notes: list[str]

    @property
    def lines(self) -> list[str]:
        text = tr("{name}: {answers}, {correct:,} correct by the file, {open:,} without a verdict.")
        answers = count(self.n_answers, tr("answer"))
        line = text.format(
            name=self.name, answers=answers, correct=self.n_correct, open=self.n_without_verdict
        )
        remarks = [
            self.replaced and tr("It replaces the earlier answers of that name."),
            self.n_missing_tasks
            and tr("It lacks {tasks}.").format(tasks=count(self.n_missing_tasks, tr("task"))),
            self.unknown_tasks
            and tr("Left out, as not in the study: {tasks}.").format(
                tasks=some_of(self.unknown_tasks)
            ),
            *self.notes,
        ]
        return [line, *(f"  {each}" for each in remarks if each)]


def import_models(
    study: Study,
    path: Path,
    name: str | None = None,
    options: ReadOptions | None = None,
    replay: bool | None = None,
    *,
    rescored: bool = False,
) -> list[Imported]:
    runs = read_runs(path, options, name)
    study.back_up(Occasion.IMPORT)
    with study.writing() as session:
        tasks = {id_key(task.task_id): task for task in all_tasks(session)}
        done = [_store(session, run, tasks, path.name, replay, rescored) for run in runs]
        note(session, Action.IMPORTED_MODELS, file=path.name, models=[run.name for run in runs])
    return done


def _store(
    session: Session,
    run: Run,
    tasks: Mapping[str, Task],
    file: str,
    replay: bool | None,
    rescored: bool,
) -> Imported:
    unknown = list(
        dict.fromkeys(each.task_id for each in run.answers if id_key(each.task_id) not in tasks)
    )
    if not (answers := [each for each in run.answers if id_key(each.task_id) in tasks]):
        text = tr("Nothing was imported: none of the tasks of {name} is in the study ({tasks}).")
        raise BaselinerError(text.format(name=run.name, tasks=some_of(unknown, limit=5)))
    earlier = session.get(Model, run.name)
    model = earlier or Model(name=run.name, file=file)
    model.file, model.replay = file, model.replay if replay is None else replay
    session.add(model)
    own = select(ModelAttempt.attempt_id, ModelAttempt.task_version).where(
        ModelAttempt.model == run.name
    )
    versions = dict(session.exec(own).all())
    has_text, rows, verdicts = any(each.answer for each in answers), [], []
    for each in answers:
        task = tasks[id_key(each.task_id)]
        # The same answer keeps its id, and so its verdicts, even if a file in between lacked it.
        attempt_id = derived_id("model", run.name, task.task_id, each.epoch, each.answer)
        is_silent = has_text and not each.answer and not each.correct
        rows.append(
            {
                **{
                    name: getattr(each, name)
                    for name in ("epoch", "answer", "time_s", "n_tool_calls", "n_tokens")
                },
                "attempt_id": attempt_id,
                "model": run.name,
                "task_id": task.task_id,
                "task_version": versions.get(attempt_id, task.version),
                "outcome": Outcome.GAVE_UP if is_silent else Outcome.ANSWERED,
            }
        )
        verdicts.append((attempt_id, task, each.correct))
    session.exec(delete(ModelAttempt).where(col(ModelAttempt.model) == run.name))
    insert_all(session, ModelAttempt, rows)
    reopened = import_verdicts(session, verdicts, rescored=rescored)
    marks = [None if attempt_id in reopened else correct for attempt_id, _, correct in verdicts]
    live = {task.task_id for task in tasks.values() if task.decision != Decision.RETIRE}
    return Imported(
        name=run.name,
        n_answers=len(marks),
        n_correct=marks.count(True),
        n_without_verdict=marks.count(None),
        n_missing_tasks=len(live - {row["task_id"] for row in rows}),
        unknown_tasks=unknown,
        replaced=bool(earlier),
        notes=[*run.notes, *reopened_lines(len(reopened))],
    )


def _find(session: Session, name: str) -> Model:
    if model := session.get(Model, name):
        return model
    known = some_of(session.exec(select(Model.name)), limit=20)
    raise BaselinerError(
        tr("The study has no model {name}. It has: {known}.").format(name=name, known=known or "-")
    )


def change_model(study: Study, name: str, **changes: bool | None) -> list[str]:
    """`regraded` sets the file's verdicts aside for the study's own graders, and `replay` says
    whether the model could go back to the video. Returns remarks.
    """
    with study.writing() as session:
        _find(session, name).sqlmodel_update(changes)
        note(session, Action.CHANGED_MODEL, "", "", model=name, **changes)
        return overruled_lines(_count_overruled(session, name)) if "regraded" in changes else []


def _attempt_ids(session: Session, name: str) -> Sequence[str]:
    return session.exec(select(ModelAttempt.attempt_id).where(ModelAttempt.model == name)).all()


def _count_overruled(session: Session, name: str) -> int:
    def is_overruled(own: list[Verdict]) -> bool:
        in_file = standing_among([each for each in own if each.source == Source.IMPORTED])
        standing = standing_among(own)
        return in_file is not None and in_file.correct != (standing and standing.correct)

    verdicts = current_verdicts(session)
    return sum(is_overruled(verdicts.get(each, [])) for each in _attempt_ids(session, name))


def remove_model(study: Study, name: str) -> None:
    study.back_up(Occasion.IMPORT)
    with study.writing() as session:
        model = _find(session, name)
        drop_verdicts(session, _attempt_ids(session, name))
        session.exec(delete(ModelAttempt).where(col(ModelAttempt.model) == name))
        session.delete(model)
        note(session, Action.REMOVED_MODEL, model=name)
