"""A participant's event log, what follows from it, and the results file that carries it home."""

from baseliner.journal.attempt import AttemptState, Outcome, Phase, by_assignment
from baseliner.journal.events import Event, Identity, Kind, Snapshot
from baseliner.journal.results import SUFFIX, is_results_file, seal_results, unseal_results
from baseliner.journal.store import Clock, Journal, SaveError
from baseliner.journal.timing import GAP_US, Timing, timing_of

__all__ = [
    "GAP_US",
    "SUFFIX",
    "AttemptState",
    "Clock",
    "Event",
    "Identity",
    "Journal",
    "Kind",
    "Outcome",
    "Phase",
    "SaveError",
    "Snapshot",
    "Timing",
    "by_assignment",
    "is_results_file",
    "seal_results",
    "timing_of",
    "unseal_results",
]
