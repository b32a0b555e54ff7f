"""Failures that a user can understand and act on."""

import os
import traceback
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class BaselinerError(Exception):
    """Its message names the cause in plain words and is shown as it is."""


def refuse_newer(what: str, found: int, supported: int) -> None:
    if found > supported:
        raise BaselinerError(
            f"{what} was written by a newer version of Baseliner (format {found}; this version "
            f"reads up to {supported}). Update Baseliner and try again. Nothing was changed."
        )


def explain(error: "ValidationError") -> str:
    """Say which keys are wrong, without pydantic's links and type names."""
    problems = []
    for problem in error.errors()[:5]:
        key = ".".join(str(part) for part in problem["loc"])
        cause = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"]
        cause = cause.removeprefix("Value error, ")
        problems.append(f"{key}: {cause}" if key else cause)
    return "; ".join(problems)


def describe(error: BaseException) -> str:
    """Any failure in words. For one that we did not foresee, say where it arose."""
    if isinstance(error, BaselinerError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}." if path else f"{error.strerror}."
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if f"baseliner{os.sep}" in frame.filename]
    place = f" in {ours[-1].name}, line {ours[-1].lineno}" if ours else ""
    return f"Baseliner met a fault of its own{place}: {type(error).__name__}: {error}"
