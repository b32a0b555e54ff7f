"""What bots did, read from the raw events of the files that they left."""

import json
from collections import defaultdict
from itertools import pairwise

from baseliner.journal import unseal_results
from baseliner.kit import Envelope
from rehearsal.ledger import Key, Work


def work_in(path, study_key):
    with path.open("rb") as file:
        identity, envelopes, events = unseal_results(file, study_key)
    assert identity.simulated, f"{path.name} is not marked as a bot's"
    kits = [Envelope.open(raw).manifest for raw in envelopes]
    tasks = {task.assignment_id: task.task_id for kit in kits for task in kit.tasks}
    by_task = defaultdict(list)
    for event in events:
        if event.assignment_id:
            by_task[tasks[event.assignment_id]].append(event)
    return {Key(identity.participant_id, task, True): _work(own) for task, own in by_task.items()}


def _work(events):
    """Bots take no breaks, so only a restart stops their clock."""
    seconds = 0
    for before, event in pairwise(events):
        if before.run_id == event.run_id:
            seconds += (event.mono_us - before.mono_us) / 1e6
        if event.kind == "answer_locked":
            return Work(json.loads(event.data)["answer"], seconds, seconds)
    return Work(None, seconds, seconds)
