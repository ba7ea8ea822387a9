"""gbgui from Python. docs/python.md is its manual."""

from os import PathLike
from pathlib import Path
from typing import Unpack

from gbgui.api.keywords import Keywords
from gbgui.api.messages import Note, in_python
from gbgui.api.opening import Rows, open_rows
from gbgui.api.run import Run
from gbgui.api.window_process import show_document, show_file
from gbgui.scripting.fitting import finished_run

__all__ = ["Note", "Run", "fit", "show"]


def fit(data: Rows, **keywords: Unpack[Keywords]) -> Run:
    """Fit a DataFrame, a table's file or a .gbgui document, with no window. `model=` replays a trained one.

    >>> run = gbgui.fit(frame, target="price", nu=0.05, stages=300, holdout=0.2)
    >>> run.predict(new_rows, at="best")

    The keywords are the flags of `gbgui fit`, with underscores. Bad input raises `InputError`. Leaks, rows
    left out and the like are told as `Note` warnings, and kept in `run.notes`.
    """
    with in_python() as notes:
        opened = open_rows(data, keywords, notes.append)
        return Run(opened, finished_run(opened.document, opened.prepared, notes.append), notes)


def show(data: Rows, **keywords: Unpack[Keywords]) -> None:
    """Open the window on a DataFrame, a table's file or a .gbgui document, and return once it is open.

    >>> gbgui.show(frame, target="claims", model=booster, holdout_where=frame.year == 2026)

    The keywords are those of `fit`. The window is a process of its own, with a copy of the rows. Bad input
    raises `InputError`, and a window that cannot open raises `RuntimeError`.
    """
    with in_python() as notes:
        if isinstance(data, str | PathLike) and not keywords:
            show_file(Path(data).expanduser())
        else:
            opened = open_rows(data, keywords, notes.append, for_window=True)
            show_document(opened.document, opened.position, opened.title)
