"""What a coordinator can do from more than one page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt

from baseliner import locations
from baseliner.assignment import Assigned, Room, Unmeetable, assign, reassign
from baseliner.assignment.viewings import grant_viewing
from baseliner.assignment.wording import assigned_lines, cautions
from baseliner.conditions import CONDITION_NAMES, Condition
from baseliner.errors import BaselinerError
from baseliner.language import current_language, tr
from baseliner.oversight.progress import is_finished
from baseliner.packing.preview import Preview
from baseliner.participants import exclude
from baseliner.phrases import count, some_of
from baseliner.preferences import Preferences
from baseliner.progress import Progress
from baseliner.study.schema import Assignment
from baseliner.ui.appearance import apply_preferences
from baseliner.ui.coordinator.forms import Entry, Sheet, ask_form, ask_reason, choose, whole_number
from baseliner.ui.coordinator.office import Office
from baseliner.ui.dialogs import confirm


def hand_over(office: Office, person: str | None = None, task_ids: Sequence[str] = ()) -> None:
    assert office.overview
    if person is None:
        lost = {each.assignment_id for each in office.overview.lost}
        slots = [each for each in office.overview.slots if each.assignment.assignment_id in lost]
        text = tr(
            "{slots} of {people} go to others. Finished but not counted among them: {n:,}. "
            "Reinstating someone will not bring those back."
        ).format(
            slots=count(len(slots), tr("slot")),
            people=some_of(dict.fromkeys(each.assignment.participant_id for each in slots)),
            n=sum(map(is_finished, slots)),
        )
    elif task_ids:
        text = tr("Task {task} goes from {id} to someone else.").format(task=task_ids[0], id=person)
    else:
        text = tr(
            "All that {id} has not finished goes to others, and they get no more tasks. Work that "
            "counts stays. Collect what they have sent first."
        ).format(id=person)
    final = tr("This is for good: a late file will not count for a slot that was handed over.")
    job = partial(reassign, office.study, person, task_ids, None)
    go = partial(_fill, office, tr("Hand over"), job, Room())
    confirm(office.window, tr("Hand over?"), f"{text}\n\n{final}", tr("Hand over"), go)


def _fill(
    office: Office, title: str, job: Callable[[Room, Progress], Assigned], room: Room
) -> None:
    def attempt(progress: Progress) -> Assigned | Unmeetable:
        try:
            return job(room, progress)
        except Unmeetable as refusal:
            return refusal

    def done(outcome: Assigned | Unmeetable) -> None:
        if isinstance(outcome, Assigned):
            office.tell(title, assigned_lines(outcome) + cautions(outcome))
            return
        more = tr("Add {people}").format(people=count(outcome.newcomers, tr("participant")))
        rooms = {more: Room(outcome.newcomers, room.over_limit)}
        if not room.over_limit:
            rooms[tr("Give people more tasks")] = Room(over_limit=True)
        ways = {name: partial(_fill, office, title, job, each) for name, each in rooms.items()}
        choose(office.window, tr("There is not enough room"), str(outcome), ways)

    office.work(title, attempt, done)


def ask_to_exclude(office: Office, person: str) -> None:
    def do(reason: str) -> None:
        office.change(lambda study: exclude(study, person, reason))

    text = tr("Their attempts are kept, but do not count. You can undo this.")
    ask_reason(office.window, tr("Exclude {id}?").format(id=person), text, tr("Exclude"), do)


def ask_to_grant_viewing(office: Office, slot: Assignment) -> None:
    def do(reason: str) -> None:
        office.change(lambda study: grant_viewing(study, slot.participant_id, slot.task_id, reason))

    text = tr("{id} may watch the video of task {task} once more, with their next kit.")
    text = text.format(id=slot.participant_id, task=slot.task_id)
    ask_reason(office.window, tr("Grant a viewing?"), text, tr("Grant"), do)


def preview(
    office: Office, person: str | None = None, task_id: str | None = None, batch: int | None = None
) -> None:
    def show(trial: Preview) -> None:
        from baseliner.ui.participant import ParticipantWindow

        def close() -> None:
            trial.close()
            window.deleteLater()
            preferences.save(locations.data_folder())  # Trying the other language is no choice.
            if current_language() != language:
                apply_preferences(preferences)

        preferences, language = Preferences.load(locations.data_folder()), current_language()
        window = ParticipantWindow(trial.open_workplace())
        window.setParent(office.window, Qt.WindowType.Window)
        window.setWindowTitle(tr("Preview, of which nothing is kept") + " - Baseliner")
        window.closed.connect(close)
        window.show()

    office.work(
        tr("Preparing the preview"), lambda _: Preview(office.study, person, task_id, batch), show
    )


def ask_to_assign(office: Office, condition: Condition = Condition.BASELINE) -> None:
    def begin(typed: dict[str, str], sheet: Sheet) -> None:
        try:
            seed = whole_number(typed["seed"]) if typed["seed"].strip() else None
        except BaselinerError as error:
            sheet.show_problem(str(error))
            return
        sheet.accept()
        _fill(office, title, partial(assign, office.study, seed, condition=condition), Room())

    assert office.overview
    settings = office.overview.findings.settings
    title = f"{tr('Assign')}: {tr(CONDITION_NAMES[condition])}"
    text = tr(
        "Each task goes to {people}, and each person gets at most {tasks}. What is assigned "
        "already stays. The same seed gives the same result; leave it empty for a random one."
    ).format(
        people=count(settings.slots(condition), tr("participant")),
        tasks=count(settings.most_tasks(condition), tr("task")),
    )
    ask_form(office.window, title, text, {"seed": Entry(tr("Seed"))}, tr("Assign"), begin)
