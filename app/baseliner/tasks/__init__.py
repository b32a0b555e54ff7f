"""The study's tasks, and importing them from a sheet."""

from baseliner.tasks.importing import TaskImport, all_tasks, import_tasks

__all__ = ["TaskImport", "all_tasks", "import_tasks"]
