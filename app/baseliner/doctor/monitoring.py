"""Whether input in other programs can be counted."""

import subprocess

from baseliner.children import NO_CONSOLE, OUTSIDE_INPUT, command_for
from baseliner.doctor.checks import Check, Status, Topic
from baseliner.language import translatable

_WITHIN_S = 30
_OTHERWISE = translatable("Input in other programs cannot be counted. You can still do the tasks.")
_CAUSES = {
    "wayland": translatable("Wayland hides input in other programs. You can still do the tasks."),
    "not_installed": translatable(
        "Counting input in other programs needs the pynput library. You can still do the tasks."
    ),
    "no_permission": translatable(
        "To count input in other programs, allow Baseliner in System Settings, under Privacy & "
        "Security, Accessibility and Input Monitoring."
    ),
}


def check_monitoring() -> Check:
    try:
        printed = subprocess.run(
            command_for(OUTSIDE_INPUT),
            input=b"",
            capture_output=True,
            timeout=_WITHIN_S,
            creationflags=NO_CONSOLE,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired:
        printed = b""
    state = (printed.decode(errors="replace").split() or ["failed"])[0]
    if state == "ready":
        finding = translatable("Input in other programs can be counted, if the study asks for it.")
        return Check(Topic.MONITORING, Status.OK, finding)
    return Check(Topic.MONITORING, Status.WARNING, _CAUSES.get(state, _OTHERWISE), state)
