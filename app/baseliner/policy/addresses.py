"""Taking web addresses apart, the way a browser does."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

WEB_SCHEMES = ("http", "https", "ws", "wss")
# Names that only local networks answer, and public ones that lead back to this computer.
_LOCAL_DOMAINS = (
    *(".localhost", ".local", ".localdomain", ".lan", ".internal", ".home", ".home.arpa"),
    *(".nip.io", ".sslip.io", ".localtest.me", ".lvh.me", ".traefik.me", ".localho.st"),
)
# The engine sends nearly every address in this form, which needs no normalising.
_PLAIN = re.compile(
    r"(https?|wss?)://((?>(?:[a-z0-9_-]++\.)+)[a-z][a-z0-9-]*+)(?::\d{1,4})?"
    r"((?>(?:/(?!\.|%2[eE])[!\"$-.0->@-\[\]-~]*+)+))(?:\?([!\"$-~]*+))?(?:#|\Z)"
)
_NORMALISED = re.compile(
    r"([^:]+):(?://(?:[^/?#]*@)?(\[.*?]|[^/?#:]*)(?::\d+)?)?([^?#]*)\??([^#]*)"
)
_ARCHIVED = re.compile(r"/(?:web/[^/]+|newest|oldest|\d{4,14})/(.+)")
_ARCHIVES = ("web.archive.org", "archive.ph", "archive.is", "archive.today")


class Address(NamedTuple):
    scheme: str
    host: str
    path: str
    query: str

    @classmethod
    def parse(cls, url: str) -> "Address":
        """Raises ValueError for text that is no address."""
        if plain := _PLAIN.match(url):
            return tuple.__new__(cls, plain.groups(""))
        from ada_url import normalize_url

        found = _NORMALISED.match(normalize_url(url))
        assert found
        scheme, host, path, query = found.groups("")
        return cls(scheme, host.rstrip(".").strip("[]"), path, query)

    @classmethod
    def typed(cls, text: str) -> "Address":
        """As people write addresses, with or without the scheme."""
        has_scheme = re.match(r"\s*[a-z][a-z0-9+.-]*://", text, re.IGNORECASE)
        return cls.parse(text if has_scheme else f"https://{text.strip()}")

    @property
    def segments(self) -> tuple[str, ...]:
        return tuple(filter(None, unquote(self.path).lower().split("/")))

    @property
    def parameters(self) -> list[tuple[str, str]]:
        """Decoded, and without the empty ones."""
        pairs = [part.partition("=") for part in self.query.split("&")]
        if "%" in self.query or "+" in self.query:
            return [(unquote_plus(name), unquote_plus(value)) for name, _, value in pairs if value]
        return [(name, value) for name, _, value in pairs if value]

    def is_under(self, *domains: str) -> bool:
        return any(self.host == domain or self.host.endswith(f".{domain}") for domain in domains)


def is_local(host: str) -> bool:
    _, dot, last = host.rpartition(".")
    if not (last.isdigit() or ":" in host):
        return not dot or f".{host}".endswith(_LOCAL_DOMAINS)
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return True
    return not (getattr(number, "ipv4_mapped", None) or number).is_global


def in_any_country(host: str) -> str:
    """www.google.co.uk as www.google.*"""
    start, _, last = host.rpartition(".")
    if len(last) == 2 and start.endswith((".co", ".com")):
        start = start.rpartition(".")[0]
    return f"{start}.*"


def may_relay(host: str) -> bool:
    return host in _ARCHIVES or "translate" in host


def relayed(address: Address) -> str | None:
    """The other site's page that a translator or an archive shows at this address."""
    if address.host in _ARCHIVES:
        found = _ARCHIVED.match(address.path)
        return found and f"{re.sub(r'^https?:/+', '', unquote(found[1]))}?{address.query}"
    if address.host.endswith(".translate.goog"):
        name = address.host.removesuffix(".translate.goog")
        host = "-".join(part.replace("-", ".") for part in name.split("--"))
        query = "&".join(part for part in address.query.split("&") if not part.startswith("_x_tr_"))
        return f"{host}{address.path}?{query}"
    return next((value for name, value in address.parameters if name in ("u", "url")), None)
