"""The story with scripted people, and that the ledger notices what it is there to notice."""

import pytest

from rehearsal.commands import Commands
from rehearsal.in_process import run_here
from rehearsal.story import DROPOUTS, LEAST_SCALE, Rehearsal
from support.studies import Exported


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    rehearsal = Rehearsal(tmp_path_factory.mktemp("run"), LEAST_SCALE, scripted=True, events=10)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Commands, "run", lambda _, name, arguments: run_here(arguments))
        rehearsal.run()
    return rehearsal


def first(exported, **cells):
    return next(row for row in exported.attempts if cells.items() <= row.items())


def test_dropouts_keep_what_they_finished_in_time(rehearsal):
    attempts = Exported(rehearsal.folder / "final").attempts
    early, later = (
        [row["why_not_counted"] for row in attempts if row["participant_id"] == person]
        for person in DROPOUTS.values()
    )
    assert early == [""] * 2 + ["reassigned"] * 3
    assert later == [""] * 7 + ["reassigned"]


def test_the_ledger_notices_a_doctored_export(rehearsal):
    for doctor in (
        lambda it: it.attempts.pop(),
        lambda it: it.attempts.append(it.attempts[0]),
        lambda it: first(it, outcome="answered").update(answer="another"),
        lambda it: first(it, counted="1", correct="0").update(correct="1"),
        lambda it: first(it, counted="0").update(counted="1", why_not_counted=""),
        lambda it: first(it, counted="1").update(time_s="1"),
        lambda it: it.tasks["1"].update(tier=""),
        lambda it: it.summary.update(accuracy=it.summary["accuracy"] + 0.001),
        lambda it: it.summary.update(total_hours=it.summary["total_hours"] + 0.001),
        lambda it: it.summary["models"]["B"]["tiers"]["Low"].update(accuracy=1),
    ):
        exported = Exported(rehearsal.folder / "final")
        doctor(exported)
        with pytest.raises(AssertionError):  # noqa: PT012 - either may notice
            rehearsal.ledger.check_attempts(exported)
            rehearsal.ledger.check_figures(exported)
