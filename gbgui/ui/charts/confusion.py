"""The confusion matrix."""

from collections.abc import Sequence

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number
from gbgui.text.labels import shortened
from gbgui.ui.plot.marks import CENTRE, Label, Mark, Tiles
from gbgui.ui.plot.picture import Axis, Picture
from gbgui.ui.widgets.theme import Ink

_ALPHAS = np.linspace(0.08, 0.42, 12).tolist()
_MOST_COUNTED, _LONGEST_NAME = 12, 18


def matrix_picture(weights: Floats, names: Sequence[str], with_shares: bool = False) -> Picture:
    """`weights` is actual × predicted. A cell is shaded by its share of the actual class."""
    classes, levels, totals = len(names), len(_ALPHAS), weights.sum(axis=1, keepdims=True)
    shares = weights / np.where(totals > 0, totals, 1)
    shades = np.where(weights > 0, np.ceil(shares * levels) + levels * (1 - np.eye(classes)), 0)
    inks = [(Ink.CARD, 1.0), *((ink, alpha) for ink in (Ink.GOOD, Ink.ERROR) for alpha in _ALPHAS)]
    edges, labels = np.arange(-0.5, classes, dtype=float), [short_name(name) for name in names]
    marks: list[Mark] = [Tiles(edges, edges, shades[::-1].astype(np.uint8), inks, weights[::-1])]
    for down, across in np.argwhere(weights).tolist() if classes <= _MOST_COUNTED else ():
        weight = weights[down, across]
        text = f"{weight:,.0f}" if weight % 1 == 0 else show_number(weight)
        text += f"\n{shares[down, across]:.1%}" * with_shares
        marks.append(
            Label(across, classes - 1 - down, text, sides=(CENTRE,), bold=with_shares, optional=True)
        )
    span = -0.5, classes - 0.5
    return Picture(Axis("predicted", span, labels), Axis("actual", span, labels[::-1]), marks)


def short_name(name: str) -> str:
    return isolated(shortened(name, _LONGEST_NAME))
