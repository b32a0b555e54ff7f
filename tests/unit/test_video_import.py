"""Matching files to tasks, contact sheets, and cancelling."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.ids import file_name_part
from baseliner.study import Study
from baseliner.tasks import all_tasks, import_tasks
from baseliner.tasks.videos import list_videos
from baseliner.video import Matcher, UnusableVideoError, add_video, library
from support.clips import make_clip, make_film, quarters
from support.studies import task_sheet


@pytest.fixture
def study(tmp_path):
    (tmp_path / "videos").mkdir()
    return Study.create(tmp_path / "study")


def imported(study, n_tasks=1, **options):
    folder = study.folder.parent
    return import_tasks(study, task_sheet(folder, n_tasks), folder / "videos", **options)


@pytest.mark.parametrize(
    ("files", "named", "found"),
    [
        (["007.mp4", "70.mp4"], {}, ["007.mp4"]),
        (["a/b/7.mov"], {}, ["a/b/7.mov"]),
        (["7 - Paris.mp4"], {}, ["7 - Paris.mp4"]),
        (["7.mp4", "old/7.mp4", "007.mp4"], {}, ["7.mp4"]),
        (["07_a.mp4", "7. b.mp4"], {}, ["07_a.mp4", "7. b.mp4"]),
        (["7 wonders.mp4", "7-Eleven.mp4", "7_2.mp4", "7.5.mp4", "._7.mp4"], {}, []),
        (["007.mp4"], {"07": ""}, []),
        (["7_b.mp4"], {"7_b": ""}, []),
        (["007.mp4"], {"8": "007.mp4"}, []),
        (["x.mp4", "a/x.mp4", "b/x.mp4"], {"7": r"C:\clips\B\x.mp4"}, ["b/x.mp4"]),
        (["x.mp4", "a/x.mp4"], {"7": "x"}, ["x.mp4"]),
        (["7.mp4"], {"7": "x.mp4"}, []),
    ],
)
def test_which_files_fit_task_7(files, named, found):
    matcher = Matcher(map(Path, files), {"7": ""} | named)
    assert [each.path for each in matcher.candidates("7")] == list(map(Path, found))


names = st.lists(st.sampled_from(["0", "1", "7", "a", "_", " - "]), min_size=1, max_size=4).map(
    "".join
)


@given(st.sets(names, max_size=6), st.sets(names, max_size=8))
def test_a_guess_never_takes_what_another_task_could_have(ids, stems):
    matcher = Matcher([Path(f"{stem}.mp4") for stem in stems], dict.fromkeys(ids, ""))
    paths = [each.path for task_id in ids for each in matcher.candidates(task_id)]
    assert len(paths) == len(set(paths))
    for task_id in ids & stems:
        assert matcher.find(task_id) == (Path(f"{task_id}.mp4"), False)


@given(st.text(min_size=1))
def test_any_id_finds_the_file_that_fetch_names_for_it(task_id):
    path = Path(f"{file_name_part(task_id)}.mp4")
    assert len(path.parts) == 1
    assert Matcher([path], {task_id: ""}).find(task_id).path == path


@given(st.sets(st.integers(0, 200), min_size=1), st.sampled_from(["", " - x", "_x", ". x"]))
def test_padded_and_titled_names_find_their_numbers(numbers, title):
    files = {str(number): Path(f"{number:04}{title}.mp4") for number in numbers}
    matcher = Matcher(files.values(), dict.fromkeys(files, ""))
    assert {task_id: matcher.find(task_id).path for task_id in files} == files


def cells(study):
    content = np.fromfile(study.folder / "contact-sheets" / "1.jpg", np.uint8)
    sheet = cv2.imdecode(content, cv2.IMREAD_COLOR_RGB).astype(int)
    return [cell for row in np.vsplit(sheet, 3) for cell in np.hsplit(row, 4)]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_sheet_is_the_right_way_up(study, tmp_path, degrees, is_mirrored):
    make_film(tmp_path / "videos" / "1.mp4", {0: quarters()}, turn=(degrees, is_mirrored, False))
    imported(study)
    expected = np.rot90(quarters(), degrees // 90)[:, :: -1 if is_mirrored else 1]
    cell = cells(study)[0]
    assert (cell.shape[0] > cell.shape[1]) == (degrees in (90, 270))
    for y, x in [(40, 40), (40, -40), (-50, 40)]:
        assert cell[y, x] == pytest.approx(expected[y, x], abs=12)


def test_a_sheet_spans_the_video_and_follows_a_change_of_it(study, tmp_path):
    make_film(tmp_path / "videos" / "1.mp4", {0: quarters()})
    imported(study)
    make_clip(tmp_path / "videos" / "1.mp4", seconds=3)
    imported(study)
    levels = [cell[99, 99, 1] for cell in cells(study)]
    assert levels == pytest.approx(list(range(6, 180, 15)), abs=4)
    assert all(cell[-20:].max() > 200 for cell in cells(study))  # The time, in white.
    for sheet in study.folder.rglob("*.jpg"):
        sheet.unlink()
    list_videos(study)
    assert [cell[99, 99, 1] for cell in cells(study)] == levels


def test_a_cancelled_import_changes_no_task_and_keeps_finished_work(study, tmp_path, monkeypatch):
    make_clip(tmp_path / "videos" / "1.mp4")
    make_clip(tmp_path / "videos" / "2.mp4", seconds=2)
    real, started = library.prepare, []

    def endless_for_2(source, target, *more):
        started.append(source.name)
        while source.name == "2.mp4" and is_endless:
            with (tmp_path / "again.mp4").open("wb") as again:
                real(source, again, *more)
        return real(source, target, *more)

    def cancel_once_one_is_stored(done, total):
        if any(study.folder.glob("videos/[!.]*.mp4")):
            raise KeyboardInterrupt

    is_endless = True
    monkeypatch.setattr(library, "prepare", endless_for_2)
    monkeypatch.setattr("baseliner.study.threads.N_WORKERS", 2)
    with pytest.raises(KeyboardInterrupt):
        imported(study, 2, progress=cancel_once_one_is_stored)
    with study.reading() as session:
        assert not all_tasks(session)
    assert not list(study.folder.glob("videos/.*"))
    is_endless = False
    for _ in range(2):
        assert not imported(study, 2).video_problems
    assert sorted(started) == ["1.mp4", "2.mp4", "2.mp4"]


def test_one_video_can_be_added_alone(study, tmp_path, clip):
    by_source = {}
    video = add_video(study, clip, by_source)
    assert study.video_path(video.sha256).stat().st_size == video.size
    assert add_video(study, clip, by_source) is video
    with pytest.raises(UnusableVideoError, match=r"gone\.mp4 cannot be read"):
        add_video(study, tmp_path / "gone.mp4", by_source)
