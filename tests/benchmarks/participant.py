"""The participant's window beside bare Qt, on a virtual screen.

Usage, from tests/: python -m benchmarks.participant
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, QTimer, QUrl
from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer
from PySide6.QtMultimediaWidgets import QVideoWidget
from PySide6.QtWebEngineCore import QWebEngineProfileBuilder
from PySide6.QtWebEngineWidgets import QWebEngineView

from baseliner.journal import Kind
from baseliner.sitting import Workplace
from baseliner.ui.application import prepare_process, start_application
from baseliner.ui.participant import ParticipantWindow
from support.clips import make_clip
from support.screen import virtual_screen, wait_for
from support.studies import command_line, kit_for, make_study
from support.web import Web

BARE_BROWSER = """
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication
application, view = QApplication([]), QWebEngineView()
view.setWindowTitle("Not Baseliner")
view.setHtml("")
view.resize(1350, 720)
view.show()
application.exec()
"""


def report(name, ours, bare, repeats):
    pairs = [(ours(), bare()) for _ in range(repeats + 1)][1:]
    our_s, bare_s = (median(side) for side in zip(*pairs, strict=True))
    print(f"| {name} | {our_s / bare_s:.2f} ({our_s * 1000:.0f} ms) |", flush=True)


def until_window(command):
    search = ["xdotool", "search", "--onlyvisible", "--name", "Baseliner"]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: subprocess.run(search, capture_output=True).stdout)
        elapsed = time.perf_counter() - start
        process.kill()
    time.sleep(0.5)
    return elapsed


def until(signal, action):
    loop, start = QEventLoop(), time.perf_counter()
    signal.connect(loop.quit)
    action()
    loop.exec()
    return time.perf_counter() - start


def rest(milliseconds):
    timer = QTimer(singleShot=True)
    until(timer.timeout, lambda: timer.start(milliseconds))


def first_window(root, kit):
    take = command_line("take", kit, "--results", root / "results")
    bare = [sys.executable, "-c", BARE_BROWSER]
    report("First window", lambda: until_window(take), lambda: until_window(bare), 7)
    with Workplace(kit, results_folder=root / "results") as workplace:
        entry = workplace.sitting.start_next()
        for _ in range(25_000):
            workplace.sitting.journal.append(Kind.HEARTBEAT, entry.task.assignment_id, {})
    report("Reopening after 13 hours", lambda: until_window(take), lambda: until_window(bare), 7)


def first_frame(window, workplace, clip):
    playback, video = window.task_page.viewing.playback, workplace.sitting.current.task.video
    screen, player, audio = QVideoWidget(), QMediaPlayer(), QAudioOutput()
    player.setVideoOutput(screen)
    player.setAudioOutput(audio)
    screen.resize(1000, 600)
    screen.show()

    def ours():
        playback.load(workplace.video_opener(video)(lambda *_: None), 0)
        rest(300)
        elapsed = until(playback.shown, playback.play)
        playback.unload()
        return elapsed

    def bare():
        player.setSource(QUrl.fromLocalFile(clip))
        rest(300)
        elapsed = until(screen.videoSink().videoFrameChanged, player.play)
        player.setSource(QUrl())
        return elapsed

    report("First frame after Play", ours, bare, 9)
    screen.close()


def page_load(root, window, web):
    window.recorder.step(window.recorder.sitting.end_viewing, early=True)
    tab = window.task_page.browser.tab
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(root / "bare"))
    builder.setCachePath(str(root / "bare-cache"))
    view = QWebEngineView(builder.createProfile("bare", window))
    view.resize(tab.size())
    view.show()
    images = (f'<img src="http://cdn{n % 6}.test/{n}.svg">' for n in range(300))
    web.pages["http://page.test/"] = "".join(images)
    numbers = iter(range(10**6))

    def load(page, go):
        rest(100)
        return until(page.loadFinished, lambda: go(f"http://page.test/?{next(numbers)}"))

    report(
        "A page with 300 resources",
        lambda: load(tab.page, tab.load),
        lambda: load(view.page(), lambda url: view.load(QUrl(url))),
        41,
    )


def main(root, web):
    clip = make_clip(root / "clip.mp4", seconds=4, size=(1280, 720), noisy=True)
    kit = kit_for(make_study(root, n_tasks=20, n_people=1, per_task=1, clip=clip))
    print("| | Time |\n|---|---|")
    first_window(root, kit)
    application = start_application()
    with Workplace(kit, results_folder=root / "results") as workplace:
        window = ParticipantWindow(workplace)
        window.show()
        rest(1000)
        first_frame(window, workplace, clip)
        page_load(root, window, web)
        window.close()
    application.quit()


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        virtual_screen() as display,
        closing(Web()) as web,
    ):
        os.environ.update(
            DISPLAY=display,
            XDG_DATA_HOME=folder,
            QTWEBENGINE_CHROMIUM_FLAGS=web.chromium_flags,
        )
        prepare_process()
        main(Path(folder), web)
