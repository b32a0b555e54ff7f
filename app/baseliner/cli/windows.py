"""Commands that open a window."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from baseliner import __version__
from baseliner.cli.app import app
from baseliner.cli.output import say
from baseliner.errors import BaselinerError


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        say(f"Baseliner {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _require_screen()
        from baseliner.ui.start import run_start_window

        run_start_window()


@app.command()
def take(
    kit: Annotated[Path, typer.Argument(metavar="KIT", help="The kit that you were sent.")],
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to save the results file.  [default: Documents]"),
    ] = None,
) -> None:
    """Do the tasks of a kit, as a participant."""
    from baseliner.sitting import Workplace

    with Workplace(kit, results_folder=results) as workplace:
        _require_screen()
        from baseliner.ui.participant import run_participant_window

        run_participant_window(workplace)
        say(f"Your results file: {workplace.write_results()}")


@app.command()
def demo() -> None:
    """Try three short tasks offline, and see what a study makes of them."""
    _require_screen()
    from baseliner.ui.demo import run_demo

    run_demo()


def _require_screen() -> None:
    """Qt would abort the process instead."""
    settings = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, settings)):
        raise BaselinerError(
            "This command opens a window, but there is no screen (DISPLAY is unset)."
        )
