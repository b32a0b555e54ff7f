"""The demo's three videos, drawn frame by frame. Each shows the clue that its task turns on."""

from collections.abc import Callable
from functools import cache
from math import sin
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT, FPS, SECONDS = 960, 540, 25, 8
_SAMPLE_RATE = 48_000
_Picture = NDArray[np.uint8]


def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour))


@cache
def _sky(top: str, bottom: str) -> _Picture:
    shades = np.linspace(_rgb(top), _rgb(bottom), HEIGHT).astype(np.uint8)
    return np.repeat(shades[:, None], WIDTH, axis=1)


def _shape(picture: _Picture, colour: str, *points: tuple[float, float]) -> None:
    cv2.fillPoly(picture, [np.array(points, dtype=np.int32)], _rgb(colour), cv2.LINE_AA)


def _box(picture: _Picture, colour: str, x: float, y: float, width: float, height: float) -> None:
    _shape(picture, colour, (x, y), (x + width, y), (x + width, y + height), (x, y + height))


def _disc(picture: _Picture, colour: str, x: float, y: float, radius: int) -> None:
    cv2.circle(picture, (int(x), int(y)), radius, _rgb(colour), -1, cv2.LINE_AA)


def _write(picture: _Picture, colour: str, x: float, y: float, text: str, size: int) -> None:
    cv2.putText(picture, text, (int(x), int(y)), _rgb(colour), cv2.FontFace("sans"), size, 600)


def _water(picture: _Picture, colour: str, level: float, phase: float) -> None:
    crest = [(x, level + 5 * sin(x / 38 + phase)) for x in range(0, WIDTH + 1, 12)]
    _shape(picture, colour, *crest, (WIDTH, HEIGHT), (0, HEIGHT))


def ferry(time: float) -> _Picture:
    picture = _sky("7db9ea", "f4ecd9").copy()
    _disc(picture, "fff4c9", 800, 100, 46)
    _shape(picture, "7f9f8c", (0, 340), (130, 235), (260, 300), (400, 250), (580, 340))
    _water(picture, "3f86b8", 335, time)
    x, y = -380 + time * 165, 345 + 4 * sin(time * 2.2)
    _box(picture, "d9a520", x + 150, y - 118, 44, 56)
    _box(picture, "f7f7f2", x + 60, y - 66, 270, 66)
    for window in range(6):
        _box(picture, "31516d", x + 78 + window * 41, y - 48, 26, 24)
    _shape(picture, "1d2f45", (x, y), (x + 420, y), (x + 370, y + 86), (x + 22, y + 86))
    _write(picture, "ffffff", x + 190, y + 48, "PETREL", 38)
    _water(picture, "2c6c9c", 418, time * 2)
    return picture


def lighthouse(time: float) -> _Picture:
    picture = _sky("141d3d", "b9686b").copy()
    for star in range(40):
        _disc(picture, "dfe4ff", star * 373 % WIDTH, star * star * 31 % 230, 1)
    beat = time % 4 - 0.6
    is_lit = 0 <= beat < 2.1 and beat % 0.7 < 0.35
    for edge in (0, WIDTH) if is_lit else ():
        _shape(picture, "f8eeb4", (600, 128), (edge, 70), (edge, 175))
    _water(picture, "22385c", 420, time)
    for stripe in range(5):
        top, low = 156 + stripe * 54, 210 + stripe * 54
        narrow, wide = 30 + stripe * 5, 35 + stripe * 5
        corners = (600 - narrow, top), (600 + narrow, top), (600 + wide, low), (600 - wide, low)
        _shape(picture, "23915a" if stripe % 2 else "f1efe8", *corners)
    _box(picture, "fff7c2" if is_lit else "4b5470", 578, 108, 44, 42)
    _box(picture, "20242e", 560, 148, 80, 9)
    _shape(picture, "20242e", (568, 108), (600, 78), (632, 108))
    _shape(picture, "262a33", (440, 480), (515, 418), (690, 412), (790, 480))
    _water(picture, "182a49", 468, time * 2)
    return picture


def tram(time: float) -> _Picture:
    picture = _sky("a9d3ef", "f8efe0").copy()
    for house in range(8):
        left, top = house * 122, 120 + house * 47 % 80
        _box(picture, ("d9b28c", "c98f7a", "e3d3b0")[house % 3], left, top, 116, 330)
        for window in range(8):
            _box(
                picture, "5d7288", left + 22 + window % 2 * 46, top + 24 + window // 2 * 58, 26, 34
            )
    _box(picture, "6f747c", 0, 440, WIDTH, 100)
    _box(picture, "3a3e45", 0, 478, WIDTH, 5)
    x = WIDTH - time * 175
    for wheel in (80, 135, 325, 380):
        _disc(picture, "23262b", x + wheel, 458, 21)
    _box(picture, "b5322e", x, 300, 460, 152)
    _box(picture, "f4e9cf", x, 300, 460, 84)
    for window in range(6):
        _box(picture, "3d5a73", x + 18 + window * 73, 316, 58, 56)
    _box(picture, "1c1e22", x + 24, 246, 84, 54)
    _write(picture, "ffd34d", x + 42, 289, "14", 42)
    return picture


SCENES: dict[str, tuple[Callable[[float], _Picture], int]] = {
    "ferry": (ferry, 147),
    "lighthouse": (lighthouse, 196),
    "tram": (tram, 880),
}
"""By task id: the drawing, and the pitch in Hz of its horn or bell."""


def render(task_id: str, path: Path) -> None:
    draw, pitch = SCENES[task_id]
    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", rate=FPS, options={"preset": "veryfast"})
        video.width, video.height, video.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio = file.add_stream("aac", rate=_SAMPLE_RATE, layout="mono")
        for number in range(FPS * SECONDS):
            file.mux(video.encode(av.VideoFrame.from_ndarray(draw(number / FPS), format="rgb24")))
        file.mux(video.encode())
        time = np.arange(_SAMPLE_RATE * SECONDS) / _SAMPLE_RATE
        tone = sum(np.sin(2 * np.pi * pitch * time * overtone) / overtone for overtone in (1, 2, 3))
        samples = (0.12 * tone * np.exp(-2 * ((time - 0.5) % 4))).astype(np.float32)
        sound = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        sound.sample_rate, sound.pts = _SAMPLE_RATE, 0
        file.mux(audio.encode(sound))
        file.mux(audio.encode())
