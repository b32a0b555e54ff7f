"""Rules, and the files that hold them."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ValidationError, model_validator

from baseliner.errors import BaselinerError, explain
from baseliner.language import recordable
from baseliner.locations import shipped
from baseliner.policy.addresses import Address
from baseliner.strict import Strict

STUDY_ALLOWS = "The study allows it."
BARE_HOST = re.compile(r"(?>(?:[a-z0-9-]++\.)+)[a-z][a-z0-9-]*+")
# Where the files of a repository or data set can be had too.
_MIRRORS = {
    "github.com": ("raw.githubusercontent.com", "codeload.github.com", "api.github.com/repos"),
    "huggingface.co": ("hf.co", "hf-mirror.com"),
}


def parse_pattern(text: str) -> Address:
    """Read a rule's address as people type it. Raises ValueError if it names no host."""
    bare = re.sub(r"^([a-z]+://)?(\*?\.)?", "", text.strip(), flags=re.IGNORECASE)
    try:
        address = Address.parse(f"https://{bare}")
        if re.fullmatch(r"(?=.*\w)[\w:*-]+(\.[\w*-]+)*", address.host):
            return address
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a host such as example.com")


def _checked(text: str) -> str:
    if not BARE_HOST.fullmatch(text):
        parse_pattern(text)
    return text


Pattern = Annotated[str, AfterValidator(_checked)]


class Rule(Strict):
    addresses: tuple[str, ...]
    """Each is `host`, `host/path` or `host/path?name=value`."""
    action: Literal["allow", "block", "flag", "rewrite"]
    reason: str
    exact: bool = False
    """Leave out subdomains but www, and longer paths."""
    add: str = ""
    """For a rewrite, the `name=value` to append."""
    unless: tuple[str, ...] = ()
    """For a rewrite, further parameters whose presence leaves the address alone."""
    salt: str = ""
    """If set, each part of each address is masked with it."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and "address" in fields:
            fields = {**fields, "addresses": [fields["address"]]}
            del fields["address"]
        return fields


class Switch(Strict):
    """How a site's AI answers are turned off from inside its pages."""

    hosts: tuple[str, ...]
    reason: str
    hide: tuple[str, ...] = ()
    """CSS selectors."""
    cookies: dict[str, str] = {}  # noqa: RUF012 - pydantic copies it


class RuleFile(Strict):
    version: str
    rules: list[Rule] = []  # noqa: RUF012
    switches: list[Switch] = []  # noqa: RUF012


def read_rule_file(path: Path) -> RuleFile:
    try:
        file = RuleFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        for rule in file.rules:
            for address in rule.addresses:
                _checked(address)
    except ValidationError as error:
        raise BaselinerError(f"{path}: {explain(error)}.") from error
    except ValueError as error:
        raise BaselinerError(f"{path} is not a valid rule file: {error}.") from error
    return file


def rule_files(folder: Path) -> dict[str, RuleFile]:
    return {path.stem: read_rule_file(path) for path in sorted(folder.glob("[!.]*.toml"))}


def shipped_rule_files(*, translation: bool = True) -> dict[str, RuleFile]:
    files = rule_files(shipped("study_config", "rules"))
    if translation:
        files.pop("translation", None)
    return files


def rules_of(files: dict[str, RuleFile]) -> list[Rule]:
    return [rule for file in files.values() for rule in file.rules]


def study_rules(allow: Iterable[str], block: Iterable[str], salt: str) -> list[Rule]:
    """Blocks are masked, since they may name an answer. They come last, so that they win a tie."""
    patterns = (each for text in block for each in _spellings(parse_pattern(text)))
    masked = tuple(_masked(each, salt) for each in patterns)
    rules = [
        Rule(addresses=tuple(allow), action="allow", reason=STUDY_ALLOWS),
        Rule(
            addresses=masked, action="block", reason=recordable("The study blocks it."), salt=salt
        ),
    ]
    return [rule for rule in rules if rule.addresses]


def mask(part: str, salt: str) -> str:
    return hashlib.blake2b(f"{salt}{part}".encode(), digest_size=10).hexdigest() if salt else part


def _spellings(pattern: Address) -> Iterator[Address]:
    yield pattern
    if pattern.segments:
        host = pattern.host.removeprefix("www.")
        for mirror in dict.fromkeys((host, *_MIRRORS.get(host, ()))):
            if mirror != pattern.host:
                yield parse_pattern(f"{mirror}{pattern.path}?{pattern.query}")


def _masked(pattern: Address, salt: str) -> str:
    place = "/".join(mask(part, salt) for part in (pattern.host, *pattern.segments))
    pairs = (f"{mask(name, salt)}={mask(value, salt)}" for name, value in pattern.parameters)
    return f"{place}?{'&'.join(pairs)}"
