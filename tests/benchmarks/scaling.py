"""Revisiting stages, memory, and how the cost of a fit grows. Memory is read from /proc, so needs Linux."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from gbgui.core.fit.curves import loss_along
from gbgui.core.fit.recipe import Recipe
from gbgui.core.fit.run import Run
from gbgui.core.kernels.warm_up import warm_up
from gbgui.core.losses import LOSSES
from tests.benchmarks import tables
from tests.benchmarks.measuring import Result, duration

MILLION = 1_000_000


def _seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def revisit(options):
    """What the window asks of a finished run, without the drawing."""
    warm_up()
    for loss, holdout, stages in [("squared", 0, 200), ("squared", 0.2, 100), ("logistic", 0, 30)]:
        problem = tables.friedman(options.seed, MILLION, 20, loss).problem()
        run = Run(problem, Recipe(LOSSES[loss](), holdout=holdout))
        slowest = max(_seconds(list, run.grow(m)) for m in range(1, stages + 1))
        name = f"1,000,000 × 20, {loss}{', 20% held out' * bool(holdout)}"
        yield Result(f"{name}: slowest stage, which Cancel may wait for", duration(slowest))
        times = [
            (
                _seconds(run.vectors, m),
                _seconds(lambda m, run=run: loss_along(run.vectors(m))(np.linspace(-1, 9, 60)), m),
            )
            for m in range(1, 21)
        ]
        vectors, curve = np.median(times, axis=0)
        yield Result(f"{name}: the next stage's vectors; its L(γ)", f"{duration(vectors)}; {duration(curve)}")


def _alone(function, *arguments):
    """In a new process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_bytes():
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def _long_run(seed):
    run = Run(tables.friedman(seed, MILLION, 20).problem(), Recipe())
    list(run.grow(1000))
    jumps = [_seconds(run.vectors, m) for m in np.random.default_rng(seed).integers(1, 1001, 100).tolist()]
    return peak_bytes(), jumps


def memory(options):
    peak, jumps = _alone(_long_run, options.seed)
    name = "1,000,000 × 20, 1,000 stages"
    yield Result(
        f"{name}: peak memory, table included", f"{peak / 1e9:.2f} GB", target="1.2 GB", met=peak <= 1.2e9
    )
    times = f"{duration(np.median(jumps))}; {duration(max(jumps))}"
    yield Result(f"{name}: the vectors of any stage, median; slowest", times)


def _cost(seed, rows, columns, levels):
    """The seconds for 20 stages, and the memory that they add to the table's."""
    warm_up()
    data = tables.friedman(seed, rows, columns)
    if levels:
        data.X[:, 0] = np.floor(data.X[:, 0] * levels)
        data = replace(data, levels={0: tuple(map(str, range(levels)))})
    problem = data.problem()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = peak_bytes()
    seconds = _seconds(lambda: list(Run(problem, Recipe()).grow(20)))
    return seconds, peak_bytes() - before


def growth(options):
    for small, large, factor in [
        ((MILLION, 20, 0), (10 * MILLION, 20, 0), 10),
        ((100_000, 100, 0), (100_000, 1000, 0), 10),
        ((MILLION, 20, 50), (MILLION, 20, 5000), 1),
    ]:
        costs = [_alone(_cost, options.seed, *shape) for shape in (large, small)]
        names = [
            f"{rows:,} × {columns:,}" + f", {levels:,} levels" * bool(levels)
            for rows, columns, levels in (large, small)
        ]
        ours, beside = (f"{duration(seconds)}, {size / 1e6:,.0f} MB" for seconds, size in costs)
        ratios = np.divide(*costs)
        result = f"{ratios[0]:.1f}× the time, {ratios[1]:.1f}× the memory"
        met = bool(ratios.max() <= 1.5 * factor)
        yield Result(
            f"20 stages of {names[0]}", ours, f"{names[1]}: {beside}", result, f"about {factor}×", met
        )
