"""Results files on their way back: some come twice, late or damaged."""

import re
from typing import NamedTuple

from rehearsal.ledger import Key, Work


class Letter(NamedTuple):
    person: str
    content: bytes
    work: dict[Key, Work]

    @property
    def n_locked(self):
        return sum(each.answer is not None for each in self.work.values())


class Post:
    def __init__(self, folder, command, ledger):
        self._folder, self._command, self._ledger = folder, command, ledger
        self._n_deliveries, self._oldest = 0, None

    def deliver(self, letters, damaged=None):
        """One comes twice, and an old one comes again. Of `damaged`, no copy is whole."""
        self._n_deliveries += 1
        inbox = self._folder / f"inbox{self._n_deliveries}"
        inbox.mkdir()
        files = {f"{n}.blresults": each.content for n, each in enumerate(letters)}
        files["renamed (1).dat"] = letters[0].content
        if self._oldest:
            files["old.blresults"] = self._oldest.content
        spoilt = _spoilt(damaged.content) if damaged else {}
        for name, content in (files | spoilt).items():
            (inbox / name).write_bytes(content)

        printed = self._command("collect", inbox, fails=bool(spoilt))
        refused = {name for name in files | spoilt if f"{inbox / name}: " in printed}
        assert refused == spoilt.keys(), printed
        receipts = set(re.findall(r"(P\d+)-(\d+)-[0-9A-F]{6}", printed))
        assert receipts >= {(each.person, str(each.n_locked)) for each in letters}, printed
        for letter in letters:
            self._ledger.arrived |= letter.work
        self._oldest = self._oldest or letters[0]


def _spoilt(content):
    half = len(content) // 2
    return {
        "cut.blresults": content[:half],
        "flipped.blresults": content[:half] + bytes([content[half] ^ 1]) + content[half + 1 :],
        "empty.blresults": b"",
    }
