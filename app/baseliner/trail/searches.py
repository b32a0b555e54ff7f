"""Reading the search, if any, out of an address."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from baseliner.policy import Address, Engine
from baseliner.trail.privacy import QUERY_NAMES

# Sites whose result pages, or whose query parameter, the general rule would miss.
_ODD_ONES = (
    (re.compile(r"(^|\.)(yandex\.[\w.]+|ya\.ru)/(\w+/)?search"), "text"),
    (re.compile(r"(^|\.)search\.yahoo\.[\w.]+/search"), "p"),
    (re.compile(r"(^|\.)amazon\.[\w.]+/s$"), "k"),
)
_IN_PATH = re.compile(r"(?:^|\.)(?:google\.[\w.]+/maps|douyin\.com)/search/([^/]+)")
# Their `q` holds the address that they send on to.
_FORWARDERS = re.compile(r"/(url|redirect|link|sorry/index)$")
_GOOGLE_KINDS = {"2": "images", "isch": "images", "7": "videos", "vid": "videos", "nws": "news"}
_KINDS = re.compile(r"\b(image|video|map|scholar|news|book)s?\b")


class Search(NamedTuple):
    engine: str
    """The site's host."""
    vertical: str
    query: str


def search_of(url: str, engines: Iterable[Engine] = ()) -> Search | None:
    try:
        address = Address.parse(url)
    except ValueError:
        return None
    if not address.host:
        return None
    place, parameters = address.host + address.path, dict(address.parameters)
    names = [name for pattern, name in _ODD_ONES if pattern.search(place)]
    for own in (Address.parse(engine.url) for engine in engines):
        if own[1:3] == address[1:3]:
            names += [name for name, value in own.parameters if "{query}" in value]
    lowered = {name.lower(): value for name, value in parameters.items()}
    candidates = [parameters.get(name, "") for name in names]
    # A bare `s` is as often a share code as WordPress's search.
    candidates += [lowered.get(name, "") for name in QUERY_NAMES if name != "s" or place[-1] == "/"]
    if found := _IN_PATH.search(place):
        candidates.insert(0, unquote(found[1].replace("+", " ")))
    query = next(filter(str.strip, candidates), "").strip()
    if not query or _FORWARDERS.search(address.path):
        return None
    return Search(address.host.removeprefix("www."), _vertical(place, parameters), query)


def _vertical(place: str, parameters: dict[str, str]) -> str:
    if kind := _GOOGLE_KINDS.get(parameters.get("tbm") or parameters.get("udm", "")):
        return kind
    found = _KINDS.search(f"{place} {parameters.get('ia', '')}")
    if not found:
        return "web"
    return found[1] if found[1] in ("scholar", "news") else f"{found[1]}s"
