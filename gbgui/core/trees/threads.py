"""Shares work between threads. What is summed together never depends on how many there are."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

_MOST = 8
_PROCESSORS = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def thread_count() -> int:
    """GBGUI_THREADS, or else one for each processor."""
    chosen = os.environ.get("GBGUI_THREADS", "")
    return max(1, min(_MOST, int(chosen) if chosen.isdecimal() else _PROCESSORS))


@cache
def pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST - 1, "gbgui-kernel")


def share(count: int, work: Callable[[int], object], worthwhile: bool = True) -> None:
    """Call `work` on each number below `count`, and wait for all.

    Threads take the next number as they come free, so this one never waits for another to start.
    """
    waiting = iter(range(count))

    def take_turns() -> None:
        for number in waiting:
            work(number)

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
