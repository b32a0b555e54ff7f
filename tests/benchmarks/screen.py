"""What the participant's benchmarks share: a virtual screen, a loopback web and a stopwatch."""

import os
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, QTimer

from baseliner.ui.application import prepare_process
from benchmarks.table import ratio, row
from support.screen import virtual_screen
from support.web import Web


@contextmanager
def screen_and_web():
    with (
        tempfile.TemporaryDirectory() as folder,
        virtual_screen() as display,
        closing(Web()) as web,
    ):
        os.environ.update(
            DISPLAY=display,
            QT_QPA_PLATFORM="xcb",
            XDG_DATA_HOME=folder,
            QTWEBENGINE_CHROMIUM_FLAGS=web.chromium_flags,
        )
        prepare_process()
        yield Path(folder), web


def report(name, ours, bare, repeats):
    pairs = [(ours(), bare()) for _ in range(repeats + 1)][1:]
    our_s, bare_s = (median(side) for side in zip(*pairs, strict=True))
    row(name, ratio(our_s, bare_s))


def until(signal, action):
    loop, start = QEventLoop(), time.perf_counter()
    signal.connect(loop.quit)
    action()
    loop.exec()
    signal.disconnect(loop.quit)
    return time.perf_counter() - start


def rest(milliseconds):
    timer = QTimer(singleShot=True)
    until(timer.timeout, lambda: timer.start(milliseconds))


def megabytes(pid="self"):
    """Proportional set size, with the engine's processes. Linux only."""
    own, children = 0, []
    with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        own = int(rollup.split("Pss:")[1].split()[0]) / 1024 if "Pss:" in rollup else 0
    for thread in Path(f"/proc/{pid}/task").glob("*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            children += (thread / "children").read_text().split()
    return own + sum(map(megabytes, children))
