"""What a kit says. It holds nothing of other people, and only a review kit holds references."""

import struct
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import nacl.exceptions
import nacl.utils
from nacl.secret import SecretBox
from nacl.signing import SigningKey, VerifyKey
from pydantic import Field, ValidationError, model_validator

from baseliner.conditions import Condition
from baseliner.errors import refuse_newer
from baseliner.framing import Frame, inflate
from baseliner.language import tr
from baseliner.policy import Engine, Rule, Switch
from baseliner.policy.index import Index
from baseliner.strict import Strict

KIT = Frame("kit", b"BASELINER-KIT\r\n\x1a", version=3, max_bytes=64 << 20)
# The version is repeated here because journals and results files keep envelopes without a frame.
_PREFIX = struct.Struct(">H32s32s")


class Question(Strict):
    """One of the background questionnaire's. With no choices, it takes free text."""

    id: str = Field(pattern=r"^\w{1,40}$")
    text: str = Field(min_length=1)
    choices: list[str] = Field(default_factory=list)
    text_zh: str = ""
    choices_zh: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _choices_pair_up(self) -> Self:
        if self.choices_zh and len(self.choices_zh) != len(self.choices):
            raise ValueError("choices_zh must have one entry for each of choices")
        return self


class Protocol(Strict):
    """The terms that a participant works under."""

    title: str
    contact: str
    texts: dict[str, str]
    engines: list[Engine] = Field(min_length=1)
    rules: list[Rule]
    rule_versions: dict[str, str]
    switches: list[Switch] = Field(default_factory=list)
    translation: bool = True
    screenshots: bool = False
    """Off in format 1, whose participants were told of none."""
    replay: bool = False
    stills: int = 0
    limit_s: float = 0
    least_s: float = 0
    """Before giving up is allowed."""
    monitor_input: bool = False
    equipment_check: bool = False
    sites: list[str] = Field(default_factory=list)
    """Those that each sitting checks."""
    questions: list[Question] = Field(default_factory=list)

    def text(self, name: str, language: str) -> str:
        """In that language if the study has it so, and else in any."""
        written = [text for key, text in self.texts.items() if key.startswith(f"{name}.")]
        return self.texts.get(f"{name}.{language}") or next(iter(written), "")

    @cached_property
    def rule_index(self) -> Index:
        return Index(self.rules)


class KitVideo(Strict):
    sha256: str
    size: int
    duration_ms: int


class ForReview(Strict):
    reference: str
    accepted: list[str]
    reference_version: int
    evidence: list[str]


class KitTask(Strict):
    assignment_id: str
    task_id: str
    task_version: int
    slot: int
    position: int
    condition: str
    question: str
    video: KitVideo | None
    blocked_hashes: list[str]
    viewings: int = 1
    review: ForReview | None = None

    @model_validator(mode="after")
    def _fits_its_condition(self) -> Self:
        if (self.review is not None) != (self.condition == Condition.REVIEW):
            raise ValueError("a reference goes with a review, and with nothing else")
        if self.video and self.condition == Condition.WEB_ONLY:
            raise ValueError("a web-only task has no video")
        return self


class Manifest(Strict):
    kit_id: str = Field(pattern=r"^[0-9a-f]+$")
    study_id: str = Field(pattern=r"^[0-9a-f]+$")
    participant_id: str
    batch: int
    issued_us: int
    protocol_version: int
    protocol: Protocol
    salt: str
    tasks: list[KitTask]
    withdrawn: list[str]
    """The participant's assignments that were handed over, in this batch or another."""
    practice: KitTask | None = None

    @property
    def holds_references(self) -> bool:
        return any(task.review for task in self.tasks)

    @property
    def tasks_and_practice(self) -> list[KitTask]:
        return [*self.tasks, self.practice] if self.practice else self.tasks

    @property
    def videos(self) -> list[KitVideo]:
        """Each video once, in the order in which the kit stores them."""
        return list(dict.fromkeys(task.video for task in self.tasks_and_practice if task.video))


@dataclass(frozen=True)
class Envelope:
    """A manifest, signed by the study and encrypted against casual looking."""

    manifest: Manifest
    study_key: bytes
    content_key: bytes
    raw: bytes

    @classmethod
    def sign(cls, manifest: Manifest, key: SigningKey) -> "Envelope":
        study_key, content_key = bytes(key.verify_key), nacl.utils.random(SecretBox.KEY_SIZE)
        signed = key.sign(zlib.compress(manifest.model_dump_json().encode(), 3))
        prefix = _PREFIX.pack(KIT.version, study_key, content_key)
        return cls(
            manifest, study_key, content_key, prefix + SecretBox(content_key).encrypt(signed)
        )

    @classmethod
    def open(cls, raw: bytes) -> "Envelope":
        try:
            version, study_key, content_key = _PREFIX.unpack_from(raw)
            refuse_newer(tr("This kit"), version, KIT.version)
            signed = SecretBox(content_key).decrypt(raw[_PREFIX.size :])
            content = inflate(VerifyKey(study_key).verify(signed), KIT)
            return cls(Manifest.model_validate_json(content), study_key, content_key, raw)
        except (struct.error, nacl.exceptions.CryptoError, ValidationError) as error:
            raise KIT.damaged() from error
