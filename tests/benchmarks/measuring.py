"""Timing, and the rows of the table."""

import gc
import importlib
import math
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    data: Path | None
    seed: int
    repeats: int


@dataclass(frozen=True)
class Result:
    what: str
    ours: str
    beside: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None

    def markdown(self):
        met = "" if self.met is None else "yes" if self.met else "**no**"
        return f"| {self.what} | {self.ours} | {self.beside} | {self.result} | {self.target} | {met} |"


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def race(contenders, repeats):
    """The least time of each named function, and what it returned. They take turns, so noise falls on all.

    Quick ones get extra turns, up to a second in all.
    """
    times, values, turns, began = dict.fromkeys(contenders, math.inf), {}, 0, time.perf_counter()
    while turns < repeats or time.perf_counter() - began < 1:
        for name, contender in contenders.items():
            values[name] = None
            gc.collect(1)
            start = time.perf_counter()
            values[name] = contender()
            times[name] = min(times[name], time.perf_counter() - start)
        turns += 1
    return times, values


def speed_up(what, times, target):
    """gbgui's time against the quickest of the others."""
    peers = sorted((seconds, name) for name, seconds in times.items() if name != "gbgui")
    ratio = peers[0][0] / times["gbgui"]
    beside = ", ".join(f"{name} {duration(seconds)}" for seconds, name in peers)
    return Result(
        what, duration(times["gbgui"]), beside, f"{ratio:.2f}× as fast", f"{target:g}×", ratio >= target
    )


def print_results(module, name, options):
    for result in getattr(importlib.import_module(f"tests.benchmarks.{module}"), name)(options):
        print(result.markdown(), flush=True)
