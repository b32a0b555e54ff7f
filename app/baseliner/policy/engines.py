"""Search engines, and what text typed in the address bar means."""

import re
import tomllib
from urllib.parse import quote_plus

from baseliner.locations import shipped
from baseliner.policy.addresses import Address
from baseliner.strict import Strict

_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://\S", re.IGNORECASE)
_LOOKS_LIKE_HOST = re.compile(
    r"(([\w-]+\.)+[a-z]{2,}\.?|localhost|\d{1,3}(\.\d{1,3}){3})(:\d+)?([/?#]\S*)?", re.IGNORECASE
)


class Engine(Strict):
    name: str
    url: str

    def search(self, words: str) -> str:
        return self.url.replace("{query}", quote_plus(words))


def resolve_engine(setting: str) -> Engine:
    """A shipped engine by name, or any other by its address. Raises ValueError otherwise."""
    known = tomllib.loads(shipped("study_config", "engines.toml").read_text(encoding="utf-8"))
    if setting.lower() in known:
        return Engine(**known[setting.lower()])
    if setting.startswith(("http://", "https://")) and "{query}" in setting:
        return Engine(name=Address.parse(setting).host, url=setting)
    raise ValueError(
        f"{setting!r} is neither a known engine ({', '.join(known)}) "
        "nor an address with {query} in it"
    )


def address_or_search(typed: str, engine: Engine) -> str:
    text = typed.strip()
    if _HAS_SCHEME.match(text):
        return text
    if _LOOKS_LIKE_HOST.fullmatch(text):
        return f"http://{text}" if re.match(r"[^/]*:\d", text) else f"https://{text}"
    return engine.search(text)
