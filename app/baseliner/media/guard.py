"""The policy's say over one playback, and the switch that cuts all of its connections."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit
from weakref import WeakSet

from baseliner.language import recordable
from baseliner.media.values import Blocked, BlockedError, UnplayableError
from baseliner.policy import Decision
from baseliner.policy.decide import MALFORMED

MAX_REPORTED = 20
_BLOCKED = recordable("It comes from an address that this study blocks. {reason}")
_NOT_WEB = Decision("block", "not-web", recordable("Only web addresses play here."))


def is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


class Guard:
    def __init__(self, decide: Callable[[str], Decision], report: Callable[[Blocked], object]):
        self._decide, self._report = decide, report
        self._reported: set[str] = set()
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._lock = threading.Lock()
        self.is_closed = False

    def check(self, url: str) -> None:
        self._check_open()
        decision = self._judge(url)
        if decision.action != "block":
            return
        # Any other address may be a path on this computer, or a whole file.
        url = url if is_web(url) else url.partition(":")[0][:20] + ":"
        with self._lock:
            if url not in self._reported and len(self._reported) < MAX_REPORTED:
                self._reported.add(url)
                self._report(Blocked(url, decision.rule))
        raise BlockedError(_BLOCKED.format(reason=decision.reason).strip())

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            self._check_open()
            self._sockets.add(connection)

    def close(self) -> None:
        self.is_closed = True
        self.hang_up()

    def hang_up(self) -> None:
        with self._lock:
            connections = list(self._sockets)
        for connection in connections:
            with suppress(OSError):
                # Not SSLSocket's own, which drops the TLS state under the thread that is reading.
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def _check_open(self) -> None:
        if self.is_closed:
            raise UnplayableError(recordable("The player was closed."))

    def _judge(self, url: str) -> Decision:
        if not is_web(url):
            return _NOT_WEB
        # The policy reads a backslash as a browser does. A proxy might see another host.
        return MALFORMED if "\\" in urlsplit(url).netloc else self._decide(url)
