"""r and h row by row, with grips on the tips that can be dragged."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gbgui.lessons.lab import LabCase
from gbgui.lessons.line_search import LineSearch, leaf_order
from gbgui.ui.charts.residuals import Residuals
from gbgui.ui.charts.search_curves import Stop
from gbgui.ui.plot.marks import BELOW, Box, Dots, Label, Mark, Segments, Shape
from gbgui.ui.plot.picture import Picture, arrow_key, box_key, dot_key, span_of
from gbgui.ui.widgets.theme import Ink

_FEW = 8


class _Spread(Residuals):
    @property
    def offset(self) -> float:
        """Room for h between r and what is left of it."""
        return min(0.06 * len(self.before), 0.28)


def vectors_picture(case: LabCase, search: LineSearch, trial: Stop | None, reach: float) -> Picture:
    """The handles are the tips of r and then, unless leaves set it, those of h. `reach` × h is in view."""
    r, h = np.array(case.r, float), np.array(case.h, float)
    step, few = float(search.step), len(r) <= _FEW
    name, ink = ("γ*h", Ink.ACCENT) if case.nu == 1 else ("νγ*h", Ink.AFTER)
    residuals = _Spread(r, after=r - step * h if search.moves else None, names=("r", "", f"r − {name}"))
    picture, x = residuals.picture(), residuals.places
    order = leaf_order(case.leaves or ())
    leaves = np.array([order.index(leaf) for leaf in case.leaves]) if case.leaves else np.zeros(len(r), int)

    under: list[Mark] = list(_leaf_bands(order, leaves.tolist())) if case.leaves else []
    keys = [arrow_key("h, the leaf mean" if case.leaves else "h", 0)]
    if search.moves:
        under.append(Segments(x, 0, x, step * h, ink, min(max(70 / len(r), 2), 10), alpha=0.2))
        keys.append(box_key(name, ink, 0.2))
    width, head = (1.8, 7.0) if len(r) <= 60 else (1.0, 0.0)
    over: list[Mark] = [
        Segments(x[leaves == leaf], 0, x[leaves == leaf], h[leaves == leaf], leaf, width, head=head)
        for leaf in np.unique(leaves).tolist()
    ]
    legend = [picture.legend[0], *keys, *picture.legend[1:]]
    if trial and few and search.B:
        over.append(Dots(x, trial.gamma * h, trial.ink, 9, trial.shape))
        legend.append(dot_key("γh", trial.ink, trial.shape))
    tips = [(x - residuals.offset, r), *([] if case.leaves else [(x, h)])]
    if len(r) <= 2 * _FEW:
        over += [Dots(*tip, Ink.FAINT, 17 if few else 12, Shape.HALO, alpha=0.6) for tip in tips]
    return replace(
        picture,
        y=replace(picture.y, span=span_of(picture.y.span, h, reach * h if few else h, margin=0.09)),
        marks=[*under, *picture.marks, *over],
        legend=legend,
        handles=[point for across, up in tips for point in zip(across.tolist(), up.tolist(), strict=True)],
    )


def _leaf_bands(names: list[str], leaves: list[int]) -> Iterator[Mark]:
    for row, leaf in enumerate(leaves):
        yield Box((row - 0.5, row + 0.5), ink=leaf, alpha=0.08)
        text = f"leaf {names[leaf]}" if len(leaves) <= 6 else names[leaf]
        if len(leaves) <= 4 * _FEW:
            yield Label(row, np.inf, text, leaf, (BELOW,), bold=True, optional=True, gap=2)
