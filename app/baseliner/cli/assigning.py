"""Commands that hand the work out, to people or to bots."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from baseliner.cli import app as cli
from baseliner.cli.output import progress_bar, say, warn
from baseliner.conditions import Condition
from baseliner.errors import BaselinerError
from baseliner.phrases import count

if TYPE_CHECKING:
    from baseliner.assignment import Assigned

Seed = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Makes the result repeatable.")
]


Newcomers = Annotated[
    int, typer.Option("--add", metavar="N", min=0, help="First add this many participants.")
]
OverLimit = Annotated[
    bool, typer.Option("--over-limit", help="Let people have more than tasks_per_participant.")
]


@cli.app.command()
def assign(
    folder: cli.StudyFolder,
    seed: Seed = None,
    add: Newcomers = 0,
    over_limit: OverLimit = False,
    condition: Annotated[
        Condition, typer.Option(help="Any but the first checks the tasks.")
    ] = Condition.BASELINE,
) -> None:
    """Give every open slot to a participant."""
    from baseliner import assignment

    room = assignment.Room(add, over_limit)
    _say_assigned(assignment.assign(cli.open_study(folder), seed, room, condition=condition))


@cli.app.command()
def reassign(
    folder: cli.StudyFolder,
    participant: Annotated[str | None, typer.Argument(metavar="[PARTICIPANT]")] = None,
    tasks: Annotated[
        list[str] | None,
        typer.Option("--task", metavar="ID", help="Only this task; the participant stays on."),
    ] = None,
    seed: Seed = None,
    add: Newcomers = 0,
    over_limit: OverLimit = False,
) -> None:
    """Hand a dropout's unfinished tasks to others, for good.

    With no participant: the slots of all who are excluded or withdrew, and of upheld claims.
    """
    from baseliner import assignment

    if tasks and not participant:
        raise BaselinerError("--task needs the participant who holds it.")
    study, room = cli.open_study(folder), assignment.Room(add, over_limit)
    _say_assigned(assignment.reassign(study, participant, tasks or (), seed, room))
    if tasks:
        say(f"A new kit for {participant} takes it off their list.")


def _say_assigned(assigned: "Assigned") -> None:
    from baseliner.assignment.wording import assigned_lines, cautions

    say("\n".join(assigned_lines(assigned)))
    for line in cautions(assigned):
        warn(line)


@cli.app.command()
def kits(
    folder: cli.StudyFolder,
    out: cli.OutFolder,
    participants: Annotated[
        list[str] | None, typer.Option("--participant", metavar="ID", help="Only for this person.")
    ] = None,
    batch: Annotated[int | None, typer.Option(metavar="N", help="Only this batch.")] = None,
    due: Annotated[
        bool, typer.Option("--due", help="Only each person's next batch, and outdated kits.")
    ] = False,
) -> None:
    """Write one kit for each participant and batch."""
    from baseliner.packing import write_batches, write_kits

    study = cli.open_study(folder)
    if due and (participants or batch):
        raise BaselinerError("--due goes with neither --participant nor --batch.")
    with progress_bar("Writing kits") as progress:
        if not due:
            paths = write_kits(study, out, participants or (), batch, progress)
        else:
            from baseliner.oversight import overview_of

            if not (wanted := [each[:2] for each in overview_of(study).batches if each.is_due]):
                say("No kit is due.")
                return
            paths = write_batches(study, out, wanted, progress)
    noun = "file" if any(".part1of" in path.name for path in paths) else "kit"
    say(f"Wrote {count(len(paths), noun)} to {out}. Send each to the participant in its name.")


@cli.app.command()
def simulate(
    folder: cli.StudyFolder,
    seed: Seed = 0,
    events_per_attempt: Annotated[
        int | None, typer.Option(metavar="N", help="Events in each attempt.  [default: 200]")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Leave this participant's tasks open.")
    ] = None,
    kits: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Play the kit files in this folder instead.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --kits: where to leave results files to collect."),
    ] = None,
    drop_out: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="With --kits: this participant stops halfway through."),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the bots' work instead.")] = False,
) -> None:
    """Let bots do every open assignment, as a rehearsal.

    With --kits and --out they stand in for the people who were sent those kits, and you collect
    their results files. Each bot carries on where it stopped the last time.
    """
    from baseliner import simulation

    if (kits is None) != (out is None) or (drop_out and not kits):
        raise BaselinerError("--kits and --out go together, and --drop-out needs both.")
    if clear and kits:
        raise BaselinerError("--clear does not go with --kits.")
    study = cli.open_study(folder)
    if clear:
        say(f"Removed {count(simulation.clear_simulation(study), 'simulated attempt')}.")
        return
    if kits and out:
        with progress_bar("Simulating") as progress:
            played = simulation.play_kits(
                study,
                kits,
                out,
                seed or 0,
                events_per_attempt,
                skip or (),
                drop_out or (),
                progress,
            )
        made, files = played.n_attempts, count(len(played.files), "results file")
        say(f"Bots made {count(made, 'simulated attempt')}, and left {files} in {out} to collect.")
        return
    with progress_bar("Simulating") as progress:
        made = simulation.simulate(study, seed or 0, events_per_attempt, skip or (), progress)
    say(f"Bots made {count(made, 'simulated attempt')}, which are collected and have verdicts.")
