"""How long work says how far it has got."""

from collections.abc import Callable

# Called with the share done, from 0 to 1. It cancels the work by raising.
Progress = Callable[[float], None]


def unreported(share: float) -> None:
    """For work that no one is watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the work from `start` to `end`."""
    return lambda share: progress(start + share * (end - start))
