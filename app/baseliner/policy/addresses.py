"""Taking web addresses apart."""

import hashlib
import ipaddress
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

_YOUTUBE_HOSTS = ("youtube.com", "youtube-nocookie.com")
_YOUTUBE_PLAYERS = {"shorts", "embed", "live", "v"}
_LOCAL_SUFFIXES = {"localhost", "local", "lan", "internal"}
_USER_INFO = re.compile(r"^([a-z][a-z0-9+.-]*://)[^/?#]*@", re.IGNORECASE)
_SECRET_VALUE = re.compile(
    r"([?&#;][\w.-]*(?:token|password|passwd|pwd|secret|api_?key|sessionid|signature|credential)=)"
    r"[^&#]*",
    re.IGNORECASE,
)
MAX_RECORDED_LENGTH = 4096


class Address(NamedTuple):
    scheme: str
    host: str
    path: str
    query: str

    @classmethod
    def parse(cls, url: str) -> "Address":
        """Raises ValueError for text that is no address."""
        parts = urlsplit(url.strip())
        host = (parts.hostname or "").rstrip(".")
        if not host.isascii():
            host = host.encode("idna").decode().rstrip(".")
        return cls(parts.scheme, host, parts.path, parts.query)

    @property
    def segments(self) -> tuple[str, ...]:
        return tuple(part for part in unquote(self.path).lower().split("/") if part)

    @property
    def parameters(self) -> list[tuple[str, str]]:
        return parse_qsl(self.query)

    def is_under(self, *domains: str) -> bool:
        return any(self.host == domain or self.host.endswith(f".{domain}") for domain in domains)

    @property
    def is_local(self) -> bool:
        _, dot, last = self.host.rpartition(".")
        if not (last.isdigit() or ":" in self.host):
            return not dot or last in _LOCAL_SUFFIXES
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return True


def source_key(url: str) -> str | None:
    """One name for the usual spellings of a video's address; None if the text is no address."""
    try:
        address = Address.parse(url if "://" in url else f"https://{url.strip()}")
    except ValueError:
        return None
    if "." not in address.host or " " in address.host:
        return None
    segments = [part for part in address.path.split("/") if part]
    if address.host == "youtu.be" and segments:
        return f"youtube:{segments[0]}"
    if address.is_under(*_YOUTUBE_HOSTS):
        if len(segments) > 1 and segments[0] in _YOUTUBE_PLAYERS:
            return f"youtube:{segments[1]}"
        if video := dict(address.parameters).get("v"):
            return f"youtube:{video}"
    if address.is_under("bilibili.com") and (found := re.search(r"\bBV\w{10}\b", url)):
        return f"bilibili:{found[0]}"
    if not segments and not address.query:
        return None  # A bare site names no video.
    return f"{address.host.removeprefix('www.')}/{'/'.join(segments)}?{address.query}"


def source_hash(url: str, salt: str) -> str | None:
    """How a kit names an address to block without giving it away."""
    key = source_key(url)
    return key and hashlib.blake2b(f"{salt}{key}".encode(), digest_size=16).hexdigest()


def without_secrets(url: str) -> str:
    """The address as it may be recorded: no sign-in details, and no `data:` page's content."""
    if url.startswith("data:"):
        return "data:"
    return _SECRET_VALUE.sub(r"\1", _USER_INFO.sub(r"\1", url)[:MAX_RECORDED_LENGTH])
