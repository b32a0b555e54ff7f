import pytest
from PySide6.QtCore import QPoint, Qt

from support.studies import kit_for, make_study
from support.web import BROWSER_SETTINGS

CHANNELS = """
const url = (name) => `//${host}/${name}`;
new Image().src = url("image");
fetch(url("fetch")).catch(() => {});
navigator.sendBeacon(url("beacon"), "x");
new EventSource(url("events"));
new WebSocket("ws:" + url("socket"));
fetch(`/bounce-${host}`).catch(() => {});
new Worker(URL.createObjectURL(new Blob([`fetch("http:${url("worker")}")`])));
document.body.append(Object.assign(document.createElement("iframe"), {src: url("frame")}));
"""


@pytest.fixture
def driver(take, web, tmp_path):
    study = make_study(tmp_path, n_people=1, per_task=1, settings=BROWSER_SETTINGS)
    driver = take(kit_for(study))
    driver.start()
    return driver


def redirect(url):
    return 302, {"Location": url}, ""


def click_the_page(driver):
    driver.wait(lambda: driver.script("innerHeight") > 100)
    driver.qtbot.wait(300)  # Chromium drops input until it has drawn the page.
    target = driver.browser.tab.view.focusProxy()
    driver.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=QPoint(50, 50))


def test_no_request_from_a_page_reaches_a_blocked_host(driver, web):
    for host in ("llm.test", "open.test"):
        web.pages[f"http://page.test/bounce-{host}"] = redirect(f"http://{host}/redirect")
    driver.visit("http://page.test/")
    for host in ("llm.test", "open.test"):
        driver.script(f"((host) => {{{CHANNELS}}})('{host}')")
    # The same requests, made later, do reach an ordinary host.
    names = ("image", "fetch", "beacon", "events", "socket", "redirect", "worker", "frame")
    driver.wait(lambda: {f"http://open.test/{name}" for name in names} <= set(web.requests))
    assert "http://page.test/bounce-llm.test" in web.requests
    assert "llm.test" not in web.hosts


def test_a_redirect_to_a_blocked_host_shows_why(driver, web):
    web.pages["http://short.test/"] = redirect("http://chat.llm.test/")
    driver.type_address("http://short.test/")
    driver.wait(driver.browser.tab.notice.isVisible)
    assert driver.events("blocked") == [{"tab": 1, "url": "http://chat.llm.test/", "rule": "study"}]
    assert web.hosts == {"short.test"}


def test_local_addresses_and_files_are_blocked(driver, web, tmp_path):
    for address in (f"127.0.0.1:{web.server_port}", tmp_path.as_uri()):
        driver.type_address(address)
    assert [each["rule"] for each in driver.events("blocked")] == ["local", "not-web"]
    assert web.requests == []


def test_a_search_is_rewritten_before_it_is_sent(driver, web):
    driver.visit("http://www.google.test/search?q=owl")
    searches = [url for url in web.requests if "/search" in url]
    assert searches == ["http://www.google.test/search?q=owl&udm=14"]


def test_every_kind_of_navigation_is_logged(driver, web):
    web.pages["http://a.test/"] = '<a href="/hop">on</a>'
    web.pages["http://a.test/hop"] = redirect("http://b.test/")
    driver.visit("http://a.test/")
    driver.follow("on")
    driver.script("history.pushState(null, '', '/inner')")
    driver.wait(lambda: driver.browser.tab.address.endswith("/inner"))
    driver.visit("http://c.test/")
    driver.loading(driver.browser.tab.back)
    assert [(each["cause"], each["url"]) for each in driver.events("navigation")] == [
        ("typed", "http://a.test/"),
        ("link", "http://a.test/hop"),
        ("redirect", "http://b.test/"),
        ("in_page", "http://b.test/inner"),
        ("typed", "http://c.test/"),
        ("history", "http://b.test/inner"),
    ]


@pytest.mark.parametrize(("host", "is_open"), [("other.test", True), ("llm.test", False)])
def test_a_link_to_a_new_window_opens_a_guarded_tab(driver, web, host, is_open):
    style = "display: block; height: 100vh"
    web.pages["http://a.test/"] = f'<a href="http://{host}/" target="_blank" style="{style}">x</a>'
    driver.visit("http://a.test/")
    click_the_page(driver)
    kind = "page_loaded" if is_open else "blocked"
    driver.wait(lambda: [each for each in driver.events(kind) if each["tab"] == 2])
    assert (host in web.hosts, driver.browser.tab.notice.isVisible()) == (is_open, not is_open)
    driver.browser.close_tab(driver.browser.tab)
    assert driver.browser.address.text() == "http://a.test/"


def test_a_page_cannot_take_the_keyboard(driver, web):
    script = "alert('a'); confirm('b'); prompt('<b>c'); window.open('http://ad.test/')"
    web.pages["http://a.test/"] = f"<script>{script}</script>"
    driver.visit("http://a.test/")
    assert driver.browser.messages.message.text() == "A page says: <b>c"
    assert (len(driver.browser.tabs), web.hosts) == (1, {"a.test"})


def test_cookies_outlast_a_task_and_history_does_not(driver, web):
    web.pages["http://a.test/set"] = 200, {"Set-Cookie": "consent=yes; Max-Age=9999"}, "ok"
    driver.visit("http://a.test/set")
    driver.answer("done")
    driver.rate(1)
    driver.start()
    driver.visit("http://a.test/")
    assert driver.script("document.cookie") == "consent=yes"
    assert not driver.browser.tab.can_go_back


def test_a_download_is_kept_with_its_task(driver, web, tmp_path):
    web.pages["http://a.test/data"] = (
        200,
        {"Content-Disposition": "attachment; filename=a.txt"},
        "1",
    )
    for expected in (["a.txt"], ["2-a.txt", "a.txt"]):
        driver.type_address("http://a.test/data")
        driver.wait(
            lambda names=expected: sorted(p.name for p in tmp_path.rglob("task-1/*.txt")) == names
        )
    assert driver.events("download")[0] == {"url": "http://a.test/data", "name": "a.txt"}
    assert driver.browser.tab.start_page.isVisible()
