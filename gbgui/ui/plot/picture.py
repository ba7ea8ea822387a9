"""Everything that a plot shows, as plain data: two axes, marks and a legend."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Floats
from gbgui.document.results import Entries
from gbgui.ui.plot.array_key import ArrayKey
from gbgui.ui.plot.marks import Box, Dots, Mark, Points, Segments, Shape, Span
from gbgui.ui.widgets.theme import Paint

_MANY = 20_000


@dataclass(frozen=True)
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
    ticks: Sequence[tuple[float, str]] | None = None
    """Positions with their texts, in place of round numbers."""
    spread: bool = False
    """Whether points are scattered about their whole numbers, to keep them apart."""


@dataclass(frozen=True, eq=False)
class Key:
    """An entry of the legend. Its sample is drawn in a unit square."""

    text: str
    sample: Sequence[Mark]
    scale: Span | None = None
    """Makes the sample a long bar, with this span of numbers written under it."""


@dataclass(frozen=True, eq=False)
class Picture:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    """From the bottom up."""
    legend: Sequence[Key] = ()
    caption: str = ""
    """A sentence under the plot."""
    hold: Hashable = None
    """While successive pictures have the same `hold`, other than None, the axes stay still."""
    handles: Sequence[tuple[float, float]] = ()
    """Points that can be dragged."""
    square: bool = False
    """Whether a unit is as long on one axis as on the other."""
    handle_offsets: Floats | None = None
    """As the `offsets` of the dots that the handles belong to."""
    rows: Points | None = None
    """Where each row is, if a click can select one."""
    numbers: Callable[[], Sequence[Entries]] | None = None
    """Its numbers as a table, where those of the marks would not serve."""


def dot_key(text: str, ink: Paint, shape: Shape = Shape.DISC) -> Key:
    return Key(text, [Dots(0.5, 0.5, ink, 13 if shape is Shape.DASH else 8, shape)])


def line_key(text: str, ink: Paint, dashed: bool = False) -> Key:
    return Key(text, [Segments(0, 0.5, 1, 0.5, ink, 2, dashed)])


def arrow_key(text: str, ink: Paint) -> Key:
    return Key(text, [Segments(0.5, 0, 0.5, 1, ink, 1.8, head=6)])


def box_key(text: str, ink: Paint, alpha: float = 1.0) -> Key:
    return Key(text, [Box((0.1, 0.9), (0.1, 0.9), ink, alpha)])


def span_of(*arrays: ArrayLike, margin: float = 0.06) -> Span:
    """A span that holds every value, with a margin, and is never too narrow to draw."""
    values = (np.asarray(array, float) for array in arrays)
    extremes = [
        _kept_extremes(ArrayKey(array)) if array.size > _MANY else _extremes(array) for array in values
    ]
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
def _kept_extremes(key: ArrayKey) -> Span:
    return _extremes(key.array)
