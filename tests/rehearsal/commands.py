"""Running the real commands, and noting the time and memory of each."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from typing import NamedTuple

from support.studies import command_line

# A child's peak starts at its parent's size, so a small process stands in between.
_MEASURE = """
import json, os, sys, time
start = time.monotonic()
_, status, used = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
with open(sys.argv[1], "w") as file:
    json.dump([time.monotonic() - start, used.ru_utime + used.ru_stime, megabytes], file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    megabytes: float


class Commands:
    def __init__(self, study):
        self.study, self.costs = study, defaultdict(list)
        self._cost_file, home = study.with_name("cost.json"), str(study.with_name("home"))
        self._env = os.environ | {"HOME": home, "XDG_DATA_HOME": home}

    def __call__(self, name, *arguments, fails=False):
        """All that it printed, or only its output if that is JSON."""
        code, out, errors = self.run(name, [*name.split(), self.study, *arguments])
        printed = out + errors
        assert (code != 0) == fails, f"{name}: {printed}"
        assert "Traceback" not in printed, printed
        assert "fault of its own" not in printed, printed
        return json.loads(out) if "--json" in arguments else printed

    def run(self, name, arguments):
        done = subprocess.run(
            [sys.executable, "-IS", "-c", _MEASURE, self._cost_file, *command_line(*arguments)],
            capture_output=True,
            encoding="utf-8",
            stdin=subprocess.DEVNULL,
            env=self._env,
            check=False,
        )
        self.costs[name].append(Cost(*json.loads(self._cost_file.read_bytes())))
        return done.returncode, done.stdout, done.stderr

    def table(self):
        lines = ["| Command | Runs | Seconds | CPU seconds | Peak MB |", "|---|---|---|---|---|"]
        for name, costs in self.costs.items():
            wall_s, cpu_s, megabytes = zip(*costs, strict=True)
            figures = f"{sum(wall_s):.1f} | {sum(cpu_s):.1f} | {max(megabytes):.0f}"
            lines.append(f"| `{name}` | {len(costs)} | {figures} |")
        return "\n".join(lines)
