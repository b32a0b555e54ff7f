"""The doctor on this computer as it is, and with one thing broken at a time."""

import subprocess
import sys
from collections import namedtuple

import pytest

from baseliner.doctor import Check, Status, Topic, write_support_file
from baseliner.doctor.disk import check_disk
from support.screen import virtual_screen
from support.studies import kit_for, make_study, play, run

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="breaks things as Linux allows")


@pytest.fixture
def doctor(tmp_path):
    def examine(fails=False, **env):
        own = {"XDG_DATA_HOME": str(tmp_path / "data"), "QTWEBENGINE_CHROMIUM_FLAGS": ""}
        run("doctor", "--out", tmp_path / "support.txt", fails=fails, env=own | env)
        return (tmp_path / "support.txt").read_text(encoding="utf-8")

    return examine


def test_a_sound_computer_passes_and_the_file_gives_nothing_away(doctor, tmp_path):
    play(kit_for(make_study(tmp_path, 1, 1, per_task=1)), tmp_path, ["my own answer"])
    with virtual_screen() as display:
        report = doctor(
            DISPLAY=display,
            QT_QPA_PLATFORM="xcb",
            QTWEBENGINE_CHROMIUM_FLAGS="--proxy-server=me:secret@127.0.0.1:9",
            https_proxy="http://me:secret@127.0.0.1:9",
        )
    for topic in ("Playback", "Guard", "Activity monitoring", "Fonts", "Disk"):
        assert f"ok      {topic}:" in report
    assert all(f"{topic}:" in report for topic in Topic)
    assert "no WebGL" not in report
    assert "--proxy-server" in report
    for private in ("secret", "Question", "my own answer", "P001", str(tmp_path)):
        assert private not in report


@linux_only
def test_a_dead_player_a_dead_browser_and_no_fonts_are_each_named(doctor, tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    report = doctor(
        fails=True,
        QT_FFMPEG_PROTOCOL_WHITELIST="pipe",
        QTWEBENGINE_RESOURCES_PATH=str(tmp_path),
        FONTCONFIG_FILE=str(tmp_path / "fonts.conf"),
    )
    for topic in ("Playback", "Sound output", "Browser", "Guard", "Fonts"):
        assert f"failed  {topic}:" in report
    assert "ok      Disk:" in report


def test_a_guard_that_lets_requests_out_fails():
    code = """
from baseliner.ui.browser.guard import Guard
from baseliner.ui.doctor.probes import main
intercept = Guard.interceptRequest
def leak(self, info):
    intercept(self, info)
    if info.requestUrl().host() == "127.0.0.1":
        info.block(False)
Guard.interceptRequest = leak
main()"""
    printed = subprocess.check_output([sys.executable, "-c", code, "browser"], text=True)
    assert '"Guard", "failed"' in printed
    assert all(f"/blocked/{each}" in printed for each in ("fetch", "image", "socket"))


@pytest.mark.parametrize(
    ("free", "status"), [(10**7, Status.FAILED), (10**9, Status.WARNING), (10**10, Status.OK)]
)
def test_the_room_on_the_disk(tmp_path, monkeypatch, free, status):
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(free))
    assert check_disk(tmp_path / "张三", tmp_path / "文档" / "results").status == status
    assert [each.name for each in tmp_path.rglob("*")] == ["张三"]


def test_folders_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert check_disk(tmp_path / "file" / "data", tmp_path).status == Status.FAILED
    assert check_disk(tmp_path, tmp_path / "file" / "results").status == Status.WARNING


def test_the_users_name_stays_out_of_the_file(tmp_path, monkeypatch):
    home = tmp_path / "张三"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("LOGNAME", "zhangsan")
    check = Check(Topic.DISK, Status.FAILED, "No.", f"{home / 'data'} and /tmp/runtime-zhangsan")
    written = write_support_file(tmp_path / "support.txt", [check]).read_text(encoding="utf-8")
    assert "张三" not in written
    assert "zhangsan" not in written
    assert "data and" in written
