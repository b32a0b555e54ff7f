"""Keeping credentials and the contents of forms out of recorded addresses."""

import re
from collections.abc import Collection
from urllib.parse import unquote_plus

MAX_ADDRESS_LENGTH = 4096
QUERY_NAMES = (
    *("q", "query", "search", "search_query", "searchquery", "search_term", "searchterm"),
    *("searchword", "keyword", "keywords", "wd", "word", "kw", "term", "s"),
)
"""What search boxes are called. Their words are part of the research, and are kept."""
_USER_INFO = re.compile(r"^([a-z][a-z0-9+.-]*://)[^/?#]*@", re.IGNORECASE)
SECRET_NAMES = (
    r"[\w.-]*(?:token|password|passwd|pwd|secret|api_?key|sessionid|signature|credential"
    r"|access_key)|pass|pw|otp|login_hint"
)
GRANT_NAMES = "code|ticket"
"""Secret only if the value is long: `code=GB` is research."""
_PARAMETER = re.compile(r"(?<=[?&])([^=&#]*)=([^&#]*)")
_SIGN_IN = re.compile(
    r"^\w+://(accounts?|login|signin|passport|auth|sso|id|wappass)\.(?!loc\.)"
    r"|^[^?#]*/(log_?-?[io]n|sign_?-?(in|up)|register|oauth2?|authorize|checkout)(\.\w+)?([/?#]|$)",
    re.IGNORECASE,
)


def secret_patterns(names: str, grant_names: str, character: str) -> list[str]:
    """For Python's expressions and for Polars'. Group 1 is what stays."""
    # An address within another is percent-encoded, once or twice.
    start, equals = r"(?:[?&#;]|%(?:25)?(?:3f|26|23))", r"(?:=|%(?:25)?3d)"
    return [
        rf"(?i)({start}(?:{names}){equals}){character}+",
        rf"(?i)({start}(?:{grant_names}){equals}){character}{{16,}}",
    ]


# Tabs and pins reopen from what is recorded, so a token that only turns the page is kept.
_NOT_PAGING = r"(?![\w.-]*(?:page|next|continuation))"
_SECRETS = [
    re.compile(each)
    for each in secret_patterns(f"{_NOT_PAGING}(?:{SECRET_NAMES})", GRANT_NAMES, "[^&#]")
]


def without_secrets(url: str, typed: Collection[tuple[str, str]] = ()) -> str:
    """The address as it may be recorded. `typed` has the names and values of form fields."""
    if url.startswith(("data:", "file:", "javascript:")):
        return url[: url.index(":") + 1]
    url = _USER_INFO.sub(r"\1", url)[: MAX_ADDRESS_LENGTH * 16]
    for secret in _SECRETS:
        url = secret.sub(r"\1", url)
    # Under another name, a short value is more likely a page number than the same one.
    telling = {value for _, value in typed if len(value) > 4}

    def blanked(found: re.Match[str]) -> str:
        for encoding in ("utf-8", "gb18030"):  # A form is sent in its page's encoding.
            name, value = (unquote_plus(part, encoding) for part in found.groups())
            value = value.replace("\r\n", "\n")
            if (name, value) in typed or (value in telling and name.lower() not in QUERY_NAMES):
                return f"{found[1]}="
        return found[0]

    return (_PARAMETER.sub(blanked, url) if typed else url)[:MAX_ADDRESS_LENGTH]


def is_sign_in(url: str) -> bool:
    return bool(_SIGN_IN.search(url))
