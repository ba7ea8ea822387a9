"""Chooses between the kernels as written and the same kernels compiled."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from gbgui.core.kernels import growing, replaying, walking
from gbgui.core.kernels.cache_folder import is_filled, mark_filled

TINY = 200
"""Up to this many cells, fitting uncompiled is quicker than waiting for numba."""

_WORTH_LOADING = 40_000


class Kernels(NamedTuple):
    grow: Callable[..., None] = growing.grow
    encode: Callable[..., None] = replaying.encode
    assign_leaves: Callable[..., None] = replaying.assign_leaves
    sum_leaves: Callable[..., None] = replaying.sum_leaves
    add_update: Callable[..., None] = replaying.add_update
    walk: Callable[..., None] = walking.walk
    largest_sum: Callable[..., float] = replaying.largest_sum


PLAIN = Kernels()
_compiled: Kernels | None = None
_lock = threading.Lock()


def kernels(cells: int) -> Kernels:
    """The kernels for a job of this size. Both kinds give the same results, to the last bit."""
    return _compiled or (PLAIN if cells <= TINY else warm_up())


def expect(cell_stages: int) -> None:
    """A long run of a tiny table repays the loading of the kernels, though not their compiling."""
    if cell_stages > _WORTH_LOADING and is_compiled():
        warm_up()


@cache
def unchecked(kernel: Any) -> Callable[..., None]:
    """Without numba's check of the arguments' types, which is a sixth of the time of a tiny tree."""
    entry: Callable[..., None] = kernel if kernel in PLAIN else kernel.get_overload(kernel.signatures[0])
    return entry


def warm_up() -> Kernels:
    """Compile the kernels, or load them if that was done before. Any thread may call this."""
    global _compiled
    with _lock:
        if _compiled is None:
            from gbgui.core.kernels.compiled import compile_kernels

            _compiled = Kernels(**compile_kernels(PLAIN._asdict()))
            mark_filled()
    return _compiled


def is_compiled() -> bool:
    """Whether `warm_up` would be quick."""
    return _compiled is not None or is_filled()
