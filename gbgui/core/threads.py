"""Shares work between threads. What is summed together never depends on how many there are."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np

from gbgui.core.arrays import Floats

Result = TypeVar("Result")

_BLOCK_ROWS = 65_536
_MOST = 8
_PROCESSORS = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def thread_count() -> int:
    """GBGUI_THREADS, or else one for each processor."""
    chosen = os.environ.get("GBGUI_THREADS", "")
    return max(1, min(_MOST, int(chosen) if chosen.isdecimal() else _PROCESSORS))


@cache
def pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST - 1, "gbgui-kernel")


def share(count: int, work: Callable[[int], Result], worthwhile: bool = True) -> list[Result]:
    """The results of `work` on each number below `count`, in order.

    Threads take the next number as they come free, so this one never waits for another to start.
    """
    waiting = iter(range(count))
    results: dict[int, Result] = {}

    def take_turns() -> None:
        for number in waiting:
            results[number] = work(number)

    helpers = (
        [pool().submit(take_turns) for _ in range(min(count, thread_count()) - 1)]
        if worthwhile and count > 1
        else []
    )
    try:
        take_turns()
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[number] for number in range(count)]


def in_blocks(rows: int, work: Callable[[slice], Result], size: int = _BLOCK_ROWS) -> list[Result]:
    """The results of `work` on each block of rows, in order. A block's temporary arrays fit in the cache."""
    count = -(-rows // size)
    if count <= 1:
        return [work(slice(0, rows))]
    errors = np.geterr()

    def one(block: int) -> Result:
        with np.errstate(**errors):  # Each thread has its own.
            return work(slice(block * rows // count, (block + 1) * rows // count))

    return share(count, one)


def row_by_row(function: Callable[..., Floats], *arrays: Floats) -> Floats:
    """`function(*arrays)`, for one that treats each row alone."""
    if len(arrays[0]) <= _BLOCK_ROWS:
        return function(*arrays)
    result = np.empty(len(arrays[0]))
    in_blocks(len(result), lambda rows: np.copyto(result[rows], function(*(each[rows] for each in arrays))))
    return result
