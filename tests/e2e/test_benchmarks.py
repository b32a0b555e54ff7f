"""The benchmarks still run. Their figures are not judged here."""

import subprocess
import sys

from benchmarks.steps import STEPS
from support.studies import ROOT


def table_of(*arguments):
    command = [sys.executable, "-X", "utf8", "-m", "benchmarks", *arguments]
    done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    lines = [line.split("|")[1:-1] for line in done.stdout.splitlines() if line.startswith("| ")]
    return {label.strip(): cells for label, *cells in lines[1:]}


def test_every_coordinator_step_runs_through_each_interface():
    table = table_of("coordinator", "--size", "toy")
    assert list(table) == [step.label for step in STEPS.values()]
    assert all("(" in cell for cell in table["`collect`"])
