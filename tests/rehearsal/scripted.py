"""Scripted participants. To the study they are people: their journals bring no verdicts."""

from contextlib import closing
from random import Random

from baseliner.journal import Journal, Kind, Phase, seal_results
from baseliner.kit import Kit
from baseliner.sitting import Sitting
from rehearsal.ledger import Key, Work
from rehearsal.materials import some_answer
from support.clocks import Clocks
from support.studies import admit

_EVENTS_PER_PAGE = 25


class Laptop:
    """One person's computer, and a note of all that they did on it."""

    def __init__(self, home, person, references, seed, n_events):
        self.home, self.person, self.done = home, person, {}
        self._references, self._seed, self._n_events = references, seed, n_events
        self._clocks = Clocks()
        home.mkdir(parents=True)

    def answer_to(self, task):
        return some_answer(Random(f"{self._seed} {self.person} {task}"), self._references[task])

    def note(self, task, work):
        self.done[Key(self.person, task, by_bot=False)] = work

    def play(self, kits, drops_out=False):
        """Returns the results file. The journal is the window's, if they have used that."""
        path = next(self.home.rglob("journal.sqlite"), self.home / "journal.sqlite")
        envelopes = [Kit.open(each).envelope for each in kits]
        study_id = envelopes[0].manifest.study_id
        with closing(Journal(path, study_id, self.person, clock=self._clocks)) as journal:
            for envelope in envelopes:
                sitting = admit(Sitting(journal, envelope))
            n_open = len(sitting.entries) - sitting.n_done
            for _ in range(n_open // 2 if drops_out else n_open):
                self._finish(sitting)
            if drops_out:
                task, seconds = self._research(sitting)
                self.note(task, Work(None, seconds, seconds))
            return seal_results(journal.snapshot(), envelope.study_key)

    def _finish(self, sitting):
        task, seconds = self._research(sitting)
        answer = self.answer_to(task)
        sitting.submit(answer) if answer else sitting.give_up()
        sitting.rate(int(task) % 5 + 1, 50)
        self.note(task, Work(answer, seconds, seconds))

    def _research(self, sitting):
        """Returns the task, and the seconds spent on it: earlier sittings too, and no break."""
        entry = sitting.current or sitting.start_next()
        task = entry.task.task_id
        seconds = self.done.get(Key(self.person, task, False), Work(None)).least_s
        if entry.state.phase == Phase.WATCHING:
            sitting.video_shown(entry.task.video.duration_ms)
            sitting.end_viewing(early=False)
            sitting.browsed(Kind.TAB_OPENED, tab=1, url="")
        for page in range(-(-self._n_events // _EVENTS_PER_PAGE)):
            url = f"http://site.test/{task}/{page}"
            sitting.browsed(Kind.NAVIGATION, tab=1, url=url, cause="link")
            sitting.browsed(Kind.PAGE_LOADED, tab=1, url=url, title="A page")
            reading_s = 2 * (min(self._n_events, _EVENTS_PER_PAGE) - 2)
            self._clocks.beat(sitting, reading_s, input=True)
            seconds += reading_s
        sitting.take_break()
        self._clocks.pass_time(3)  # Too short to be taken off as a gap.
        sitting.end_break()
        return task, seconds
