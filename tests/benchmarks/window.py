"""How quickly the window answers. Each figure is a median, until the whole window is painted.

Background work ends between turns, as in a user's pause. A large table has its next stage ready by then.
"""

import gc
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from gbgui.document.edits import SetCell, SetSettings
from gbgui.document.position import Position
from tests.benchmarks import tables
from tests.benchmarks.measuring import Result, duration, speed_up
from tests.benchmarks.screen import (
    METHODS,
    friedman_document,
    method_document,
    open_window,
    private_folder,
    timed,
    wait_for_tasks,
    wait_until,
)

_TURNS, _FEWER_TURNS = 40, 15


def _take_turns(contenders, turns, *windows):
    def turn(contender):
        for window in windows:
            wait_for_tasks(window.state)
        gc.collect(1)  # Or the window's timer would collect a peer's garbage in our time.
        return timed(contender)

    times = [{name: turn(contender) for name, contender in contenders.items()} for _ in range(turns)]
    return {name: median(each[name] for each in times) for name in contenders}


def _at_most(what, ours, peer, seconds, limit):
    ratio = ours / seconds
    beside, result = f"{peer} {duration(seconds)}", f"{ratio:.2f}× as long"
    return Result(what, duration(ours), beside, result, f"at most {limit:g}×", ratio <= limit)


def _next_stage(window):
    window.stepping.next_stage.trigger()
    wait_until(lambda: not window.state.updating)


def _against_small(what, small, huge, turns):
    contenders = {"small": partial(_next_stage, small), "huge": partial(_next_stage, huge)}
    times = _take_turns(contenders, turns, small, huge)
    return _at_most(what, times["huge"], "2,000 rows", times["small"], 1.5)


def _matplotlib_panels(seed, rows):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    random, canvas = np.random.default_rng(seed), FigureCanvasAgg(Figure((9.4, 6.1), 100))
    axes, x, gamma = canvas.figure.subplots(2, 2).ravel(), random.random(rows), np.linspace(0, 2, 61)
    values = random.normal(size=(3, rows))
    scatters = [each.scatter(x, values[0], 6) for each in axes[:2]]
    stems, (curve,) = axes[2].vlines(x, 0, values[0], linewidth=1), axes[3].plot(gamma, (gamma - 1) ** 2)

    def draw():
        y = values[random.integers(3)]
        for scatter in scatters:
            scatter.set_offsets(np.column_stack((x, y)))
        stems.set_segments(np.stack((np.column_stack((x, 0 * y)), np.column_stack((x, y))), axis=1))
        curve.set_ydata(random.random() * (gamma - 1) ** 2)
        canvas.draw()

    return draw


def stepping(options):
    with ExitStack() as stack:
        small, large, huge = (
            stack.enter_context(open_window(friedman_document(options.seed, rows, 20, stages=stages)))
            for rows, stages in ((2000, 100), (100_000, 100), (1_000_000, 1000))
        )
        for window, rows, target in ((small, 2000, 3), (large, 100_000, 30)):
            contenders = {
                "gbgui": partial(_next_stage, window),
                "matplotlib": _matplotlib_panels(options.seed, rows),
            }
            yield speed_up(f"Next stage, {rows:,} rows", _take_turns(contenders, _TURNS), target)
        yield _against_small("Next stage, 1,000,000 rows", small, huge, _TURNS)

        def jump(stage):
            huge.stepping.go(Position(stage))
            wait_until(lambda: not huge.state.updating)

        stages = np.random.default_rng(options.seed).integers(1, 1000, _TURNS).tolist()
        # Each jump is made on two rounds, so that one hiccup of the machine does not decide the slowest.
        rounds = [[timed(partial(jump, stage)) for stage in stages] for _ in range(2)]
        slowest = float(np.min(rounds, axis=0).max())
        jump(1)
        held = median(timed(partial(_next_stage, huge)) for _ in range(_TURNS))
        yield Result("Next stage there with no pause, as under a held key", duration(held))
        yield _at_most(
            "The slowest of 40 jumps in 1,000 stages there", slowest, "Next stage with no pause", held, 3
        )


def stepping_otherwise(options):
    """Next stage at a million rows, under other methods than the default, and on other pages."""
    for method in METHODS:
        documents = (method_document(method, options.seed, rows, _FEWER_TURNS + 2) for rows in (2000, 10**6))
        with open_window(next(documents)) as small, open_window(next(documents)) as huge:
            for page in ("Model", "Validate") if method == "squared" else ("Stages",):
                for window in (small, huge):
                    window.show_page(page)
                    window.stepping.go(Position(1))
                what = f"Next stage, 1,000,000 rows, {method if page == 'Stages' else f'on {page}'}"
                yield _against_small(what, small, huge, _FEWER_TURNS)


def editing(options):
    from sklearn.ensemble import GradientBoostingRegressor

    data, random = tables.friedman(options.seed, 200, 10), np.random.default_rng(options.seed)
    with open_window(friedman_document(options.seed, 200, 10)) as window:
        state = window.state

        def apply(make_edit):
            state.apply(make_edit())
            wait_until(lambda: not state.fitter.growing)

        edits = {
            "A cell edit": lambda: SetCell(int(random.integers(200)), 0, random.random()),
            "A move of ν": lambda: SetSettings(
                replace(state.document.settings, nu=random.uniform(0.05, 0.5))
            ),
        }
        peer = "GradientBoostingRegressor"
        for what, make_edit in edits.items():
            fit = partial(GradientBoostingRegressor().fit, data.X, data.y)
            times = _take_turns({"gbgui": partial(apply, make_edit), peer: fit}, _TURNS)
            yield _at_most(f"{what}, 200 × 10, 100 stages", times["gbgui"], peer, times[peer], 1)


_READY = """
import os, sys
from PySide6.QtWidgets import QApplication
def until_ready(app):
    window = next(each for each in app.topLevelWidgets() if hasattr(each, "stepping"))
    while window.state.frame is None:
        app.processEvents()
    window.repaint()
    os._exit(0)
QApplication.exec = until_ready
from gbgui.cli import main
main([])
"""
_BARE = """
import os
from PySide6.QtWidgets import QApplication
import pyqtgraph
app, window = QApplication([]), pyqtgraph.GraphicsLayoutWidget(size=(1440, 900))
for place in range(4):
    window.addPlot(*divmod(place, 2)).plot([1, 3, 2])
window.show()
app.processEvents()
window.repaint()
os._exit(0)
"""


def launch(options):
    private_folder()
    run = partial(subprocess.run, check=True, cwd=Path(__file__).parents[2])
    programs = {"gbgui": _READY, "bare": _BARE}
    times = _take_turns(
        {name: partial(run, [sys.executable, "-c", code]) for name, code in programs.items()}, 7
    )
    yield _at_most(
        "Launch until ready to step", times["gbgui"], "four bare pyqtgraph plots", times["bare"], 2.5
    )
