"""The best step for the training rows and for the held-out rows, stage by stage, beside the step taken."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gbgui.core.arrays import Floats
from gbgui.core.fit.best_scales import BestScales, step_taken
from gbgui.ui.frame import Frame
from gbgui.ui.plot.marks import Dots, Mark, Polyline, Segments, Shape
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.widgets.theme import Ink

_SMOOTHED, _FEW = 9, 30


def steps_picture(frame: Frame, scales: Sequence[BestScales], last_stage: int) -> Picture:
    """`scales` may still lack the later stages."""
    run, stages = frame.run, np.arange(1, len(scales) + 1)
    taken = np.array([step_taken(run, m) for m in stages.tolist()])
    training, held_out = np.array(scales, float).reshape(-1, 2).T * taken
    symbol, many = "t" if run.recipe.step.by_leaf else "γ", last_stage > _FEW
    trend = _running_median(held_out) if many else held_out
    span = span_of(0.0, _usual(taken), _usual(training), _usual(held_out), margin=0.1)
    here, last = frame.position.stage, max(last_stage, 1)
    marks: list[Mark] = [
        Segments(-np.inf, 0, np.inf, 0, Ink.FAINT),
        Polyline([here, here], span, Ink.ACCENT, 1, dashed=True),
        Polyline(stages, taken, Ink.AFTER, 3.2),
        Polyline(stages, training, Ink.TEXT, 1.6),
        Dots(stages, held_out, Ink.UNSEEN, *((4, Shape.DISC, 0.45) if many else (8, Shape.DIAMOND, 1.0))),
        Polyline(stages, trend, Ink.UNSEEN, 2, dashed=True),
    ]
    if not many:
        marks += [Dots(stages, training, Ink.TEXT, 6), Dots(stages, taken, Ink.AFTER, 6)]
    return Picture(
        Axis("stage", (-0.02 * last, 1.02 * last), whole=True, first=0),
        Axis("scale t" if symbol == "t" else "step γ", span),
        marks,
        [
            line_key(f"training {symbol}*", Ink.TEXT),
            line_key(f"held-out {symbol}*" + f", median of {_SMOOTHED}" * many, Ink.UNSEEN, dashed=True),
            line_key("taken", Ink.AFTER),
        ],
        f"A step helps while held-out {symbol}* is above about half of it.",
    )


def _usual(values: Floats) -> Floats:
    """The ends of their range, but for a few wild ones that would flatten the rest."""
    known = values[np.isfinite(values)]
    return np.quantile(known, [0.03, 0.97], method="nearest") if len(known) else known


def _running_median(values: Floats) -> Floats:
    if not len(values):
        return values
    windows = sliding_window_view(np.pad(values, _SMOOTHED // 2, constant_values=np.nan), _SMOOTHED)
    known, medians = np.isfinite(windows).any(axis=1), np.full(len(values), np.nan)
    medians[known] = np.nanmedian(windows[known], axis=1)
    return medians
