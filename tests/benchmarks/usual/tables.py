"""The coordinator's steps in pandas. They read the study's own tables, for the same data."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.steps import DROPOUT, INPUTS

PER_TASK, GAP_US = 5, 5_000_000


def store(frame, table):
    with closing(sqlite3.connect("usual.sqlite")) as db:
        frame.to_sql(table, db, index=False, if_exists="append")


def load(table, columns="*"):
    with closing(sqlite3.connect("study/study.sqlite")) as db:
        return pd.read_sql(f"SELECT {columns} FROM {table}", db)


def judged():
    verdicts = load("verdicts", "attempt_id, correct").drop_duplicates("attempt_id", keep="last")
    attempts = load("attempts").merge(verdicts, how="left")
    attempts.loc[attempts["outcome"] == "gave_up", "correct"] = 0
    return attempts


def scores(attempts):
    tasks = attempts.groupby("task_id")["correct"].agg(n="size", n_correct="sum", score="mean")
    tiers = pd.cut(tasks["n_correct"], [-1, 0, 1, PER_TASK], labels=["High", "Medium", "Low"])
    return tasks.assign(tier=tiers)


def tasks():
    sheet = pd.read_excel(INPUTS / "tasks.xlsx", dtype=str)
    assert sheet["id"].is_unique
    store(sheet, "tasks")


def participants():
    people = pd.read_csv(INPUTS / "people.csv", dtype=str).drop_duplicates()
    store(people.assign(participant_id=[f"P{n + 1:03}" for n in range(len(people))]), "people")


def _import_answers(name):
    answers = pd.read_csv(INPUTS / f"{name}.csv", dtype={"task_id": str, "answer": str})
    assert answers["task_id"].isin(load("tasks", "task_id")["task_id"]).all()
    store(answers, name)


def attempts():
    _import_answers("attempts")


def models():
    _import_answers("model")


def assign():
    people = load("participants", "participant_id")["participant_id"].sample(frac=1)
    slots = load("tasks", "task_id")["task_id"].sample(frac=1).repeat(PER_TASK).to_frame()
    slots = slots.assign(participant_id=np.resize(people, len(slots))).sample(frac=1)
    store(slots.assign(position=slots.groupby("participant_id").cumcount() + 1), "assignments")


def reassign():
    slots = load("assignments", "participant_id, task_id")
    people = load("participants", "participant_id")["participant_id"]
    loads = slots["participant_id"].value_counts().reindex(people, fill_value=0)
    for at, task in slots["task_id"][slots["participant_id"] == DROPOUT].items():
        taker = loads.drop(slots["participant_id"][slots["task_id"] == task]).idxmin()
        slots.loc[at, "participant_id"] = taker
        loads[taker] += 1
    store(slots, "assignments")


def collect():
    found = []
    for path in (INPUTS / "logs").iterdir():
        events = pd.read_json(path, lines=True, engine="pyarrow")
        store(events.assign(participant_id=path.name), "events")
        steps = events.groupby("assignment_id")["mono_us"].diff()
        time_s = steps.where(steps <= GAP_US).groupby(events["assignment_id"]).sum() / 1e6
        locks = events[events["kind"] == "answer_locked"].set_index("assignment_id")["data"]
        answers = locks.map(lambda data: json.loads(data).get("answer"))
        found.append(pd.DataFrame({"time_s": time_s, "answer": answers}))
    store(pd.concat(found).reset_index(), "attempts")


def _beside_references():
    both = load("attempts", "attempt_id, task_id, answer").merge(
        load("tasks", "task_id, question, reference")
    )
    answer, reference = (both[name].str.strip().str.casefold() for name in ("answer", "reference"))
    return both.assign(correct=answer == reference)


def grade():
    store(_beside_references().query("correct")[["attempt_id", "correct"]], "verdicts")


def sheet():
    undecided = _beside_references().query("not correct").drop_duplicates(["task_id", "answer"])
    undecided.drop(columns="correct").assign(verdict="").to_excel("sheet.xlsx", index=False)


def verdicts():
    filled = pd.read_excel(INPUTS / "filled.xlsx", dtype=str).dropna(subset="verdict")
    store(_beside_references().merge(filled)[["attempt_id", "verdict"]], "verdicts")


def status():
    slots = load("assignments", "assignment_id, participant_id")
    work = slots.merge(load("attempts", "assignment_id, time_s"), how="left")
    print(work.groupby("participant_id")["time_s"].agg(["size", "count", "sum"]).to_string())


def api():
    return scores(judged())


def events():
    return load("events", "branch_id, seq, run_id, wall_us, mono_us, kind, assignment_id, data")


def export():
    attempts = judged()
    frames = {"attempts": attempts, "tasks": scores(attempts).reset_index(), "events": events()}
    frames |= {name: load(name) for name in ("assignments", "verdicts", "visits", "queries")}
    for name, frame in frames.items():
        frame.to_csv(f"out/{name}.csv", index=False)
        frame.to_parquet(f"out/{name}.parquet")
    Path("out/summary.json").write_text(json.dumps({"accuracy": frames["tasks"]["score"].mean()}))
