"""The people in a study. Names and contacts stay here; everything else uses their ids."""

from baseliner.participants.roster import (
    add_from_roster,
    add_participants,
    all_participants,
    find_participant,
)

__all__ = ["add_from_roster", "add_participants", "all_participants", "find_participant"]
