"""The losses for two classes side by side, as functions of the margin yF."""

from collections.abc import Callable

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.losses import Exponential, Logistic
from gbgui.text.digits import equation, subscript
from gbgui.ui.frame import Frame
from gbgui.ui.plot.marks import BELOW, MOST_MARKS, Box, Dots, Label, Mark, Polyline, Shape
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.widgets.theme import Ink, Paint

# Each is 1 at a margin of 0, so that they compare. The dashed ones are not offered for classes.
_LOSSES: dict[str, tuple[Callable[[Floats], Floats], Paint, bool]] = {
    "exponential": (lambda margin: Exponential().pointwise(np.ones(len(margin)), margin), 1, False),
    "logistic": (lambda margin: Logistic().pointwise(np.ones(len(margin)), margin) / np.log(2), 0, False),
    "squared": (lambda margin: (1 - margin) ** 2, 2, True),
    "hinge": (lambda margin: np.maximum(1 - margin, 0), 3, True),
}
_REACH, _MOST_REACH, _TOP = 2.2, 8.0, 4.0


def margin_losses_picture(frame: Frame, selected: int | None) -> Picture:
    """The rows sit on the run's own loss. Of many, an even spread is drawn."""
    vectors, own = frame.vectors, frame.run.loss.name
    some = slice(None, None, 1 + (len(vectors.y) - 1) // MOST_MARKS)
    margins = _margins(frame, some)
    low, high = np.clip(span_of(-_REACH, _REACH, margins, margin=0.03), -_MOST_REACH, _MOST_REACH).tolist()
    x = np.union1d(np.linspace(low, high, 161), [1.0])
    marks: list[Mark] = [
        Box((low, 0.0), ink=Ink.ERROR, alpha=0.05),
        Polyline([low, 0, 0, high], [1, 1, 0, 0], Ink.MUTED, 1.6),
    ]
    legend = [line_key("0–1", Ink.MUTED)]
    for name, (loss, ink, dashed) in _LOSSES.items():
        marks.append(Polyline(x, loss(x), ink, 2.6 if name == own else 1.4, dashed))
        legend.append(line_key(name, ink, dashed))
    loss, few = _LOSSES[own][0], len(margins) <= 60
    marks.append(Dots(margins, loss(margins), Ink.TEXT, 8 if few else 4, alpha=1 if few else 0.5))
    if selected is not None:
        margin = _margins(frame, slice(selected, selected + 1))
        marks.append(Dots(margin, loss(margin), Ink.ACCENT, 15, Shape.HALO))
        marks.append(Label(margin[0], loss(margin)[0], equation("yF", margin[0]), Ink.ACCENT, bold=True))
    marks.append(Label(low / 2, np.inf, "misclassified", Ink.ERROR, (BELOW,), optional=True, gap=2))
    top = min(max(_TOP, 1.1 * float(loss(margins).max())), 3 * _TOP)
    return Picture(
        Axis(f"margin yF{subscript(frame.finished_stages)}, with y = ±1", (low, high)),
        Axis("loss", (-0.06 * top, top), first=0),
        marks,
        legend,
        "Dots are rows. Logistic loss is ÷ log 2, so all pass through 1.",
    )


def _margins(frame: Frame, rows: slice) -> Floats:
    return (2 * frame.vectors.y[rows] - 1) * frame.vectors.score(rows, frame.position.finished)
