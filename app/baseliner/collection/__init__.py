"""Taking attempts into the study: from results files, or from a table made elsewhere."""

from baseliner.collection.results_files import Collected, collect, collect_one
from baseliner.collection.tables import AttemptImport, import_attempts

__all__ = ["AttemptImport", "Collected", "collect", "collect_one", "import_attempts"]
