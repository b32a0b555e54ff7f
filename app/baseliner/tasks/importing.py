"""Adding and updating tasks. Nothing is ever removed, and each change gets a version."""

from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session, col, select

from baseliner.progress import Progress, reporting, unreported
from baseliner.study import Study
from baseliner.study.schema import Task, TaskRevision, Video
from baseliner.tables import ReadOptions, Row, Table, id_key
from baseliner.tasks.sheet import read_task_sheet

_TEXT_FIELDS = ("question", "reference", "category", "author", "source_url")


@dataclass
class TaskImport:
    table: Table
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    """Tasks whose reference changed, which reopens the verdicts that rested on it."""
    without_reference: list[str] = field(default_factory=list)
    video_problems: dict[str, str] = field(default_factory=dict)


def all_tasks(session: Session) -> list[Task]:
    return list(session.exec(select(Task).order_by(col(Task.position))))


def import_tasks(
    study: Study,
    sheet: Path,
    videos: Path | None = None,
    options: ReadOptions | None = None,
    progress: Progress = unreported,
) -> TaskImport:
    report = TaskImport(read_task_sheet(sheet, options))
    found = _prepare_videos(study, videos, report, progress) if videos else {}
    with study.writing() as session:
        for video in found.values():
            session.merge(video)
        session.flush()
        tasks = {id_key(task.task_id): task for task in all_tasks(session)}
        revisions = []
        for row in report.table.rows:
            task_id = row.cells["task_id"]
            task = tasks.get(id_key(task_id)) or Task(task_id=task_id, position=len(tasks) + 1)
            tasks[id_key(task_id)] = task
            if _update(task, row, found.get(task_id), report):
                revisions.append(TaskRevision.model_validate(task))
            session.add(task)
        session.flush()
        session.add_all(revisions)
    return report


def _update(task: Task, row: Row, video: Video | None, report: TaskImport) -> bool:
    """Columns that the sheet lacks keep their values. Returns whether a version was added."""
    wanted: dict[str, object] = {
        name: row.cells[name] for name in _TEXT_FIELDS if name in row.cells
    }
    wanted["extra"] = task.extra | row.extra
    if video:
        wanted["video_sha256"] = video.sha256
    changes = {name: value for name, value in wanted.items() if getattr(task, name) != value}
    if changes:
        (report.changed if task.version else report.added).append(task.task_id)
    if "reference" in changes and task.reference_version:
        report.corrected.append(task.task_id)
    task.sqlmodel_update(changes)
    if not task.reference:
        report.without_reference.append(task.task_id)
    looks_different = "question" in changes or "video_sha256" in changes
    task.version += looks_different
    task.reference_version += "reference" in changes
    return looks_different or "reference" in changes


def _prepare_videos(
    study: Study, folder: Path, report: TaskImport, progress: Progress
) -> dict[str, Video]:
    # Imported here so that commands which touch no video do not load FFmpeg.
    from baseliner.video import UnusableVideoError, VideoFolder, add_video

    files, found = VideoFolder(folder), {}
    with study.reading() as session:
        by_source = {video.source_sha256: video for video in session.exec(select(Video))}
    for row in reporting(report.table.rows, progress):
        task_id = row.cells["task_id"]
        try:
            source = files.find(task_id, row.cells.get("video", ""))
            found[task_id] = add_video(study, source, by_source)
        except UnusableVideoError as error:
            report.video_problems[task_id] = str(error)
    return found
