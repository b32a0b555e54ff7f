"""Keeping a picture of the page when it has visibly changed, within a budget."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from baseliner.files import atomic_file
from baseliner.trail.allowance import Allowance
from baseliner.trail.bundle import name_for

BYTES_PER_HOUR, BURST_BYTES = 9_000_000, 1_000_000
MIN_FREE_BYTES, GIVE_WAY_BYTES = 500 << 20, 50 << 20
MAX_WIDTH, _QUALITY = 1000, 45
_THUMBNAIL = (160, 100)
_VISIBLE_STEP, _CHANGED_SHARE = 12, 0.02


class Album:
    """One thread at a time may use it."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic):
        self._folder = folder
        self._budget = Allowance(BURST_BYTES, BYTES_PER_HOUR / 3600, clock)
        self._last: MatLike | None = None
        self._last_url = ""

    def consider(self, pixels: memoryview, width: int, height: int, url: str) -> str | None:
        """Take BGRA pixels, and return the file's name if they were worth keeping."""
        is_new_page = url != self._last_url
        # Half the budget is held back for new pages, so that a video cannot use it all.
        if self._budget.left < (0 if is_new_page else BURST_BYTES / 2):
            return None
        picture = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
        grey = cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY)
        thumbnail = cv2.resize(grey, _THUMBNAIL, interpolation=cv2.INTER_AREA)
        is_blank = np.ptp(thumbnail) < _VISIBLE_STEP
        if is_blank or not self._differs(thumbnail, 0 if is_new_page else _CHANGED_SHARE):
            return None
        if not self._has_room():
            return None
        content = _encode(picture)
        name = name_for(content)
        with atomic_file(self._folder / name) as file:
            file.write(content)
        self._budget.spend(len(content))
        self._last, self._last_url = thumbnail, url
        return name

    def _has_room(self) -> bool:
        """What room is left is for the answers, and the oldest pictures give way to them."""
        self._folder.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(self._folder).free
        if free < GIVE_WAY_BYTES:
            pictures = self._folder.glob("*.webp")  # A reviewer's copies of pages are here too.
            for old in sorted(pictures, key=lambda each: each.stat().st_mtime)[:200]:
                old.unlink()
        return free >= MIN_FREE_BYTES

    def _differs(self, thumbnail: MatLike, share: float) -> bool:
        if self._last is None:
            return True
        return bool(np.mean(cv2.absdiff(thumbnail, self._last) > _VISIBLE_STEP) > share)


def _encode(picture: MatLike) -> bytes:
    scale = min(1, MAX_WIDTH / picture.shape[1])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    colours = cv2.cvtColor(small, cv2.COLOR_BGRA2BGR)
    return cv2.imencode(".webp", colours, [cv2.IMWRITE_WEBP_QUALITY, _QUALITY])[1].tobytes()
