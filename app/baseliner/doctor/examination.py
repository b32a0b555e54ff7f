"""Running the checks. Those that need Qt run apart, since what is broken in Qt tends to crash."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial

from baseliner import locations
from baseliner.children import NO_CONSOLE, PROBES, command_for
from baseliner.doctor.checks import Check, Status, Topic
from baseliner.doctor.disk import check_disk
from baseliner.doctor.monitoring import check_monitoring
from baseliner.language import translatable
from baseliner.progress import Progress, unreported

_PROBES = {
    "player": (Topic.PLAYBACK, Topic.SOUND),
    "browser": (Topic.BROWSER, Topic.GUARD),
    "typing": (Topic.INPUT_METHOD, Topic.FONTS),
}
_WITHIN_S, _CANCEL_CHECK_S = 90, 0.05
_MAX_DETAIL = 600


def examine(progress: Progress = unreported) -> list[Check]:
    """One check for each topic, in their order."""
    checks = [check_disk(locations.data_folder(), locations.results_folder())]
    for name in _PROBES:
        checks += _probe(name, partial(progress, len(checks), len(Topic)))
    checks.append(check_monitoring())
    return sorted(checks, key=lambda check: list(Topic).index(check.topic))


def _probe(name: str, while_waiting: Callable[[], None]) -> list[Check]:
    # Files rather than pipes, which Chromium's own children would hold open.
    with tempfile.TemporaryFile() as found, tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            [*command_for(PROBES), name],
            stdin=subprocess.DEVNULL,
            stdout=found,
            stderr=errors,
            creationflags=NO_CONSOLE,
        ) as child:
            deadline = time.monotonic() + _WITHIN_S
            try:
                while child.poll() is None and time.monotonic() < deadline:
                    while_waiting()
                    time.sleep(_CANCEL_CHECK_S)
            finally:
                child.kill()
        found.seek(0)
        errors.seek(0)
        if lines := [line for line in found if line.startswith(b"[[")]:
            return [Check(Topic(t), Status(s), *words) for t, s, *words in json.loads(lines[0])]
        last_words = " ".join(errors.read().decode(errors="replace").split())[-_MAX_DETAIL:]
    finding = translatable("It could not be started.")
    detail = last_words or f"exit status {child.returncode}"
    return [Check(topic, Status.FAILED, finding, detail) for topic in _PROBES[name]]
