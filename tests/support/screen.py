"""The real program on a virtual screen, worked from outside with xdotool."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from support.studies import command_line

GO = "ctrl+Return"


@contextmanager
def virtual_screen(*options):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    command.append("-noreset")  # Or it turns clients away each time that the last one leaves.
    command += options
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def colour_at(display, x, y):
    code = (
        "from PySide6.QtGui import QGuiApplication as A; a = A([]);"
        f"print(a.primaryScreen().grabWindow(0).toImage().pixelColor({x}, {y}).name())"
    )
    env = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
    return subprocess.check_output([sys.executable, "-c", code], env=env, text=True).strip()


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.03)
    return found


class Program:
    """`baseliner take`, or another command, on a laptop whose home folder is `home`."""

    def __init__(self, kit, home, display, web, command=None, **env):
        self.home = home
        self.env = os.environ | {
            "DISPLAY": display,
            "QT_QPA_PLATFORM": "xcb",
            "XDG_DATA_HOME": str(home / "data"),
            "QTWEBENGINE_CHROMIUM_FLAGS": web.chromium_flags,
            **env,
        }
        arguments = command or command_line("take", kit, "--results", home / "results")
        self.process = subprocess.Popen(arguments, env=self.env, start_new_session=True)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    def xdotool(self, *arguments):
        command = ["xdotool", *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def window(self, title="- Baseliner"):
        return wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name", "--", title))

    def focus(self, *title):
        """There is no window manager to do it."""
        self.xdotool("windowfocus", "--sync", self.window(*title))
        time.sleep(0.15)

    def get_admitted(self):
        self.focus()
        self.press_until("consented", GO)
        time.sleep(1)
        self.xdotool("key", "space", "Tab", "space")
        self.press_until("equipment_checked", GO)

    def submit(self, answer):
        self.xdotool("key", "ctrl+shift+a", "type", "--delay", "1", "--", answer)
        self.xdotool("key", GO)
        self.focus("Submit this answer")
        self.press_until("answer_locked", GO)
        self.focus()

    def files_named(self, name):
        """Not rglob, which fails when a folder vanishes under it."""
        return [Path(folder, name) for folder, _, names in os.walk(self.home) if name in names]

    def events(self, kind):
        (path,) = self.files_named("journal.sqlite")
        with closing(sqlite3.connect(path)) as journal:
            rows = journal.execute("SELECT data FROM events WHERE kind = ? ORDER BY seq", (kind,))
            return [json.loads(data) for (data,) in rows]

    def press_until(self, kind, *keys, before=None):
        """Press again if the window was not ready, as a person would."""
        before = len(self.events(kind)) if before is None else before
        if len(self.events(kind)) > before:
            return

        def happened():
            self.xdotool("key", *keys)
            deadline = time.monotonic() + 2
            while time.monotonic() < deadline and len(self.events(kind)) == before:
                time.sleep(0.03)
            return len(self.events(kind)) > before

        wait_for(happened)
