"""Scores and features' values, as they are read: rates, probabilities, short texts and colours."""

import math

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.losses import Loss
from gbgui.document.table import Column, Kind
from gbgui.document.values import value_text
from gbgui.text.digits import show_number
from gbgui.ui.plot.marks import Span
from gbgui.ui.plot.picture import Axis

# For a feature's values. Each stands out from both themes' cards, and from the grey of a category.
LOW_TO_HIGH = ("#1f9bf0", "#5b7be6", "#9459cf", "#c93a9f", "#ee2b5b")
_TICKS, _DIGITS = 4, 7


def whole_value(column: Column, value: float) -> str:
    if column.kind is Kind.CATEGORY and value < 0:
        return "a new level"
    return value_text(column, value) or "blank"


def brief_value(column: Column, value: float) -> str:
    is_number = column.kind is Kind.NUMBER and not np.isnan(value)
    return show_number(value, 5) if is_number else whole_value(column, value)


def signed(value: float, digits: int = 4) -> str:
    return ("+" if value > 0 else "") + show_number(value, digits)


def converts(loss: Loss) -> bool:
    """Whether one score alone gives a rate or a probability. One class's score among several does not."""
    return not loss.link.is_identity and loss.outputs == 1


def unlinked_name(loss: Loss) -> str:
    """What the score becomes when the link is undone, before any exposure."""
    return "probability" if loss.link.gives_probability else loss.score_name.removeprefix("log ")


def unlinked(loss: Loss, score: float) -> float:
    return float(loss.link.inverse(np.array([score]))[0]) if converts(loss) else score


def score_axis(loss: Loss, span: Span) -> Axis:
    """Even in F, so that a bar's length is its value, but marked in round rates or probabilities."""
    if converts(loss):
        scores = np.linspace(*span, 200 * _TICKS + 1)
        readings = np.minimum(loss.link.inverse(scores), 1e300)
        ticks = [
            (float(np.interp(reading, readings, scores)), show_number(reading, _DIGITS))
            for reading in _even_steps(readings) or _short_numbers(readings)
        ]
        if len(ticks) > 1:
            scale = "log-odds" if loss.link.gives_probability else "log"
            return Axis(f"{unlinked_name(loss)}, on a {scale} scale", span, ticks=ticks)
    return Axis(f"{loss.score_name} F", span)


def _even_steps(readings: Floats) -> list[float]:
    """Multiples of a round step, if the scale is straight enough that they do not crowd."""
    low, high, rises = readings[0], readings[-1], np.diff(readings)
    if not (0 < rises.max() < 1.6 * rises.min() and high - low > 1e-5 * high):
        return []
    unit = 10 ** np.floor(np.log10((high - low) / _TICKS))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size * _TICKS >= high - low)
    return [float(count * step) for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _short_numbers(readings: Floats) -> list[float]:
    """The shortest near the middle of each part of the axis."""
    found = []
    for part in np.split(readings[:-1], _TICKS):
        low, middle, high = part[[int(share * len(part)) for share in (0.27, 0.5, 0.73)]]
        rounded = (float(f"{middle:.{digits}e}") for digits in range(_DIGITS))
        found += [number for number in rounded if low < number < high][:1]
    return found
