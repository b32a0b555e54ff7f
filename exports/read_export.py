"""Recompute an export's baseline from attempts.csv, with only the standard library.

Usage: python read_export.py FOLDER
"""

import csv
import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

folder = Path(sys.argv[1])
summary = json.loads((folder / "summary.json").read_bytes())
# The files start with a byte-order mark, for Excel's sake.
with (folder / "attempts.csv").open(encoding="utf-8-sig", newline="") as file:
    counted = [row for row in csv.DictReader(file) if row["counted"] == "1"]

verdicts = defaultdict(list)
for row in counted:
    verdicts[row["task_id"]].append(row["correct"])
full = [own for own in verdicts.values() if len(own) == summary["attempts_per_task"]]

if summary["simulated"]:
    print("This export holds simulated attempts.")
if not full or any(row["correct"] == "" for row in counted):
    sys.exit("No baseline yet: attempts or verdicts are missing.")
baseline = statistics.mean(own.count("1") / len(own) for own in full)
print(f"Baseline: {baseline:.4f} over {len(full)} tasks")
