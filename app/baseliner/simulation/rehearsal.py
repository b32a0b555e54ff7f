"""Letting bots do a study's open assignments, and taking their work out again."""

import shutil
from collections import defaultdict
from collections.abc import Collection
from io import BytesIO

from sqlmodel import Session, col, delete, select

from baseliner.collection import collect_one
from baseliner.errors import BaselinerError
from baseliner.kit import Envelope
from baseliner.packing import envelopes_for, held_assignments
from baseliner.participants import find_participant
from baseliner.progress import Progress, reporting, unreported
from baseliner.simulation import journals
from baseliner.simulation.bot import DEFAULT_EVENTS, Bot
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.schema import (
    OF_TRAILS,
    Attempt,
    Branch,
    CollectedKit,
    Origin,
    StoredEvent,
    Verdict,
)
from baseliner.tasks import all_tasks


def bot_for(session: Session, seed: int, events_per_attempt: int | None) -> Bot:
    """A bot that knows the study's references. A study with real attempts gets none."""
    references = {task.task_id: task.reference for task in all_tasks(session)}
    n_events = DEFAULT_EVENTS if events_per_attempt is None else events_per_attempt
    bot = Bot(references, seed, n_events)
    real = select(Attempt.attempt_id).where(Attempt.origin != Origin.SIMULATED)
    if session.exec(real.limit(1)).first():
        raise BaselinerError(
            "This study holds real attempts, so bots may not add to it. To rehearse with both, "
            "run `simulate --skip PARTICIPANT` before collecting that person's results."
        )
    return bot


def simulate(
    study: Study,
    seed: int = 0,
    events_per_attempt: int | None = None,
    skip: Collection[str] = (),
    progress: Progress = unreported,
) -> int:
    """Bots' results files are collected like anyone's. Returns the number of attempts made."""
    with study.writing() as session:
        bot = bot_for(session, seed, events_per_attempt)
        done = {*session.exec(select(Attempt.assignment_id)), *journals.begun(study)}
        skipped = {find_participant(session, each).participant_id for each in skip}
        assignments = [
            each
            for each in held_assignments(study, session)
            if each.assignment_id not in done and each.participant_id not in skipped
        ]
        kits: dict[str, list[Envelope]] = defaultdict(list)
        for envelope in envelopes_for(study, session, assignments):
            kits[envelope.manifest.participant_id].append(envelope)
        note(session, Action.SIMULATED, seed=seed, attempts=len(assignments))
    for envelopes in reporting(kits.values(), progress):
        collect_one(study, BytesIO(bot.play(envelopes)))
    return len(assignments)


def clear_simulation(study: Study) -> int:
    """Remove all that bots left, and nothing else. Returns the number of attempts removed."""
    with study.writing() as session:
        attempts = select(Attempt.attempt_id).where(Attempt.origin == Origin.SIMULATED)
        branches = select(Branch.branch_id).where(Branch.simulated)
        n_attempts = len(session.exec(attempts).all())
        note(session, Action.CLEARED_SIMULATION, attempts=n_attempts)
        for table in OF_TRAILS:
            session.exec(delete(table).where(col(table.attempt_id).in_(attempts)))
        session.exec(delete(Verdict).where(col(Verdict.attempt_id).in_(attempts)))
        session.exec(delete(Attempt).where(col(Attempt.origin) == Origin.SIMULATED))
        session.exec(delete(StoredEvent).where(col(StoredEvent.branch_id).in_(branches)))
        session.exec(delete(Branch).where(col(Branch.simulated)))
        session.exec(delete(CollectedKit).where(col(CollectedKit.simulated)))
    for folder in (study.archive(simulated=True), journals.folder_of(study)):
        if folder.exists():
            shutil.rmtree(folder)
    return n_attempts
