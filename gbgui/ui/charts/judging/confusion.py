"""A confusion matrix whose cells can be chosen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.text.digits import equation
from gbgui.ui.charts.confusion import matrix_picture
from gbgui.ui.charts.judging.row_sets import ink_of, shape_of
from gbgui.ui.plot.marks import Polyline
from gbgui.ui.plot.picture import Picture, dot_key
from gbgui.ui.widgets.theme import Ink

_ROOMY = 3
_OUTLINE = 0.485 * np.array([[-1, 1, 1, -1, -1, 1], [-1, -1, 1, 1, -1, -1]])


class Cell(NamedTuple):
    row_set: str
    observed: int
    predicted: int


def confusion_picture(name: str, weights: Floats, classes: Sequence[str], lit: Cell | None) -> Picture:
    count = len(classes)
    picture = matrix_picture(weights, classes, with_shares=count <= _ROOMY)
    marks = list(picture.marks)
    if lit and lit.row_set == name:
        x, y = lit.predicted, count - 1 - lit.observed
        marks.append(Polyline(x + _OUTLINE[0], y + _OUTLINE[1], Ink.ACCENT, 2.5))
    parts = [equation("accuracy", float(weights.trace() / weights.sum()), 3)]
    if count == 2 and weights[:, 1].any():
        parts.append(equation("precision", float(weights[1, 1] / weights[:, 1].sum()), 3))
    legend = [dot_key(name, ink_of(name), shape_of(name))]
    return replace(picture, marks=marks, legend=legend, caption=", ".join(parts))


def cell_at(name: str, count: int, x: float, y: float) -> Cell:
    predicted, place = (min(max(round(each), 0), count - 1) for each in (x, y))
    return Cell(name, count - 1 - place, predicted)
