"""The Debian package: installed on a bare system, and a kit played from a double-click."""

import shutil
import time
from contextlib import closing
from io import BytesIO

import openpyxl

from baseliner.collection import collect
from baseliner.grading import grade
from installs.clean_root import CleanRoot
from support.clips import make_clip
from support.screen import GO, Program, virtual_screen, wait_for
from support.studies import ROOT, exported, kit_for, make_study
from support.web import BROWSER_SETTINGS, Web, attachment

KIT = "下载/任务包 1.blkit"


def prove_the_package(folder):
    packages = sorted(ROOT.glob("dist/*.deb"), key=lambda each: each.stat().st_mtime)
    assert packages, "Run `installer/run package` first."
    root = CleanRoot(folder / "root")
    shutil.copy(packages[-1], root.folder / "tmp" / "baseliner.deb")
    # gio is what file managers open a file with.
    install = "apt-get install -y --no-install-recommends /tmp/baseliner.deb libglib2.0-bin"
    root.run(f"apt-get update && {install}", as_root=True)
    assert not list(root.folder.glob("usr/bin/python*"))

    clip = make_clip(folder / "clip.mp4", seconds=3)
    study = make_study(folder, 1, 1, per_task=1, clip=clip, settings=BROWSER_SETTINGS)
    for name in ("下载", "Documents"):
        (root.home / name).mkdir()
    shutil.copy(kit_for(study), root.home / KIT)
    root.hand_to_user()
    with virtual_screen() as display, closing(Web()) as web:
        root.run("/opt/baseliner/Baseliner --doctor support.txt", DISPLAY=display)
        report = (root.home / "support.txt").read_text(encoding="utf-8")
        print(report)
        for topic in ("Playback", "Browser", "Guard", "Activity monitoring", "Fonts", "Disk"):
            assert f"ok      {topic}" in report
        env = {
            "QTWEBENGINE_CHROMIUM_FLAGS": f"--proxy-server=127.0.0.1:{web.server_port}",
            "DISPLAY": display,
        }
        double_click = root.command(f"gio open '{KIT}' && sleep infinity", **env)
        with Program(None, root.home, display, web, double_click) as program:
            _do_the_task(program, web, clip)
            collected = root.home / "Documents" / "Baseliner results"

            def has_arrived():
                collect(study, list(collected.glob("*.blresults")))
                return any(row["difficulty"] for row in exported(study).attempts)

            wait_for(has_arrived)
    grade(study)
    assert exported(study).summary["accuracy"] == 1
    assert "llm.test" not in web.hosts

    root.run("apt-get remove -y baseliner", as_root=True)
    assert not (root.folder / "opt" / "baseliner").exists()
    assert list(root.home.rglob("journal.sqlite"))


def _do_the_task(program, web, clip):
    """Each step needs a library that the package could have lost."""
    book, saved = openpyxl.Workbook(), BytesIO()
    book.active.append(["港口", 1887])
    book.save(saved)
    web.pages["http://search.test/find"] = (
        "<title>Results</title>" + "<h1>Ferries of the coast</h1>" * 20
    )
    web.pages["http://data.test/book"] = attachment("book.xlsx", saved.getvalue())
    web.pages["http://data.test/table"] = attachment("t.csv", "港口,年份\n青岛,1887".encode("gbk"))
    web.pages["http://media.test/clip.mp4"] = 200, {"Content-Type": "video/mp4"}, clip.read_bytes()

    def go_to(address, kind):
        program.xdotool("key", "ctrl+t", "sleep", "0.5", "type", address)
        program.press_until(kind, "Return")
        time.sleep(1.5)

    program.get_admitted()
    program.press_until("question_shown", GO)
    program.press_until("video_played", GO)
    wait_for(lambda: program.events("tab_opened"))
    assert program.events("video_progress")[-1]["position_ms"] > 2000
    go_to("a search", "page_loaded")
    wait_for(lambda: program.events("screenshot"))
    go_to("http://llm.test/", "blocked")
    for name in ("book", "table"):
        go_to(f"http://data.test/{name}", "download_ended")
        program.press_until("download_opened", "ctrl+j", "sleep", "1", "key", "Down", "Return")
    assert len({each["name"] for each in program.events("download_opened")}) == 2
    go_to("http://media.test/clip.mp4", "media")
    program.xdotool("mousemove", "848", "698", "click", "1")  # The offer of our own player.
    wait_for(lambda: any(each.get("player") == "app" for each in program.events("media")))
    assert program.events("obstacle") == []
    assert any(each["works"] for each in program.events("monitoring"))
    program.submit("reference 1")
    program.press_until("rated", "3", "4", "sleep", "0.2", "key", GO)
