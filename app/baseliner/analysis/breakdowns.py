"""The baseline within groups of tasks, or of attempts."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from baseliner.analysis.findings import Judged
from baseliner.analysis.sample import Group, Sample
from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.phrases import some_of
from baseliner.study.schema import Task

MAX_GROUPS = 50
_LENGTHS_S = (30, 60, 180, 600)
_LENGTH_NAMES = ("under 30 s", "30 s to 1 min", "1 to 3 min", "3 to 10 min", "10 min or more")
_OWN_COLUMNS = ("category", "author", "video_id")


def column_of(tasks: Iterable[Task], name: str) -> dict[str, str]:
    """By task, a column of the task sheet, whatever the letter case of its name."""
    columns: dict[str, dict[str, str]] = {}
    for task in tasks:
        for header, value in (
            *task.extra.items(),
            *((it, getattr(task, it)) for it in _OWN_COLUMNS),
        ):
            columns.setdefault(header.casefold(), {})[task.task_id] = value
    if name.casefold() not in columns:
        text = tr("The tasks have no column {name}. They have: {known}.")
        raise BaselinerError(text.format(name=name, known=some_of(columns, limit=20)))
    return columns[name.casefold()]


def breakdowns_of(
    full: Sample, tasks: list[Task], video_seconds: Mapping[str, float], columns: Iterable[str]
) -> dict[str, list[Group]]:
    lengths = {
        task.task_id: bisect_right(_LENGTHS_S, video_seconds[task.video_sha256])
        for task in tasks
        if task.video_sha256
    }
    by_length = sorted(full.split(lambda each: lengths.get(each.attempt.task_id)).items())
    found = {
        "category": _by_column(full, {task.task_id: task.category for task in tasks}),
        "video length": [own.group(_LENGTH_NAMES[at]) for at, own in by_length],
        "reachable sites": [
            own.group(name, pooled=True) for name, own in sorted(full.split(_reach).items())
        ],
    }
    found |= {name: _by_column(full, column_of(tasks, name)) for name in columns if tasks}
    return {name: groups for name, groups in found.items() if groups}


def _by_column(full: Sample, values: Mapping[str, str]) -> list[Group]:
    """Past the limit, the rarest values are taken together."""
    if not any(values.values()):
        return []
    spellings = {value.casefold(): value for value in sorted(values.values(), reverse=True)}
    parts = full.split(
        lambda each: spellings.get(values.get(each.attempt.task_id, "").casefold()) or "(none)"
    )
    largest = sorted(parts, key=lambda name: (-len(parts[name]), name))
    groups = [parts[name].group(name) for name in sorted(largest[:MAX_GROUPS])]
    if rest := [each for name in largest[MAX_GROUPS:] for each in parts[name].attempts]:
        groups.append(Sample(rest, full.is_graded).group("(others)"))
    return groups


def _reach(judged: Judged) -> str | None:
    sites = judged.attempt.unreachable_sites
    return sites and ("all reachable" if sites == "none" else "some unreachable")
