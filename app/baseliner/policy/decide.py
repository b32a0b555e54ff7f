"""The decision on one address."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from baseliner.language import recordable
from baseliner.policy.addresses import WEB_SCHEMES, Address, is_local, may_relay, relayed
from baseliner.policy.chats import Sign, judge_request
from baseliner.policy.index import Index, Matcher
from baseliner.policy.rules import STUDY_ALLOWS, Rule, mask
from baseliner.policy.sources import hash_key, source_keys

# These never reach the network. The PDF viewer is an extension that loads from qrc.
_INTERNAL_SCHEMES = {"about", "blob", "data", "javascript", "chrome-extension", "qrc"}
_MAX_RELAYS = 4


class Decision(NamedTuple):
    action: Literal["allow", "block", "rewrite"]
    rule: str = ""
    reason: str = ""
    target: str = ""
    flagged: bool = False
    """It loads, but the coordinator should know."""


ALLOW = Decision("allow")
SOURCE = Decision("block", "source-video", recordable("It is this task's own video."))
CHAT = Decision("block", "ai-chat", recordable("It has answered like an AI chat."))
MALFORMED = Decision("block", "malformed", recordable("It is not a valid web address."))
_NOT_WEB = Decision(
    "block", "not-web", recordable("Only web pages open here, not files or other programs.")
)
_LOCAL = Decision("block", "local", recordable("It is on this computer or its local network."))


class _Site(NamedTuple):
    narrow: list[Matcher]
    """Rules that need a look at the path or parameters."""
    otherwise: Decision
    may_relay: bool


class Policy:
    """The terms of one attempt. Any thread may ask it."""

    def __init__(
        self, rules: Index | Iterable[Rule], sources: Collection[str] = (), salt: str = ""
    ):
        self._index = rules if isinstance(rules, Index) else Index(rules)
        self._sources, self._salt = frozenset(sources), salt
        self._site = lru_cache(maxsize=8192)(self._look_up)
        self._chat_endpoints: set[tuple[str, str]] = set()
        self._own_files: set[Address] = set()

    def decide(self, url: str) -> Decision:
        if url.startswith("data:"):  # They can be megabytes long.
            return ALLOW
        try:
            address = Address.parse(url)
        except ValueError:
            return MALFORMED
        if address.scheme in WEB_SCHEMES:
            return self._decide_web(url, address, _MAX_RELAYS)
        is_viewer_part = address[:2] == ("chrome", "resources")
        is_own = is_viewer_part or address.scheme in _INTERNAL_SCHEMES or address in self._own_files
        return ALLOW if is_own else _NOT_WEB

    def decide_post(self, url: str, body: bytes, page_url: str) -> Decision:
        """On what a script sends to an address that is allowed."""
        address = Address.parse(url)
        # YouTube's previews and playlists start a video without going to its address.
        if address.path == "/youtubei/v1/player":
            asked = (each.decode() for each in re.findall(rb'"videoId": ?"([\w-]+)"', body))
            if any(hash_key(f"youtube:{each}", self._salt) in self._sources for each in asked):
                return SOURCE
        return self.decide_sign(judge_request(address.path, body), page_url)

    def decide_sign(self, sign: Sign | None, page_url: str) -> Decision:
        """On a sign that a page is an AI chat. Letting in a local address is no leave for one."""
        if sign is None:
            return ALLOW
        is_vouched_for = self.decide(page_url).reason == STUDY_ALLOWS
        if is_vouched_for and not is_local(Address.parse(page_url).host):
            return ALLOW
        reason = recordable("It behaves like an AI chat: {what}.").format(what=sign.what)
        return Decision(
            "block" if sign.certain else "allow", CHAT.rule, reason, "", not sign.certain
        )

    def stop_chat_at(self, url: str) -> None:
        """Refuse from now on an endpoint that has answered like a language model."""
        self._chat_endpoints.add(Address.parse(url)[1:3])

    def admit_download(self, file_url: str) -> None:
        self._own_files.add(Address.parse(file_url))

    def _decide_web(self, url: str, address: Address, relays_left: int) -> Decision:
        if self._sources:
            for key in source_keys(address):
                if hash_key(key, self._salt) in self._sources:
                    return SOURCE
        if self._chat_endpoints and address[1:3] in self._chat_endpoints:
            return CHAT
        site = self._site(address.host)
        if site.may_relay and relays_left and (found := self._relayed_block(address, relays_left)):
            return found
        return _apply(site, url, address) if site.narrow else site.otherwise

    def _relayed_block(self, address: Address, relays_left: int) -> Decision | None:
        try:
            inner = Address.typed(relayed(address) or "")
        except ValueError:
            return None
        found = self._decide_web("", inner, relays_left - 1)
        # A translator runs the live site. An archived chat page answers nothing.
        is_live = "translate" in address.host
        gives_away = found.rule in ("study", SOURCE.rule)
        return found if found.action == "block" and (is_live or gives_away) else None

    def _look_up(self, host: str) -> _Site:
        narrow, otherwise = [], _LOCAL if is_local(host) else ALLOW
        for matcher in self._index.matchers_for(host):
            rule = matcher.rule
            if matcher.segments or matcher.parameters or rule.exact or rule.action == "rewrite":
                narrow.append(matcher)
            else:
                otherwise = _decision(matcher)
                break
        return _Site(narrow, otherwise, may_relay(host))


def _apply(site: _Site, url: str, address: Address) -> Decision:
    segments, parameters = address.segments, None
    ruling, rewrites = None, []
    for matcher in site.narrow:
        _, rule, wanted, wanted_parameters = matcher
        start = segments if rule.exact else segments[: len(wanted)]
        if (tuple(mask(part, rule.salt) for part in start) if rule.salt else start) != wanted:
            continue
        if wanted_parameters:
            pairs = parameters = address.parameters if parameters is None else parameters
            if rule.salt:
                pairs = [(mask(name, rule.salt), mask(value, rule.salt)) for name, value in pairs]
            if not wanted_parameters.issubset(pairs):
                continue
        if rule.action == "rewrite":
            rewrites.append(matcher)
        elif ruling is None:
            ruling = _decision(matcher)
    ruling = ruling or site.otherwise
    if ruling.action == "allow":
        for matcher in rewrites:
            if target := _rewrite(url, parameters or address.parameters, matcher.rule):
                return Decision("rewrite", matcher.text, matcher.rule.reason, target)
    return ruling


def _decision(matcher: Matcher) -> Decision:
    rule = matcher.rule
    if rule.action == "block":
        return Decision("block", "study" if rule.salt else matcher.text, rule.reason)
    return Decision("allow", matcher.text, rule.reason, flagged=rule.action == "flag")


def _rewrite(url: str, parameters: list[tuple[str, str]], rule: Rule) -> str | None:
    present = {name for name, _ in parameters}
    if not present or not present.isdisjoint({rule.add.partition("=")[0], *rule.unless}):
        return None
    page, mark, fragment = url.strip().partition("#")
    return f"{page}&{rule.add}{mark}{fragment}"
