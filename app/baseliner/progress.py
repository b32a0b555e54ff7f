"""How long work reports on itself, whichever interface started it."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[int, int], None]
"""Called with (done, total). It cancels the work by raising."""

Item = TypeVar("Item")


def unreported(done: int, total: int) -> None:
    """The default for callers with nobody to tell."""


def reporting(items: Collection[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(done, len(items))
        yield item
    progress(len(items), len(items))
