"""One step, done once in one way. Each way returns its seconds, less those of starting up."""

import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks.steps import STEPS

SECONDS = Path("seconds")


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def usual(name):
    return timed(getattr(import_module(f"benchmarks.usual.{STEPS[name].usual}"), name))


def python(name):
    def study():
        return import_module("baseliner.study").Study(Path("study"))

    return timed(STEPS[name].call, import_module(f"baseliner.{STEPS[name].module}"), study)


def command(name):
    """Only for the toy size. Any other starts the real program."""
    from baseliner.cli import app

    return timed(lambda: app(STEPS[name].command.split(), standalone_mode=False))


def window(name):
    from benchmarks import clicks

    with clicks.opened(Path("study")) as me:
        getattr(clicks, name)(me)
        return me.stop()


if __name__ == "__main__":
    SECONDS.write_text(str(globals()[sys.argv[1]](sys.argv[2])))
