"""A copy of the engine's cookies for the player, and the cookies that keep AI answers off."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtNetwork import QNetworkCookie
from PySide6.QtWebEngineCore import QWebEngineCookieStore

from baseliner.media import Cookie
from baseliner.policy import Switch


def stored_cookies(storage: Path) -> list[Cookie]:
    """Call this before the engine opens the file. Qt's loadAllCookies() reports nothing."""
    path = storage / "Cookies"
    query = "SELECT name, value, host_key, path, is_secure FROM cookies"
    if path.is_file():
        # After a change of language, the engine before may still be writing it.
        with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=2)) as database:
            return [Cookie._make((*row[:4], bool(row[4]))) for row in database.execute(query)]
    return []


class Cookies(QObject):
    def __init__(self, store: QWebEngineCookieStore, stored: list[Cookie]):
        super().__init__(store)
        self._store = store
        self._jar = {_key(each): each for each in stored}
        self._pinned: list[Cookie] = []
        store.cookieAdded.connect(self._on_added)
        store.cookieRemoved.connect(lambda cookie: self._jar.pop(_key(_plain(cookie)), None))

    @property
    def all(self) -> tuple[Cookie, ...]:
        return tuple(self._jar.values())

    def pin(self, switches: Sequence[Switch]) -> None:
        self._pinned = [
            Cookie(name, value, f".{host}", "/", False)
            for switch in switches
            for host in switch.hosts
            for name, value in switch.cookies.items()
        ]
        for pinned in self._pinned:
            cookie = QNetworkCookie(pinned.name.encode(), pinned.value.encode())
            cookie.setDomain(pinned.domain)
            cookie.setPath(pinned.path)
            self._set(cookie)

    def _on_added(self, cookie: QNetworkCookie) -> None:
        added = _plain(cookie)
        self._jar[_key(added)] = added
        for pinned in self._pinned:
            is_same = added.name == pinned.name and f".{added.domain}".endswith(pinned.domain)
            if is_same and added.value != pinned.value:  # The site's own settings page did that.
                restored = QNetworkCookie(cookie)
                restored.setValue(pinned.value.encode())
                self._set(restored)

    def _set(self, cookie: QNetworkCookie) -> None:
        origin = QUrl(f"https://{cookie.domain().lstrip('.')}/")
        if not cookie.domain().startswith("."):
            # Or Qt would widen it to subdomains, beside the one that is there.
            cookie.setDomain("")
        self._store.setCookie(cookie, origin)


def _plain(cookie: QNetworkCookie) -> Cookie:
    name, value = (
        bytes(each.data()).decode(errors="surrogateescape")
        for each in (cookie.name(), cookie.value())
    )
    return Cookie(name, value, cookie.domain(), cookie.path(), cookie.isSecure())


def _key(cookie: Cookie) -> tuple[str, str, str]:
    return cookie.domain, cookie.path, cookie.name
