"""Who plays the kits, and how the coordinator releases them."""

from collections import defaultdict
from itertools import count

from rehearsal.bots import work_in
from rehearsal.post import Letter

N_BATCHES = 4


def kits_in(folder):
    """Each person's, by the name on the file, as a coordinator would send them."""
    kits = defaultdict(list)
    for path in sorted(folder.glob("*.blkit")):
        kits[path.name.partition("-")[0]].append(path)
    return kits


class Scripted:
    def __init__(self, laptop_of):
        self._laptop_of = laptop_of

    def releases(self):
        """The options of `kits`, round by round, until none is due."""
        return (["--due"] for _ in count())

    def play(self, folder, skip=(), drop_out=None):
        letters = []
        for person, kits in kits_in(folder).items():
            if person not in skip:
                laptop = self._laptop_of(person)
                content = laptop.play(kits, person == drop_out)
                letters.append(Letter(person, content, dict(laptop.done)))
        return letters


class Bots:
    def __init__(self, command, study_key, seed, n_events):
        self._command, self._key = command, study_key
        self._options = ["--seed", seed, "--events-per-attempt", n_events]

    def releases(self):
        """A bot's work makes no kit due, so batches go by number, and then all that is left."""
        return [*(["--batch", number] for number in range(1, N_BATCHES + 1)), []]

    def play(self, folder, skip=(), drop_out=None):
        out = folder.with_name(f"{folder.name}-played")
        options = [word for person in skip for word in ("--skip", person)]
        options += ["--drop-out", drop_out] if drop_out else []
        self._command("simulate", "--kits", folder, "--out", out, *self._options, *options)
        letters = []
        for path in sorted(out.iterdir()):
            work = work_in(path, self._key)
            letters.append(Letter(next(iter(work)).person, path.read_bytes(), work))
        return letters
