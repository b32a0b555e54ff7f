"""Running a job in a new process, which has a Qt application and a memory of its own."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module


def apart(module, function, *arguments):
    """By name, so that only that process imports the module."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, module, function, *arguments).result()


def _call(module, function, *arguments):
    try:
        return getattr(import_module(f"benchmarks.{module}"), function)(*arguments)
    except BaseException as error:
        if type(error).__name__ != "Skipped":  # As the tests' helpers say that something is absent.
            raise
        print(f"\nSkipped {module}: {error}.", flush=True)
