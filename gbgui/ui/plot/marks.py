"""What a picture is made of, as plain data.

Positions are in the data's units, and sizes in pixels. An infinite position is at the plot's edge, and a
point with a NaN is left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.ui.widgets.theme import Ink, Paint

Span = tuple[float, float]
EVERYWHERE = (-np.inf, np.inf)
MOST_MARKS = 2000
"""Above this many rows a plot draws clouds."""

Side = tuple[int, int]
ABOVE, BELOW, LEFT, RIGHT, CENTRE = (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)
ABOVE_RIGHT, ABOVE_LEFT, BELOW_RIGHT, BELOW_LEFT = (1, -1), (-1, -1), (1, 1), (-1, 1)
ANY_SIDE = (ABOVE_RIGHT, ABOVE, ABOVE_LEFT, RIGHT, LEFT, BELOW_RIGHT, BELOW_LEFT, BELOW)


@dataclass(frozen=True, eq=False)
class Polyline:
    """Joins points in order, with a gap at NaN. Labels avoid it."""

    x: ArrayLike
    y: ArrayLike
    ink: Paint = Ink.TEXT
    width: float = 2.0
    dashed: bool = False
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Segments:
    """Separate strokes from (x0, y0) to (x1, y1). The four broadcast against each other."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    ink: Paint = Ink.TEXT
    width: float = 1.0
    dashed: bool = False
    alpha: float = 1.0
    head: float = 0.0
    """The length of an arrowhead at (x1, y1)."""
    packed: bool = False
    """Upright strokes one unit apart, made wide enough to touch: gaps of part of a pixel would shimmer."""


@dataclass(frozen=True, eq=False)
class Box:
    """A filled rectangle, at least `least` pixels wide. Labels avoid one that has an `outline`."""

    x: Span
    y: Span = EVERYWHERE
    ink: Paint = Ink.ACCENT
    alpha: float = 0.1
    outline: float = 0.0
    least: float = 1.0


class Shape(Enum):
    DISC = auto()
    RING = auto()
    DASH = auto()
    DIAMOND = auto()
    HALO = auto()
    """A ring with nothing inside, to go round another point."""


@dataclass(frozen=True, eq=False)
class Dots:
    x: ArrayLike
    y: ArrayLike
    ink: Paint = Ink.TEXT
    size: float = 9.0
    shape: Shape = Shape.DISC
    alpha: float = 1.0
    offsets: Floats | None = None
    """Pixels by which each is moved right and up, of shape (points, 2)."""


@dataclass(frozen=True, eq=False)
class Points:
    """Places that are drawn, clicked or dragged. `offsets` is as for `Dots`."""

    x: Floats
    y: Floats
    offsets: Floats | None = None

    def __getitem__(self, rows: Bools | Ints | list[int]) -> "Points":
        return Points(self.x[rows], self.y[rows], None if self.offsets is None else self.offsets[rows])

    def dots(self, ink: Paint, size: float, shape: Shape = Shape.DISC, alpha: float = 1.0) -> Dots:
        return Dots(self.x, self.y, ink, size, shape, alpha, self.offsets)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Many points, drawn as their density. Every point is counted, so a lone outlier still shows.

    Point i has the ink `inks[group[i]]`. A group's x can be stretched and moved, and its y moved.
    """

    x: Floats
    y: Floats
    inks: Sequence[Paint]
    group: Ints | None = None
    x_starts: Floats | float = 0.0
    x_widths: Floats | float = 1.0
    y_shifts: Floats | float = 0.0
    chosen: Bools | None = None
    """The points to draw, if not all. The groups must then share one ink."""

    def placed(self) -> tuple[Floats, Floats]:
        """Each point's x and y, once its group has been stretched and moved."""
        start, width, shift = (
            np.broadcast_to(each, len(self.inks))[0 if self.group is None else self.group]
            for each in (self.x_starts, self.x_widths, self.y_shifts)
        )
        return start + width * self.x, self.y + shift


@dataclass(frozen=True, eq=False)
class Tiles:
    """A grid of colours. Cell [j, i] lies between edges i and i + 1 of x, and j and j + 1 of y."""

    x_edges: Floats
    y_edges: Floats
    shades: Ints
    """Indices into `inks`."""
    inks: Sequence[tuple[Paint, float]]
    """Each with its alpha."""
    values: Floats | None = None
    """The numbers that the shades stand for, if they do."""
    names: Sequence[str] = ()
    """What each ink stands for, if not for a number."""


@dataclass(frozen=True, eq=False)
class Label:
    """Lines of text beside a point, on the first of `sides` that is clear. `bold` is for the first line.

    Labels are placed after all other marks, in order, so list the important ones first.
    """

    x: float
    y: float
    text: str
    ink: Paint = Ink.TEXT
    sides: tuple[Side, ...] = ANY_SIDE
    bold: bool = False
    optional: bool = False
    """Left out when no side is clear."""
    gap: float = 7.0
    fixed: bool = False
    """Kept on its first side, whatever it covers."""


Mark = Polyline | Segments | Box | Dots | Cloud | Tiles | Label
