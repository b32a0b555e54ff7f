"""Who tries which task, and in what order."""

from baseliner.assignment.slots import Assigned, assign, reassign

__all__ = ["Assigned", "assign", "reassign"]
