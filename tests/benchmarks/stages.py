"""One made-up study at each stage of its life, with its input files. Each is made once."""

import os
import shutil
import sqlite3
from contextlib import closing
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import NamedTuple

import av
import cv2
import numpy as np
import pandas as pd

from baseliner.assignment import assign
from baseliner.collection import import_attempts
from baseliner.grading import grade
from baseliner.grading.sheets import write_sheet
from baseliner.participants import add_from_roster, add_participants
from baseliner.simulation import simulate
from baseliner.study import Study
from baseliner.study.editing import change_settings
from baseliner.tasks import import_tasks
from baseliner.tasks.videos import add_task_videos
from support.clips import FPS, make_film
from support.studies import task_sheet, write_csv

PER_TASK, PER_PERSON = 5, 20
WORDS = ["harbour", "museum", "故宫", "built", "which", "year", "archive", "café"]
HOSTS = ["www.google.com", "en.wikipedia.org", "www.bilibili.com", "chatgpt.com", "github.com"]


class Size(NamedTuple):
    n_tasks: int
    events_per_attempt: int
    n_videos: int
    video_s: float


SIZES = {
    "toy": Size(20, 10, 2, 0.2),
    "small": Size(200, 1000, 10, 5),
    "large": Size(2000, 100, 100, 5),
}


def copy_study(source, target):
    """Only the database changes in place, so all else can be linked."""

    def link_or_copy(old, new):
        if old.endswith(".sqlite"):
            with open(shutil.copy(old, new), "r+b") as copy:  # noqa: PTH123
                os.fsync(copy.fileno())  # Or the step's first commit would wait for all of it.
        else:
            os.link(old, new)

    return shutil.copytree(source, target, copy_function=link_or_copy)


class Stages:
    def __init__(self, root, name):
        self.root, self.name, self.size = root / name, name, SIZES[name]
        self.inputs, self._random = self.root / "inputs", Random(5)
        self.inputs.mkdir(parents=True)
        self._write_tables()

    def _words(self, n):
        return " ".join(self._random.choices(WORDS, k=n))

    def _write_tables(self):
        random, numbers = self._random, range(self.size.n_tasks)
        tasks = [{"id": n, "question": self._words(30), "answer": 1800 + n} for n in numbers]
        pd.DataFrame(tasks).to_excel(self.inputs / "tasks.xlsx", index=False)

        def answer(n):
            return random.choice([1800 + n, 1800 + n, 1801 + n, self._words(3)])

        n_people = len(numbers) * PER_TASK // PER_PERSON
        tables = {
            "people": [["name", "email"]]
            + [[f"Person {n}", f"{n}@example.invalid"] for n in range(n_people)],
            "attempts": [["participant_id", "task_id", "answer", "time_s"]]
            + [
                [f"x{slot}-{n // PER_PERSON}", n, answer(n), random.random() * 4000]
                for n in numbers
                for slot in range(PER_TASK)
            ],
            "model": [["task_id", "answer"], *([n, answer(n)] for n in numbers)],
        }
        for name, rows in tables.items():
            write_csv(self.inputs / f"{name}.csv", rows)
        hosts = HOSTS * 100 + [f"www.site{n}.org" for n in range(500)]
        addresses = (f"https://{random.choice(hosts)}/page/{n}" for n in range(len(numbers) * 25))
        (self.inputs / "addresses.txt").write_text("\n".join(addresses))

    def _after(self, study, name, step, *arguments, **options):
        step(copy := Study(copy_study(study.folder, self.root / name)), *arguments, **options)
        return copy

    @cached_property
    def empty(self):
        return Study.create(self.root / "empty")

    @cached_property
    def with_tasks(self):
        return self._after(self.empty, "with_tasks", import_tasks, self.inputs / "tasks.xlsx")

    @cached_property
    def with_people(self):
        return self._after(self.with_tasks, "people", add_from_roster, self.inputs / "people.csv")

    @cached_property
    def assigned(self):
        study = self._after(self.with_people, "assigned", assign, 1)
        add_participants(study, 1)  # To take over from a dropout.
        return study

    @cached_property
    def played(self):
        n_events = self.size.events_per_attempt
        study = self._after(self.assigned, "played", simulate, events_per_attempt=n_events)
        shutil.copy(study.back_up().path, self.inputs / "backup.zip")
        return study

    @cached_property
    def before_collecting(self):
        """The usual tools get the same events as a file of JSON Lines from each person."""
        copy_study(self.played.archive(simulated=True), self.inputs / "results")
        names = ("seq", "run_id", "wall_us", "mono_us", "kind", "assignment_id", "data")
        line = ", ".join(f"'{each}', {each}" for each in names)
        (self.inputs / "logs").mkdir()
        with closing(sqlite3.connect(self.played.folder / "study.sqlite")) as db:
            rows = db.execute(f"SELECT branch_id, json_object({line}) FROM events ORDER BY 1, seq")
            for branch, own in groupby(rows, itemgetter(0)):
                text = "\n".join(map(itemgetter(1), own))
                (self.inputs / "logs" / str(branch)).write_text(text, encoding="utf-8")
        return self.assigned

    @cached_property
    def imported(self):
        table = self.inputs / "attempts.csv"
        return self._after(self.with_tasks, "imported", import_attempts, table)

    @cached_property
    def graded(self):
        study, path = self._after(self.imported, "graded", grade), self.inputs / "filled.xlsx"
        write_sheet(study, path)
        pd.read_excel(path, dtype=str).assign(verdict=0).to_excel(path, index=False)
        return study

    @cached_property
    def before_videos(self):
        """A study of its own, with a task for each video: a pan over a landscape of blots."""
        n_frames, folder = round(self.size.video_s * FPS), self.inputs / "videos"
        blots = np.random.default_rng(1).integers(0, 256, (120, 300, 3), np.uint8)
        scene = cv2.resize(blots, (1280 + 5 * n_frames, 720), interpolation=cv2.INTER_CUBIC)
        pictures = {n: scene[:, 5 * n : 5 * n + 1280] for n in range(n_frames)}
        sound = "aac", "stereo", self.size.video_s, True
        folder.mkdir()
        film = make_film(self.root / "film.mp4", pictures, sounds=[sound])
        for n in range(1, self.size.n_videos + 1):
            _copy_unlike(film, folder / f"{n}.mp4", n)
        sheet = task_sheet(self.root, self.size.n_videos)
        return self._after(self.empty, "before_videos", import_tasks, sheet)

    @cached_property
    def with_videos(self):
        study = self._after(self.before_videos, "videos", add_task_videos, self.inputs / "videos")
        change_settings(study, {"sitting.practice": False})
        add_participants(study, max(PER_TASK, self.size.n_videos * PER_TASK // PER_PERSON))
        assign(study, 1)
        return study


def _copy_unlike(source, target, number):
    """The same pictures on another clock, or the study would keep one file for all the tasks."""
    options = {"video_track_timescale": str(FPS * (1000 + number))}
    with av.open(source) as reader, av.open(target, "w", options=options) as writer:
        copies = {each: writer.add_stream_from_template(each) for each in reader.streams}
        for packet in filter(lambda each: each.size, reader.demux()):
            packet.stream = copies[packet.stream]
            writer.mux(packet)
