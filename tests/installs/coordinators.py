"""A coordinator's ways in: the wheel or a git URL with pip or uv, and the README's commands."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing
from itertools import product
from pathlib import Path

from installs.clean_root import HOME, CleanRoot
from support.clips import make_clip
from support.screen import GO, Program, virtual_screen, wait_for
from support.studies import ROOT, task_sheet
from support.web import Web

STUDY = (
    "init 研究",
    "tasks import 研究 tasks.csv --videos videos",
    "participants add 研究 --count 5",
    "assign 研究",
    "kits 研究 --out kits",
    "simulate 研究",
    "grade 研究",
    "export 研究 --out dataset",
    "report 研究 --out report",
    "doctor --out support.txt",
)


def prove_pip_and_uv(folder):
    """Of what is committed, and with the newest libraries that fit rather than the lock file's."""
    uv = shutil.which("uv") or Path(sys.executable).with_name("uv")
    _run("git", "clone", "--quiet", ROOT, folder / "source")
    _run(uv, "build", "--quiet", folder / "source", "--out-dir", folder / "dist")
    sources = {
        "wheel": next(folder.glob("dist/*.whl")),
        "git": f"git+{(folder / 'source').as_uri()}",
    }
    for tool, kind in product(("pip", "uv"), sources):
        place = folder / f"{tool} {kind} 安装"
        if tool == "pip":
            _run(sys.executable, "-m", "venv", place)
            _run(place / "bin" / "python", "-m", "pip", "install", "--quiet", sources[kind])
        else:
            env = {"UV_TOOL_DIR": str(place / "tools"), "UV_TOOL_BIN_DIR": str(place / "bin")}
            _run(uv, "tool", "install", "--quiet", "--compile-bytecode", sources[kind], **env)
        program = place / "bin" / "baseliner"
        _simulate_a_study(program, place / "work")
        with virtual_screen() as display, closing(Web()) as web:
            _play_the_demo(Program(None, place / "home", display, web, [program, "demo"]))
        print(f"{tool}, {kind}: ran a simulated study and the demo", flush=True)
        shutil.rmtree(place)


def prove_the_readme(folder):
    root = CleanRoot(folder / "root")
    _run("git", "clone", "--quiet", "--no-hardlinks", ROOT, root.home / "baseliner")
    root.hand_to_user()
    for command in ("test --version", "demo"):
        if "sudo" in (told := root.run(f"baseliner/installer/run {command} || true")):
            root.run(re.search(r'sudo (sh -c ".*")', told)[1], as_root=True)
    with virtual_screen() as display, closing(Web()) as web:
        env = {"DISPLAY": display, "QTWEBENGINE_CHROMIUM_FLAGS": web.chromium_flags}
        demo = root.command(f"'{HOME}/baseliner/installer/run' demo", **env)
        _play_the_demo(Program(None, root.home / ".local", display, web, demo))
    print(root.run("baseliner/installer/run test -q").splitlines()[-1])


def _run(*command, cwd=None, **env):
    subprocess.run(command, cwd=cwd, env=os.environ | env, check=True, stdout=subprocess.DEVNULL)


def _simulate_a_study(program, folder):
    (folder / "videos").mkdir(parents=True)
    task_sheet(folder, 4)
    for number in range(1, 5):
        make_clip(folder / "videos" / f"{number}.mp4", size=(160 + 2 * number, 90))
    for step in STUDY:
        _run(program, *step.split(), cwd=folder, XDG_DATA_HOME=str(folder))
    assert json.loads((folder / "dataset" / "summary.json").read_bytes())["n_complete_tasks"] == 4
    assert list(folder.glob("report/*.html"))


def _play_the_demo(program):
    with program:
        wait_for(lambda: program.files_named("journal.sqlite"), seconds=300)
        program.get_admitted()
        for done in range(3):
            program.press_until("question_shown", GO, before=done)
            time.sleep(0.3)
            program.press_until("video_played", GO, before=done)
            wait_for(lambda done=done: len(program.events("tab_opened")) > done)
            program.xdotool("type", "ferry")
            program.press_until("page_loaded", "Return")
            program.submit("1887")
            program.press_until("rated", "3", "4", "sleep", "0.2", "key", GO)
        summary = program.files_named("journal.sqlite")[0].parents[2] / "export" / "summary.json"
        wait_for(summary.exists)
    assert json.loads(summary.read_bytes())["n_attempts"] == 15
