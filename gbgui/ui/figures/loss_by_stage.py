"""The loss of a run, stage by stage."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.digits import equation, show_number
from gbgui.ui.plot.marks import ABOVE, ANY_SIDE, Dots, Label, Mark, Polyline, Shape
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.theme import Ink


@dataclass(frozen=True, eq=False)
class LossCurves:
    """Losses from stage 0 on. `unseen` is on rows that the fit did not see, and may be empty."""

    training: Floats
    unseen: Floats
    unseen_name: str
    name: str = ""

    @property
    def best_stage(self) -> int | None:
        return (
            int(np.nanargmin(self.unseen)) if len(self.unseen) and not np.isnan(self.unseen).all() else None
        )


def loss_picture(
    curves: LossCurves,
    pinned: Sequence[LossCurves],
    stage: int,
    loss: float,
    last_stage: int,
    unit: str,
    axis_title: str,
) -> Picture:
    """The marker is at (`stage`, `loss`), and is labelled "`unit` = `loss`"."""
    losses = [part for each in (curves, *pinned) for part in (each.training, each.unseen)]
    low, high = span_of(0.0, loss, *losses, margin=0)
    # A loss that is mostly noise, as for claims, would look flat on an axis from zero.
    least = span_of(loss, *losses, margin=0)[0]
    low = least if least > 0.6 * high else low
    span = low - 0.04 * (high - low), high + 0.07 * (high - low)
    lines, legend = [], []
    for number, pin in enumerate(pinned, start=1):
        lines += [_line(pin.training, number, 1.3), _line(pin.unseen, number, 1.3, dashed=True)]
        legend.append(line_key(pin.name, number))
    lines += [_line(curves.unseen, Ink.UNSEEN, 2, dashed=True), _line(curves.training, Ink.TEXT, 2)]
    marks: list[Mark] = [
        Polyline([stage, stage], span, Ink.ACCENT, 1, dashed=True),
        Dots(stage, loss, Ink.ACCENT, 11),
    ]
    marks.append(Label(stage, loss, equation(unit, loss), Ink.ACCENT, bold=True))
    inks: list[Ink | int] = [Ink.UNSEEN, *range(1, len(pinned) + 1)]
    for each, ink in zip((curves, *pinned), inks, strict=True):
        if (best := each.best_stage) is not None:
            text = f"best: {show_number(each.unseen[best])} at stage {best:,}"
            marks.append(Dots(best, each.unseen[best], ink, 12, Shape.DIAMOND))
            marks.append(
                Label(best, each.unseen[best], text, ink, (ABOVE, *ANY_SIDE), optional=each is not curves)
            )
    if curves.unseen_name or pinned:
        unseen = [line_key(curves.unseen_name, Ink.UNSEEN, dashed=True)] if curves.unseen_name else []
        legend = [line_key(curves.name or "training", Ink.TEXT), *unseen, *legend]
    last = max(last_stage, *(len(pin.training) - 1 for pin in pinned), 1)
    return Picture(
        Axis("stage", (-0.02 * last, 1.02 * last), whole=True, first=0),
        Axis(axis_title, span, first=0),
        [*lines, *marks],
        legend,
    )


def _line(losses: Floats, ink: Ink | int, width: float, dashed: bool = False) -> Polyline:
    return Polyline(np.arange(len(losses)), losses, ink, width, dashed)
