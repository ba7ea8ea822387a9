"""Fitted against observed, and residuals against fitted."""

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.judging.scored import Scored
from gbgui.ui.charts.judging.row_sets import Sets, ink_of, on_one_scale, shape_of
from gbgui.ui.plot.marks import EVERYWHERE, MOST_MARKS, Cloud, Mark, Points, Polyline, Segments, Shape
from gbgui.ui.plot.picture import Axis, Picture, dot_key, span_of
from gbgui.ui.widgets.theme import Ink


def fitted_pictures(sets: Sets, target: str, selected: int | None) -> list[Picture]:
    """`selected` is a place in the problem."""
    span = span_of(*(each for rows in sets.values() for each in (rows.observed, rows.predicted[0])))
    axes = Axis(f"observed {target}", span), Axis("fitted F", span)
    diagonal = Polyline(span, span, Ink.FAINT, 1, dashed=True)
    return [
        _picture(name, rows, Points(rows.observed, rows.predicted[0]), axes, diagonal, selected)
        for name, rows in sets.items()
    ]


def residual_pictures(sets: Sets, selected: int | None) -> list[Picture]:
    level, pictures = Segments(EVERYWHERE[0], 0, EVERYWHERE[1], 0, Ink.FAINT, dashed=True), []
    for name, rows in sets.items():
        F: Floats = rows.predicted[0]
        points = Points(F, rows.observed - F)
        axes = Axis("fitted F", span_of(F)), Axis("residual y − F", span_of(0.0, points.y))
        pictures.append(_picture(name, rows, points, axes, level, selected))
    return on_one_scale(pictures)


def _picture(
    name: str, rows: Scored, points: Points, axes: tuple[Axis, Axis], guide: Mark, selected: int | None
) -> Picture:
    ink, shape = ink_of(name), shape_of(name)
    size = float(np.interp(len(rows), (30, 150, 600, MOST_MARKS), (9, 6, 4.5, 3.5)))
    size *= 1 if shape is Shape.DISC else 1.25
    is_cloud = len(rows) > MOST_MARKS
    marks = [guide, Cloud(points.x, points.y, [ink]) if is_cloud else points.dots(ink, size, shape, 0.7)]
    if selected is not None:
        marks.append(points[rows.rows.index == selected].dots(Ink.ACCENT, max(size + 7, 13), Shape.HALO))
    return Picture(*axes, marks, [dot_key(name, ink, shape)], rows=points)
