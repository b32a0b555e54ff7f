"""What the browser records, and what it never does."""

import json
import time
from functools import partial

import cv2
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QToolButton

from baseliner.collection import collect
from baseliner.journal import visits_of
from baseliner.trail.keeper import BURST
from support.studies import kit_for
from support.web import redirect

TALL = """<body style="margin: 0">
<div style="height: 4000px; background: repeating-linear-gradient(red, blue 470px)">"""


def whole_journal(driver):
    return str(driver.sitting.journal.snapshot().events)


def test_every_kind_of_navigation_is_logged(driver, web):
    web.pages["http://a.test/"] = '<a href="/hop">on</a>'
    web.pages["http://a.test/hop"] = redirect("http://b.test/")
    driver.visit("http://a.test/")
    driver.loading(lambda: driver.point_at("a"))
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
    events = [each for each in driver.sitting.journal.snapshot().events if each.assignment_id]
    assert [(visit.cause, visit.url, visit.title) for visit in visits_of(events)][1:] == [
        ("link", "http://b.test/", "Some page"),
        ("in_page", "http://b.test/inner", "Some page"),
        ("typed", "http://c.test/", "Some page"),
        ("history", "http://b.test/inner", "Some page"),
    ]


def test_a_search_and_the_result_that_was_clicked(driver, web):
    web.pages["http://search.test/find"] = '<a href="http://owls.test/barn"><b>Barn</b> owls</a>'
    driver.visit("barn owl")
    driver.loading(lambda: driver.point_at("b"))
    asked = {"tab": 1, "engine": "search.test", "query": "barn owl"}
    assert driver.events("search") == [asked | {"vertical": "web"}]
    assert driver.events("result_clicked") == [
        asked | {"url": "http://owls.test/barn", "text": "Barn owls"}
    ]


def test_scrolling_copying_and_pasting(driver, web):
    web.pages["http://a.test/"] = f"{TALL}<p>founded in 1902</p><input></div>"
    driver.visit("http://a.test/")
    driver.wait(lambda: driver.point_at("p") or driver.events("click"))
    driver.qtbot.wait(300)  # A click that is still on its way would undo the selection.
    driver.script("getSelection().selectAllChildren(document.querySelector('p'))")
    driver.press("Ctrl+C")
    assert driver.await_event("copy") == {"tab": 1, "length": 15, "text": "founded in 1902"}
    QApplication.clipboard().setText("my address")
    driver.point_at("input")
    driver.wait(lambda: driver.script("document.activeElement.tagName") == "INPUT")
    driver.press("Ctrl+V")
    assert driver.await_event("paste") == {"tab": 1, "length": 10}
    driver.script("scrollTo(0, 9999)")
    driver.await_event("scroll", depth=100)
    assert "my address" not in whole_journal(driver)


def test_failures_are_logged_with_how_long_they_took(driver, web):
    web.pages["http://a.test/gone"] = lambda _: (time.sleep(0.2), (404, {}, "<p>Not here</p>"))[1]
    web.pages["http://a.test/slow"] = lambda _: time.sleep(2)
    driver.type_address("http://a.test/gone")
    assert driver.await_event("load_failed", error="HTTP 404")["ms"] >= 200
    assert driver.browser.tab.notice is None
    driver.type_address("http://a.test/slow")
    driver.wait(lambda: "http://a.test/slow" in web.requests)
    driver.browser.commands.stop.trigger()
    driver.await_event("load_failed", url="http://a.test/slow", error="stopped")


def test_what_is_typed_into_a_form_stays_out_of_the_journal(driver, web):
    fields = '<input name="who"><input name="key" type="password"><input name="q">'
    web.pages["http://a.test/"] = f'<form action="/done">{fields}</form>'
    web.pages["http://a.test/done"] = "no title"
    driver.visit("http://a.test/")

    def focus(name):
        """On a busy machine Chromium can still drop a first click."""
        driver.point_at(f"[name={name}]")
        return driver.script("document.activeElement.name") == name

    for name, text in (("who", "Ada"), ("key", "hunter2"), ("q", "owls")):
        driver.wait(partial(focus, name))
        driver.qtbot.keyClicks(driver.page_input, text)
        driver.wait(lambda text=text: driver.script("document.activeElement.value") == text)
    driver.loading(lambda: driver.script("document.forms[0].submit()"))
    assert "http://a.test/done?who=Ada&key=hunter2&q=owls" in web.requests
    assert driver.events("page_loaded")[-1]["url"] == "http://a.test/done?who=&key=&q=owls"
    assert "Ada" not in whole_journal(driver)
    assert "hunter2" not in whole_journal(driver)


def test_a_page_can_neither_forge_nor_suppress_events(driver, web):
    forged = json.dumps({"kind": "copy", "text": "forged", "length": 6})
    web.pages["http://a.test/"] = f"""<button>real</button><script>
        const heard = [];
        for (const name of ["debug", "log"]) {{
            console[name]('{forged}');
            console[name] = (text) => heard.push(text);
        }}
        addEventListener("click", (event) => event.stopImmediatePropagation(), true);
        JSON.stringify = EventTarget.prototype.addEventListener = null;
        document.querySelector("button").click();
        document.dispatchEvent(new ClipboardEvent("copy"));
    </script>"""
    driver.visit("http://a.test/")
    driver.qtbot.wait(300)
    driver.qtbot.mouseClick(
        driver.page_input, Qt.MouseButton.LeftButton, pos=driver.page_input.rect().center()
    )
    driver.await_event("click")
    assert (len(driver.events("click")), driver.events("copy")) == (1, [])
    assert driver.script("heard.length + typeof baseliner") == "0undefined"


