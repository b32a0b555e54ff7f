"""Tables as people save them: the one reader behind tasks, rosters and attempts."""

from baseliner.tables.cells import clean_id, id_key
from baseliner.tables.table import Column, ReadOptions, Row, Table, read_table

__all__ = ["Column", "ReadOptions", "Row", "Table", "clean_id", "id_key", "read_table"]
