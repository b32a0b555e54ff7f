"""From what the browser saw to what the journal keeps."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from baseliner.journal import Kind
from baseliner.policy import Engine
from baseliner.trail.allowance import Allowance
from baseliner.trail.privacy import QUERY_NAMES, is_sign_in, without_secrets
from baseliner.trail.searches import Search, search_of
from baseliner.trail.sites import site_of

MAX_TEXT, MAX_SELECTION = 500, 5000
BURST, PER_SECOND = 60, 0.5
"""How many events of one sort a tab may cause, and how fast that allowance refills."""
_MAX_RETITLES = 5
_RETURNS = ("history", "reload", "restored")
# A page can cause these without end. The others need the participant.
_LIMITED = {
    *(Kind.NAVIGATION, Kind.PAGE_SHOWN, Kind.PAGE_LOADED, Kind.LOAD_FAILED, Kind.SEARCH),
    *(Kind.BLOCKED, Kind.FLAGGED, Kind.MEDIA, Kind.SCROLL),
}


@dataclass
class _Tab:
    url: str = ""
    cause: str = ""
    n_titles: int = 0
    search: Search | None = None


class Trail:
    """Every browsing event of one attempt passes through here."""

    def __init__(self, engines: Sequence[Engine], clock: Callable[[], float] = time.monotonic):
        self._engines, self._clock = engines, clock
        self._tabs: dict[object, _Tab] = defaultdict(_Tab)
        self._typed: dict[str, tuple[str, str]] = {}
        self._held: dict[object, dict[str, object]] = {}
        self._allowances: dict[tuple[object, ...], Allowance] = {}
        self._skipped: dict[tuple[object, ...], int] = {}

    @property
    def holds_back(self) -> bool:
        return bool(self._held)

    def keep_out(self, key: str, name: str, value: str) -> None:
        """What a field now holds. Its form may put that in an address, on any host."""
        if name.lower() not in QUERY_NAMES:
            self._typed[key] = name, value

    def held_back(self) -> Iterator[tuple[Kind, dict[str, object]]]:
        """After a flood of addresses, the one at which each tab has come to rest."""
        for data in list(self._held.values()):
            yield from self._within_rate([(Kind.PAGE_SHOWN, data)])

    def note(
        self, kind: Kind, seen: Mapping[str, object]
    ) -> Iterator[tuple[Kind, dict[str, object]]]:
        """The events to record for one thing that was seen: none, itself, or more."""
        # A pin is given on purpose, and is no evidence without its parameters.
        typed = set() if kind == Kind.PINNED else set(self._typed.values())
        return self._within_rate(self._with_consequences(kind, self._fit_to_keep(seen, typed)))

    def _within_rate(
        self, events: Iterable[tuple[Kind, dict[str, object]]]
    ) -> Iterator[tuple[Kind, dict[str, object]]]:
        for kind, data in events:
            if kind in (Kind.PAGE_SHOWN, Kind.TAB_CLOSED):
                self._held.pop(data["tab"], None)
            if kind not in _LIMITED or self._is_within_rate(kind, data):
                yield kind, data
            elif kind == Kind.PAGE_SHOWN:
                self._held[data["tab"]] = data

    def _fit_to_keep(
        self, seen: Mapping[str, object], typed: set[tuple[str, str]]
    ) -> dict[str, object]:
        data = dict(seen)
        for key, value in seen.items():
            if isinstance(value, str):
                limit = MAX_SELECTION if key == "selection" else MAX_TEXT
                is_address = key in ("url", "link")
                data[key] = without_secrets(value, typed) if is_address else value[:limit]
        # A page without a title is given its address as one, secrets and all.
        title, url = seen.get("title"), seen.get("url")
        if isinstance(title, str) and isinstance(url, str) and _is_address(title, url):
            data["title"] = ""
        return data

    def _with_consequences(
        self, kind: Kind, data: dict[str, object]
    ) -> Iterator[tuple[Kind, dict[str, object]]]:
        number = data.get("tab")
        tab = self._tabs[number]
        if kind == Kind.PAGE_SHOWN:
            tab.n_titles = tab.n_titles + 1 if data["url"] == tab.url else 0
            if tab.n_titles > _MAX_RETITLES:  # Some titles blink.
                return
        elif kind == Kind.CLICK and is_sign_in(tab.url):
            data["text"] = ""
        yield kind, data
        match kind, data:
            case Kind.PAGE_SHOWN, {"url": str(url)} if url != tab.url:
                before, tab.url, tab.search = tab.search, url, search_of(url, self._engines)
                if tab.search and tab.search != before and tab.cause not in _RETURNS:
                    query = tab.search.query[:MAX_TEXT]
                    yield Kind.SEARCH, {"tab": number, **tab.search._asdict(), "query": query}
            case Kind.CLICK, {"link": str(link), "text": text} if tab.search and site_of(link):
                onward = search_of(link, self._engines)
                # Not the next page of results, nor another kind of search.
                if not onward or onward.engine != tab.search.engine:
                    asked = {"engine": tab.search.engine, "query": tab.search.query[:MAX_TEXT]}
                    yield Kind.RESULT_CLICKED, {"tab": number, **asked, "url": link, "text": text}
            case Kind.NAVIGATION, {"cause": str(cause)} if cause != "redirect":
                tab.cause = cause
            case Kind.BLOCKED, _:
                tab.n_titles = 0
            case Kind.TAB_CLOSED, _:
                del self._tabs[number]

    def _is_within_rate(self, kind: Kind, data: dict[str, object]) -> bool:
        """A flood costs only events of its own sort, and the next one kept says how many."""
        if data.get("cause") == "typed":
            self._allowances.clear()
        sort = (data.get("tab"), kind, data.get("cause"), data.get("action"), data.get("rule"))
        if sort not in self._allowances:
            self._allowances[sort] = Allowance(BURST, PER_SECOND, self._clock)
        if self._allowances[sort].left < 1:
            self._skipped[sort] = self._skipped.get(sort, 0) + 1
            return False
        self._allowances[sort].spend(1)
        if skipped := self._skipped.pop(sort, 0):
            data["skipped"] = skipped
        return True


def _is_address(title: str, url: str) -> bool:
    place, _, _ = unquote(url).partition("://")[2].removeprefix("www.").partition("?")
    start = unquote(title).partition("://")[2] or unquote(title)
    start = start.removeprefix("www.").partition("?")[0].rstrip("/")
    # A file's title is the end of its address.
    return bool(start) and (start == place.rstrip("/") or ("?" in title and place.endswith(start)))
