"""One row on its own loss curve, with the tangent whose slope is −g."""

import numpy as np

from gbgui.core.losses import Loss
from gbgui.text.digits import equation
from gbgui.ui.plot.marks import Dots, Label, Mark, Polyline
from gbgui.ui.plot.picture import Axis, Picture, span_of
from gbgui.ui.widgets.theme import Ink


def row_loss_picture(
    loss: Loss, y: float, F: float, offset: float, spread: float, row: int, rest: float = 0.0
) -> Picture:
    """`spread` is a typical distance between F and y, for a row that is fitted exactly.

    `rest` is the part of the row's loss that only other classes' scores can change.
    """
    at = np.array([y]), np.array([F + offset])
    here, g = rest + float(loss.pointwise(*at)[0]), float(loss.negative_gradient(*at)[0])
    reach = abs(y - F) or spread or 1.0
    if not loss.link.is_identity:
        # Twice Newton's step takes in the minimum, if there is one.
        reach = min(max(2 * abs(g) / max(float(loss.curvature(*at)[0]), 1e-300), 0.1), 2.0)
    middle = (y + F) / 2 if loss.link.is_identity else F
    scores = np.union1d(
        np.linspace(middle - 1.3 * reach, middle + 1.3 * reach, 61), [F, y][: 1 + (middle != F)]
    )
    curve = rest + loss.pointwise(np.full(len(scores), y), scores + offset)
    ends = np.array([-0.6 * reach, 0.6 * reach])
    marks: list[Mark] = [
        Polyline(scores, curve, Ink.TEXT, 2),
        Polyline(F + ends, here - g * ends, Ink.ACCENT, 1.4, dashed=True),
        Dots(F, here, Ink.ACCENT, 11),
        Label(F, here, f"{equation('g', g)}\n{equation('slope', -g)}", Ink.ACCENT, bold=True),
    ]
    x_axis = Axis(f"F of row {row + 1:,}", span_of(scores, margin=0))
    return Picture(x_axis, Axis("its loss ℓ", span_of(0.0, curve, margin=0.1), first=0), marks)
