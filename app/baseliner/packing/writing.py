"""Writing kits to a folder, and noting that they went out."""

import re
from collections.abc import Collection
from pathlib import Path

from sqlmodel import Session

from baseliner.conditions import Condition
from baseliner.counting.standing import finished_assignments
from baseliner.errors import BaselinerError
from baseliner.files import staged_folder
from baseliner.ids import file_name_part
from baseliner.kit import SUFFIX, Envelope, Manifest, write_kit
from baseliner.language import tr
from baseliner.packing.due import review_key
from baseliner.packing.kits import handed_over, held_assignments, pack
from baseliner.packing.note import note_template, write_note
from baseliner.participants import find_participant
from baseliner.progress import Progress, reporting, unreported
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.backups import Occasion
from baseliner.study.schema import Assignment
from baseliner.study.threads import thread_pool
from baseliner.validation.decisions import refuse_if_undecided


def write_kits(
    study: Study,
    folder: Path,
    participant_ids: Collection[str] = (),
    batch: int | None = None,
    progress: Progress = unreported,
) -> list[Path]:
    """One kit for each participant and batch, less the tasks that have come back finished."""
    with study.reading() as session:
        wanted = {find_participant(session, each).participant_id for each in participant_ids}
        kits = {
            (each.participant_id, each.batch)
            for each in _unfinished(study, session)
            if (not wanted or each.participant_id in wanted) and batch in (None, each.batch)
        }
        # Someone whose last open task was handed over needs a kit that says just that.
        without_work = wanted - {person for person, _ in kits}
        kits |= {
            each.participant_id: each.batch
            for each in handed_over(session)
            if each.participant_id in without_work and batch in (None, each.batch)
        }.items()
    return write_batches(study, folder, kits, progress)


def write_batches(
    study: Study, folder: Path, kits: Collection[tuple[str, int]], progress: Progress = unreported
) -> list[Path]:
    """Each kit is named by its participant and batch."""
    kits, how_to_start = set(kits), note_template(study)
    with study.writing() as session:
        taken_off = handed_over(session)
        assignments = sorted(
            (
                each
                for each in (*_unfinished(study, session), *taken_off)
                if (each.participant_id, each.batch) in kits
            ),
            key=lambda each: (each.participant_id, each.batch, each.position),
        )
        if not assignments:
            raise BaselinerError(tr("No unfinished assignment fits, so there is no kit to write."))
        baseline = (
            each
            for each in assignments
            if each.condition == Condition.BASELINE and not each.handed_over_us
        )
        refuse_if_undecided(session, study.settings, {each.task_id for each in baseline})
        envelopes, find_video = pack(study, session, assignments)
    max_bytes = study.settings.kits.max_megabytes * 10**6
    # Hashing, encrypting and writing all let go of the GIL.
    with staged_folder(folder) as staging, thread_pool() as pool:
        jobs = [
            pool.submit(write_kit, staging / _name_of(each.manifest), each, find_video, max_bytes)
            for each in envelopes
        ]
        paths = []
        for envelope, job in zip(envelopes, reporting(jobs, progress), strict=True):
            write_note(how_to_start, envelope.manifest, job.result())
            paths += [folder / each.name for each in job.result()]
    _remove_earlier_parts(folder, paths)
    _note_as_issued(study, envelopes)
    study.back_up(Occasion.KITS)
    return paths


def _name_of(manifest: Manifest) -> str:
    mark = "-REVIEW-holds-answers" * manifest.holds_references
    return f"{file_name_part(manifest.participant_id)}-batch{manifest.batch}{mark}{SUFFIX}"


def _unfinished(study: Study, session: Session) -> list[Assignment]:
    done = finished_assignments(session)
    return [each for each in held_assignments(study, session) if each.assignment_id not in done]


def _remove_earlier_parts(folder: Path, written: list[Path]) -> None:
    """A kit replaces its namesake, also where that was cut into another number of parts."""
    names = {path.name for path in written}
    kits = {name.partition(".")[0] for name in names}
    for path in folder.glob(f"*{SUFFIX}"):
        found = re.fullmatch(r"([^.]+)(\.part\d+of\d+)?", path.stem)
        if found and found[1] in kits and path.name not in names:
            path.unlink()


def _note_as_issued(study: Study, envelopes: list[Envelope]) -> None:
    manifests = [envelope.manifest for envelope in envelopes]
    with study.writing() as session:
        held = [
            {
                "assignment_id": task.assignment_id,
                "task_version": task.task_version,
                "issued_us": manifest.issued_us,
                "protocol_version": manifest.protocol_version,
                "review_key": review_key(task.review) if task.review else None,
            }
            for manifest in manifests
            for task in manifest.tasks
        ]
        session.bulk_update_mappings(Assignment, held)
        for manifest in manifests:
            for told in (session.get_one(Assignment, each) for each in manifest.withdrawn):
                told.issued_us = told.issued_us and manifest.issued_us
        kits = [f"{each.participant_id}/{each.batch}" for each in manifests]
        note(session, Action.WROTE_KITS, kits=kits, protocol_version=manifests[0].protocol_version)
