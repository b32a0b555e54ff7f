"""Turning assignments into kits."""

from baseliner.packing.kits import envelopes_for, held_assignments, write_kits

__all__ = ["envelopes_for", "held_assignments", "write_kits"]
