import os

import pytest

from rehearsal.commands import Commands
from rehearsal.in_process import run_here
from rehearsal.story import LEAST_SCALE, Rehearsal
from support.studies import Exported


@pytest.mark.skipif(os.name != "posix", reason="commands are measured with wait4")
def test_a_small_study_with_every_mishap_agrees_with_its_ledger(tmp_path, monkeypatch):
    run_apart = Commands.run

    def run(self, name, arguments):
        """Only the first run of each command gets a process of its own."""
        return run_here(arguments) if name in self.costs else run_apart(self, name, arguments)

    monkeypatch.setattr(Commands, "run", run)
    rehearsal = Rehearsal(tmp_path, LEAST_SCALE, events=10)
    assert "200 counted attempts" in rehearsal.run()
    reasons = {row["why_not_counted"] for row in Exported(tmp_path / "final").attempts}
    assert reasons == {"", "excluded", "reassigned", "replaced_by_person"}
    assert "| `collect` | 1 |" in rehearsal.command.table()
