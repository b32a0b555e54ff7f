"""What the doctor looks at, and what it can find."""

from enum import StrEnum
from typing import NamedTuple

from baseliner.language import translatable


class Topic(StrEnum):
    PLAYBACK = translatable("Playback")
    SOUND = translatable("Sound output")
    BROWSER = translatable("Browser")
    GUARD = translatable("Guard")
    INPUT_METHOD = translatable("Input method")
    MONITORING = translatable("Activity monitoring")
    FONTS = translatable("Fonts")
    DISK = translatable("Disk")


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Tasks can be done, but something will be missing."""
    FAILED = "failed"


class Check(NamedTuple):
    topic: Topic
    status: Status
    finding: str
    """In English. `tr` has it."""
    detail: str = ""
    """Versions, amounts or a library's own words, which are not translated."""

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.status:8}{self.topic}: {self.finding}{detail}"
