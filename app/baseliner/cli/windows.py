"""Commands that open a window."""

import os
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from baseliner import __version__
from baseliner.cli.app import StudyFolder, app, open_study
from baseliner.cli.output import progress_bar, say
from baseliner.errors import BaselinerError

if TYPE_CHECKING:
    from baseliner.sitting import Workplace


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


@app.command("open")
def open_window(folder: StudyFolder) -> None:
    """Run a study in the coordinator's window."""
    from baseliner.study.layout import is_study

    if not is_study(folder):
        open_study(folder)  # Says so.
    _require_screen()
    from baseliner.ui.start import run_start_window

    run_start_window(folder)


@app.command()
def preview(
    folder: StudyFolder,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="This person's kit.")
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Only this task.")] = None,
    batch: Annotated[int | None, typer.Option(metavar="N", help="Which of their batches.")] = None,
) -> None:
    """See exactly what a participant will get. Nothing is kept."""
    from baseliner.packing.preview import Preview

    with closing(Preview(open_study(folder), participant, task, batch)) as trial:
        _require_screen()
        from baseliner.ui.participant import run_participant_window

        run_participant_window(trial.open_workplace)


@app.command()
def take(
    kit: Annotated[Path, typer.Argument(metavar="KIT", help="The kit that you were sent.")],
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to save the results file.  [default: Documents]"),
    ] = None,
) -> None:
    """Do the tasks of a kit, as a participant."""

    def open_workplace() -> "Workplace":
        from baseliner.sitting import Workplace

        return opened.enter_context(Workplace(kit, results_folder=results))

    with ExitStack() as opened:
        if not _has_screen():
            open_workplace()  # A fault of the kit is worth more than the lack of a screen.
        _require_screen()
        from baseliner.ui.participant import run_participant_window

        workplace = run_participant_window(open_workplace)
        if workplace.has_results:
            say(f"Your results file: {workplace.write_results()}")


@app.command()
def browse(
    url: Annotated[str, typer.Argument(metavar="URL", help="An address, or words to search for.")],
    folder: Annotated[Path, typer.Option("--study", metavar="STUDY", help="The study's folder.")],
    task: Annotated[
        str | None, typer.Option(metavar="ID", help="Block this task's own video too.")
    ] = None,
) -> None:
    """Open the study's browser alone, to try a task's sources. Nothing is kept."""
    from baseliner.packing import browser_terms

    protocol, policy = browser_terms(open_study(folder), task)
    _require_screen()
    from baseliner.ui.browse import run_browser

    run_browser(url, protocol, policy, _say_if_in_the_way)


def _say_if_in_the_way(kind: str, data: dict[str, object]) -> None:
    if kind in ("blocked", "flagged", "obstacle", "load_failed"):
        say(f"{kind}: {data['url']} ({data.get('rule') or data.get('cause') or data.get('error')})")
        sys.stdout.flush()


@app.command()
def demo() -> None:
    """Try three short tasks offline, and see what a study makes of them."""
    _require_screen()
    from baseliner.ui.demo import run_demo

    run_demo()


@app.command()
def doctor(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The support file to write.  [default: in Documents]"),
    ] = None,
) -> None:
    """Check that this computer can do a kit, and write a support file with no study content."""
    from baseliner.doctor import Status, default_support_file, examine, write_support_file

    if not _has_screen():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        say("There is no screen (DISPLAY is unset), so these checks ran without one.")
    with progress_bar("Checking") as progress:
        checks = examine(progress)
    for check in checks:
        say(str(check))
    say(f"Support file: {write_support_file(out or default_support_file(), checks)}")
    if failed := [check.topic for check in checks if check.status == Status.FAILED]:
        raise BaselinerError(f"These checks failed: {', '.join(failed)}.")


def _has_screen() -> bool:
    settings = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, settings))


def _require_screen() -> None:
    """Qt would abort the process instead."""
    if not _has_screen():
        raise BaselinerError(
            "This command opens a window, but there is no screen (DISPLAY is unset)."
        )