def test_rewriting_the_document_does_not_shake_off_the_observer(driver, web):
    driver.visit("http://a.test/")
    stop = "addEventListener('click', (event) => event.stopImmediatePropagation(), true)"
    driver.script(
        f"document.open(); {stop}; document.write('<button>new</button>'); document.close()"
    )
    driver.point_at("button")
    driver.await_event("click")


def test_clicks_are_seen_in_foreign_frames_and_under_a_strict_policy(driver, web):
    web.pages["http://a.test/"] = (
        200,
        {"Content-Security-Policy": "sandbox; script-src 'none'"},
        '<iframe src="http://b.test/" frameborder="0"></iframe>',
    )
    web.pages["http://b.test/"] = '<body style="margin: 0"><button>inside</button>'
    driver.visit("http://a.test/")
    driver.point_at("iframe")
    assert driver.await_event("click") == {
        "tab": 1,
        "element": "button",
        "text": "inside",
        "link": "",
    }


def test_a_page_cannot_flood_the_journal(driver, web):
    web.pages["http://a.test/"] = "<button>real</button>"
    driver.visit("http://a.test/")
    driver.script(
        "n = 0; timer = setInterval(() => n++ < 150 && history.replaceState(null, '', '/' + n), 10)"
    )
    driver.wait(lambda: driver.script("n") > 150)
    driver.point_at("button")
    driver.await_event("click")
    assert BURST <= len(driver.events("navigation")) < 100
    driver.await_event("page_shown", url="http://a.test/150")


def test_screenshots_follow_visible_change_and_reach_the_study(driver, web, tmp_path):
    web.pages["http://a.test/"] = f'{TALL}</div><iframe src="http://b.test/"></iframe>'
    web.pages["http://b.test/"] = '<input type="password">'
    driver.visit("http://a.test/")
    driver.await_event("screenshot", url="http://a.test/")
    driver.qtbot.wait(3500)  # Another look, at the same picture.
    assert len(driver.events("screenshot")) == 1
    driver.script("scrollTo(0, 200)")
    driver.wait(lambda: len(driver.events("screenshot")) == 2)
    driver.answer("done")
    driver.rate(1)
    results = driver.desk.task_list.results
    driver.click(results.pack)
    driver.wait(lambda: results.packed.text().startswith("Saved"))
    collect(driver.study, [tmp_path / "laptop" / "documents"])
    first = cv2.imread(
        str(driver.study.screenshots("P001") / driver.events("screenshot")[0]["file"])
    )
    blue, _, red = first[3, 100]
    assert (red > 200, blue < 60) == (True, True)


def test_no_screenshot_is_taken_of_a_sign_in_or_a_filled_in_form(driver, web):
    web.pages["http://a.test/account"] = f'{TALL}<input type="password">'
    web.pages["http://a.test/framed"] = f'{TALL}<iframe src="http://b.test/"></iframe>'
    web.pages["http://a.test/login"] = TALL
    web.pages["http://a.test/form"] = f"{TALL}<input>"
    late = "setTimeout(() => (document.body.innerHTML = '<input type=password>'), 200)"
    web.pages["http://b.test/"] = f"<body><script>{late}</script>"
    web.pages["http://a.test/shadow"] = (
        f'{TALL}<p><template shadowrootmode="open"><input type="password"></template></p>'
    )
    for page in ("account", "framed", "shadow", "login"):
        driver.visit(f"http://a.test/{page}")
        driver.qtbot.wait(1300)
    driver.visit("http://a.test/form")
    driver.await_event("screenshot")
    driver.point_at("input")
    driver.wait(lambda: driver.script("document.activeElement.tagName") == "INPUT")
    driver.qtbot.keyClicks(driver.page_input, "Ada")
    driver.wait(lambda: driver.script("document.querySelector('input').value") == "Ada")
    driver.script(
        "document.querySelector('div').style.background = 'linear-gradient(green, white 300px)'"
    )
    driver.qtbot.wait(3500)
    driver.visit("http://a.test/login")
    driver.loading(driver.browser.tab.back)
    driver.wait(lambda: driver.script("document.querySelector('input').value") == "Ada")
    driver.script("scrollTo(0, 200)")
    driver.qtbot.wait(1500)
    assert [each["url"] for each in driver.events("screenshot")] == ["http://a.test/form"]


def test_a_study_can_do_without_screenshots(browse, web):
    driver = browse("screenshots = false")
    web.pages["http://a.test/"] = TALL
    driver.visit("http://a.test/")
    driver.qtbot.wait(1500)
    assert driver.events("screenshot") == []


def test_pins_are_kept_until_they_are_removed(driver, take, web):
    web.pages["http://a.test/"] = "<title>Lights</title><p>built in 1902</p>"
    driver.visit("http://a.test/")
    driver.browser.commands.pin.trigger()
    driver.browser.commands.pin.trigger()
    driver.script("getSelection().selectAllChildren(document.querySelector('p'))")
    driver.wait(driver.browser.tab.page.hasSelection)
    driver.press("Ctrl+D")
    driver = take(kit_for(driver.study))
    pins = driver.panel.evidence.list
    assert pins.count() == 2
    driver.click(pins.itemWidget(pins.item(0)).findChildren(QToolButton)[1])
    assert list(driver.state.pins.values()) == [("http://a.test/", "Lights", "built in 1902")]
    assert pins.count() == 1
