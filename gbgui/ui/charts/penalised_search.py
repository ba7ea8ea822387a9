"""Phase 3 under the second-order rule: one leaf's penalised parabola, over its true curve."""

import math

import numpy as np

from gbgui.core.fit.curves import loss_along
from gbgui.core.fit.second_order import leaf_sums
from gbgui.text.digits import equation, leaf_name, subscript
from gbgui.ui.charts.search_curves import Curve
from gbgui.ui.frame import Frame, Selection
from gbgui.ui.plot.marks import (
    ABOVE,
    ABOVE_LEFT,
    ABOVE_RIGHT,
    ANY_SIDE,
    BELOW,
    Dots,
    Label,
    Mark,
    Polyline,
    Segments,
    Shape,
)
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.widgets.theme import Ink

PENALTY_HANDLE = 1
"""The first handle is the step taken, as under every rule."""
_MOST_REACH = 6


def leaf_in_focus(frame: Frame, selection: Selection) -> tuple[int, float, float]:
    """Of the selected leaves, or of all, the one with the greatest score; and its G and H."""
    tree, penalties, node = (
        frame.vectors.term.tree,
        frame.run.recipe.shape.penalties,
        frame.lit_node(selection),
    )
    assert penalties
    sums = leaf_sums(tree, penalties.l2)
    leaf = max(tree.leaves_under(node or 0), key=sums.S.__getitem__)
    return leaf, *sums.at(leaf)[:2]


def l2_for_step(G: float, H: float, gamma: float) -> float:
    """The λ, to two digits, whose step is γ. The step is kept between G/H and a hundredth of that."""
    share = min(max(gamma * H / G, 0.01), 1.0)
    return float(f"{H / share - H:.2g}")


@np.errstate(all="ignore")
def penalised_picture(frame: Frame, selection: Selection, caption: str) -> Picture:
    """The axes follow the run's own λ and ν, so that they hold still while others are tried."""
    leaf, G, H = leaf_in_focus(frame, selection)
    vectors, penalties, along = (
        frame.vectors,
        frame.run.recipe.shape.penalties,
        loss_along(frame.vectors, leaf),
    )
    assert penalties
    curve, l2, name = Curve(along.change, 0.0, along.slope, None), vectors.l2, "γ" + subscript(leaf + 1)
    step, free = float(vectors.term.step.leaf_gamma[leaf]) if G else 0.0, G / H
    reach = math.copysign(max(min(abs(free), _MOST_REACH * abs(G) / (H + penalties.l2)), abs(step)), G)
    span = span_of(0.0, 1.7 * reach, margin=0.08)
    x, rise = curve.trace(span)
    lowest = reach * (reach * H / 2 - G)
    low, high = span_of(0.0, lowest, max(float(rise.min()), 2 * lowest), margin=0)

    marks: list[Mark] = [
        Segments(-np.inf, 0, np.inf, 0, Ink.FAINT),
        Segments(0, -np.inf, 0, np.inf, Ink.FAINT),
        Polyline(x, rise, leaf, 2.4),
        Polyline(x, x * (x * (H + l2) / 2 - G), Ink.ACCENT, 1.8, dashed=True),
    ]
    legend = [
        line_key(f"loss in {leaf_name(leaf)}", leaf),
        line_key("−Gγ + ½(H + λ)γ²", Ink.ACCENT, dashed=True),
    ]
    if l2 and not frame.run.loss.is_quadratic:
        marks.append(Polyline(x, x * (x * H / 2 - G), Ink.MUTED, 1, dashed=True))
        legend.append(line_key("λ = 0", Ink.MUTED, dashed=True))
    taken = vectors.nu * step
    handles = [(taken, curve.rise(taken)), (step, -G * step / 2)] if step else []
    if handles:
        marks += [
            Segments(*handles[1], step, curve.rise(step), Ink.ACCENT),
            Dots(*handles[1], Ink.ACCENT, 18 if vectors.nu == 1 else 13),
            Dots(*handles[0], Ink.AFTER, 12),
            Label(*handles[1], equation(name, step), Ink.ACCENT, (ABOVE, *ANY_SIDE), bold=True),
            Label(
                *handles[0],
                equation("ν" + name, taken),
                Ink.AFTER,
                (BELOW, ABOVE_LEFT, ABOVE_RIGHT, *ANY_SIDE),
                bold=True,
            ),
        ]
    if handles and l2 and reach == free:
        marks += [
            Dots(free, lowest, Ink.MUTED, 10, Shape.RING),
            Label(free, lowest, equation("G/H", free), Ink.MUTED, (BELOW, *ANY_SIDE), optional=True),
        ]
    y_axis = Axis("change in loss", (low - 0.25 * (high - low), high + 0.25 * (high - low)))
    return Picture(Axis("step γ within the leaf", span), y_axis, marks, legend, caption, handles=handles)
