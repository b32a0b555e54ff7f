"""The dataset. exports/schemas is its contract, and fixes each table's columns and types."""

from baseliner.export.dataset import export

__all__ = ["export"]
