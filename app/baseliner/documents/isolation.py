"""Running a job in a process of its own.

A busy Python thread makes the GUI thread wait for the interpreter lock at every cell it paints.
And a native reader that crashes on a stranger's file must not end the participant's attempt.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar, cast

from baseliner.children import ISOLATION, NO_CONSOLE, command_for
from baseliner.errors import BaselinerError, describe
from baseliner.language import recordable
from baseliner.progress import Progress

Result = TypeVar("Result")
_CANCEL_CHECK_S = 0.01


def run_apart(job: Callable[[Progress], Result], file_name: str, progress: Progress) -> Result:
    """The job and its result must pickle. If `progress` raises, the process is killed."""
    percent = 0
    progress(percent, 100)
    with _start(job) as child, ThreadPoolExecutor(max_workers=1) as listener:
        assert child.stdout
        try:
            while True:
                message = listener.submit(pickle.load, child.stdout)
                while not wait([message], _CANCEL_CHECK_S).done:
                    progress(percent, 100)
                match message.result():
                    case "progress", percent:
                        progress(percent, 100)
                    case "result", result:
                        return cast(Result, result)
                    case "failure", cause:
                        raise BaselinerError(cause)
        except (EOFError, pickle.UnpicklingError):
            raise BaselinerError(
                recordable("{name} is damaged, or too large for this computer's memory.").format(
                    name=file_name
                )
            ) from None
        finally:
            child.kill()


def _start(job: object) -> subprocess.Popen[bytes]:
    # multiprocessing would run the program's main script again in the child.
    with tempfile.TemporaryFile() as request:
        pickle.dump(job, request)
        request.seek(0)
        return subprocess.Popen(
            command_for(ISOLATION),
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=NO_CONSOLE,
        )


def main() -> None:
    """The child's side."""
    reported = 0

    def send(*message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def progress(done: int, total: int) -> None:
        nonlocal reported
        if (percent := min(100, 100 * done // max(total, 1))) != reported:
            reported = percent
            send("progress", percent)

    try:
        send("result", pickle.load(sys.stdin.buffer)(progress))
    except MemoryError:
        sys.exit(1)
    except Exception as error:
        send("failure", describe(error))
