"""Kernels are plain Python functions. They run as they stand, or compiled once `compiled` is imported."""

from collections.abc import Callable
from typing import Any, TypeVar

from gbgui.core.arrays import Floats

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
