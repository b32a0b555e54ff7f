"""The journals of bots that play kit files. Like a person's, each lasts from kit to kit."""

from contextlib import closing
from pathlib import Path

from baseliner.ids import file_name_part
from baseliner.journal import Journal
from baseliner.simulation.bot import Clock
from baseliner.study import Study


def folder_of(study: Study) -> Path:
    return study.folder / "simulated-journals"


def open_journal(study: Study, participant_id: str, clock: Clock) -> Journal:
    folder_of(study).mkdir(exist_ok=True)
    path = folder_of(study) / f"{file_name_part(participant_id)}.sqlite"
    return Journal(path, study.study_id, participant_id, simulated=True, clock=clock)


def begun(study: Study) -> set[str | None]:
    """The assignments that they have begun, whether or not that has been collected."""
    found: set[str | None] = set()
    for path in folder_of(study).glob("*.sqlite"):
        with closing(Journal(path, study.study_id, path.stem, simulated=True)) as journal:
            found |= {event.assignment_id for event in journal.snapshot().events}
    return found
