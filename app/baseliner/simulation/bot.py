"""One bot, playing through the same rules and journal as a person."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from math import exp
from random import Random

from baseliner.conditions import JUDGEMENTS, SOUND, SUPPORTED, TAGS, Condition
from baseliner.errors import BaselinerError
from baseliner.journal import (
    GAP_US,
    Beat,
    GiveUpReason,
    Journal,
    Kind,
    Phase,
    seal_results,
)
from baseliner.kit import Envelope
from baseliner.sitting import Entry, Sitting, Step

MIN_EVENTS, DEFAULT_EVENTS, MAX_EVENTS = 10, 200, 100_000
_YEAR_2000_US = 946_684_800 * 10**6
"""No real attempt has this date, and a seed then fixes the times too."""
_EVENTS_PER_PAGE = 25
_BUSY = Beat(input=True)


class Clock:
    def __init__(self) -> None:
        self.step_us, self.elapsed_us = 0, 0

    def __call__(self) -> tuple[int, int]:
        self.elapsed_us += self.step_us
        return _YEAR_2000_US + self.elapsed_us, self.elapsed_us


@dataclass(frozen=True)
class Bot:
    """What it does in an attempt depends only on the seed, the participant and the task."""

    references: Mapping[str, str]
    seed: int
    n_events: int

    def __post_init__(self) -> None:
        if not MIN_EVENTS <= self.n_events <= MAX_EVENTS:
            raise BaselinerError(f"An attempt takes from {MIN_EVENTS} to {MAX_EVENTS:,} events.")

    def play(self, envelopes: Sequence[Envelope]) -> bytes:
        """Do one participant's kits in a journal that is not kept, and return the results file."""
        manifest, clock = envelopes[0].manifest, Clock()
        owner = manifest.study_id, manifest.participant_id
        with closing(Journal(None, *owner, simulated=True, clock=clock)) as journal:
            for envelope in envelopes:
                self.work(admitted(journal, envelope), clock)
            return seal_results(journal.snapshot(), envelopes[0].study_key)

    def work(self, sitting: Sitting, clock: Clock, leaving: int = 0) -> int:
        """Returns how many tasks it finished. If it leaves any, it stops within the first."""
        n_open = len(sitting.entries) - sitting.n_done
        for _ in range(n_open - leaving):
            self._attempt(sitting, sitting.current or sitting.start_next(), clock)
        if leaving and sitting.upcoming and not sitting.current:
            _work(sitting, sitting.start_next(), self.n_events // 2)
        return max(0, n_open - leaving)

    def _attempt(self, sitting: Sitting, entry: Entry, clock: Clock) -> None:
        seed, participant_id = self.seed, sitting.journal.identity.participant_id
        task_id = entry.task.task_id
        random = Random(f"{seed} attempt {participant_id} {task_id}")
        skill = Random(f"{seed} skill {participant_id}").gauss(0, 0.5)
        hardness = Random(f"{seed} hardness {task_id}").gauss(1, 1.6)
        clock.step_us = round(GAP_US * random.uniform(0.3, 1))
        solves = random.random() < 1 / (1 + exp(hardness - skill))
        gives_up = not solves and random.random() < 0.3
        if entry.task.review:
            _work(sitting, entry, self.n_events - 4)
            _review(sitting, entry, random)
            return
        if entry.task.condition != Condition.BASELINE:
            solves = solves and random.random() < 0.1
        if not entry.state.locked_by:  # An earlier run may have ended before the rating.
            # The question, the monitoring, the lock, the rating and a verdict are events too.
            _work(sitting, entry, self.n_events - 4 - (not gives_up))
        if entry.state.locked_by:
            pass  # As when the time ran out.
        elif gives_up and not entry.seconds_until_giving_up:
            sitting.give_up()
        else:
            right = self.references.get(task_id) or "simulated right answer"
            sitting.submit(right if solves else "simulated wrong answer")
            sitting.judge_as_bot(solves)
        difficulty = min(5, max(1, round(random.gauss(2.5 + hardness / 2, 0.7))))
        confidence = random.choice((50, 75, 100) if solves else (0, 25, 50, 75))
        sitting.rate(difficulty, confidence, random.choice(list(GiveUpReason)))


def _review(sitting: Sitting, entry: Entry, random: Random) -> None:
    for source in range(len(entry.sources)):
        sitting.mark_source(source, SUPPORTED)
    sitting.tag(random.sample(list(TAGS), 3))
    sitting.submit_review(SOUND if random.random() < 0.9 else random.choice(list(JUDGEMENTS)))


def admitted(journal: Journal, envelope: Envelope) -> Sitting:
    sitting = Sitting(journal, envelope)
    admission = sitting.admission
    if admission.next_step == Step.CONSENT:
        admission.consent("en")
    if admission.next_step == Step.CHECK:
        admission.report_equipment(picture=True, sound=True, browser=True)
    if admission.next_step == Step.QUESTIONNAIRE:
        admission.answer({})
    sitting.note_conditions(Kind.MONITORING, works=False, cause="simulated")
    return sitting


def _work(sitting: Sitting, entry: Entry, n_events: int) -> None:
    if entry.task.video and entry.state.phase == Phase.WATCHING:
        sitting.video_playing(True)
        sitting.video_shown(entry.task.video.duration_ms)
        sitting.end_viewing(early=False)
        n_events -= 3
    if not entry.has_browser:
        return
    sitting.browsed(Kind.TAB_OPENED, tab=1, url="")
    sitting.browsed(Kind.TAB_SELECTED, tab=1)
    for number in range(n_events - 2):
        page, step = divmod(number, _EVENTS_PER_PAGE)
        url = f"https://simulated.invalid/{page}" if step < 2 else ""
        if step > 2:
            sitting.heartbeat(_BUSY)
            if not sitting.at_work:
                return  # The time is up.
        elif step == 0:
            sitting.browsed(Kind.NAVIGATION, tab=1, url=url, cause="link")
        elif step == 1:
            sitting.browsed(Kind.PAGE_LOADED, tab=1, url=url, title="Simulated page")
        elif page % 3:
            sitting.browsed(Kind.CLICK, tab=1, element="a")
        else:
            sitting.browsed(
                Kind.SEARCH, tab=1, engine="simulated.invalid", vertical="web", query="simulated"
            )
