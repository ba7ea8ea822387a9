"""Shares work between threads. What is summed together never depends on how many there are."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

_MOST = 8


def thread_count() -> int:
    """GBGUI_THREADS, or else one for each processor."""
    chosen = os.environ.get("GBGUI_THREADS", "")
    return max(1, min(_MOST, int(chosen) if chosen.isdecimal() else os.cpu_count() or 1))


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST - 1, "gbgui-kernel")


def share(count: int, work: Callable[[int, int], object]) -> None:
    """Call `work(first, stop)` on stretches that cover range(count), one on this thread, and wait for all."""
    threads = min(count, thread_count()) if count > 1 else 1
    edges = [count * thread // threads for thread in range(threads + 1)]
    others = [_pool().submit(work, edges[thread], edges[thread + 1]) for thread in range(1, threads)]
    work(0, edges[1])
    for other in others:
        other.result()
