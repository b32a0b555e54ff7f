"""What this computer account prefers, and the kits and studies that it opened last."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from baseliner.files import atomic_file

_FILE = "preferences.json"
KITS, STUDIES = "recent-kits", "recent-studies"


class Preferences(NamedTuple):
    """Empty means as the system has it."""

    language: str = ""
    look: str = ""

    @classmethod
    def load(cls, data_folder: Path) -> "Preferences":
        with suppress(OSError, ValueError, TypeError):
            return cls._make(map(str, json.loads((data_folder / _FILE).read_bytes())))
        return cls()

    def save(self, data_folder: Path) -> None:
        with atomic_file(data_folder / _FILE) as file:
            file.write(json.dumps(self).encode())


def recent(data_folder: Path, kind: str) -> list[Path]:
    with suppress(OSError):
        noted = (data_folder / kind).read_bytes().split(b"\0")
        return [path for each in noted if each and (path := Path(os.fsdecode(each))).exists()]
    return []


def note_recent(data_folder: Path, kind: str, opened: Path) -> None:
    latest = list(dict.fromkeys([opened.resolve(), *recent(data_folder, kind)]))[:3]
    with suppress(OSError), atomic_file(data_folder / kind) as file:
        file.write(b"\0".join(map(os.fsencode, latest)))
