"""The study's tasks, and importing them from a sheet."""

from baseliner.tasks.importing import TaskImport, all_tasks, import_tasks, questions_by_version

__all__ = ["TaskImport", "all_tasks", "import_tasks", "questions_by_version"]
