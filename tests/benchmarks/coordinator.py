"""Each coordinator step through each interface, beside the usual tools. Needs Linux or macOS."""

import io
import shutil
import sqlite3
import subprocess
import sys
import traceback
from contextlib import chdir, closing, redirect_stdout
from typing import NamedTuple

from benchmarks import once
from benchmarks.stages import copy_study
from benchmarks.steps import STEPS
from benchmarks.table import heading, ratio, row
from support.studies import command_line

MOST_RUNS, ENOUGH_S = 3, 1
WITHOUT_WINDOW = {"usage", "api", "events", "policy"}
# A small go-between, since a child's peak memory starts from its parent's.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Run(NamedTuple):
    whole_s: float
    inside_s: float
    megabytes: float


def _in_a_process(way, name, trial):
    program = [sys.executable, "-m", once.__name__, way, name]
    if way == "command":
        program = command_line(*STEPS[name].command.split())
    printed = subprocess.check_output([sys.executable, "-c", METER, *program], cwd=trial)
    whole_s, megabytes = map(float, printed.split())
    inside_s = whole_s if way == "command" else float((trial / once.SECONDS).read_text())
    return Run(whole_s, inside_s, megabytes)


def _in_this_process(way, name, trial):
    with chdir(trial), redirect_stdout(io.StringIO()):
        seconds = getattr(once, way)(name)
    return Run(seconds, seconds, 1)


def _n_logged(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as db:
        return db.execute("SELECT count(*) FROM audit").fetchone()[0]


def best_of(stages, way, name):
    step, trial, runs = STEPS[name], stages.root / "trial", []
    source = getattr(stages, step.stage).folder
    run, most = (_in_this_process, 1) if stages.name == "toy" else (_in_a_process, MOST_RUNS)
    while len(runs) < most and sum(each.whole_s for each in runs) < ENOUGH_S:
        shutil.rmtree(trial, ignore_errors=True)
        copy_study(source, trial / "study")
        (trial / "out").mkdir()
        runs.append(run(way, name, trial))
        # A window shows a refusal and carries on, which would pass for speed.
        if step.is_logged and way != "usual":
            assert _n_logged(trial / "study") > _n_logged(source), f"{name} did nothing ({way})"
    return Run(*map(min, zip(*runs, strict=True)))


def compare(stages, name):
    step, usual = STEPS[name], best_of(stages, "usual", name)
    offered = {"command": step.command, "python": step.call, "window": name not in WITHOUT_WINDOW}
    times, memories = [], []
    for way, is_offered in offered.items():
        ours = is_offered and best_of(stages, way, name)
        baseline_s = usual.whole_s if way == "command" else usual.inside_s
        times.append(ratio(ours.inside_s, baseline_s) if ours else "")
        memories.append(ratio(ours.megabytes, usual.megabytes, "MB") if ours else "")
    return *times, *memories


def main(stages, names):
    ways, failed = ("command", "Python", "window"), []
    columns = [f"{what}, {way}" for what in ("Time", "Memory") for way in ways]
    heading(f"Coordinator, {stages.name}", "Step", *columns)
    for name in names:
        try:
            row(STEPS[name].label, *compare(stages, name))
        except Exception:
            traceback.print_exc()
            row(STEPS[name].label, *["failed"] * len(columns))
            failed.append(name)
    assert not failed, f"failed: {', '.join(failed)}"
