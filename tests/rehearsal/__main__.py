"""Rehearse a study of 200 tasks and 50 people, or a multiple of it. Run it from tests/."""

import argparse
import tempfile
from pathlib import Path

from rehearsal.story import LEAST_SCALE, Rehearsal

parser = argparse.ArgumentParser(prog="python -m rehearsal", description=__doc__)
parser.add_argument("scale", nargs="?", type=float, default=1, help=f"from {LEAST_SCALE}")
parser.add_argument("--window", action="store_true", help="play three kits in the real window")
parser.add_argument("--scripted", action="store_true", help="scripted participants, not bots")
parser.add_argument("--events", type=int, default=200, help="events in an attempt (default: 200)")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
if options.scale < LEAST_SCALE or options.events < 10:
    parser.error(f"the scale starts at {LEAST_SCALE}, and the events at 10")

with tempfile.TemporaryDirectory(prefix="rehearsal-") as folder:
    rehearsal = Rehearsal(Path(folder), **vars(options))
    try:
        outcome = rehearsal.run()
    finally:
        print(rehearsal.command.table())
    print(outcome)
