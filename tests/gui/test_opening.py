"""From a page to the player, and from a download to its viewer."""

import io
import os
import signal
import zipfile
from urllib.parse import quote

import pytest
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage

from baseliner.ui.browser.player import Player
from baseliner.ui.browser.viewers import ArchiveViewer, TableViewer
from support.clips import make_clip
from support.web import attachment

MP4 = {"Content-Type": "video/mp4"}


@pytest.fixture(autouse=True)
def proxy_for_the_player(server, monkeypatch):
    """It does not share the engine's map of hosts."""
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")


def download_and_open(driver, web, name, content):
    web.pages["http://a.test/data"] = attachment(name, content)
    driver.type_address("http://a.test/data")
    driver.await_event("download_ended", name=name, error="")
    driver.click(driver.browser.messages.buttons[0])
    driver.await_event("download_opened", name=name)
    return driver.browser.tab.cover


def test_a_download_is_kept_with_its_task(driver, web, tmp_path):
    web.pages["http://a.test/data"] = attachment("a.txt", "1")
    for name in ("a.txt", "2-a.txt"):
        driver.type_address("http://a.test/data")
        assert driver.await_event("download_ended", name=name) == {
            "name": name,
            "bytes": 1,
            "error": "",
        }
    assert sorted(path.name for path in tmp_path.rglob("task-1/*")) == ["2-a.txt", "a.txt"]
    assert driver.events("download")[0] == {"url": "http://a.test/data", "name": "a.txt"}
    assert driver.browser.tab.start_page.isVisible()


def test_a_zipped_table_opens_and_can_be_pinned(driver, web):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("lights.csv", "name;height\nGull Point;21\n")
    viewer = download_and_open(driver, web, "data.zip", zipped.getvalue())
    assert isinstance(viewer, ArchiveViewer)
    driver.qtbot.keyClick(viewer.entry, Qt.Key.Key_Return)
    driver.wait(lambda: isinstance(driver.browser.tab.cover, TableViewer))
    driver.browser.commands.pin.trigger()
    pinned = driver.await_event("pinned", title="data.zip/lights.csv")
    driver.press("Ctrl+W")
    driver.panel.evidence.opened.emit(pinned["url"])
    driver.wait(lambda: isinstance(driver.browser.tab.cover, TableViewer))


def test_a_pin_leads_to_its_own_member_and_not_to_a_namesake(driver, web):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for year in ("2019", "2020"):
            archive.writestr(f"{year}/lights.txt", f"As of {year}")
    viewer, addresses = download_and_open(driver, web, "data.zip", zipped.getvalue()), []
    for year in ("2019", "2020"):
        viewer.entry.setText(year)
        driver.loading(viewer.entry.returnPressed.emit)
        addresses.append(driver.browser.tab.url)
    driver.loading(lambda: driver.panel.evidence.opened.emit(addresses[0]))
    assert driver.script("document.body.innerText") == "As of 2019"


@pytest.mark.parametrize("name", ["故宫 [1] 100% #2 {a}^'b';&`.txt", f"{'年鉴' * 60}2020.txt"])
def test_any_name_can_be_saved_and_opened(driver, web, tmp_path, name):
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    web.pages["http://a.test/data"] = 200, {"Content-Disposition": disposition}, "Some words"
    driver.type_address("http://a.test/data")
    saved = driver.await_event("download_ended")
    assert (saved["error"], saved["name"][:2], saved["name"][-6:]) == ("", name[:2], name[-6:])
    driver.loading(driver.browser.messages.buttons[0].click)
    assert driver.events("page_loaded")[0]["url"] == f"download:{saved['name']}"
    assert tmp_path.name not in str(driver.sitting.journal.snapshot().events)


