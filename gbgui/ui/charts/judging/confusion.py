"""The confusion matrix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.text.digits import equation, show_number
from gbgui.ui.charts.judging.row_sets import ink_of
from gbgui.ui.plot.marks import CENTRE, Label, Mark, Polyline, Tiles
from gbgui.ui.plot.picture import Axis, Picture, box_key
from gbgui.ui.widgets.theme import Ink

_SHADES, _MOST_WRITTEN, _ROOMY = 32, 7, 3
_OUTLINE = 0.485 * np.array([[-1, 1, 1, -1, -1, 1], [-1, -1, 1, 1, -1, -1]])


class Cell(NamedTuple):
    row_set: str
    observed: int
    predicted: int


def confusion_picture(name: str, weights: Floats, classes: Sequence[str], lit: Cell | None) -> Picture:
    """A cell is shaded by its share of the observed class, so that a rare class shows."""
    count, totals = len(classes), weights.sum(axis=1, keepdims=True)
    shares = weights / np.where(totals > 0, totals, 1)
    edges = np.linspace(-0.5, count - 0.5, count + 1)
    inks = [(ink_of(name), 0.03 + 0.3 * shade / _SHADES) for shade in range(_SHADES + 1)]
    marks: list[Mark] = [Tiles(edges, edges, np.ceil(shares[::-1] * _SHADES).astype(np.intp), inks)]
    if lit and lit.row_set == name:
        x, y = lit.predicted, count - 1 - lit.observed
        marks.append(Polyline(x + _OUTLINE[0], y + _OUTLINE[1], Ink.ACCENT, 2.5))
    for (observed, predicted), weight in np.ndenumerate(weights) if count <= _MOST_WRITTEN else ():
        text = f"{weight:,.0f}" if weight % 1 == 0 else show_number(weight)
        if count <= _ROOMY and totals[observed]:
            text += f"\n{shares[observed, predicted]:.1%}"
        ink = Ink.TEXT if weight else Ink.MUTED
        marks.append(
            Label(predicted, count - 1 - observed, text, ink, (CENTRE,), bold=bool(weight), optional=True)
        )
    span = -0.5, count - 0.5
    parts = [equation("accuracy", float(weights.trace() / weights.sum()), 3)]
    if count == 2 and weights[:, 1].any():
        parts.append(equation("precision", float(weights[1, 1] / weights[:, 1].sum()), 3))
    return Picture(
        Axis("predicted", span, classes),
        Axis("observed", span, classes[::-1]),
        marks,
        [box_key(name, ink_of(name), 0.4)],
        ", ".join(parts),
    )


def cell_at(name: str, count: int, x: float, y: float) -> Cell:
    predicted, place = (min(max(round(each), 0), count - 1) for each in (x, y))
    return Cell(name, count - 1 - place, predicted)
