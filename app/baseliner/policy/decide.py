"""The decision on one address."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from baseliner.policy.addresses import Address, source_hash
from baseliner.policy.rules import Rule, mask, parse_pattern

_WEB_SCHEMES = {"http", "https", "ws", "wss"}
# These never reach the network. The PDF viewer is an extension that loads from qrc.
_INTERNAL_SCHEMES = {"about", "blob", "data", "javascript", "chrome-extension", "qrc"}


class Decision(NamedTuple):
    action: Literal["allow", "block", "rewrite"]
    rule: str = ""
    reason: str = ""
    target: str = ""


_ALLOW = Decision("allow")
_MALFORMED = Decision("block", "malformed", "It is not a valid web address.")
_NOT_WEB = Decision("block", "not-web", "Only web pages open here, not files or other programs.")
_LOCAL = Decision("block", "local", "It is on this computer or its local network.")
_SOURCE = Decision("block", "source-video", "It is this task's own video, which plays only once.")


class _Matcher(NamedTuple):
    order: int
    segments: tuple[str, ...]
    parameters: frozenset[tuple[str, str]]
    rule: Rule

    def matches(self, address: Address) -> bool:
        salt = self.rule.salt
        start = address.segments[: len(self.segments)] if self.segments else ()
        if tuple(mask(part, salt) for part in start) != self.segments:
            return False
        pairs = address.parameters if self.parameters else ()
        return self.parameters.issubset(
            (mask(name, salt), mask(value, salt)) for name, value in pairs
        )


class Policy:
    """The most specific rule wins: by path and parameters, then by host, then the later one."""

    def __init__(self, rules: Iterable[Rule], sources: Collection[str] = (), salt: str = ""):
        self._sources, self._salt = frozenset(sources), salt
        self._rule_salts: set[str] = set()
        self._by_host: dict[str, list[_Matcher]] = {}
        for order, rule in enumerate(rules):
            pattern = parse_pattern(rule.address)
            matcher = _Matcher(order, pattern.segments, frozenset(pattern.parameters), rule)
            self._rule_salts.add(rule.salt)
            self._by_host.setdefault(pattern.host, []).append(matcher)
        self._matchers_for = lru_cache(maxsize=4096)(self._find_matchers)

    def decide(self, url: str) -> Decision:
        try:
            address = Address.parse(url)
        except ValueError:
            return _MALFORMED
        if address.scheme not in _WEB_SCHEMES:
            is_viewer_part = (address.scheme, address.host) == ("chrome", "resources")
            return _ALLOW if address.scheme in _INTERNAL_SCHEMES or is_viewer_part else _NOT_WEB
        if self._sources and source_hash(url, self._salt) in self._sources:
            return _SOURCE
        rules = [found.rule for found in self._matchers_for(address.host) if found.matches(address)]
        ruling = next((rule for rule in rules if rule.action != "rewrite"), None)
        if ruling is None and address.is_local:
            return _LOCAL
        if ruling and ruling.action == "block":
            return Decision("block", "study" if ruling.salt else ruling.address, ruling.reason)
        for rule in rules:
            if rule.action == "rewrite" and (target := _rewrite(url, address, rule)):
                return Decision("rewrite", rule.address, rule.reason, target)
        return _ALLOW

    def _find_matchers(self, host: str) -> list[_Matcher]:
        labels = host.split(".")
        in_country = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in ("co", "com")
        anywhere = [*labels[: -2 if in_country else -1], "*"]
        hosts = {".".join(each[at:]) for each in (labels, anywhere) for at in range(len(each))}
        ranked = {
            (len(found.segments) + len(found.parameters), each.count("."), found.order): found
            for each in hosts
            for salt in self._rule_salts
            for found in self._by_host.get(mask(each, salt), ())
        }
        return [ranked[rank] for rank in sorted(ranked, reverse=True)]


def _rewrite(url: str, address: Address, rule: Rule) -> str | None:
    present = {name for name, _ in address.parameters}
    if not present or not present.isdisjoint({rule.add.partition("=")[0], *rule.unless}):
        return None
    page, mark, fragment = url.partition("#")
    return f"{page}&{rule.add}{mark}{fragment}"
