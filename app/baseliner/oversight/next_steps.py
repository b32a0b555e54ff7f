"""What a study needs from its coordinator, the most pressing first."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from baseliner.counting import NotCounted
from baseliner.language import tr
from baseliner.oversight.overview import Overview
from baseliner.oversight.progress import Status
from baseliner.oversight.signs import REPORTS, Topic
from baseliner.phrases import count, some_of
from baseliner.study.audit import Action


class Step(StrEnum):
    SET_PROTOCOL = auto()
    IMPORT_TASKS = auto()
    ADD_VIDEOS = auto()
    ADD_PEOPLE = auto()
    ERASE = auto()
    RULE = auto()
    HAND_OVER = auto()
    DECIDE = auto()
    ASSIGN = auto()
    SEE_REPORTS = auto()
    WRITE_KITS = auto()
    CHASE = auto()
    COLLECT = auto()
    REVIEW = auto()
    ADD_REFERENCES = auto()
    DOUBT = auto()
    GRADE = auto()
    EXPORT = auto()
    DONE = auto()
    REMOVE_BOTS = auto()


class Advice(NamedTuple):
    step: Step
    text: str


def next_steps(overview: Overview) -> list[Advice]:
    steps = list(_setting_up(overview))
    if overview.findings.tasks:
        steps += (*_running(overview), *_concluding(overview))
    if overview.findings.n_simulated:
        steps = [each for each in steps if each.step not in (Step.WRITE_KITS, Step.DONE)]
        steps.append(
            Advice(
                Step.REMOVE_BOTS,
                tr("This is a rehearsal. Remove the bots' work before the real study."),
            )
        )
    return steps


def _setting_up(overview: Overview) -> Iterator[Advice]:
    is_set = overview.last_done.keys() & {Action.CHANGED_SETTINGS, Action.EDITED_BY_HAND}
    if overview.protocol_problem:
        yield Advice(Step.SET_PROTOCOL, overview.protocol_problem)
    elif not (overview.findings.tasks or is_set):
        yield Advice(
            Step.SET_PROTOCOL, tr("Give the study a title and a contact, and check its protocol.")
        )
    if not overview.findings.tasks:
        yield Advice(Step.IMPORT_TASKS, tr("Import your task sheet."))
    if overview.without_video and (overview.open_slots or overview.n_to_come):
        tasks = count(len(overview.without_video), tr("task"))
        yield Advice(Step.ADD_VIDEOS, tr("Add the videos of {tasks}.").format(tasks=tasks))
    if (
        all(each.participant.validator for each in overview.people)
        and not overview.is_being_checked
    ):
        yield Advice(Step.ADD_PEOPLE, tr("Add the people who will take part."))


def _running(overview: Overview) -> Iterator[Advice]:
    def having(status: Status) -> str:
        people = (each.participant for each in overview.people if each.status == status)
        return some_of((each.participant_id for each in people), limit=5)

    if withdrew := having(Status.WITHDREW):
        yield Advice(
            Step.ERASE,
            tr("Erase the data of those who withdrew: {people}.").format(people=withdrew),
        )
    waiting = sum(
        each.why_not_counted == NotCounted.CLAIM_WAITING for each in overview.findings.attempts
    )
    if waiting := waiting + len(overview.conflicts):
        text = tr("Rule on claims or rival attempts in {slots}.")
        yield Advice(Step.RULE, text.format(slots=count(waiting, tr("slot"))))
    if overview.lost:
        text = tr("Hand over {slots} that their holders will not fill.")
        yield Advice(Step.HAND_OVER, text.format(slots=count(len(overview.lost), tr("slot"))))
    vetted = overview.findings.vetted
    if undecided := [each.task.task_id for each in vetted if each.needs_decision]:
        text = tr("Keep or retire the tasks that failed a check or are being revised: {tasks}.")
        yield Advice(Step.DECIDE, text.format(tasks=some_of(undecided, limit=5)))
    has_open_checks = overview.is_being_checked or any(
        each.is_undecided_check for each in overview.findings.attempts
    )
    has_people = not all(each.participant.validator for each in overview.people)
    if has_people and overview.open_slots and not (undecided or has_open_checks):
        slots = count(overview.open_slots.total(), tr("open slot"))
        yield Advice(Step.ASSIGN, tr("Assign {slots}.").format(slots=slots))
    asking = (Topic.BLOCK_REPORTED, Topic.PRACTICE_FAULT)
    if n_reports := sum(each.topic in asking and each.note is None for each in overview.signs):
        text = tr("Look at {reports} from participants.")
        yield Advice(Step.SEE_REPORTS, text.format(reports=count(n_reports, tr("report"))))
    if n_due := sum(each.is_due for each in overview.batches):
        yield Advice(
            Step.WRITE_KITS, tr("Write and send {kits}.").format(kits=count(n_due, tr("kit")))
        )
    if stalled := having(Status.STALLED):
        text = tr("Ask those who have stalled, or hand their tasks over: {people}.")
        yield Advice(Step.CHASE, text.format(people=stalled))
    if overview.n_to_come:
        text = tr("Collect results files as they arrive. Still to come: {attempts}.")
        yield Advice(Step.COLLECT, text.format(attempts=count(overview.n_to_come, tr("attempt"))))


def _concluding(overview: Overview) -> Iterator[Advice]:
    findings, done = overview.findings, overview.last_done
    if n_signs := sum(each.topic not in REPORTS and each.note is None for each in overview.signs):
        yield Advice(Step.REVIEW, tr("Review {signs}.").format(signs=count(n_signs, tr("sign"))))
    stuck = [each.task for each in findings.tasks if each.tally.n_undecided]
    if lacking := [task.task_id for task in stuck if not task.reference]:
        text = tr("Add the reference answers of these tasks: {tasks}.")
        yield Advice(Step.ADD_REFERENCES, text.format(tasks=some_of(lacking, limit=5)))
    decided = {
        each.task.task_id for each in findings.tasks if each.task.decision or each.tier is None
    }
    if doubted := [each for each in findings.suspect_references if each not in decided]:
        text = tr(
            "Check the references of these tasks. Nobody solved them, and people agree on another "
            "answer: {tasks}."
        )
        yield Advice(Step.DOUBT, text.format(tasks=some_of(doubted, limit=5)))
    if n_undecided := findings.summary.n_undecided + findings.n_undecided_elsewhere:
        answers = count(n_undecided, tr("answer"))
        yield Advice(Step.GRADE, tr("Grade {answers}.").format(answers=answers))
    elif findings.summary.n_complete_tasks == findings.summary.n_tasks:
        harmless = (
            Action.EXPORTED,
            Action.REPORTED,
            Action.WROTE_SHEET,
            Action.EXPORTED_HOURS,
            Action.BACKED_UP,
            Action.WATCHED_FOLDER,
        )
        if done.get(Action.EXPORTED, 0) > max(
            n for action, n in done.items() if action not in harmless
        ):
            yield Advice(Step.DONE, tr("Every task is complete, and the export is up to date."))
        else:
            yield Advice(Step.EXPORT, tr("Every task is complete. Export the dataset."))
