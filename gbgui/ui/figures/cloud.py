"""Many points, drawn as their density. Every point is counted, so a lone outlier still shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.ui.figures.canvas import Canvas
from gbgui.ui.figures.marks import packed_image
from gbgui.ui.figures.same import Same
from gbgui.ui.theme import Paint, colour

MOST_MARKS = 2000
"""Above this many rows a plot draws clouds."""
_CELL_PIXELS = 2
_ONE_GROUP, _EVERY_POINT = np.zeros(0, np.uint8), np.zeros(0, bool)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Point i has the ink `inks[group[i]]`. A group's x can be stretched and moved, and its y moved."""

    x: Floats
    y: Floats
    inks: Sequence[Paint | QColor]
    group: Ints | None = None
    x_starts: Floats | float = 0.0
    x_widths: Floats | float = 1.0
    y_shifts: Floats | float = 0.0
    chosen: Bools | None = None
    """The points to draw, if not all. The groups must then share one ink."""

    def paint(self, canvas: Canvas) -> None:
        view, area = canvas.view, canvas.view.area
        shape = max(int(area.height()) // _CELL_PIXELS, 1), max(int(area.width()) // _CELL_PIXELS, 1)
        x_scale, y_scale = shape[1] / (view.x[1] - view.x[0]), shape[0] / (view.y[0] - view.y[1])
        lines = np.empty((2, len(self.inks), 2))
        lines[0, :, 0], lines[0, :, 1] = (self.x_starts - view.x[0]) * x_scale, self.x_widths * x_scale
        lines[1, :, 0], lines[1, :, 1] = (self.y_shifts - view.y[1]) * y_scale, y_scale
        group = _ONE_GROUP if self.group is None else self.group
        chosen = _EVERY_POINT if self.chosen is None else self.chosen
        points = Same(self.x), Same(self.y), Same(group), Same(chosen)
        occupied, density, groups = _cells(points, lines.tobytes(), shape)
        colours = np.array(
            [(ink if isinstance(ink, QColor) else colour(ink)).rgb() & 0xFFFFFF for ink in self.inks]
        )
        pixels = np.zeros(shape[0] * shape[1], np.uint32)
        pixels[occupied] = colours[groups] | (255 * (0.5 + density / 2)).astype(np.int64) << 24
        canvas.painter.drawImage(QRectF(area), packed_image(pixels.reshape(shape)))


def prepare_clouds() -> None:
    """Load the counting kernel on the calling thread, so that the first paint need not."""
    from gbgui.core.density import count_points

    count_points(np.zeros(1), np.zeros(1), _ONE_GROUP, _EVERY_POINT, np.zeros((2, 1, 2)), (1, 1))


@lru_cache(maxsize=12)
def _cells(points: tuple[Same, ...], lines: bytes, shape: tuple[int, int]) -> tuple[Ints, Floats, Ints]:
    """The occupied cells, how full each is from 0 to 1, and the group of a point in it."""
    from gbgui.core.density import count_points

    x, y, group, chosen = (each.array for each in points)
    counts, groups = count_points(x, y, group, chosen, np.frombuffer(lines).reshape(2, -1, 2), shape)
    occupied = np.flatnonzero(counts)
    return occupied, np.log(counts.ravel()[occupied]) / np.log(max(counts.max(), 2)), groups.ravel()[occupied]