def test_a_download_whose_tab_has_crashed_can_be_reopened(driver, web):
    download_and_open(driver, web, "a.txt", "Some words")
    driver.await_event("page_loaded")
    os.kill(driver.browser.tab.page.renderProcessPid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    notice = driver.await_notice("This page crashed")
    assert driver.browser.address.text() == "download:a.txt"
    driver.loading(notice.buttons[0].click)
    assert driver.script("document.body.innerText") == "Some words"


def test_text_opens_as_text_and_its_path_is_not_recorded(driver, web, tmp_path):
    source = "<script>document.title = 'ran'</script>"
    source += "故宫博物院建立于一九二五年，是中国最大的古代文化艺术博物馆。"
    download_and_open(driver, web, "page.html", source.encode("gbk"))
    driver.await_event("page_loaded", url="download:page.html", title="page.html")
    assert driver.script("document.body.innerText") == source
    assert driver.browser.address.text() == "download:page.html"
    assert tmp_path.name not in str(driver.sitting.journal.snapshot().events)


def test_a_picture_opens(driver, web):
    picture, file = QImage(30, 20, QImage.Format.Format_RGB32), QBuffer()
    picture.fill("red")
    picture.save(file, "tiff")
    download_and_open(driver, web, "map.tif", file.data().data())
    driver.await_event("page_loaded", url="download:map.tif")
    assert driver.script("document.images[0].naturalWidth") == 30


def test_a_downloaded_video_plays_and_a_break_stops_it(driver, web, clip):
    assert isinstance(download_and_open(driver, web, "a.mp4", clip.read_bytes()), Player)
    driver.await_event("media", action="play", player="app", url="download:a.mp4")
    assert driver.browser.is_playing
    driver.click(driver.desk.header.take_break)
    driver.await_event("media", action="pause", player="app")
    assert not driver.browser.is_playing


def test_what_cannot_be_opened_is_an_obstacle(driver, web):
    web.pages["http://a.test/data"] = attachment("a.7z", b"7z\xbc\xaf\x27\x1c" + bytes(40))
    driver.type_address("http://a.test/data")
    driver.await_event("download_ended")
    driver.press("Ctrl+J")
    driver.choose("a.7z")
    assert driver.await_event("obstacle")["cause"] == driver.browser.messages.message.text()


@pytest.mark.parametrize(
    "page",
    [
        '<video src="/a.mp4"></video>',
        '<video><source src="/a.mp4" type="video/mp4; codecs=avc1.42E01E"></video>',
        "<script>new Audio('/a.mp4').play().catch(() => {})</script>",
    ],
)
def test_h264_on_a_page_is_one_click_from_playing(driver, web, clip, page):
    def film(request):
        is_from_page = (request.headers["Cookie"], request.headers["Referer"]) == (
            "in=1",
            "http://a.test/",
        )
        return (200, MP4, clip.read_bytes()) if is_from_page else (403, {}, "")

    web.pages["http://a.test/"] = 200, {"Set-Cookie": "in=1; HttpOnly"}, f"<button>x</button>{page}"
    web.pages["http://a.test/a.mp4"] = film
    driver.visit("http://a.test/")
    if "Audio" in page:
        driver.point_at("button")
        driver.script(page[8:-9])
    driver.await_event("media", action="unsupported", url="http://a.test/a.mp4")
    driver.click(driver.browser.offer.buttons[0])
    driver.await_event("media", action="play", player="app", tab=2)
    assert driver.events("obstacle") == []
    assert not driver.browser.offer.isVisible()


@pytest.mark.parametrize(
    "script",
    [
        "MediaSource.isTypeSupported(type)",
        "source = new MediaSource(); source.onsourceopen = () => source.addSourceBuffer(type);"
        "document.querySelector('video').src = URL.createObjectURL(source)",
    ],
)
def test_a_page_that_needs_media_source_is_resolved(driver, web, clip, script):
    web.pages["http://a.test/"] = f"""<video></video>
        <meta property="og:video" content="http://a.test/a.mp4">
        <meta property="og:video:type" content="video/mp4">
        <script>type = 'video/mp4; codecs="avc1.640028"'; {script}</script>"""
    web.pages["http://a.test/a.mp4"] = 200, MP4, clip.read_bytes()
    driver.visit("http://a.test/")
    driver.await_event("media", action="unsupported", url="http://a.test/")
    driver.click(driver.browser.offer.buttons[0])
    driver.await_event("media", action="play", player="app")


def test_media_that_the_engine_plays_is_logged_and_a_break_stops_it(driver, web, tmp_path):
    film = make_clip(tmp_path / "a.webm", seconds=8, video="libvpx-vp9", audio="libopus")
    web.pages["http://a.test/a.webm"] = 200, {"Accept-Ranges": "bytes"}, film.read_bytes()
    web.pages[
        "http://a.test/"
    ] = """<video muted autoplay><source src="/gone"><source src="/a.webm"></video>
        <script>MediaSource.isTypeSupported('video/mp4; codecs="avc1.640028"')</script>"""
    driver.visit("http://a.test/")
    driver.await_event("media", action="play", player="page", url="http://a.test/a.webm")
    driver.script("document.querySelector('video').currentTime = 1")
    driver.await_event("media", action="seek")
    driver.qtbot.wait(2700)  # Past the check on pages that ask for H.264.
    assert not driver.browser.offer.isVisible()
    driver.click(driver.desk.header.take_break)
    driver.await_event("media", action="pause")


def test_a_silent_film_counts_as_playing_only_while_it_is_there(driver, web, tmp_path):
    film = make_clip(tmp_path / "a.webm", seconds=8, video="libvpx-vp9", audio="libopus")
    web.pages["http://b.test/a.webm"] = 200, {"Accept-Ranges": "bytes"}, film.read_bytes()
    web.pages["http://b.test/"] = '<video muted autoplay src="/a.webm"></video>'
    web.pages["http://a.test/"] = '<iframe src="http://b.test/"></iframe>'
    driver.visit("http://a.test/")
    driver.wait(lambda: driver.browser.is_playing)
    driver.script("document.querySelector('iframe').remove()")
    driver.qtbot.waitUntil(lambda: not driver.browser.is_playing, timeout=8000)


def test_the_player_sends_a_cookie_as_the_site_set_it(driver, web, clip):
    cookie = "city=北京".encode().decode("latin-1")
    web.pages["http://a.test/"] = 200, {"Set-Cookie": cookie}, '<video src="/a.mp4"></video>'
    web.pages["http://a.test/a.mp4"] = 200, MP4, clip.read_bytes()
    driver.visit("http://a.test/")
    driver.await_event("media", action="unsupported")
    driver.click(driver.browser.offer.buttons[0])
    driver.await_event("media", action="play", player="app")
    assert web.headers["http://a.test/a.mp4"]["Cookie"] == cookie
