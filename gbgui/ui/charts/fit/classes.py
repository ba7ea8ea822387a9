"""Several classes at once: a map of the predicted class, and predicted against actual."""

from collections.abc import Iterator, Sequence
from colorsys import hls_to_rgb
from dataclasses import replace

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.threads import in_blocks
from gbgui.text.phrases import counted
from gbgui.ui.charts.confusion import matrix_picture, short_name
from gbgui.ui.charts.fit.feature_map import Plane
from gbgui.ui.charts.fit.scatter import Fitted
from gbgui.ui.plot.marks import MOST_MARKS, Cloud, Mark, Points, Shape, Tiles
from gbgui.ui.plot.picture import Picture, dot_key
from gbgui.ui.widgets.theme import LEAF_COLOURS, Ink, Paint

_MAP_ALPHAS = np.linspace(0.1, 0.42, 5).tolist()
_MOST_KEYS = 12


def class_map(
    fit: Fitted, plane: Plane, probabilities: Floats, actual: Ints, predicted: Ints, names: Sequence[str]
) -> Picture:
    """`probabilities` is class × cell. A cell is deeper the surer the model is of it."""
    paints, even, levels = _paints(len(names)), 1 / len(names), len(_MAP_ALPHAS)
    sureness = np.clip((probabilities.max(axis=0) - even) / (1 - even) * levels, 0, levels - 1)
    shades = (probabilities.argmax(axis=0) * levels + sureness.astype(np.intp)).astype(np.uint8)
    inks = [(paint, alpha) for paint in paints for alpha in _MAP_ALPHAS]
    rows = plane.rows(fit)
    shape = len(plane.y_edges) - 1, -1
    cells, chances = shades.reshape(shape), probabilities.max(axis=0).reshape(shape)
    meanings = [f"predicted {name}" for name in names for _ in _MAP_ALPHAS]
    marks: list[Mark] = [Tiles(plane.x_edges, plane.y_edges, cells, inks, chances, meanings)]
    marks += _points(fit, rows, actual, predicted, paints)
    legend = [
        dot_key(short_name(name), paint) for name, paint in zip(names, paints[:_MOST_KEYS], strict=False)
    ]
    if len(actual) <= MOST_MARKS:
        wrong = int(np.count_nonzero(actual != predicted))
        legend += [dot_key(f"{wrong:,} misclassified", Ink.TEXT, Shape.RING)]
        if fit.row_groups and fit.row_groups.held_out is not None:
            legend.append(dot_key("held out", Ink.MUTED, Shape.DIAMOND))
    return plane.picture(fit, rows, marks, legend)


def _points(fit: Fitted, rows: Points, actual: Ints, predicted: Ints, paints: list[Paint]) -> Iterator[Mark]:
    size = fit.dot_size
    if len(actual) > MOST_MARKS:
        yield Cloud(rows.x, rows.y, paints, actual.astype(np.uint8))
    else:
        unseen = fit.row_groups.held_out if fit.row_groups else None
        unseen = np.zeros(len(actual), bool) if unseen is None else unseen
        for number, paint in enumerate(paints):
            yield rows[(actual == number) & ~unseen].dots(paint, size)
            yield rows[(actual == number) & unseen].dots(paint, size + 1, Shape.DIAMOND)
        yield rows[actual != predicted].dots(Ink.TEXT, size + 5, Shape.HALO)
    if fit.selected is not None:
        yield rows[[fit.selected]].dots(Ink.ACCENT, size + 11, Shape.HALO)


def confusion_picture(actual: Ints, predicted: Ints, names: Sequence[str], rows_name: str) -> Picture:
    classes = len(names)
    blocks = in_blocks(
        len(actual), lambda rows: np.bincount(actual[rows] * classes + predicted[rows], minlength=classes**2)
    )
    counts = np.sum(blocks, axis=0).reshape(classes, classes)
    right = int(np.trace(counts))
    caption = f"{right:,} of {counted(len(actual), rows_name)} right, or {right / len(actual):.1%}."
    return replace(matrix_picture(counts.astype(float), names), caption=caption)


def _paints(classes: int) -> list[Paint]:
    """The theme's colours, and then hues a golden angle apart."""
    hues = (hls_to_rgb(0.382 * number % 1, 0.5, 0.6) for number in range(LEAF_COLOURS, classes))
    more = ("#" + bytes(round(255 * channel) for channel in hue).hex() for hue in hues)
    return [*range(min(classes, LEAF_COLOURS)), *more]
