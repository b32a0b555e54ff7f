"""Identifiers, and their safe use in file names."""

import hashlib
import re
import secrets


def new_id() -> str:
    return secrets.token_hex(12)


def derived_id(*parts: object) -> str:
    """An id that comes out the same wherever and whenever the same thing is seen."""
    return hashlib.blake2b("\x1f".join(map(str, parts)).encode(), digest_size=12).hexdigest()


def file_name_part(text: str) -> str:
    """A readable name that is legal on every system. Different texts stay different."""
    legal = re.sub(r"[^\w-]+", "_", text)[:40]
    return legal if legal == text else f"{legal}-{derived_id(text)[:6]}"
