from fractions import Fraction
from threading import Event

import av
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QSlider

from baseliner.journal import Phase
from baseliner.kit import Kit, write_kit
from baseliner.sitting import workplace
from support.clips import make_clip
from support.studies import kit_for, make_study
from support.web import BROWSER_SETTINGS

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def long_clip(tmp_path_factory):
    """Twenty seconds at 29.97 frames a second, with keyframes ten seconds apart."""
    path = tmp_path_factory.mktemp("long") / "long.mp4"
    return write_clip(path, 600, options={"x264-params": "keyint=300:scenecut=0"})


def write_clip(path, n_frames, rotation=0, options=None):
    """Black, with a white top left corner."""
    pixels = np.zeros((120, 160, 3), np.uint8)
    pixels[:40, :40] = 255
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", rate=Fraction(30_000, 1001), options=options)
        stream.width, stream.height = 160, 120
        stream.set_display_rotation(rotation)
        for _ in range(n_frames):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        file.mux(stream.encode())
    return path


@pytest.fixture
def watch(take, tmp_path):
    def start(clip, video=""):
        study = make_study(tmp_path, 1, 1, 1, clip, BROWSER_SETTINGS, video=video)
        kit = kit_for(study)
        driver = take(kit)
        driver.study, driver.kit = study, kit
        driver.start()
        driver.wait(driver.viewing.start.isVisible)
        return driver

    return start


