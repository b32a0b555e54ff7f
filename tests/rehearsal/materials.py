"""What a coordinator starts with: a task sheet, videos, a roster and models' answers."""

import shutil

import numpy as np

from support.clips import FPS, make_film
from support.studies import ROOT, write_csv

CLIP_S = 2
HEDGE = "I think it is "


def references_for(n_tasks):
    """The rules can reject a wrong number, but leave a wrong name to a person."""
    return {str(n): f"{3000 + n}" if n % 2 else f"Pier {n} Hotel" for n in range(1, n_tasks + 1)}


def is_right(answer, reference):
    return answer.removeprefix(HEDGE) == reference


def some_answer(random, reference):
    """Empty means giving up."""
    wrong = ("17", "=1+1") if reference.isdigit() else ("Somewhere else", '别处, "the other"')
    return random.choice((reference, reference, HEDGE + reference, *wrong, *wrong, ""))


def write_sheet(path, references, n_people):
    """Every tenth task has a participant as its author. Returns who wrote which."""
    authors = {task: int(task) // 10 % n_people + 1 for task in references if int(task) % 10 == 0}
    rows = [["id", "question", "answer", "category", "author"]]
    for task, reference in references.items():
        author = f"Person {authors[task]}" if task in authors else ""
        rows.append([task, f"What does clip {task} show?", reference, int(task) % 6, author])
    write_csv(path, rows)
    return {(f"P{number:03}", task) for task, number in authors.items()}


def write_roster(path, n_people):
    rows = [[f"Person {n}", f"person{n}@example.org"] for n in range(1, n_people + 1)]
    return write_csv(path, [["name", "email"], *rows])


def write_videos(folder, tasks):
    """No two are alike. The outside data's come first, where it is present."""
    folder.mkdir()
    outside = sorted((ROOT.parent / "shared" / "data" / "videos").glob("*"))
    real = [path for path in outside if "audio_only" not in path.name]
    for task, path in zip(tasks, real, strict=False):
        shutil.copyfile(path, folder / f"{task}{path.suffix}")
    for task in list(tasks)[len(real) :]:
        blocks = np.random.default_rng(int(task)).integers(0, 256, (6, 10, 3), np.uint8)
        picture = blocks.repeat(16, axis=0).repeat(16, axis=1)
        pictures = {n: np.roll(picture, 4 * n, axis=1) for n in range(CLIP_S * FPS)}
        fast, sound = {"preset": "ultrafast"}, ("aac", "mono", CLIP_S, True)
        make_film(folder / f"{task}.mp4", pictures, options=fast, sounds=[sound])
    return folder


def write_model(path, answers, references=None):
    """`answers` holds each task's epochs. With references, the file brings its own verdicts."""
    rows = [["task_id", "epoch", "answer", *["correct"] * bool(references)]]
    for task, epochs in answers.items():
        for epoch, answer in enumerate(epochs, start=1):
            verdict = [int(is_right(answer, references[task]))] if references else []
            rows.append([task, epoch, answer, *verdict])
    return write_csv(path, rows)
