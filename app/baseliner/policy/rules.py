"""Rules, and the files that ship them."""

import hashlib
import re
import tomllib
from collections.abc import Iterable
from typing import Literal

from baseliner.locations import shipped
from baseliner.policy.addresses import Address
from baseliner.strict import Strict


class Rule(Strict):
    address: str
    """`host`, `host/path` or `host/path?name=value`. `google.*` stands for every country."""
    action: Literal["allow", "block", "rewrite"]
    reason: str
    add: str = ""
    """For a rewrite, the `name=value` to append."""
    unless: tuple[str, ...] = ()
    """For a rewrite, further parameters whose presence leaves the address alone."""
    salt: str = ""
    """If set, each part of the address is masked with it."""


def mask(part: str, salt: str) -> str:
    return hashlib.blake2b(f"{salt}{part}".encode(), digest_size=10).hexdigest() if salt else part


def parse_pattern(text: str) -> Address:
    """Read a rule's address as people type it. Raises ValueError if it names no host."""
    bare = re.sub(r"^([a-z]+://)?(\*?\.)?", "", text.strip(), flags=re.IGNORECASE)
    address = Address.parse(f"https://{bare}")
    if not re.fullmatch(r"[\w:-]+(\.[\w-]+)*(\.\*)?", address.host):
        raise ValueError(f"{text!r} is not a host such as example.com")
    return address


def shipped_rules() -> tuple[dict[str, str], list[Rule]]:
    """The version of each rule file, and all of their rules."""
    versions, rules = {}, []
    for path in sorted(shipped("study_config", "rules").glob("*.toml")):
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        versions[path.stem] = content["version"]
        for group in content["rules"]:
            addresses = group.pop("addresses")
            rules += [Rule(address=address, **group) for address in addresses]
    return versions, rules


def study_rules(allow: Iterable[str], block: Iterable[str], salt: str) -> list[Rule]:
    """Blocks are masked, since they may name an answer. They come last, so that they win a tie."""
    allowed = [Rule(address=each, action="allow", reason="The study allows it.") for each in allow]
    return allowed + [
        Rule(address=_masked(each, salt), action="block", reason="The study blocks it.", salt=salt)
        for each in block
    ]


def _masked(address: str, salt: str) -> str:
    pattern = parse_pattern(address)
    place = "/".join(mask(part, salt) for part in (pattern.host, *pattern.segments))
    pairs = (f"{mask(name, salt)}={mask(value, salt)}" for name, value in pattern.parameters)
    return f"{place}?{'&'.join(pairs)}"
