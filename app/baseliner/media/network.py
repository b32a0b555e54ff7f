"""yt-dlp's urllib handler, made to ask the guard at every hop and to bound what it holds."""

import http.client
import http.cookiejar
import urllib.request
import zlib
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, urlsplit

from yt_dlp.cookies import YoutubeDLCookieJar
from yt_dlp.networking import _urllib
from yt_dlp.networking.exceptions import RequestError

from baseliner.media.guard import Guard
from baseliner.media.values import TOO_LARGE, Cookie, UnplayableError

MAX_PAGE_BYTES = 32 * 2**20


class _BoundedResponse(http.client.HTTPResponse):
    def read(self, amt: int | None = None) -> bytes:
        if amt is not None:
            return super().read(amt)
        return _within_limit(super().read(MAX_PAGE_BYTES + 1))


def _within_limit(body: bytes) -> bytes:
    if len(body) > MAX_PAGE_BYTES:
        raise UnplayableError(TOO_LARGE)
    return body


def _inflate(body: bytes, window: int) -> bytes:
    return _within_limit(zlib.decompressobj(window).decompress(body, MAX_PAGE_BYTES + 1))


class _GuardedHttp(_urllib.HTTPHandler):  # type: ignore[misc]
    def __init__(self, guard: Guard, **options: Any):
        super().__init__(**options)
        self._guard = guard

    def default_open(self, request: urllib.request.Request) -> None:
        """urllib calls this first for any scheme, and again for each redirect."""
        self._guard.check(request.full_url)

    def do_open(self, create: Callable[..., Any], request: Any, **options: Any) -> Any:
        def create_watched(*arguments: Any, **keywords: Any) -> Any:
            connection = create(*arguments, **keywords)
            connection.response_class = _BoundedResponse
            send = connection.send

            def send_watched(data: bytes) -> None:
                if connection.sock is None:
                    connection.connect()
                self._guard.watch(connection.sock)
                send(data)

            connection.send = send_watched
            return connection

        return super().do_open(create_watched, request, **options)

    def gz(self, body: bytes) -> bytes:
        return _inflate(body, zlib.MAX_WBITS | 16)

    def deflate(self, body: bytes) -> bytes:
        try:
            return _inflate(body, -zlib.MAX_WBITS)
        except zlib.error:
            return _inflate(body, zlib.MAX_WBITS)


class GuardedRH(_urllib.UrllibRH):  # type: ignore[misc]
    _SUPPORTED_URL_SCHEMES = None  # So that the guard is the one to refuse, and logs it.

    def __init__(self, guard: Guard, **options: Any):
        super().__init__(**options)
        self._guard = guard

    def _create_instance(
        self, proxies: Any, cookiejar: Any, legacy_ssl_support: bool | None = None
    ) -> urllib.request.OpenerDirector:
        opener = urllib.request.OpenerDirector()
        opener.addheaders = []
        for handler in (
            _urllib.ProxyHandler(proxies),
            _GuardedHttp(self._guard, context=self._make_sslcontext(legacy_ssl_support)),
            urllib.request.HTTPCookieProcessor(cookiejar),
            urllib.request.HTTPDefaultErrorHandler(),
            urllib.request.HTTPErrorProcessor(),
            _urllib.RedirectHandler(),
        ):
            opener.add_handler(handler)
        return opener

    def _send(self, request: Any) -> Any:
        try:
            return super()._send(request)
        except UnplayableError as error:
            # In this form an extractor can go on without a request that it does not need.
            raise RequestError(cause=error) from error


def cookie_jar(cookies: Iterable[Cookie]) -> Any:
    jar = YoutubeDLCookieJar()
    policy = http.cookiejar.DefaultCookiePolicy
    # By default Python sends a host's own cookies to its subdomains too.
    jar.set_policy(policy(strict_ns_domain=policy.DomainStrictNonDomain))
    for name, value, domain, path, secure in cookies:
        is_shared = domain.startswith(".")
        jar.set_cookie(
            http.cookiejar.Cookie(
                version=0,
                name=_as_header(name),
                value=_as_header(value),
                port=None,
                port_specified=False,
                domain=domain if "." in domain else f"{domain}.local",  # As cookiejar names it.
                domain_specified=is_shared,
                domain_initial_dot=is_shared,
                path=path or "/",
                path_specified=True,
                secure=secure,
                expires=None,
                discard=True,
                comment=None,
                comment_url=None,
                rest={},
            )
        )
    return jar


def _as_header(text: str) -> str:
    """Browsers send UTF-8, and http.client encodes headers as Latin-1."""
    return text.encode(errors="surrogateescape").decode("latin-1")


def with_login(proxy: str, login: tuple[str, str]) -> str:
    parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    credentials = ":".join(quote(part, safe="") for part in login)
    return parts._replace(netloc=f"{credentials}@{parts.netloc.rpartition('@')[2]}").geturl()
