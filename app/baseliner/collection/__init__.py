"""Taking attempts into the study: from results files, or from a table made elsewhere."""

from baseliner.collection.importing import AttemptImport, import_attempts
from baseliner.collection.results_files import Collected, collect, collect_one

__all__ = ["AttemptImport", "Collected", "collect", "collect_one", "import_attempts"]
