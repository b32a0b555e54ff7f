"""A loopback server that stands in for every host, and notes what reaches it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

BROWSER_SETTINGS = """
[browser]
engines = ["http://search.test/find?q={query}"]
block = ["llm.test"]
"""


class Web(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def chromium_flags(self):
        rules = f"MAP * 127.0.0.1:{self.server_port}, EXCLUDE demo.localhost"
        return f'--no-proxy-server --host-resolver-rules="{rules}"'

    @property
    def hosts(self):
        return {urlsplit(url).hostname for url in self.requests}

    def handle_error(self, request, address):
        """The browser hangs up whenever a tab closes."""

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = f"http://{self.headers['Host']}{self.path}"
        self.server.requests.append(url)
        page = self.server.pages.get(url.partition("?")[0], "<title>Some page</title>")
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *message):
        pass
