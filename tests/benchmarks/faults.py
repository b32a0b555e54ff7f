"""Killing the real program in every phase, and timing it against an outside stopwatch."""

import sys
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.table import heading, row
from support.faults import Findings, Participant, Victim, timed_attempt, watched_screen

FAULTS = (
    *("answers lost", "journals that failed to open", "older events lost", "drafts garbled"),
    *("wrong pages after a restart", "processes left running"),
)
LOSSES = {"typing": "Worst typing lost", "pages": "Oldest page lost", "video": "Worst rewind"}
N_TIMED = 10


def plan(random):
    """One participant's kills: from their first start to the end of their second task."""
    phases = list(Victim.PHASES[:2])
    for _ in range(2):
        task = list(Victim.PHASES[2:])
        task.insert(task.index("playing"), "playing")
        task.insert(random.randrange(len(task) + 1), "start_up")
        phases += task
    return phases


def kills(root, screen, rounds):
    found = Findings()
    while (done := found.kills.total()) < rounds:
        random, folder = Random(done), Path(tempfile.mkdtemp(dir=root))
        with Victim(folder, screen, 2, random, found) as victim:
            victim.suffer(plan(random)[: rounds - done])
        print(f"{found.kills.total()} kills; faults: {dict(found.faults)}", file=sys.stderr)
    worst = {what: max(losses) for what, losses in found.losses.items()}
    rows = {"Kills": f"{found.kills.total()}, in {len(+found.kills)} phases"}
    rows["Answers submitted"] = found.n_answers
    rows |= {each.capitalize(): len(found.faults[each]) for each in FAULTS}
    for what, (lost_s, waited_s) in worst.items():
        rows[LOSSES[what]] = f"{lost_s * 1000:.0f} ms ({waited_s * 1000:.0f} ms without a core)"
    for name, value in rows.items():
        row(name, value)
    return not any(found.faults.values()) and all(each.lost_s <= 1 for each in worst.values())


def stopwatch(root, screen):
    random, laps = Random(1), []
    with Participant(root, screen, N_TIMED) as person:
        person.get_admitted()
        for _ in range(N_TIMED):
            time.sleep(1)
            laps.append(timed_attempt(person, random.uniform(1, 4), random.uniform(0.5, 2)))
        rows = person.hand_in(N_TIMED)
    errors = [float(it["time_s"]) - lap.watch_s for it, lap in zip(rows, laps, strict=True)]
    listed = ", ".join(f"{error * 1000:+.0f}" for error in errors)
    row("Exported time less the stopwatch's", f"{listed} ms")
    return max(map(abs, errors)) <= 0.05


def main(_sizes, n_kills):
    with tempfile.TemporaryDirectory() as folder, watched_screen() as screen:
        heading("Crashes and the clock", "", "Result")
        survived = kills(Path(folder), screen, n_kills)
        assert stopwatch(Path(folder), screen), "the exported time is over 50 ms out"
        assert survived, "work was lost"
