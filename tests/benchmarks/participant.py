"""The participant's window beside bare Qt, on a virtual screen."""

import subprocess
import sys
import time
from contextlib import contextmanager

import av
from PySide6.QtCore import QUrl
from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer
from PySide6.QtMultimediaWidgets import QVideoWidget

from baseliner.journal import Kind
from baseliner.sitting import Workplace
from baseliner.ui.application import start_application
from baseliner.ui.participant import ParticipantWindow
from benchmarks.screen import megabytes, report, rest, screen_and_web, until
from benchmarks.table import heading, ratio, row
from support.clips import make_clip
from support.screen import wait_for
from support.studies import admit, command_line, kit_for, make_study
from support.web import BROWSER_SETTINGS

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


@contextmanager
def started(command, title="Baseliner"):
    """Gives the seconds until the window showed, and its process."""
    search = ["xdotool", "search", "--onlyvisible", "--name", "--", title]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: subprocess.run(search, capture_output=True).stdout)
            yield time.perf_counter() - start, process
        finally:
            process.kill()
    time.sleep(0.5)


def until_window(*arguments):
    with started(*arguments) as (seconds, _):
        return seconds


def memory_of(*arguments):
    with started(*arguments) as (_, process):
        time.sleep(3)
        return megabytes(process.pid)


def first_window(root, kit, sizes):
    take = command_line("take", kit, "--results", root / "results")
    bare = [sys.executable, "-c", BARE_BROWSER]

    def compare(name, title):
        report(name, lambda: until_window(take, title), lambda: until_window(bare), 9)

    def compare_when_ready(state):
        compare(f"Ready{state}", "- Baseliner")
        row(f"Memory{state}", ratio(memory_of(take, "- Baseliner"), memory_of(bare), "MB"))

    if "small" in sizes:
        compare("First window", "Baseliner")
        compare_when_ready(", at the first start")
    if "large" in sizes:
        with Workplace(kit, results_folder=root / "results") as workplace:
            entry = admit(workplace.sitting).start_next()
            for _ in range(25_000):
                workplace.sitting.journal.append(Kind.HEARTBEAT, entry.task.assignment_id, {})
        compare_when_ready(", in mid-task after 13 hours")


def first_frame(name, window, workplace, clip):
    playback, video = window.desk.task_page.viewing.playback, workplace.sitting.current.task.video
    screen, player, audio = QVideoWidget(), QMediaPlayer(), QAudioOutput()
    player.setVideoOutput(screen)
    player.setAudioOutput(audio)
    screen.resize(1000, 600)
    screen.show()

    def ours():
        playback.load(workplace.video_opener(video)(lambda *_: None), 0)
        rest(300)
        # It waits on its first picture, so the one that counts is the next to be decoded.
        elapsed = until(playback.player.videoSink().videoFrameChanged, playback.play)
        playback.unload()
        return elapsed

    def bare():
        player.setSource(QUrl.fromLocalFile(clip))
        rest(300)
        elapsed = until(screen.videoSink().videoFrameChanged, player.play)
        player.setSource(QUrl())
        return elapsed

    report(name, ours, bare, 9)
    screen.close()


def repeated(clip, path, size):
    with av.open(str(path), "w") as writer:
        copy = None
        for number in range(-(-size // clip.stat().st_size)):
            with av.open(str(clip)) as reader:
                stream = reader.streams.video[0]
                copy = copy or writer.add_stream_from_template(stream)
                for packet in filter(lambda each: each.size, reader.demux(stream)):
                    packet.pts += number * stream.duration
                    packet.dts += number * stream.duration
                    packet.stream = copy
                    writer.mux(packet)
    return path


def kit_with(folder, clip, n_tasks):
    folder.mkdir()
    return kit_for(make_study(folder, n_tasks, 1, 1, clip, BROWSER_SETTINGS))


def main(sizes):
    with screen_and_web() as (root, _):
        clip = make_clip(root / "clip.mp4", seconds=4, size=(1280, 720), noisy=True)
        heading("Starting and watching", "", "Ratio")
        first_window(root, kit_with(root / "start", clip, 20), sizes)
        application = start_application()
        for size in sizes:
            video = clip if size == "small" else repeated(clip, root / "large.mp4", 500 * 10**6)
            name = "First frame after Play" + ", 500 MB" * (size == "large")
            kit = kit_with(root / size, video, 1)
            with Workplace(kit, results_folder=root / "results") as workplace:
                admit(workplace.sitting).start_next()
                window = ParticipantWindow(workplace)
                window.show()
                rest(4000)
                first_frame(name, window, workplace, video)
                window.close()
        application.quit()
