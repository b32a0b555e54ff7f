"""The results file: a snapshot of a journal that only its study can open."""

import zlib
from pathlib import Path
from typing import Annotated, BinaryIO

import nacl.exceptions
from nacl.public import SealedBox
from nacl.signing import SigningKey, VerifyKey
from pydantic import Field, ValidationError

from baseliner.errors import BaselinerError
from baseliner.framing import Frame, inflate
from baseliner.journal.events import Identity, Snapshot, events_from, verify_chain
from baseliner.language import tr, translatable
from baseliner.strict import Strict

SUFFIX = ".blresults"
RESULTS = Frame(
    translatable("results file"), b"BASELINER-RES\r\n\x1a", version=3, max_bytes=512 << 20
)
# In microseconds this spans the years that a date can hold.
_Bounded = Annotated[int, Field(gt=-6 * 10**16, lt=25 * 10**16)]


class _Content(Strict):
    study_id: str
    participant_id: str
    journal_id: str = Field(pattern=r"^[0-9a-f]+$")
    simulated: bool
    kits: list[bytes]
    events: list[tuple[_Bounded, str, _Bounded, _Bounded, str, str | None, str, bytes]]


def seal_results(snapshot: Snapshot, study_key: bytes) -> bytes:
    content = _Content(
        **snapshot.identity._asdict(), kits=snapshot.envelopes, events=list(snapshot.events)
    )
    box = SealedBox(VerifyKey(study_key).to_curve25519_public_key())
    # The key in front tells a file meant for another study from a damaged one.
    return RESULTS.wrap(
        study_key + box.encrypt(zlib.compress(content.model_dump_json().encode(), 3))
    )


def unseal_results(file: BinaryIO, key: SigningKey) -> Snapshot:
    payload, study_key = RESULTS.read(file), bytes(key.verify_key)
    if not payload.startswith(study_key):
        raise BaselinerError(tr("This results file belongs to another study."))
    try:
        packed = SealedBox(key.to_curve25519_private_key()).decrypt(payload[len(study_key) :])
        content = _Content.model_validate_json(inflate(packed, RESULTS))
    except (nacl.exceptions.CryptoError, ValidationError) as error:
        raise RESULTS.damaged() from error
    identity = Identity(
        content.study_id, content.participant_id, content.journal_id, content.simulated
    )
    events = events_from(content.events)
    verify_chain(identity, events)
    return Snapshot(identity, content.kits, events)


def is_results_file(path: Path) -> bool:
    """By content, since chat programs rename files; or by name, so that damage gets reported."""
    with path.open("rb") as file:
        return file.read(len(RESULTS.magic)) == RESULTS.magic or path.suffix.lower() == SUFFIX
