import base64
import random
import shutil
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nacl.secret import SecretBox

from baseliner.errors import BaselinerError
from baseliner.files import sha256_of
from baseliner.kit import Envelope, Kit, KitVideo, write_kit
from baseliner.kit.file import CHUNK
from baseliner.packing import write_kits
from baseliner.participants import add_from_roster
from baseliner.tasks import import_tasks
from support.clips import make_clip
from support.studies import kit_for, make_study, task_sheet, write_csv


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canaries")
    header = ["id", "question", "answer", "url", "evidence", "category", "author", "model answer"]
    secrets = [
        "TELL-TALE-reference",
        "https://youtu.be/TELL-TALE",
        *["https://TELL-TALE.example/1"] * 4,
    ]
    sheet = write_csv(
        folder / "t.csv", [header, *([n, f"Question {n}?", *secrets] for n in (1, 2))]
    )
    clip = make_clip(folder / "TELL-TALE.mp4", metadata={"title": "TELL-TALE"})
    blocks = "one_task_per_video = false\n"
    blocks += '[browser]\nblock = ["tell-tale.example/TELL-TALE?tell-tale=TELL-TALE"]'
    study = make_study(folder, n_people=5, clip=clip, sheet=sheet, settings=blocks)
    (study.folder / "texts").mkdir()
    (study.folder / "texts" / "grading notes.txt").write_text("TELL-TALE")
    roster = write_csv(folder / "r.csv", [["participant_id", "name"], ["P001", "TELL-TALE name"]])
    add_from_roster(study, roster)
    return study


@pytest.fixture(scope="module")
def kit(study):
    return kit_for(study)


def whole_video(kit, video):
    with closing(kit.read_video(video)) as reader:
        return b"".join(reader.read_at(at, CHUNK) for at in range(0, video.size, CHUNK))


def test_no_kit_holds_a_reference_or_another_person_even_decoded(study, tmp_path):
    paths = write_kits(study, tmp_path)
    assert len(paths) == 5
    for path in paths:
        kit = Kit.open(path)
        manifest = kit.envelope.manifest
        videos = [whole_video(kit, video) for video in manifest.videos]
        decoded = manifest.model_dump_json().encode() + b"".join(videos)
        assert b"Question 1?" in decoded
        assert b"ftyp" in decoded
        assert b"tell-tale" not in (decoded + path.read_bytes()).lower()
        others = {f"P00{n}" for n in range(1, 6)} - {manifest.participant_id}
        assert not [other for other in others if other in manifest.model_dump_json()]
        # Nothing else is in the file: only the frame, the envelope and the videos' tags.
        assert path.stat().st_size == 26 + len(kit.envelope.raw) + len(videos[0]) + 16


def test_casual_looking_finds_neither_question_nor_video(kit):
    content = kit.read_bytes()
    assert not [
        clue for clue in (b"Question", b"ftyp", base64.b64encode(b"Question")) if clue in content
    ]


def test_an_edited_manifest_is_refused(kit):
    envelope = Kit.open(kit).envelope
    box = SecretBox(envelope.content_key)
    signed = bytearray(box.decrypt(envelope.raw[66:]))
    signed[3] ^= 1
    with pytest.raises(BaselinerError, match="altered"):
        Envelope.open(envelope.raw[:66] + box.encrypt(bytes(signed)))


def test_a_newer_kit_is_refused(kit, tmp_path):
    content = kit.read_bytes()
    (tmp_path / "new").write_bytes(content[:16] + b"\x00\x63" + content[18:])
    with pytest.raises(BaselinerError, match="This kit was written by a newer version"):
        Kit.open(tmp_path / "new")


@given(st.data())
def test_any_damage_is_found_before_the_viewing(kit, data):
    content = bytearray(kit.read_bytes())
    at = data.draw(st.integers(0, 120) | st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[at:]
    else:
        content[at] ^= data.draw(st.integers(1, 255))
    damaged = kit.with_name("damaged")
    damaged.write_bytes(content)

    def open_and_check():
        opened = Kit.open(damaged)
        with closing(opened.read_video(opened.envelope.manifest.videos[0])) as reader:
            reader.verify()

    with pytest.raises(BaselinerError):
        open_and_check()


@pytest.mark.parametrize("size", [1, CHUNK, 2 * CHUNK + 5])
def test_videos_read_back_from_any_position(study, kit, tmp_path, size):
    manifest, sources, tasks = Kit.open(kit).envelope.manifest, {}, []
    for number, task in enumerate(manifest.tasks):
        source = tmp_path / str(number)
        source.write_bytes(random.Random(number).randbytes(size))
        sources[sha256_of(source)] = source
        video = KitVideo(sha256=sha256_of(source), size=size, duration_ms=1)
        tasks.append(task.model_copy(update={"video": video}))
    envelope = Envelope.sign(manifest.model_copy(update={"tasks": tasks}), study.key)
    write_kit(tmp_path / "kit", envelope, sources.get)
    reopened = Kit.open(tmp_path / "kit")
    for video in envelope.manifest.videos:
        content = sources[video.sha256].read_bytes()
        assert whole_video(reopened, video) == content
        with closing(reopened.read_video(video)) as reader:
            assert reader.read_at(size - 1, 9) == content[-1:]
            assert reader.read_at(size, 9) == b""


def test_a_task_without_its_video_reaches_no_kit(tmp_path, clip):
    study = make_study(tmp_path, n_people=5, clip=clip)
    shutil.rmtree(study.folder / "videos")
    with pytest.raises(BaselinerError, match="No video for 2 tasks: 1, 2"):
        write_kits(study, tmp_path / "kits")
    assert not (tmp_path / "kits").exists()
    import_tasks(study, task_sheet(tmp_path, 2), tmp_path / "videos")
    assert len(write_kits(study, tmp_path / "kits")) == 5


def test_each_kit_comes_with_a_note_in_both_languages_or_in_the_studys_own_words(tmp_path):
    about = '[study]\ntitle = "Ferries $kit {x}"\ncontact = "研究组"'
    study = make_study(tmp_path, n_tasks=1, n_people=2, per_task=2, settings=about)
    write_kits(study, tmp_path / "kits")
    note = tmp_path / "kits" / "P002-batch1.how-to-start.txt"
    text = note.read_text(encoding="utf-8-sig")
    for part in ("P002-batch1.blkit", "Ferries $kit {x}", "研究组"):
        assert text.count(part) == 2
    assert "Double-click" in text
    assert "双击" in text
    assert "P001" not in text
    (study.folder / "texts").mkdir()
    own = "请从群文件下载安装包，然后双击 $kit。每小时报酬 $20。"
    (study.folder / "texts" / "start.zh.txt").write_bytes(own.encode("gbk"))
    write_kits(study, tmp_path / "kits")
    assert note.read_text(encoding="utf-8-sig").strip() == own.replace("$kit", "P002-batch1.blkit")