def words(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def frames_on_screen(driver):
    times = []
    sink = driver.viewing.stage.picture.videoSink()
    sink.videoFrameChanged.connect(lambda f: f.isValid() and times.append(f.startTime() // 1000))
    return times


def on_screen_ms(driver):
    return driver.viewing.stage.picture.videoSink().videoFrame().startTime() // 1000


def reopen_at(take, driver, position_ms, kit=None):
    driver.sitting.video_shown(position_ms)
    return take(kit or driver.kit)


def test_without_replay_nothing_goes_back(watch, long_clip):
    driver = watch(long_clip)
    viewing, frames = driver.viewing, frames_on_screen(driver)
    assert "plays once" in words(viewing)
    assert driver.state.is_unspent
    driver.play_until(500)
    driver.press("Space")
    stopped_ms = driver.state.video_position_ms
    for keys in ("Left", "Right", ",", ".", "Home", "PgUp", "PgDown"):
        driver.press(keys)
    for widget in (viewing.bar._progress, viewing.bar.position, viewing.stage.picture):
        driver.qtbot.mouseClick(widget, LEFT, pos=QPoint(2, 2))
        turn = QPointF(), QPointF(), QPoint(), QPoint(0, -120), LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, QWheelEvent(*turn, Qt.ScrollPhase.NoScrollPhase, False))
    assert not viewing.playback.is_playing
    assert not viewing.bar.still.isVisible()

    driver.panel.notes.setFocus()
    driver.press("Space")
    assert (driver.panel.notes.toPlainText(), viewing.playback.is_playing) == (" ", False)
    viewing.finish.setFocus()
    driver.press("Space")
    driver.wait(lambda: driver.state.video_position_ms > stopped_ms)
    assert frames == sorted(frames)
    assert not driver.events("video_seeked")


def test_full_screen_and_minimising(watch, long_clip):
    driver = watch(long_clip)
    viewing, window, changes = driver.viewing, driver.window, []
    viewing.full_screen_changed.connect(changes.append)
    driver.play_until(1)
    for enter, leave in (
        (lambda: driver.press("F11"), lambda: driver.press("Escape")),
        (lambda: driver.click(viewing.bar.full_screen), lambda: driver.press("F11")),
        (lambda: driver.qtbot.mouseDClick(viewing.stage.picture, LEFT), window.showNormal),
        (lambda: viewing.set_full_screen(True), viewing.pause),
    ):
        enter()
        driver.press("Space")
        assert (window.isFullScreen(), viewing.bar.isVisible()) == (True, True)
        leave()
        assert not window.isFullScreen()
    assert changes == [True, False] * 4

    driver.click(viewing.play)
    assert viewing.playback.player.isPlaying()
    window.showMinimized()
    assert not viewing.playback.player.isPlaying()
    assert driver.events("video_paused")[-1]["position_ms"] == driver.state.video_position_ms


def test_replay_seeks_steps_and_stays_on_the_last_frame(watch, long_clip):
    driver = watch(long_clip, "replay = true")
    viewing, bar = driver.viewing, driver.viewing.bar
    assert "once" not in words(viewing)
    driver.play_until(1)
    driver.press("Space")
    driver.click(bar.position)
    driver.wait(lambda: on_screen_ms(driver) > 9000)
    number = round(on_screen_ms(driver) * 30 / 1001)
    for keys in "....,,,,,,,,..":  # Across the keyframe in the middle.
        number += 1 if keys == "." else -1
        driver.press(keys)
        driver.wait(lambda n=number: on_screen_ms(driver) == n * 1001 // 30)
    before_ms = driver.state.video_position_ms
    driver.press("Left")
    driver.wait(lambda: abs(on_screen_ms(driver) - (before_ms - 5000)) < 35)
    driver.click(bar.forward)
    assert driver.events("video_seeked")[-1] == {"position_ms": before_ms}
    bar.volume.setFocus()
    driver.press("Left")
    assert viewing.playback.audio.volume() < 1

    viewing.set_full_screen(True)
    driver.press("Space")
    bar.position.setFocus()
    driver.press("End")
    driver.wait(bar.proceed.isVisible)
    driver.wait(lambda: on_screen_ms(driver) == 599 * 1001 // 30)
    assert (viewing.play.text(), driver.window.isFullScreen()) == ("Play again", False)
    driver.click(bar.previous_frame)
    driver.wait(lambda: on_screen_ms(driver) == 598 * 1001 // 30)
    driver.click(viewing.play)
    driver.wait(bar.proceed.isVisible)
    driver.click(viewing.play)
    driver.wait(lambda: 0 < on_screen_ms(driver) < 9000)
    bar.position.setFocus()
    driver.press("End")
    driver.click(bar.proceed)
    assert driver.events("viewing_ended") == [{"early": False}]

    driver.desk.recorder.step(driver.sitting.watch_again)
    assert "Watch the video again" in words(viewing)
    driver.click(viewing.finish)
    assert (driver.state.phase, driver.state.n_viewings) == (Phase.RESEARCHING, 1)


def test_steps_go_from_frame_to_frame_where_the_rate_varies(watch, tmp_path):
    numbers = [0, 1, 7, 8, 9, 30, 33, 34, 50, 58, 59, 60, 97]
    clip = make_clip(tmp_path / "uneven.mp4", 6, "libvpx-vp9", still=set(range(120)) - set(numbers))
    driver = watch(clip, "replay = true")
    driver.play_until(1)
    driver.press("Space")
    driver.viewing.bar.position.setFocus()
    driver.press("End")
    driver.wait(lambda: on_screen_ms(driver) == 97 * 50)
    # On a busy computer Qt may drop a frame, so a step can be longer than one.
    for keys, last in ((",", 0), (".", 97 * 50)):
        while (before := on_screen_ms(driver)) != last:
            with driver.qtbot.waitSignal(driver.viewing.playback.stepped, timeout=30_000):
                driver.press(keys)
            now = on_screen_ms(driver)
            assert now == driver.state.video_position_ms - 1
            assert now / 50 in numbers
            assert abs(last - now) < abs(last - before)
    player = driver.viewing.playback.player
    assert (player.activeAudioTrack(), player.playbackRate()) == (0, 1)


def test_resuming_from_a_kit_in_parts_shows_nothing_earlier(watch, take, long_clip, tmp_path):
    driver = watch(long_clip)
    envelope, limit = Kit.open(driver.kit).envelope, driver.kit.stat().st_size // 20
    parts = write_kit(tmp_path / "parts" / "kit", envelope, driver.study.video_path, limit)
    driver.kit.unlink()
    driver = reopen_at(take, driver, 8000, parts[2])
    frames = frames_on_screen(driver)
    driver.play_until(8500)
    assert min(frames) == 239 * 1001 // 30


def test_resuming_after_the_last_frame_goes_on(watch, take, tmp_path):
    clip = make_clip(tmp_path / "tail.mp4", seconds=4, still=range(10, 80))
    driver = reopen_at(take, watch(clip), 2300)
    frames = frames_on_screen(driver)
    driver.click(driver.viewing.start)
    driver.viewing.set_full_screen(True)
    driver.wait(lambda: driver.state.phase == Phase.RESEARCHING)
    assert (set(frames), driver.window.isFullScreen()) == ({450}, False)
    assert not driver.events("video_failed")


def test_stills_are_upright_counted_and_outlast_a_failed_write(watch, tmp_path):
    driver = watch(write_clip(tmp_path / "turned.mp4", 600, rotation=90), "stills = 2")
    viewing, still = driver.viewing, driver.viewing.bar.still
    assert (still.text(), still.isEnabled()) == ("Save still (2 left)", False)
    driver.play_until(1)
    driver.click(still)
    driver.wait(lambda: "browser's Downloads" in words(viewing))
    [first] = tmp_path.rglob("downloads/task-1/still-1.png")
    image = QImage(str(first))
    assert image.size().toTuple() == (120, 160)
    # A quarter turn anticlockwise takes the top left corner to the bottom left.
    assert [image.pixelColor(9, y).lightness() > 128 for y in (9, 150)] == [False, True]

    second = first.with_name("still-2.png")
    second.mkdir()
    driver.click(still)
    driver.wait(lambda: "still-2.png is not saved yet" in words(viewing))
    assert (still.text(), still.isEnabled()) == ("Save still (0 left)", False)
    driver.click(viewing.finish)
    driver.reply("Finish watching")
    driver.reply("OK")
    second.rmdir()
    driver.wait(second.is_file)


def test_a_warning_and_a_broken_video(watch, take, clip):
    driver = watch(clip)
    for text in ("Search is unreachable.", ""):
        driver.viewing.set_warning(text)
        assert ("unreachable" in words(driver.viewing)) == bool(text)
    kit = driver.kit
    content = kit.read_bytes()
    kit.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    driver, heard = take(kit), []
    state = driver.state
    driver.viewing.broken.connect(lambda cause: heard.append(("damaged" in cause, state.set_aside)))
    driver.click(driver.viewing.set_aside)
    assert (heard, state.set_aside) == ([(True, False)], True)


def test_a_break_that_starts_under_a_playing_video_stops_the_count(watch, long_clip):
    driver = watch(long_clip)
    driver.play_until(1)
    driver.sitting.take_break()
    stored_ms = driver.state.video_position_ms
    driver.wait(lambda: driver.viewing.playback.position_ms > stored_ms + 600)
    driver.viewing.pause()
    assert driver.state.video_position_ms == stored_ms


def test_every_control_has_a_name_and_a_place_in_the_tab_order(watch, long_clip):
    driver = watch(long_clip, "replay = true\nstills = 10")
    driver.play_until(1)
    viewing, reached = driver.viewing, set()
    controls = {*viewing.findChildren(QAbstractButton), *viewing.findChildren(QSlider)}
    controls = {each for each in controls if each.isVisible()}
    assert len(controls) == 10
    assert all(each.accessibleName() or each.text() for each in controls)
    viewing.bar.position.setFocus()
    for _ in controls:
        reached.add(driver.window.focusWidget())
        driver.press("Tab")
    assert reached == controls
    assert viewing.sizeHint().width() <= 1366 - 350


def test_the_key_for_the_main_button_presses_no_other_while_the_video_gets_ready(
    take, tmp_path, clip, monkeypatch
):
    ready, open_video = Event(), workplace._open_video
    monkeypatch.setattr(workplace, "_open_video", lambda *a: ready.wait(30) and open_video(*a))
    driver = take(kit_for(make_study(tmp_path, 1, 1, 1, clip, BROWSER_SETTINGS)))
    driver.start()
    driver.desk.header.report.setFocus()
    driver.press("Ctrl+Return")
    ready.set()
    assert QApplication.activeModalWidget() is None
    driver.wait(driver.viewing.start.isVisible)
    driver.press("Ctrl+Return")
    driver.await_event("video_played")


def test_asking_for_help_pauses_the_video(watch, long_clip):
    driver = watch(long_clip)
    driver.play_until(100)
    driver.click(driver.desk.header.help)
    driver.choose("Guide")
    assert not driver.viewing.playback.is_playing
    assert driver.events("video_paused")
