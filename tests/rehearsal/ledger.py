"""What was done and what must count, kept apart from the study and compared with its export."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

import pytest

from rehearsal.materials import is_right
from support.studies import read_csv

SLOTS, TIERS = 5, ("Low", "Medium", "High")


class Key(NamedTuple):
    person: str
    task: str
    by_bot: bool


@dataclass(frozen=True)
class Work:
    answer: str | None
    """Empty for giving up, and None for a task that was left unfinished."""
    least_s: float = 0
    most_s: float = 0


class Ledger:
    def __init__(self, references):
        self.references, self.models = dict(references), {}
        self.arrived, self.excluded = {}, set()
        self._kept_by_dropouts = {}

    def drop_out(self, person):
        """A person keeps what has arrived finished. A bot's work holds no slot."""
        self._kept_by_dropouts[person] = {key.task for key in self.finished(person, by_bot=False)}

    def finished(self, person, by_bot):
        return [
            key
            for key, work in self.arrived.items()
            if (key.person, key.by_bot) == (person, by_bot) and work.answer is not None
        ]

    def why_not_counted(self, key):
        if key.person in self.excluded:
            return "excluded"
        if key.task not in self._kept_by_dropouts.get(key.person, {key.task}):
            return "reassigned"
        if key.by_bot and key._replace(by_bot=False) in self.arrived:
            return "replaced_by_person"
        return "unfinished" if self.arrived[key].answer is None else ""

    def counted(self):
        return {key: work for key, work in self.arrived.items() if not self.why_not_counted(key)}

    def answers(self):
        """The counted ones, by task."""
        found = defaultdict(list)
        for key, work in self.counted().items():
            found[key.task].append(work.answer)
        return found

    def n_right(self, task, answers):
        return sum(is_right(answer, self.references[task]) for answer in answers)

    def check_attempts(self, exported):
        """Nothing is lost, doubled or changed, and exactly the right attempts count."""
        rows = dict(map(_keyed, exported.attempts))
        assert len(rows) == len(exported.attempts), "an attempt was exported twice"
        assert rows.keys() == self.arrived.keys(), rows.keys() ^ self.arrived.keys()
        for key, work in self.arrived.items():
            row, why_not = rows[key], self.why_not_counted(key)
            outcome = {None: "unfinished", "": "gave_up"}.get(work.answer, "answered")
            expected = outcome, work.answer or "", why_not, "0" if why_not else "1"
            answer = row["answer"].removeprefix("'")
            found = row["outcome"], answer, row["why_not_counted"], row["counted"]
            assert found == expected, f"{key}: {found}, not {expected}"
            if work.answer is not None:
                is_timed = work.least_s - 1e-3 <= float(row["time_s"]) <= work.most_s + 1e-3
                assert is_timed, f"{key}: {row['time_s']} s for {work}"
            if not why_not and row["correct"]:
                assert int(row["correct"]) == self.n_right(key.task, [work.answer]), (key, row)

    def check_figures(self, exported):
        """Of the finished study."""
        answers, counted, summary = self.answers(), self.counted(), exported.summary
        assert Counter(len(answers[task]) for task in self.references) == {SLOTS: len(answers)}
        solvers = {task: self.n_right(task, own) for task, own in answers.items()}
        tiers = {task: TIERS[max(0, 2 - n)] for task, n in solvers.items()}
        found = {task: (int(row["n_correct"]), row["tier"]) for task, row in exported.tasks.items()}
        assert found == {task: (solvers[task], tiers[task]) for task in solvers}
        expected = {
            "n_attempts": len(counted),
            "n_correct": sum(solvers.values()),
            "n_undecided": 0,
            "n_simulated_attempts": sum(key.by_bot for key in counted),
            "accuracy": pytest.approx(sum(solvers.values()) / len(counted)),
            "solved_by_any": sum(map(bool, solvers.values())),
        }
        assert {name: summary[name] for name in expected} == expected, (summary, expected)
        _check_hours(summary["total_hours"], counted.values(), 1e-6)
        assert summary["models"].keys() == self.models.keys()
        for name, run in self.models.items():
            stated = summary["models"][name]
            scores = {task: self.n_right(task, own) / len(own) for task, own in run.items()}
            assert stated["accuracy"] == pytest.approx(mean(scores.values())), name
            for tier in TIERS:
                own = [score for task, score in scores.items() if tiers[task] == tier]
                assert stated["tiers"][tier]["accuracy"] == (
                    pytest.approx(mean(own)) if own else None
                )

    def check_pay(self, path):
        """People are paid for all their work, counted or not, and for none of a bot's."""
        worked = defaultdict(list)
        for key, work in self.arrived.items():
            if not key.by_bot:
                worked[key.person].append(work)
        rows = {row["participant_id"]: row for row in read_csv(path)}
        assert rows.keys() >= worked.keys()
        for person, row in rows.items():
            _check_hours(float(row["hours"]), worked[person], 0.0051)


def _keyed(row):
    return Key(row["participant_id"], row["task_id"], row["simulated"] == "1"), row


def _check_hours(hours, works, rounding):
    least = sum(each.least_s for each in works) / 3600
    most = sum(each.most_s for each in works) / 3600
    assert least - rounding <= hours <= most + rounding, f"{hours} h, not {least} to {most}"
