"""Loading a page from a server of our own, which is also the judge of what the guard let out."""

import json
import os
import tempfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import shiboken6
from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import QWebEnginePage, qWebEngineChromiumVersion

from baseliner.doctor import Check, Status, Topic
from baseliner.language import translatable
from baseliner.policy import Policy, study_rules
from baseliner.ui.browser.web_engine import WebEngine
from baseliner.ui.doctor.waiting import wait_until

_HOST, _BLOCKED = "127.0.0.1", "/blocked"
_PAGE = b"""<!doctype html><body><script>
const tried = (thing) => new Promise((settled) => { thing.onload = thing.onerror = settled; });
Promise.allSettled([
  fetch("/blocked/fetch"),
  tried(Object.assign(new Image(), {src: "/blocked/image"})),
  tried(new WebSocket(`ws://${location.host}/blocked/socket`)),
]).then(() => fetch("/report", {method: "POST", body: JSON.stringify({
  WebGL: !!document.createElement("canvas").getContext("webgl"),
  VP9: !!document.createElement("video").canPlayType('video/webm; codecs="vp9"'),
  PDF: navigator.pdfViewerEnabled,
})}));
</script>"""


class _Site(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__((_HOST, 0), _Handler)
        self.leaks: list[str] = []
        self.abilities: dict[str, bool] = {}


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        if self.path.startswith(_BLOCKED):
            self.server.leaks.append(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(_PAGE)

    def do_POST(self) -> None:
        self.server.abilities = json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def log_message(self, *_: object, **__: object) -> None:
        pass


def probe() -> list[Check]:
    owner = QObject()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, _Site() as site:
        Thread(target=site.serve_forever, daemon=True).start()
        engine = WebEngine(Path(folder), owner)
        engine.enforce(Policy(study_rules([_HOST], [_HOST + _BLOCKED], "")), ())
        page = QWebEnginePage(engine.profile)
        page.load(QUrl(f"http://{_HOST}:{site.server_port}/"))
        wait_until(lambda: site.abilities and (engine.is_guarded or engine.problem))
        checks = [_browser(site.abilities), _guard(engine, site)]
        shiboken6.delete(page)
        engine.shut_down()
        site.shutdown()
    return checks


def _browser(abilities: dict[str, bool]) -> Check:
    version = f"Chromium {qWebEngineChromiumVersion()!s}"
    if not abilities:
        finding = translatable("The test page did not load.")
        return Check(Topic.BROWSER, Status.FAILED, finding, version)
    if lacking := [name for name, works in abilities.items() if not works]:
        finding = translatable("Pages load, but some maps, videos or documents will not show.")
        return Check(Topic.BROWSER, Status.WARNING, finding, f"{version}, no {', '.join(lacking)}")
    flags = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    if "QTWEBENGINE_DISABLE_SANDBOX" in os.environ or "--no-sandbox" in flags:
        finding = translatable("Pages load, but without the sandbox. Use an ordinary account.")
        return Check(Topic.BROWSER, Status.WARNING, finding, version)
    return Check(Topic.BROWSER, Status.OK, translatable("Pages, maps and PDFs load."), version)


def _guard(engine: WebEngine, site: _Site) -> Check:
    if site.abilities and engine.is_guarded and not site.leaks:
        return Check(Topic.GUARD, Status.OK, translatable("Blocked addresses are not reached."))
    finding = translatable("Blocking could not be shown to work. Do not begin a task.")
    return Check(Topic.GUARD, Status.FAILED, finding, engine.problem or " ".join(site.leaks))
