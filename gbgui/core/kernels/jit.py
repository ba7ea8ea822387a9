"""Kernels are plain Python functions. They run as they stand, or compiled once `compiled` is imported."""

from collections.abc import Callable
from typing import Any, TypeVar

from gbgui.core.arrays import Floats, Ints

Function = TypeVar("Function", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


def add_pair(histogram: Floats, place: int, code: int, value: float) -> None:
    """Add a value, and 1 for the count, to a bin. Compiled, this is a single vector addition."""
    histogram[2 * (place + int(code))] += value
    histogram[2 * (place + int(code)) + 1] += 1.0


def prefetch(table: Any, row: int) -> None:
    """Compiled, this asks the processor to start loading a row that will soon be read."""


def fetch_add(counters: Ints, place: int, amount: int) -> int:
    """Add to a counter, and give its old value. Compiled, this is atomic, and so are the next two."""
    counters[place] += amount
    return int(counters[place] - amount)


def publish(counters: Ints, place: int, value: int) -> None:
    """Set a counter. A thread that sees the value also sees all that this one wrote before it."""
    counters[place] = value


def observe(counters: Ints, place: int) -> int:
    return int(counters[place])


def give_way() -> None:
    """Compiled, this lets another thread have the processor, if one is waiting for it."""
