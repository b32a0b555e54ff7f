"""The desktop package's program: the participant's side alone, started by a double-click."""

import argparse
import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from baseliner import children


def main() -> None:
    gc.set_threshold(200_000)  # Imports make many objects and little garbage.
    _leave_other_programs_their_libraries()
    parser = argparse.ArgumentParser("Baseliner", description="Do the tasks of a kit.")
    parser.add_argument("kit", nargs="?", type=Path)
    parser.add_argument("--doctor", type=Path, metavar="FILE", help="write a support file and stop")
    parser.add_argument(children.FLAG, choices=children.MODULES, help=argparse.SUPPRESS)
    arguments, _ = parser.parse_known_args()
    if arguments.child:
        import_module(arguments.child).main()
    elif arguments.doctor:
        from baseliner.doctor import Status, examine, write_support_file

        write_support_file(arguments.doctor, checks := examine())
        sys.exit(any(check.status == Status.FAILED for check in checks))
    else:
        from baseliner.ui.participant.welcome import run_welcome

        run_welcome(arguments.kit)


def _leave_other_programs_their_libraries() -> None:
    """PyInstaller points Linux's loader at our copies, which would break a file manager."""
    if getattr(sys, "frozen", False) and sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # Our own children set it again.
