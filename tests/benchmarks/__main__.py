"""Every benchmark, as the Markdown tables of docs/speed.md. Progress goes to standard error."""

import compileall
import os
import sys
import tempfile
import time
import traceback
from argparse import ArgumentParser
from functools import cache, partial
from pathlib import Path

from benchmarks.apart import apart
from benchmarks.steps import STEPS

TESTS = Path(__file__).resolve().parents[1]
OF_STUDIES = ("coordinator", "views")
# Each is a module, a function that is given the sizes, and its further arguments.
OTHERS = {
    "participant": ("participant", "main"),
    "browser": ("browser", "speed"),
    "memory": ("browser", "memory"),
    "crashes": ("faults", "main", 26),
    "design": ("design", "main"),
    "rules": ("grading", "main"),
}
ONLY_BY_NAME = {"crashes-200": ("faults", "main", 200), "coverage": ("coverage", "main")}
GROUPS = [*OF_STUDIES, *OTHERS]


def parse_arguments():
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    known = [*GROUPS, *ONLY_BY_NAME, *STEPS]
    text = f"of {', '.join(GROUPS)} (the default); {', '.join(ONLY_BY_NAME)}; or the steps "
    parser.add_argument("names", nargs="*", metavar="NAME", help=text + ", ".join(STEPS))
    text = "toy only shows that the coordinator's benchmarks run (default: small and large)"
    parser.add_argument("--size", choices=["toy", "small", "large"], help=text)
    given = parser.parse_args()
    if unknown := [name for name in given.names if name not in known]:
        parser.error(f"there is no {unknown[0]}; choose among {', '.join(known)}")
    names = given.names or (OF_STUDIES if given.size == "toy" else GROUPS)
    if given.size == "toy" and not set(names) <= {*OF_STUDIES, *STEPS}:
        parser.error("only the coordinator's benchmarks have a toy size")
    return names, [given.size] if given.size else ["small", "large"]


def jobs(names, sizes, root):
    @cache
    def stages(size):
        from benchmarks.stages import Stages

        return Stages(root, size)

    def coordinator(size):
        from benchmarks import coordinator

        coordinator.main(stages(size), steps)

    def views(size):
        apart("views", "main", stages(size).played.folder, size)

    steps = [each for each in STEPS if each in names or "coordinator" in names]
    for job, is_wanted in ((coordinator, steps), (views, "views" in names)):
        for size in sizes if is_wanted else ():
            yield f"{job.__name__}, {size}", partial(job, size)
    for name, (module, function, *more) in (OTHERS | ONLY_BY_NAME).items():
        if name in names:
            yield name, partial(apart, module, function, sizes, *more)


def main():
    (names, sizes), failed = parse_arguments(), []
    # As installing does. Where Python may not cache, every start would compile what was edited.
    for folder in (TESTS.parent / "app", TESTS / "benchmarks"):
        compileall.compile_dir(folder, quiet=2)
    with tempfile.TemporaryDirectory() as root:
        path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(TESTS)]))
        os.environ.update(PYTHONPATH=path, XDG_DATA_HOME=root, QT_QPA_PLATFORM="offscreen")
        for name, job in jobs(names, sizes, Path(root)):
            start = time.monotonic()
            try:
                job()
            except Exception:
                traceback.print_exc()
                failed.append(name)
            print(f"[{name}: {time.monotonic() - start:.0f} s]", file=sys.stderr)
    return f"Failed: {'; '.join(failed)}." if failed else 0


if __name__ == "__main__":
    sys.exit(main())
