"""Rules, and the files that ship them."""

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


def study_rules(allow: Iterable[str], block: Iterable[str]) -> list[Rule]:
    """Blocks come last, because the later of two equally specific rules wins."""
    return [
        *(Rule(address=host, action="allow", reason="The study allows it.") for host in allow),
        *(Rule(address=host, action="block", reason="The study blocks it.") for host in block),
    ]
