"""The longest that the GUI thread goes without answering, and its memory over a long Play."""

import gc
import os
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from gbgui.document.edits import SetSettings
from gbgui.document.position import Position
from gbgui.formats.tables import ReadOptions, write_csv
from tests.benchmarks.measuring import Result, duration
from tests.benchmarks.scaling import peak_bytes
from tests.benchmarks.screen import (
    METHODS,
    application,
    friedman_document,
    method_document,
    open_window,
    private_folder,
    wait_until,
)

_LIMIT_SECONDS = 0.1


def _stall(state, start):
    """The widest gap in a 2 ms timer's ticks from `start` until all work is done, and the whole time."""
    from PySide6.QtCore import Qt, QTimer

    ticks, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    start()
    wait_until(lambda: not state.tasks.running)
    ended = time.perf_counter()
    # Whatever was put off until after the paint counts too.
    wait_until(lambda: time.perf_counter() > ended + 0.2)
    timer.stop()
    ticks.append(time.perf_counter())
    return max(after - before for before, after in pairwise(ticks)), ended - ticks[0]


def _result(what, stall, beside):
    return Result(
        f"Longest stall: {what}", duration(stall), beside, "", "under 100 ms", stall < _LIMIT_SECONDS
    )


def stalls(options):
    application()
    from PySide6.QtGui import QAction, QGuiApplication
    from PySide6.QtWidgets import QFileDialog

    from gbgui.document.document import new_document
    from gbgui.ui.shell.window import PAGES

    folder = Path(private_folder().name)
    exactly = friedman_document(options.seed, 1_000_000, 20, exact=True, stages=3)
    write_csv(exactly.table, folder / "large.csv")
    with open_window(friedman_document(options.seed, 12, 5)) as window:
        state, grid = window.state, window.data_panel.sheet.data

        def command(name, file=""):
            with patch.object(QFileDialog, "getSaveFileName", return_value=(str(folder / file), "")):
                window.findChild(QAction, name).trigger()

        def build_pages():
            window.build_pages()
            wait_until(lambda: len(window.pages) == len(PAGES))

        def sort():
            grid.selectColumn(0)
            command("sort_up")

        def paste():
            grid.setCurrentIndex(grid.model().index(0, 1))
            command("paste")

        def open_file():
            def configure(document):
                return new_document(document.table, document.table.columns[-1].id)

            window.files.open_path(folder / "large.csv", ReadOptions(), configure, False)

        QGuiApplication.clipboard().setText("0.25\n0.5\n" * 500_000)
        jobs = {
            "building the other pages, after launch": build_pages,
            "loading and fitting 1,000,000 × 20": open_file,
            "refitting": lambda: state.apply(SetSettings(replace(state.document.settings, nu=0.2))),
            "running to the end": window.stepping.run_to_end.trigger,
            "sorting": sort,
            "selecting all": grid.selectAll,
            "pasting a column": paste,
            "saving": lambda: command("save_as", "large.gbgui"),
            "exporting as CSV": lambda: command("export_table", "exported.csv"),
            **{f"opening {title}": lambda title=title: window.show_page(title) for title in reversed(PAGES)},
            "fitting and cross-validating 10,000 × 20": lambda: state.load(friedman_document(1, 10_000, 20)),
            "the same, 1,000,000 × 20 exactly, 3 stages": lambda: state.load(exactly),
        }
        for what, start in jobs.items():
            stall, whole = _stall(state, start)
            yield _result(what, stall, f"of {duration(whole)} in all")
        QGuiApplication.clipboard().clear()


def stalls_otherwise(options):
    """The worst stall in a tour of each method at 1,000,000 × 20."""
    application()
    from gbgui.ui.shell.window import PAGES

    with open_window(friedman_document(options.seed, 12, 5)) as window:
        state, stepping = window.state, window.stepping
        window.build_pages()
        wait_until(lambda: len(window.pages) == len(PAGES))
        for method in METHODS:
            document = method_document(method, options.seed, 1_000_000, 6)
            tour = [
                ("opening the table", partial(state.load, document)),
                *[("a phase", stepping.step.trigger)] * 4,
                ("the next stage", stepping.next_stage.trigger),
                ("running to the end", stepping.run_to_end.trigger),
                ("trying another ν", partial(state.try_nu, 0.5)),
                ("selecting a row", partial(state.select, 5)),
            ]
            for page in ("Model", "Validate", "Stages"):
                tour.append((f"opening {page}", partial(window.show_page, page)))
                tour.append((f"a stage back on {page}", stepping.previous_stage.trigger))
            gc.freeze()  # Or the library that trained the model would be collected in our time.
            stall, what = max((_stall(state, start)[0], what) for what, start in tour)
            yield _result(method, stall, what)


def _resident_megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def peak(options):
    """Reads the peak from /proc, so only on Linux."""
    if not Path("/proc/self/status").exists():
        return
    with open_window(friedman_document(options.seed, 1_000_000, 20, stages=1000)) as window:
        for stage in range(0, 1001, 37):
            window.stepping.go(Position(stage))
            wait_until(lambda: True)
    size = peak_bytes()
    what = "Peak memory of the window, 1,000,000 × 20, 1,000 stages"
    yield Result(what, f"{size / 1e9:.2f} GB", target="1.2 GB", met=size <= 1.2e9)


def playing(options):
    """Reads the memory in use from /proc, so only on Linux."""
    if not Path("/proc/self/statm").exists():
        return
    with open_window(friedman_document(options.seed, 2000, 10, stages=250)) as window:
        used = []
        for _ in range(11):
            window.stepping.go(Position(0))
            for _ in range(1000):
                window.stepping.step.trigger()
                wait_until(lambda: True)
            used.append(_resident_megabytes())
    growth = used[-1] / used[0] - 1
    beside = f"{used[0]:.0f} MB after one pass through the run"
    yield Result(
        "Memory after 10,000 more steps",
        f"{used[-1]:.0f} MB",
        beside,
        f"{growth:+.1%}",
        "flat",
        growth < 0.03,
    )
