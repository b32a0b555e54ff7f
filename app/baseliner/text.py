"""Reading text files that people saved, in whatever encoding."""

import io
from pathlib import Path
from typing import NamedTuple

import chardet

from baseliner.errors import BaselinerError
from baseliner.language import tr


class Text(NamedTuple):
    text: str
    encoding: str


def read_text(path: Path, encoding: str | None = None) -> Text:
    return decode(path.read_bytes(), path, encoding)


def decode(content: bytes, path: Path | str, encoding: str | None = None) -> Text:
    """`path` only names it in a refusal."""
    found = (
        encoding
        or chardet.detect(
            content,
            max_bytes=len(content) or 1,
            prefer_superset=True,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
        )["encoding"]
    )
    if found is None:
        raise BaselinerError(tr("{path} is not a text file.").format(path=path))
    try:
        text = io.TextIOWrapper(io.BytesIO(content), found).read()
    except (UnicodeError, LookupError) as error:
        message = tr("{path} cannot be read as {encoding}: {error}.")
        raise BaselinerError(message.format(path=path, encoding=found, error=error)) from error
    return Text(text.removeprefix("\ufeff"), "utf-8" if content.isascii() else found)
