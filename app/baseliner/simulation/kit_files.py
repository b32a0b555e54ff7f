"""Bots that play the kit files that were written, and leave results files to be collected."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlmodel import select

from baseliner import kit
from baseliner.errors import BaselinerError
from baseliner.files import atomic_file, held_alone
from baseliner.ids import file_name_part
from baseliner.journal import SUFFIX, seal_results
from baseliner.kit import Envelope, Kit
from baseliner.participants import find_participant
from baseliner.progress import Progress, reporting, unreported
from baseliner.simulation import journals
from baseliner.simulation.bot import Bot, Clock, admitted
from baseliner.simulation.rehearsal import bot_for
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.schema import Attempt


class Played(NamedTuple):
    n_attempts: int
    files: list[Path]


class _Found(NamedTuple):
    """Not the envelope, whose block rules take a megabyte in each of perhaps thousands of kits."""

    issued_us: int
    batch: int
    path: Path
    person: str
    assignment_ids: list[str]


def play_kits(
    study: Study,
    folder: Path,
    out: Path,
    seed: int = 0,
    events_per_attempt: int | None = None,
    skip: Collection[str] = (),
    drop_out: Collection[str] = (),
    progress: Progress = unreported,
) -> Played:
    """Those in `drop_out` stop within the middle task of their newest kit. Nothing is collected."""
    with study.reading() as session:
        bot = bot_for(session, seed, events_per_attempt)
        skipped = {find_participant(session, each).participant_id for each in skip}
        leavers = {find_participant(session, each).participant_id for each in drop_out}
        journal_of = dict(session.exec(select(Attempt.assignment_id, Attempt.journal_id)).all())
    kits = {person: own for person, own in _kits_in(study, folder).items() if person not in skipped}
    if without_kit := leavers - kits.keys():
        raise BaselinerError(f"{min(without_kit)} has no kit to play, and so cannot drop out.")
    n_attempts, files = 0, []
    with held_alone(journals.folder_of(study) / "in-use.lock", "Bots are at work on this study."):
        for person, own in kits.items():
            _refuse_second_attempts(study, person, own, journal_of)
        for person, own in reporting(kits.items(), progress):
            envelopes = [Kit.open(each.path).envelope for each in own]
            n_finished, file = _play(study, bot, envelopes, out, drops_out=person in leavers)
            n_attempts += n_finished
            files.append(file)
    with study.writing() as session:
        note(session, Action.SIMULATED, seed=seed, attempts=n_attempts)
    return Played(n_attempts, files)


def _kits_in(study: Study, folder: Path) -> dict[str, list[_Found]]:
    """Each person's, oldest first, with their videos checked as the window would check them."""
    found: dict[str, _Found] = {}
    for path in sorted(folder.rglob(f"[!.]*{kit.SUFFIX}")):
        try:
            opened = Kit.open(path)
            manifest = opened.envelope.manifest
            if (opened.envelope.study_key, manifest.study_id) != (study.public_key, study.study_id):
                raise BaselinerError("This kit belongs to another study.")
            if manifest.kit_id not in found:  # Each part of a kit opens the whole.
                for video in manifest.videos:
                    with closing(opened.read_video(video)) as reader:
                        reader.verify()
        except BaselinerError as error:
            raise BaselinerError(f"No kit was played. {path}: {error}") from error
        ids = [task.assignment_id for task in manifest.tasks]
        found[manifest.kit_id] = _Found(
            manifest.issued_us, manifest.batch, path, manifest.participant_id, ids
        )
    if not found:
        raise BaselinerError(f"No kit was found in {folder}.")
    kits = defaultdict(list)
    for each in sorted(found.values()):
        kits[each.person].append(each)
    return kits


def _refuse_second_attempts(
    study: Study, person: str, kits: list[_Found], journal_of: Mapping[str | None, str | None]
) -> None:
    """Two bots' attempts at one assignment would be rivals, which no ruling can settle."""
    tasks = (task for each in kits for task in each.assignment_ids)
    if used := {journal_of[each] for each in tasks if each in journal_of}:
        with closing(journals.open_journal(study, person, Clock())) as journal:
            if used != {journal.identity.journal_id}:
                raise BaselinerError(
                    f"Other bots have done tasks in the kits of {person}. "
                    "Remove their work first, with `simulate --clear`."
                )


def _play(
    study: Study, bot: Bot, kits: list[Envelope], out: Path, *, drops_out: bool
) -> tuple[int, Path]:
    newest, clock = kits[-1], Clock()
    person = newest.manifest.participant_id
    with closing(journals.open_journal(study, person, clock)) as journal:
        before = journal.snapshot()
        clock.elapsed_us = before.events[-1].mono_us if before.events else 0
        # All are opened before any work, since the newest says which tasks were handed over.
        for envelope in kits[:-1]:
            if envelope.raw not in before.envelopes:
                admitted(journal, envelope)
        leaving = (len(newest.manifest.tasks) + 1) // 2 if drops_out else 0
        n_finished = bot.work(admitted(journal, newest), clock, leaving)
        path = out / f"simulated-{file_name_part(person)}-{journal.identity.journal_id[:6]}{SUFFIX}"
        with atomic_file(path) as file:
            file.write(seal_results(journal.snapshot(), newest.study_key))
    return n_finished, path
