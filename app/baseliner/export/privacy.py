"""What an export leaves out: secrets in addresses, and if public, what gives answers away."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

import polars as pl

from baseliner.analysis.full import Analysis
from baseliner.export.frames import described
from baseliner.journal import Kind
from baseliner.trail.privacy import GRANT_NAMES, SECRET_NAMES, secret_patterns

# These also fit addresses inside JSON text, where a quotation mark or a line break ends one.
_VALUE = r'(?:[^&#\s"\\]|\\u[0-9a-fA-F]{4}|\\/)'
# The journal keeps these, since a restored tab may need them.
_MORE_NAMES = r"auth|authorization|jwt|sig|sid|session|[\w.-]*sess(?:ion)?_?id"
_SECRETS = (
    r'(?i)([a-z][a-z0-9+.-]*://)[^/?#\s"\\]*@',
    *secret_patterns(f"{SECRET_NAMES}|{_MORE_NAMES}", f"{GRANT_NAMES}|key", _VALUE),
)
_PLAINLY_A_PSEUDONYM = re.compile(r"[A-Za-z]{0,3}[-_]?[0-9]{1,4}")
_WORDLESS = [
    *(Kind.HEARTBEAT, Kind.MONITORING, Kind.EQUIPMENT_CHECKED, Kind.RATED, Kind.BOT_VERDICT),
    *(Kind.VIDEO_PLAYED, Kind.VIDEO_PAUSED, Kind.VIDEO_PROGRESS, Kind.VIDEO_RESUMED),
    *(Kind.VIDEO_SEEKED, Kind.VIEWING_STARTED, Kind.VIEWING_ENDED, Kind.BREAK_STARTED),
    *(Kind.TAB_SELECTED, Kind.TAB_CLOSED, Kind.SCROLL),
]


def without_secrets(texts: pl.Series) -> pl.Series:
    places = texts.str.contains("|".join(f"(?:{each})" for each in _SECRETS)).arg_true()
    if places.is_empty():
        return texts
    found = texts.gather(places)
    for pattern in _SECRETS:
        found = found.str.replace_all(pattern, "${1}")
    return texts.clone().scatter(places, found)


@dataclass(frozen=True)
class Privacy:
    public: bool
    secret: bytes
    """Known only to the study, so that nobody can test a guess at a site or an answer."""

    def applied(self, table: str, frame: pl.DataFrame) -> pl.DataFrame:
        """By what the table's schema says of each column."""
        changes: list[pl.Expr | pl.Series] = []
        for field in (each for each in described(table)["fields"] if each["name"] in frame):
            column = pl.col(field["name"])
            treatment = field.get("inPublic", "") if self.public else ""
            if treatment == "empty":
                changes.append(pl.lit(None, pl.String).alias(field["name"]))
            elif recode := {
                "hashed": self._site,
                "rekeyed": self.attempt,
                "coded": self.person,
            }.get(treatment):
                names = {each: recode(each) for each in frame[field["name"]].unique() if each}
                changes.append(column.replace(names))
            elif treatment == "wordless":
                is_safe = pl.col("kind").is_in(list(map(str, _WORDLESS)))
                changes.append(pl.when(is_safe).then(column).otherwise(pl.lit("{}")))
            elif field.get("holdsAddresses"):
                changes.append(without_secrets(frame[field["name"]]))
        return frame.with_columns(changes)

    def attempt(self, attempt_id: str) -> str:
        """An imported attempt's id is a hash of its answer, against which guesses can be tried."""
        return self._hashed(attempt_id, 12) if self.public else attempt_id

    def person(self, participant_id: str) -> str:
        """An id from someone's table may be a name."""
        if not self.public or _PLAINLY_A_PSEUDONYM.fullmatch(participant_id):
            return participant_id
        return f"person-{self._hashed(participant_id, 5)}"

    def _site(self, site: str) -> str:
        return f"site-{self._hashed(site, 5)}"

    def _hashed(self, text: str, size: int) -> str:
        return hashlib.blake2b(text.encode(), key=self.secret, digest_size=size).hexdigest()

    def figures(self, analysis: Analysis) -> dict[str, Any]:
        figures = analysis.as_json()
        for each in figures["times"]["by_participant"]:
            each["participant_id"] = self.person(each["participant_id"])
        return figures
