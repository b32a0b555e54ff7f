"""Commands about participants, and what they ask of the coordinator."""

from pathlib import Path
from typing import Annotated

import typer

from baseliner.cli import app as cli
from baseliner.cli.output import say, show, show_changes
from baseliner.errors import BaselinerError
from baseliner.phrases import count, some_of

Person = Annotated[str, typer.Argument(metavar="PARTICIPANT")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Kept on the record.")]


@cli.claims.command("list")
def list_claims(folder: cli.StudyFolder, as_json: cli.AsJson = False) -> None:
    """List the claims, without the answers."""
    from baseliner.counting.claims import list_claims

    columns = ["attempt_id", "participant_id", "task_id", "ruling", "claim", "text"]
    show(list_claims(cli.open_study(folder)), as_json, columns, whole="text")


@cli.claims.command()
def uphold(folder: cli.StudyFolder, attempt_id: cli.AttemptId, reason: Reason) -> None:
    """Accept an attempt's claims, so that it does not count."""
    from baseliner.counting.claims import rule_on_claims

    attempt = rule_on_claims(cli.open_study(folder), attempt_id, True, reason)
    whose = f"{attempt.participant_id} --task {attempt.task_id}"
    say(f"This attempt does not count. To give its slot to someone else: reassign STUDY {whose}")


@cli.claims.command()
def reject(folder: cli.StudyFolder, attempt_id: cli.AttemptId, reason: Reason) -> None:
    """Turn an attempt's claims down, so that it counts like any other."""
    from baseliner.counting.claims import rule_on_claims

    rule_on_claims(cli.open_study(folder), attempt_id, False, reason)
    say("This attempt is treated like any other.")


@cli.app.command()
def grant_viewing(
    folder: cli.StudyFolder,
    participant: Person,
    task: Annotated[str, typer.Argument(metavar="TASK")],
    reason: Reason,
) -> None:
    """Let a participant watch a task's video once more."""
    from baseliner.assignment.viewings import grant_viewing

    granted = grant_viewing(cli.open_study(folder), participant, task, reason)
    which = f"--participant {granted.participant_id} --batch {granted.batch}"
    say(f"Granted. Write a new kit, with `kits {which}`, and send it.")


@cli.participants.command()
def erase(
    folder: cli.StudyFolder,
    participant: Person,
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone.")] = False,
) -> None:
    """Erase all that the study holds of someone who has withdrawn."""
    from baseliner.participants.withdrawal import beyond_reach, erase_participant

    study = cli.open_study(folder)
    if not yes:
        raise BaselinerError(f"This erases all of {participant}'s work for good. Add --yes.")
    person = erase_participant(study, participant)
    say(f"Erased {person}, in the backups and archived results too. {beyond_reach()}")
    say(f"To give their tasks to others: reassign STUDY {person}")


@cli.participants.command("add")
def add_participants(
    folder: cli.StudyFolder,
    number: Annotated[
        int | None, typer.Option("--count", metavar="N", help="Add this many, without names.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add those in a table of names or contacts.")
    ] = None,
    columns: cli.Columns = None,
    sheet: cli.Sheet = None,
    encoding: cli.Encoding = None,
    header_row: cli.HeaderRow = None,
    dry_run: cli.DryRun = False,
    validators: Annotated[
        bool, typer.Option("--validators", help="With --count: they only check tasks.")
    ] = False,
) -> None:
    """Add participants, each under a pseudonym."""
    from baseliner import participants

    study = cli.open_study(folder)
    if number is not None and roster is None and not dry_run:
        added = participants.add_participants(study, number, validator=validators)
    elif roster is not None and number is None and not validators:
        options = cli.read_options(columns, sheet, encoding, header_row)
        report = participants.add_from_roster(study, roster, options, dry_run=dry_run)
        added = report.added
        show_changes("participant", report.changes)
        if report.withdrawn_rows:
            say(
                "Passed over, as they have withdrawn (a namesake needs a participant_id): row "
                f"{some_of(map(str, report.withdrawn_rows))}."
            )
    else:
        raise BaselinerError(
            "Give either --count N or --roster FILE. --dry-run goes with a roster, and "
            "--validators with a count."
        )
    ids = some_of((each.participant_id for each in added), limit=5)
    verb = "Would add" if dry_run else "Added"
    say(f"{verb} {count(len(added), 'participant')}: {ids}." if added else "Nobody there is new.")


@cli.participants.command("list")
def list_participants(folder: cli.StudyFolder, as_json: cli.AsJson = False) -> None:
    """List the participants, with the names behind their pseudonyms."""
    from baseliner.participants import all_participants

    columns = [
        "participant_id",
        "name",
        "contact",
        "dropped_out",
        "validator",
        "withdrew",
        "why_excluded",
    ]
    with cli.open_study(folder).reading() as session:
        rows = [
            {name: getattr(each, name) for name in columns} for each in all_participants(session)
        ]
    show(rows, as_json, columns)


@cli.participants.command()
def edit(
    folder: cli.StudyFolder,
    participant: Person,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="Their name.")] = None,
    contact: Annotated[str | None, typer.Option(metavar="TEXT", help="How to reach them.")] = None,
    seen: Annotated[
        str | None, typer.Option(metavar="IDS", help="Tasks that they know already.")
    ] = None,
    validator: Annotated[
        bool | None,
        typer.Option("--validator/--no-validator", help="Whether they only check tasks."),
    ] = None,
) -> None:
    """Change someone's name or contact, or the tasks that they must not get."""
    from baseliner.participants import edit_participant

    edit_participant(cli.open_study(folder), participant, name, contact, seen, validator)
    say("Saved.")


@cli.participants.command()
def exclude(folder: cli.StudyFolder, participant: Person, reason: Reason) -> None:
    """Leave someone's attempts out of the figures. They are kept, and it can be undone."""
    from baseliner import participants

    person = participants.exclude(cli.open_study(folder), participant, reason)
    say(
        f"{person}'s attempts do not count. To give their slots to others, for good: reassign STUDY"
    )


@cli.participants.command()
def reinstate(folder: cli.StudyFolder, participant: Person, reason: Reason) -> None:
    """Undo an exclusion, or take a dropout back."""
    from baseliner import participants

    person = participants.reinstate(cli.open_study(folder), participant, reason)
    say(f"{person} is back. Slots that were handed over stay with their new holders.")


@cli.participants.command()
def hours(
    folder: cli.StudyFolder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .xlsx file.")],
) -> None:
    """Write each person's hours, with name and contact, for payment."""
    from baseliner.oversight.hours import export_hours

    people = count(export_hours(cli.open_study(folder), out), "participant")
    say(f"Wrote the hours of {people} to {out}. It holds names, so keep it private.")
