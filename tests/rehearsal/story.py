"""The study from its task sheet to its report, with the mishaps that a real one has."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from functools import cache
from random import Random

from nacl.signing import SigningKey

from rehearsal import materials
from rehearsal.casts import N_BATCHES, Bots, Scripted, kits_in
from rehearsal.commands import Commands
from rehearsal.ledger import Ledger
from rehearsal.post import Letter, Post
from rehearsal.scripted import Laptop
from rehearsal.window import real_window
from support.studies import ROOT, Exported

LEAST_SCALE = 0.2
IN_PERSON = ("P001", "P002", "P003")
DROPOUTS = {1: "P004", 2: "P005"}
"""By the round in which they stop."""
UNLUCKY, EXCLUDED = "P006", "P007"
MAX_ROUNDS = 12
SETTINGS = (
    "study.title=Rehearsal",
    f"design.tasks_per_batch={20 // N_BATCHES}",
    "sitting.practice=false",
    'browser.engines=["http://search.test/find?q={query}"]',
)


class Rehearsal:
    def __init__(self, folder, scale=1, *, window=False, scripted=False, events=200, seed=1):
        self.folder, self.window, self.scripted = folder, window, scripted
        self.n_people, self.n_events, self.seed = round(50 * scale), events, seed
        self.references = materials.references_for(4 * self.n_people)
        self.command, self.ledger = Commands(folder / "study"), Ledger(self.references)
        self.post, self.laptop_of = Post(folder, self.command, self.ledger), cache(self._laptop)

    def run(self):
        """Returns a line on the outcome. Any difference from the ledger is an AssertionError."""
        self.set_up()
        self.send_and_collect()
        self.grade()
        return self.publish()

    def set_up(self):
        command, sheet = self.command, self.folder / "tasks.csv"
        self.authors = materials.write_sheet(sheet, self.references, self.n_people)
        videos = materials.write_videos(self.folder / "videos", self.references)
        roster = materials.write_roster(self.folder / "roster.csv", self.n_people)
        command("init")
        command("settings set", *SETTINGS)
        command("tasks import", sheet, "--videos", videos)
        command("participants add", "--roster", roster)
        command("assign", "--seed", self.seed)
        self.key = SigningKey(bytes.fromhex((command.study / "study.key").read_text()))

    def send_and_collect(self):
        bots = Bots(self.command, self.key, self.seed, self.n_events)
        cast = Scripted(self.laptop_of) if self.scripted else bots
        # Bots stop once a person's attempt is in, so among bots the people's files come last.
        last = []
        for number, release in enumerate(cast.releases(), start=1):
            assert number <= MAX_ROUNDS, "kits keep falling due"
            kits = self.folder / f"kits{number}"
            self.command("kits", "--out", kits, *release)
            if not (sent := kits_in(kits)):
                break
            assert not sent.keys() & self.ledger.excluded, "an excluded person got a kit"
            letters = cast.play(kits, IN_PERSON if number == 1 else (), DROPOUTS.get(number))
            if number == 1:
                (letters if self.scripted else last).extend(self._play_in_person(kits, sent))
            self._deliver(letters, with_damage=number == 2)
            self._follow_up(number)

        # The first dropout finishes their old kit after all.
        (late := self.folder / "late").mkdir()
        shutil.copy(self.folder / "kits1" / f"{DROPOUTS[1]}-batch1.blkit", late)
        self.post.deliver([*cast.play(late), *last])
        assert not self.authors & {key[:2] for key in self.ledger.arrived}, "an author got a task"

    def grade(self):
        command, ledger = self.command, self.ledger
        command("grade")
        self._judge_the_queue()
        # The correction turns right answers wrong, and wrong ones right.
        task, answer = next(
            (task, answer)
            for task, answers in ledger.answers().items()
            for answer in answers
            if answer and ledger.n_right(task, answers) and not ledger.n_right(task, [answer])
        )
        command("tasks edit", task, f"reference={answer}")
        ledger.references[task] = answer
        reopened = self._export("reopened")
        assert reopened.summary["n_undecided"] == sum(map(bool, ledger.answers()[task]))
        assert (reopened.summary["accuracy"], reopened.tasks[task]["tier"]) == (None, "")

        random, references = Random(self.seed), ledger.references
        for name, n_epochs, n_missing, own_verdicts in (("A", 1, 0, True), ("B", 2, 3, False)):
            run = ledger.models[name] = {
                task: [materials.some_answer(random, reference) for _ in range(n_epochs)]
                for task, reference in list(references.items())[n_missing:]
            }
            path = materials.write_model(
                self.folder / "model.csv", run, own_verdicts and references
            )
            command("models import", path, "--name", name)
        command("grade")
        self._judge_the_queue()

    def publish(self):
        final, report, hours = self._export("final"), self.folder / "report", self.folder / "h.csv"
        self.ledger.check_figures(final)
        self.command("participants hours", "--out", hours)
        self.ledger.check_pay(hours)
        printed = self.command("report", "--out", report)
        page = (report / "report.html").read_text(encoding="utf-8")
        counted = self.ledger.counted()
        n_right = sum(self.ledger.n_right(*each) for each in self.ledger.answers().items())
        baseline = f"{(20_000 * n_right + len(counted)) // (2 * len(counted)) / 100:.2f}%"
        assert f"Human baseline: {baseline}" in printed, printed
        assert baseline in page
        assert ("SIMULATED" in page) == (not self.scripted)
        reasons = Counter(filter(None, map(self.ledger.why_not_counted, self.ledger.arrived)))
        return (
            f"The export agrees with the ledger: {len(counted):,} counted attempts, {baseline} "
            f"correct. Not counted: {json.dumps(reasons, sort_keys=True)}."
        )

    def _laptop(self, person):
        home = self.folder / "laptops" / person
        return Laptop(home, person, self.references, self.seed, self.n_events)

    def _play_in_person(self, kits, sent):
        laptops = [self.laptop_of(person) for person in IN_PERSON]
        if self.window:
            with real_window(self.key) as play:
                files = [play(each, kits / f"{each.person}-batch1.blkit") for each in laptops]
        else:
            files = [each.play(sent[each.person]) for each in laptops]
        pairs = zip(laptops, files, strict=True)
        return [Letter(each.person, file, dict(each.done)) for each, file in pairs]

    def _deliver(self, letters, with_damage):
        if not with_damage:
            self.post.deliver(letters)
            return
        (unlucky,) = (each for each in letters if each.person == UNLUCKY)
        self.post.deliver([each for each in letters if each is not unlucky], damaged=unlucky)
        self._export("midway")
        self.post.deliver([unlucky])

    def _follow_up(self, number):
        seed = ("--seed", self.seed)
        if dropout := DROPOUTS.get(number):
            room = ("--add", 1) if number == 1 else ("--over-limit",)
            self.command("reassign", dropout, *seed, *room)
            self.ledger.drop_out(dropout)
        elif number == 3:
            self.command("participants exclude", EXCLUDED, "--reason", "used an assistant")
            self.command("reassign", *seed, "--over-limit")
            self.ledger.excluded.add(EXCLUDED)

    def _judge_the_queue(self):
        """From what the queue shows, as a grader would."""
        marked = {"correct": [], "wrong": []}
        for each in self.command("verdicts queue", "--json"):
            is_right = materials.is_right(each["answer"], each["reference"])
            marked["correct" if is_right else "wrong"].append(each["item"])
        for mark, items in marked.items():
            if items:
                self.command("verdicts set", mark, *items)

    def _export(self, name):
        out = self.folder / name
        self.command("export", "--out", out)
        check = [sys.executable, "-I", ROOT / "exports" / "check_figures.py", out]
        checked = subprocess.run(check, capture_output=True, encoding="utf-8", check=False)
        assert checked.returncode == 0, checked.stdout + checked.stderr
        exported = Exported(out)
        self.ledger.check_attempts(exported)
        return exported
