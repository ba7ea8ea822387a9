"""An axis's extent and ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from gbgui.document.digits import show_number
from gbgui.ui.figures.canvas import Span
from gbgui.ui.figures.same import Same

_MANY = 20_000
_LAST_DAY, _FIRST_DAY = 2_932_896, -719_162


@dataclass(frozen=True, eq=False)
class Axis:
    label: str
    span: Span
    names: Sequence[str] | None = None
    """Names for the positions 0, 1, 2…, in place of numbers. `()` for an axis with no ticks."""
    whole: bool = False
    dates: bool = False
    """The values are days since 1970."""
    first: float = -math.inf
    last: float = math.inf
    """No number is written outside these."""

    def ticks(self, span: Span, most: float) -> list[tuple[float, str]]:
        """About `most` round positions within `span`, with their texts."""
        low, high = span
        if self.names is not None:
            first, last = max(math.ceil(low), 0), min(math.floor(high), len(self.names) - 1)
            stride = max(math.ceil((last - first + 1) / max(most, 1)), 1)
            return [(position, self.names[position]) for position in range(first, last + 1, stride)]
        rough = (high - low) / max(most, 2)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.7 * rough)
        step = max(step, 1) if self.whole or self.dates else step
        values = [
            count * step
            for count in range(
                math.ceil(max(low, self.first) / step), math.floor(min(high, self.last) / step) + 1
            )
        ]
        if self.dates:
            return [
                (day, str(np.datetime64(int(day), "D"))) for day in values if _FIRST_DAY <= day <= _LAST_DAY
            ]
        largest = max(abs(low), abs(high))
        digits = min(max(math.ceil(math.log10(largest / step)) + 1, 2), 16)
        unit, suffix = next(
            (u, s) for u, s in ((1e9, "bn"), (1e6, "M"), (1, "")) if u == 1 or u <= largest < 1e12
        )
        return [(value, show_number(value / unit, digits) + (suffix if value else "")) for value in values]


def span_of(*arrays: ArrayLike, margin: float = 0.06) -> Span:
    """A span that holds every value, with a margin, and is never too narrow to draw."""
    values = (np.asarray(array, float) for array in arrays)
    extremes = [_kept_extremes(Same(array)) if array.size > _MANY else _extremes(array) for array in values]
    low, high = min(low for low, _ in extremes), max(high for _, high in extremes)
    if not low <= high:
        low = high = 0.0
    low, high = max(low, -1e300), min(high, 1e300)
    size = max(abs(low), abs(high))
    if high - low <= max(1e-13 * size, 1e-290):
        room = size / 10 if size > 1e-290 else 1.0
        return low - room, high + room
    return low - margin * (high - low), high + margin * (high - low)


def _extremes(array: np.ndarray) -> Span:
    low, high = np.fmin.reduce(array, None, initial=np.inf), np.fmax.reduce(array, None, initial=-np.inf)
    return float(low), float(high)


@lru_cache(maxsize=12)
def _kept_extremes(same: Same) -> Span:
    return _extremes(same.array)
