"""Bots, for rehearsing a study. All that they leave is marked as simulated."""

from baseliner.simulation.kit_files import play_kits
from baseliner.simulation.rehearsal import clear_simulation, simulate

__all__ = ["clear_simulation", "play_kits", "simulate"]
