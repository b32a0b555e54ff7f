"""Running one of our modules as a process of its own, installed or frozen."""

import subprocess
import sys

FLAG = "--child"
MODULES = OUTSIDE_INPUT, ISOLATION, PROBES = (
    "baseliner.outside_input",
    "baseliner.documents.isolation",
    "baseliner.ui.doctor.probes",
)
NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def command_for(module: str) -> list[str]:
    """It calls the module's `main`. The desktop package has no interpreter but itself."""
    if getattr(sys, "frozen", False):
        return [sys.executable, FLAG, module]
    # -P keeps a folder named like a library, in the working folder, from shadowing it.
    return [sys.executable, "-P", "-c", f"from {module} import main; main()"]
