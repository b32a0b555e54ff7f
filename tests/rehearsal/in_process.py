"""The same commands without a new process, whose start is most of a small rehearsal's time."""

from typer.testing import CliRunner

from baseliner.cli.app import app
from baseliner.errors import BaselinerError


def run_here(arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)))
    if not isinstance(done.exception, BaselinerError | SystemExit | None):
        raise done.exception
    return done.exit_code, done.stdout, f"{done.stderr}{done.exception or ''}"
