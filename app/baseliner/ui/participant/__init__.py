"""The participant's window."""

from baseliner.ui.participant.window import ParticipantWindow, run_participant_window

__all__ = ["ParticipantWindow", "run_participant_window"]
