"""The demo's small web, with a search engine, served on loopback."""

import re
import threading
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import Template
from urllib.parse import parse_qs, urlsplit

from baseliner.locations import shipped

HOST = "demo.localhost"
"""Chromium resolves this itself, and never sends it to a proxy."""
_FOLDER = shipped("study_config", "demo", "site")


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"\w{2,}", text.casefold())]


def _title_of(body: str) -> str:
    return body.partition("<h1>")[2].partition("</h1>")[0]


class Site(ThreadingHTTPServer):
    def __init__(self, port: int):
        super().__init__(("127.0.0.1", port), _Handler)
        self.pages = {
            f"/{path.stem}": path.read_text(encoding="utf-8")
            for path in sorted(_FOLDER.glob("pages/*.html"))
        }
        self.documents = {f"/{path.name}": path.read_bytes() for path in _FOLDER.glob("*.pdf")}
        self._layout = Template((_FOLDER / "layout.html").read_text(encoding="utf-8"))
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server_port}"

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def render(self, body: str, query: str = "") -> bytes:
        page = self._layout.substitute(title=_title_of(body), body=body, query=escape(query))
        return page.encode()

    def search(self, query: str) -> str:
        texts = {path: _words(re.sub(r"<[^>]+>", " ", body)) for path, body in self.pages.items()}
        scores = dict.fromkeys(texts, 0.0)
        for word in set(_words(query)):
            holders = [path for path, words in texts.items() if word in words]
            for path in holders:  # A rare word says more than a common one.
                scores[path] += (1 + (word in _words(_title_of(self.pages[path])))) / len(
                    holders
                ) ** 2
        found = sorted(filter(scores.__getitem__, scores), key=scores.__getitem__, reverse=True)
        items = "".join(
            f'<li><a href="{path}">{_title_of(self.pages[path])}</a>'
            f"<p>{self.pages[path].partition('<p>')[2].partition('</p>')[0]}</p></li>"
            for path in found[:6]
        )
        nothing = '<p>Nothing found. Try other words, or the <a href="/">front page</a>.</p>'
        return f"<h1>Search: {escape(query)}</h1>" + (f"<ol>{items}</ol>" if items else nothing)


class _Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        site, url = self.server, urlsplit(self.path)
        path = "/index" if url.path == "/" else url.path
        if path in site.documents:
            self._send(site.documents[path], "application/pdf")
        elif path in site.pages:
            self._send(site.render(site.pages[path]))
        elif path == "/search":
            query = parse_qs(url.query).get("q", [""])[0]
            self._send(site.render(site.search(query), query))
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, content: bytes, kind: str = "text/html; charset=utf-8") -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *message: object) -> None:
        """Requests do not belong in the terminal."""
