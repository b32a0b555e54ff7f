"""Commands that take results in."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from baseliner.cli import app as cli
from baseliner.cli.output import progress_bar, say, say_how_read, say_what_waits, show, warn
from baseliner.conditions import Condition
from baseliner.errors import BaselinerError
from baseliner.phrases import count

if TYPE_CHECKING:
    from baseliner.collection.results_files import Outcomes
    from baseliner.study import Study

_LOOK_EVERY_S = 2


@cli.app.command()
def collect(
    folder: cli.StudyFolder,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on collecting from these folders until stopped.")
    ] = False,
) -> None:
    """Take in participants' results files and screenshots files."""
    from baseliner import collection

    study = cli.open_study(folder)
    if watch:
        _watch(study, paths)
    with progress_bar("Collecting") as progress:
        outcomes = collection.collect(study, paths, progress)
    refusals = _say_outcomes(outcomes)
    say_what_waits(study)
    if refusals:
        raise BaselinerError(refusals)


@cli.app.command()
def receipts(folder: cli.StudyFolder, as_json: cli.AsJson = False) -> None:
    """List each person's receipt for all that has been collected."""
    from baseliner.collection.receipts import Receipt, receipts_of

    rows = [each._asdict() for each in receipts_of(cli.open_study(folder))]
    show(rows, as_json, Receipt._fields)


def _watch(study: "Study", folders: list[Path]) -> None:
    from baseliner.collection.watching import Watch

    watch = Watch(study, folders)
    watch.arrivals()
    say("Watching. Ctrl+C stops.")
    while True:
        sys.stdout.flush()
        time.sleep(_LOOK_EVERY_S)
        if (paths := watch.arrivals()) and (refusals := _say_outcomes(watch.take(paths))):
            warn(refusals)


def _say_outcomes(outcomes: "Outcomes") -> str:
    """Returns what there is to say of the files that were refused."""
    from baseliner.collection import Collected
    from baseliner.collection.branches import Arrival
    from baseliner.collection.wording import arrival_line

    causes = []
    for path, each in outcomes.items():
        if isinstance(each, BaselinerError):
            causes.append(f"\n  {path}: {each}")
            continue
        say(f"{path.name}: {arrival_line(each)}")
        if isinstance(each, Collected) and each.arrival == Arrival.WITHDRAWN:
            say("  Erase their work with `participants erase`, and `reassign` their tasks.")
        elif isinstance(each, Collected):
            say(f"  Receipt to send back: {each.receipt}")
            for fault in each.practice_faults:
                say(f"  In the practice task they reported: {fault}")
            if each.n_reported_blocks:
                reported = count(each.n_reported_blocks, "block")
                say(f"  They reported {reported} as wrong. See `policy reports`.")
    files = count(len(outcomes), "file")
    return f"{len(causes)} of {files} not taken:{''.join(causes)}" if causes else ""


@cli.attempts.command("import")
def import_attempts(
    folder: cli.StudyFolder,
    file: cli.TableFile,
    columns: cli.Columns = None,
    sheet: cli.Sheet = None,
    encoding: cli.Encoding = None,
    header_row: cli.HeaderRow = None,
    dry_run: cli.DryRun = False,
    condition: Annotated[
        Condition | None, typer.Option(help="For results of the web-only or video-only check.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove imported attempts that are not in this file.")
    ] = False,
    rescored: cli.Rescored = False,
) -> None:
    """Add attempts that were recorded elsewhere."""
    from baseliner import collection
    from baseliner.collection.wording import imported_lines

    study, options = cli.open_study(folder), cli.read_options(columns, sheet, encoding, header_row)
    report = collection.import_attempts(
        study,
        file,
        options,
        replace=replace,
        rescored=rescored,
        dry_run=dry_run,
        condition=condition,
    )
    say_how_read(report.table, "Not read")
    say("\n".join(imported_lines(report)))
    if dry_run:
        say("Nothing was changed.")
    else:
        say_what_waits(study)
