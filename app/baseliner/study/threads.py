"""Threads for work on several large files at once."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

N_CORES = os.cpu_count() or 1
N_WORKERS = min(N_CORES, 4)  # Each has buffers of its own, and all share one disk.


@contextmanager
def thread_pool() -> Iterator[ThreadPoolExecutor]:
    """On leaving, jobs that have begun are waited for, and the others never begin."""
    pool = ThreadPoolExecutor(N_WORKERS)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
