"""The steps for which the standard library is enough."""

import json
import sqlite3
import tomllib
import zipfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.steps import INPUTS

RULES = Path(__file__).resolve().parents[3] / "study_config" / "rules"


def kits():
    query = "SELECT participant_id, task_id, question FROM assignments JOIN tasks USING (task_id)"
    lists = defaultdict(dict)
    with closing(sqlite3.connect("study/study.sqlite")) as db:
        for person, task_id, question in db.execute(query):
            lists[person][task_id] = question
    for person, questions in lists.items():
        with zipfile.ZipFile(f"out/{person}.zip", "w") as archive:
            archive.writestr("questions.json", json.dumps(questions))
            for task_id in questions:
                archive.write(INPUTS / "videos" / f"{task_id}.mp4", f"{task_id}.mp4")


def backup():
    with (
        closing(sqlite3.connect("study/study.sqlite")) as db,
        closing(sqlite3.connect("out/study.sqlite")) as copy,
    ):
        db.backup(copy)


restore = backup


def policy():
    blocked = {
        address
        for path in RULES.glob("*.toml")
        for rule in tomllib.loads(path.read_text(encoding="utf-8")).get("rules", ())
        if rule["action"] == "block"
        for address in rule["addresses"]
    }
    rows = []
    for url in (INPUTS / "addresses.txt").read_text().split():
        labels = urlsplit(url).hostname.split(".")
        hosts = (".".join(labels[at:]) for at in range(len(labels)))
        rule = next(filter(blocked.__contains__, hosts), None)
        rows.append({"url": url, "action": "block" if rule else "allow", "rule": rule})
    print(json.dumps(rows, indent=2))
