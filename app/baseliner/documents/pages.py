"""Copies that the web engine shows correctly, and in which nothing can run."""

import base64
import json
import os
import re
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

from baseliner.documents.opening import Page
from baseliner.errors import BaselinerError
from baseliner.language import recordable

MAX_TEXT_CHARACTERS = 30_000_000
MAX_PIXELS = 100_000_000
_MAX_INDENT = 40
_JSON_TOKEN = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"|\[\s*\]|\{\s*\}|[\[\]{},:]|[^\s\[\]{},:"]+')


def _copy_of(path: Path, suffix: str, folder: Path) -> Path:
    return folder / f"{path.stem[:60]}{suffix}"


def with_suffix(path: Path, suffix: str, folder: Path) -> Page:
    """The engine goes by a local file's suffix."""
    if path.suffix == suffix:
        return Page(path)
    return Page(shutil.copyfile(path, _copy_of(path, suffix, folder)))


def text_page(path: Path, text: str, folder: Path) -> Page:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise BaselinerError(
            recordable("{name} is over the limit of {n:,} characters.").format(
                name=path, n=MAX_TEXT_CHARACTERS
            )
        )
    copy = _copy_of(path, ".txt", folder)
    # Half of a surrogate pair, which JSON allows, goes back to being an escape.
    copy.write_bytes(indented_if_json(text).encode("utf-8-sig", "backslashreplace"))
    return Page(copy)


def starts_like_json(text: str) -> bool:
    """A table may start with a bracket too, as in "[id],[name]"."""
    start = r'\s*(\{\s*["}]|\[\s*([\[\]{"]|(-?\d[\d.eE+-]*|true|false|null)\s*(,|\]\s*$)))'
    return bool(re.match(start, text))


def indented_if_json(text: str) -> str:
    """JSON and JSON Lines are laid out token by token, so numbers and repeated keys survive."""
    if not re.match(r"\s*[\[{]", text):
        return text
    for records in ([text], [line for line in text.split("\n") if line.strip()]):
        if all(map(_is_json, records)):
            return "".join("".join(_laid_out(record)) + "\n" for record in records)
    return text


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return False
    return True


def _laid_out(record: str) -> Iterator[str]:
    depth = 0
    for match in _JSON_TOKEN.finditer(record):
        token = match[0]
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        new_line = "\n" + "  " * min(depth, _MAX_INDENT)
        if token in ("[", "{", ","):
            yield token + new_line
        elif token in ("]", "}"):
            yield new_line + token
        elif token == ":":
            yield ": "
        elif "\\" in token:
            yield json.dumps(json.loads(token), ensure_ascii=False)
        else:
            yield token


def is_svg(text: str) -> bool:
    try:
        return (
            "<svg" in text[:10_000]
            and ElementTree.fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"
        )
    except ElementTree.ParseError:
        return False


def inert_svg(path: Path, folder: Path) -> Page:
    """As an image inside another drawing, an SVG runs no script and loads nothing."""
    copy = _copy_of(path, ".svg", folder)
    copy.write_bytes(
        b'<svg xmlns="http://www.w3.org/2000/svg"><image width="100%" height="100%" '
        b'href="data:image/svg+xml;base64,' + base64.b64encode(path.read_bytes()) + b'"/></svg>'
    )
    return Page(copy)


def converted_picture(path: Path, folder: Path) -> Page:
    """A PNG with the pages one below another."""
    os.environ["OPENCV_IO_MAX_IMAGE_PIXELS"] = str(MAX_PIXELS)
    import cv2
    import numpy as np

    refusal = BaselinerError(
        recordable("{name} is damaged, or over the limit of {n:,} pixels.").format(
            name=path, n=MAX_PIXELS
        )
    )
    content, flags = np.fromfile(path, np.uint8), cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH
    pictures = []
    height = width = 0
    try:
        for number in count():
            found, decoded = cv2.imdecodemulti(content, flags, None, (number, number + 1))
            if not found:
                break
            picture = decoded[0]
            height, width = height + picture.shape[0], max(width, picture.shape[1])
            if height * width > MAX_PIXELS:
                raise refusal
            if picture.dtype != np.uint8:
                picture = cv2.normalize(picture, picture, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
            is_grey = picture.ndim == 2
            pictures.append(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if is_grey else picture)
        if not pictures:
            raise refusal
        padded = [np.pad(each, ((0, 0), (0, width - each.shape[1]), (0, 0))) for each in pictures]
        encoded, png = cv2.imencode(".png", np.vstack(padded))
    except cv2.error as error:
        raise refusal from error
    if not encoded:
        raise refusal
    copy = _copy_of(path, ".png", folder)
    png.tofile(copy)
    return Page(copy)
