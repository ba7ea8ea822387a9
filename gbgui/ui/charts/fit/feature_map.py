"""Two features as a map: a tree's leaf regions, or the whole model, under the points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.text.digits import leaf_name
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.charts.fit.scatter import Fitted
from gbgui.ui.plot.marks import (
    ANY_SIDE,
    CENTRE,
    MOST_MARKS,
    Cloud,
    Label,
    Mark,
    Points,
    Segments,
    Shape,
    Span,
    Tiles,
)
from gbgui.ui.plot.picture import Key, Picture, dot_key, span_of
from gbgui.ui.widgets.theme import Ink

# Stops along cividis (Nuñez, Anderton and Renslow 2018), which reads the same to colour-blind eyes.
_RAMP = np.array([(0, 42, 99), (62, 76, 110), (124, 123, 120), (188, 174, 108), (254, 232, 56)])
_POINT_SHADES, _MAP_SHADES = 12, 128
_MOST_NAMED = 32


@dataclass(frozen=True, eq=False)
class Plane:
    across: FeatureScale
    up: FeatureScale
    x_edges: Floats
    y_edges: Floats
    caption: str

    def rows(self, fit: Fitted) -> Points:
        return fit.placed(self.across.places, self.up.heights)

    def picture(self, fit: Fitted, rows: Points, marks: list[Mark], legend: list[Key]) -> Picture:
        marks = [*marks, *self.across.gap_marks(), *self.up.gap_marks(vertical=True)]
        x, y = self.across.axis, self.up.axis
        if rows.offsets is not None and rows.offsets.any():
            # Room for a fan of rows at the edge, in a plot as small as 400 × 130.
            across, up = np.abs(rows.offsets).max(axis=0) / (400, 130)
            x, y = (
                replace(x, span=span_of(x.span, margin=across)),
                replace(y, span=span_of(y.span, margin=up)),
            )
        if fit.weighting:  # And for a heavy point there.
            y = replace(y, span=span_of(y.span, margin=0.08))
        return Picture(x, y, marks, legend, self.caption, fit.hold, rows=rows)


def regions_picture(fit: Fitted, plane: Plane, leaves: Ints) -> Picture:
    """`leaves` holds the leaf of each cell of the plane."""
    inks = [(leaf, 0.34 if leaf in fit.lit_leaves else 0.16) for leaf in range(fit.leaf_count)]
    x, y = plane.x_edges, plane.y_edges
    open_x, open_y = (np.concatenate(([-np.inf], edges[1:-1], [np.inf])) for edges in (x, y))
    rows, columns = np.nonzero(leaves[:, 1:] != leaves[:, :-1])
    marks: list[Mark] = [Tiles(x, y, leaves, inks, names=[leaf_name(leaf) for leaf, _ in inks])]
    marks.append(Segments(x[columns + 1], open_y[rows], x[columns + 1], open_y[rows + 1], Ink.MUTED))
    rows, columns = np.nonzero(leaves[1:] != leaves[:-1])
    marks.append(Segments(open_x[columns], y[rows + 1], open_x[columns + 1], y[rows + 1], Ink.MUTED))
    points = plane.rows(fit)
    marks += fit.points(points)
    areas = np.bincount(leaves.ravel(), np.outer(np.diff(y), np.diff(x)).ravel())
    for leaf in np.intersect1d(leaves, np.argsort(-areas, kind="stable")[:_MOST_NAMED]).tolist():
        rows, columns = np.nonzero(leaves == leaf)
        # The middle of its largest cell is sure to be inside a region that comes in pieces.
        largest = int(np.argmax(np.diff(y)[rows] * np.diff(x)[columns]))
        row, column = rows[largest], columns[largest]
        at = x[column : column + 2].mean(), y[row : row + 2].mean()
        marks.append(Label(*at, leaf_name(leaf), Ink.TEXT, (CENTRE, *ANY_SIDE), bold=True, optional=True))
    return plane.picture(fit, points, marks, fit.point_keys("a row"))


def model_picture(fit: Fitted, plane: Plane, predictions: Floats, span: Span) -> Picture:
    """The points share the map's colours, so a well-fitted row fades into it."""
    ramp = [(shade, 0.8) for shade in _shades(_MAP_SHADES)]
    shades = _graded(predictions, span, _MAP_SHADES)
    marks: list[Mark] = [Tiles(plane.x_edges, plane.y_edges, shades, ramp, predictions)]
    rows = plane.rows(fit)
    marks += _points(fit, rows, _graded(fit.observed, span, _POINT_SHADES))
    sample = Tiles(
        np.linspace(0, 1, _MAP_SHADES + 1), np.array([0.0, 1.0]), np.arange(_MAP_SHADES)[None], ramp
    )
    legend = [
        Key(fit.latest_symbol, [sample], span),
        dot_key("observed" if fit.weighting else "observed, in the same colours", Ink.MUTED),
        *(fit.weighting.keys() if fit.weighting else ()),
    ]
    return plane.picture(fit, rows, marks, legend)


def _points(fit: Fitted, rows: Points, grade: Ints) -> Iterator[Mark]:
    shades = _shades(_POINT_SHADES)
    if len(grade) > MOST_MARKS:
        yield Cloud(rows.x, rows.y, shades, grade)
    else:
        if fit.row_groups and (unseen := fit.row_groups.held_out) is not None:
            yield rows[unseen].dots(Ink.UNSEEN, fit.dot_size + 7, Shape.DIAMOND)
        for number, shade in enumerate(shades):
            yield from fit.discs(rows, grade == number, shade, max(fit.dot_size, 5.5))
        if fit.lit_leaves and fit.leaf is not None:
            lit = (fit.leaf >= fit.lit_leaves.start) & (fit.leaf < fit.lit_leaves.stop)
            yield rows[lit].dots(Ink.ACCENT, fit.dot_size + 2, Shape.HALO)
    if fit.selected is not None:
        yield rows[[fit.selected]].dots(Ink.CARD, fit.selected_size(19), Shape.HALO)
        yield rows[[fit.selected]].dots(Ink.ACCENT, fit.selected_size(15), Shape.HALO)


def _graded(values: Floats, span: Span, count: int) -> Ints:
    return np.clip((values - span[0]) * (count / (span[1] - span[0])), 0, count - 1).astype(np.uint8)


@cache
def _shades(count: int) -> list[str]:
    along, stops = np.linspace(0, 1, count), np.linspace(0, 1, len(_RAMP))
    channels = np.column_stack([np.interp(along, stops, channel) for channel in _RAMP.T]).round().astype(int)
    return [f"#{red:02x}{green:02x}{blue:02x}" for red, green, blue in channels.tolist()]
