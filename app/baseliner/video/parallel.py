"""Working on several videos at once. FFmpeg lets go of the GIL, so threads are enough."""

from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, wait
from functools import partial
from threading import Event
from typing import TypeAlias, TypeVar

from baseliner.progress import Progress
from baseliner.study.threads import thread_pool
from baseliner.video.unusable import UnusableVideoError

Key = TypeVar("Key")
Result = TypeVar("Result")
Advance: TypeAlias = Callable[[float], None]
"""Called with the share of one job that is done. It raises once the work is cancelled."""


def run_all(
    work: Callable[[Key, Advance], Result], sizes: Mapping[Key, int], progress: Progress
) -> dict[Key, Result | UnusableVideoError]:
    """Work on each key. `progress` counts in sizes, and is called only on this thread."""
    shares, cancelled = dict.fromkeys(sizes, 0.0), Event()

    def advance(key: Key, share: float) -> None:
        if cancelled.is_set():
            raise CancelledError
        shares[key] = min(max(share, shares[key]), 1)

    def attempt(key: Key) -> Result | UnusableVideoError:
        try:
            return work(key, partial(advance, key))
        except UnusableVideoError as error:
            return UnusableVideoError(str(error))  # Its traceback would keep the frames alive.
        finally:
            shares[key] = 1

    with thread_pool() as pool:
        try:
            largest_first = sorted(sizes, key=lambda key: -sizes[key])
            futures = {key: pool.submit(attempt, key) for key in largest_first}
            pending = set(futures.values())
            while pending:
                finished, pending = wait(pending, timeout=0.1)
                for future in finished:
                    future.result()  # A full disk stops them all.
                progress(round(sum(shares[key] * sizes[key] for key in sizes)), sum(sizes.values()))
            return {key: future.result() for key, future in futures.items()}
        finally:
            cancelled.set()
