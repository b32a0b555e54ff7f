"""Commands for a study's protocol."""

import json
from pathlib import Path
from typing import Annotated

import typer

from baseliner.cli import app as cli
from baseliner.cli.output import say, show
from baseliner.phrases import timestamp


@cli.settings.command("show")
def show_settings(folder: cli.StudyFolder, as_json: cli.AsJson = False) -> None:
    """List the settings, with what each means."""
    from baseliner.study.guide import guide
    from baseliner.study.settings import flattened

    lines = {each.key: each.line for group in guide().values() for each in group}
    rows = [
        {
            "key": key,
            "value": value if as_json else json.dumps(value, ensure_ascii=False),
            "meaning": lines.get(key),
        }
        for key, value in flattened(cli.open_study(folder).settings).items()
    ]
    show(rows, as_json, ["key", "value", "meaning"], whole="meaning")


@cli.settings.command("set")
def set_settings(
    folder: cli.StudyFolder,
    pairs: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...")],
) -> None:
    """Change settings, as in design.tasks_per_batch=5."""
    from baseliner.study.editing import change_settings, typed_value

    study, typed = cli.open_study(folder), cli.pairs_of(pairs, "KEY=VALUE")
    change_settings(study, {key: typed_value(study, key, text) for key, text in typed.items()})
    say("Saved. Any kits that are out keep their terms; `batches` shows which to write again.")


@cli.settings.command()
def text(
    folder: cli.StudyFolder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="consent or instructions.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The text.")],
    language: Annotated[str, typer.Option(metavar="CODE", help="en or zh.")] = "en",
) -> None:
    """Use your own consent text or instructions."""
    from baseliner.study.editing import change_text
    from baseliner.text import read_text

    change_text(cli.open_study(folder), name, {language: read_text(file).text})
    say("Saved. It goes into the kits that you write from now on.")


@cli.settings.command()
def history(folder: cli.StudyFolder, as_json: cli.AsJson = False) -> None:
    """List the protocol's versions, and what changed in each."""
    from baseliner.study.protocol import protocol_history

    rows = [
        {"version": each.version, "time": timestamp(each.created_us), "changed": changed}
        for each, changed in protocol_history(cli.open_study(folder))
    ]
    show(rows, as_json, ["version", "time", "changed"])
