"""Fetching subtitles and reading them as plain text."""

import html
import re
from collections.abc import Iterator

import pysubs2

from baseliner.language import recordable
from baseliner.media import containers, playlists
from baseliner.media.client import Client
from baseliner.media.cues import Cue, Cues
from baseliner.media.values import TOO_LARGE, Subtitle, UnplayableError

MAX_SUBTITLE_BYTES = 4 * 2**20
MAX_SUBTITLE_SEGMENTS = 5000
UNREADABLE = recordable("The subtitles are not in a form that the player reads.")
_MAX_CUE_LENGTH = 500


def load(client: Client, subtitle: Subtitle) -> Iterator[Cues]:
    """Ever more of the cues, since an HLS stream's come in hundreds of files."""
    if isinstance(subtitle.origin, str):
        yield Cues(parse(subtitle.origin))
        return
    remote, body = client.fetch(subtitle.origin, MAX_SUBTITLE_BYTES)
    if not containers.is_hls(body):
        yield Cues(parse(_decode(body)))
        return
    urls = playlists.segment_urls(playlists.decode(body), remote.url)
    if len(urls) > MAX_SUBTITLE_SEGMENTS:
        raise UnplayableError(TOO_LARGE)
    cues: list[Cue] = []
    room, first_offset = MAX_SUBTITLE_BYTES, None
    for number, url in enumerate(dict.fromkeys(urls)):
        body = client.fetch(remote._replace(url=url), room)[1]
        room -= len(body)
        text = _decode(body)
        offset = _stream_offset_ms(text)
        first_offset = offset if first_offset is None else first_offset
        shift = offset - first_offset
        cues += [Cue(start + shift, end + shift, words) for start, end, words in parse(text)]
        if number % 10 == 0:
            yield Cues(cues)
    yield Cues(cues)


def parse(text: str) -> list[Cue]:
    if len(text) > MAX_SUBTITLE_BYTES:
        raise UnplayableError(TOO_LARGE)
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff \n")
    kind = None
    if text.startswith("WEBVTT"):
        kind, text = "vtt", "\n\n".join(_bare_cues(text))
    try:
        events = pysubs2.SSAFile.from_string(text, format_=kind).get_text_events()
    except Exception:  # Its readers raise whatever a malformed file leads them to.
        raise UnplayableError(UNREADABLE) from None
    cues = (Cue(each.start, each.end, _plain(each.plaintext)) for each in events)
    return [cue for cue in cues if cue.text]


def _bare_cues(webvtt: str) -> Iterator[str]:
    """Without names, notes and inner time marks, which pysubs2 would take for words or cues."""
    for block in webvtt.split("\n\n"):
        if timing := re.search(r"(?m)^[\d:.]+[ \t]+-->[ \t]+[\d:.]+", block):
            words = block[timing.end() :].partition("\n")[2]
            yield f"{timing[0]}\n{re.sub(r'<[^<>]*>', '', words)}"


def _plain(words: str) -> str:
    return html.unescape(words[:_MAX_CUE_LENGTH]).strip()


def _decode(body: bytes) -> str:
    from baseliner.text import decode  # Slow to load, and a film may have no subtitles.

    return decode(body, "subtitles").text


def _stream_offset_ms(webvtt: str) -> int:
    mapping = re.search(r"X-TIMESTAMP-MAP=.*", webvtt)
    ticks = mapping and re.search(r"MPEGTS:(\d+)", mapping[0])
    local = mapping and re.search(r"LOCAL:(?:(\d+):)?(\d+):(\d+)\.(\d+)", mapping[0])
    if not ticks or not local:
        return 0
    hours, minutes, seconds, milliseconds = map(int, local.groups("0"))
    return int(ticks[1]) // 90 - ((hours * 60 + minutes) * 60 + seconds) * 1000 - milliseconds
