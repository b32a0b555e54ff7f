"""The support file: the checks and the system, with nothing of a study or of the user."""

import getpass
import os
import platform
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import getproxies

from baseliner import __version__, locations
from baseliner.doctor.checks import Check
from baseliner.files import atomic_file

_VARIABLES = "LANG", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "QT_QPA_PLATFORM", "QT_IM_MODULE"


def default_support_file() -> Path:
    """Not among the results, where a coordinator's watched folder would stumble on it."""
    return locations.results_folder().with_name("baseliner-support.txt")


def write_support_file(path: Path, checks: Iterable[Check]) -> Path:
    lines = [f"{name}: {value}" for name, value in _system().items()]
    text = "\n".join([*lines, "", *map(_without_user, map(str, checks)), ""])
    with atomic_file(path) as file:
        file.write(text.encode(errors="backslashreplace"))
    return path


def _system() -> dict[str, object]:
    flags = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    return {
        "Baseliner": __version__ + ", desktop package" * getattr(sys, "frozen", False),
        "Written": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "System": platform.platform(),
        "Processors": os.cpu_count(),
        "Python": platform.python_version(),
        **{name: os.environ[name] for name in _VARIABLES if name in os.environ},
        # Only the names, since a proxy's address may hold a password.
        "Proxies for": ", ".join(sorted(getproxies().keys() - {"no"})) or "none",
        "Chromium flags": " ".join(re.findall(r"(?<!\S)--[\w-]+", flags)) or "none",
    }


def _without_user(text: str) -> str:
    if (home := Path.home()).name:
        text = text.replace(str(home), "~")
    with suppress(OSError, KeyError):
        text = re.sub(rf"(?<=[/\\-]){re.escape(getpass.getuser())}\b", "USER", text)
    return text
