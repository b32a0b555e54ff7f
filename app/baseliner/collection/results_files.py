"""Collecting results files. Each is taken whole or not at all, and a bad one stops no other."""

import gc
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sqlmodel import Session, col, select, update

from baseliner.collection.branches import Arrival, events_of, merge_snapshot
from baseliner.collection.inbox import find_in
from baseliner.collection.screenshots import CollectedScreenshots, collect_screenshots
from baseliner.collection.storing import store_derived
from baseliner.errors import BaselinerError, describe
from baseliner.files import atomic_file
from baseliner.ids import file_name_part
from baseliner.journal import (
    PRACTICE,
    SUFFIX,
    AttemptState,
    Kind,
    Outcome,
    Snapshot,
    receipt_for,
    unseal_results,
)
from baseliner.kit import Envelope
from baseliner.language import tr
from baseliner.participants.withdrawal import record_withdrawal
from baseliner.progress import Progress, reporting, unreported
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.backups import Occasion
from baseliner.study.schema import Assignment, Attempt, CollectedKit, Origin, Participant


class Collected(NamedTuple):
    participant_id: str
    arrival: Arrival
    n_finished: int
    simulated: bool
    n_reported_blocks: int = 0
    receipt: str = ""
    practice_faults: tuple[str, ...] = ()


Outcomes = dict[Path, Collected | CollectedScreenshots | BaselinerError]


def collect(study: Study, paths: Iterable[Path], progress: Progress = unreported) -> Outcomes:
    """Folders and zip files are searched for results files."""
    files = [found for path in paths for found in find_in(path)]
    if not files:
        raise BaselinerError(tr("No results file was found there."))
    study.back_up(Occasion.COLLECTION)
    outcomes: Outcomes = {}
    # Decided once, so that the order of these files does not matter.
    take_results = partial(collect_one, takes_bots=not _is_real(study))
    for path, found in reporting({each.place: each for each in files}.items(), progress):
        try:
            with found.opened() as file:
                take = collect_screenshots if found.is_screenshots else take_results
                outcomes[path] = take(study, file)
        except BaselinerError as error:
            outcomes[path] = error
        except OSError as error:
            outcomes[path] = BaselinerError(describe(OSError(error.errno, error.strerror)))
    return outcomes


def _is_real(study: Study) -> bool:
    """It holds people's work, and is no rehearsal."""
    with study.reading() as session:
        origins = set(session.exec(select(Attempt.origin).distinct()))
    return bool(origins) and Origin.SIMULATED not in origins


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Events form no cycles, and searching them for some would take a fifth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_garbage_collection()
def collect_one(
    study: Study, file: BinaryIO, *, is_replay: bool = False, takes_bots: bool = True
) -> Collected:
    """A replay takes a file from the archive again, which is no news for the audit log."""
    snapshot = unseal_results(file, study.key)
    participant_id, simulated = snapshot.identity.participant_id, snapshot.identity.simulated
    if simulated and not takes_bots:
        raise BaselinerError(tr("This file is a bot's, and the study holds only people's work."))
    kinds = Counter(map(attrgetter("kind"), snapshot.events))
    with study.reading() as session:
        envelopes = _checked_kits(study, session, snapshot)
        withdrew = session.get_one(Participant, participant_id).withdrew
    if withdrew or kinds[Kind.WITHDREW]:
        record_withdrawal(study, participant_id)
        return Collected(participant_id, Arrival.WITHDRAWN, 0, simulated)
    with study.writing() as session:
        if session.get_one(Participant, participant_id).withdrew:  # In another window, just now.
            return Collected(participant_id, Arrival.WITHDRAWN, 0, simulated)
        for envelope in envelopes:
            kit_id, sender = envelope.manifest.kit_id, snapshot.identity._asdict()
            if session.get(CollectedKit, kit_id) is None:
                if not simulated:
                    _note_as_issued(session, envelope)
                session.add(CollectedKit(**sender, kit_id=kit_id, envelope=envelope.raw))
        arrival, merged = merge_snapshot(session, snapshot)
        if arrival != Arrival.KNOWN:
            store_derived(session, participant_id, envelopes, {merged.branch_id: snapshot.events})
            if not is_replay:
                note(session, Action.COLLECTED, participant_id, events=len(snapshot.events))
        finished = select(Attempt.assignment_id).where(
            Attempt.participant_id == participant_id,
            Attempt.origin == (Origin.SIMULATED if simulated else Origin.JOURNAL),
            Attempt.outcome != Outcome.UNFINISHED,
        )
        # From the longest copy, in case this file is an older one.
        events = (
            events_of(session, merged) if merged.length > len(snapshot.events) else snapshot.events
        )
        n_finished = len(set(session.exec(finished)))
        # Before the commit, so that the database never holds what the archive could not restore.
        if not is_replay:
            _archive(file, study.archive(simulated=simulated) / file_name_part(participant_id))
    n_reported, receipt = kinds[Kind.BLOCK_REPORTED], receipt_for(participant_id, events)
    practice = AttemptState.of(each for each in events if each.assignment_id == PRACTICE)
    faults = tuple(text for _, text in practice.claims)
    return Collected(participant_id, arrival, n_finished, simulated, n_reported, receipt, faults)


def _checked_kits(study: Study, session: Session, snapshot: Snapshot) -> list[Envelope]:
    """Only the holder of a participant's kit can send results in their name."""
    identity = snapshot.identity
    theirs = select(Assignment.assignment_id).where(
        Assignment.participant_id == identity.participant_id
    )
    assigned = set(session.exec(theirs))
    if not snapshot.envelopes or not snapshot.events:
        raise BaselinerError(tr("This results file holds no kit or no events."))
    envelopes = list(map(Envelope.open, snapshot.envelopes))
    for envelope in envelopes:
        manifest = envelope.manifest
        issued_to = (envelope.study_key, manifest.study_id, manifest.participant_id)
        if issued_to != (study.public_key, identity.study_id, identity.participant_id):
            raise BaselinerError(
                tr(
                    "This results file comes from a kit that this study did not sign for its "
                    "sender."
                )
            )
        if not assigned or any(task.assignment_id not in assigned for task in manifest.tasks):
            text = tr(
                "This results file is from {id}, for assignments that this copy of the study "
                "does not have. Collect it in the copy that wrote the kit."
            )
            raise BaselinerError(text.format(id=identity.participant_id))
    return envelopes


def _note_as_issued(session: Session, envelope: Envelope) -> None:
    """For kits from before the study kept track of them."""
    held = [task.assignment_id for task in envelope.manifest.tasks]
    unnoted = update(Assignment).where(
        col(Assignment.assignment_id).in_(held), col(Assignment.issued_us).is_(None)
    )
    session.exec(unnoted.values(issued_us=envelope.manifest.issued_us))


def _archive(file: BinaryIO, folder: Path) -> None:
    length = file.tell()
    file.seek(0)
    content = file.read(length)
    path = folder / f"{hashlib.sha256(content).hexdigest()[:16]}{SUFFIX}"
    if not path.exists() or path.read_bytes() != content:
        with atomic_file(path) as copy:
            copy.write(content)
