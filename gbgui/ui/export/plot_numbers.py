"""The numbers of any picture, as a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import eq, itemgetter

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Floats
from gbgui.document.results import Entries, results_table
from gbgui.document.table import Table
from gbgui.formats.progress import Progress
from gbgui.formats.tables import block_text
from gbgui.ui.plot.marks import Box, Cloud, Dots, Label, Polyline, Segments, Shape, Tiles
from gbgui.ui.plot.picture import Axis, Picture
from gbgui.ui.widgets.theme import Ink

_WHOLE = re.compile(r"0|[1-9][0-9]{0,8}")
_Plain = Polyline | Segments | Box | Dots
_UNNAMED = {Polyline: "line", Segments: "segment", Box: "bar", Dots: "point"}


def picture_table(picture: Picture) -> Table:
    """A line for each point, stroke, bar or cell, in the series that the legend gives it."""
    if picture.numbers:
        return results_table(picture.numbers())
    parts = list(_parts(picture))
    lengths = [numbers.shape[1] for _, numbers in parts]
    x, y, x_to, y_to, value = np.concatenate([np.empty((5, 0)), *(numbers for _, numbers in parts)], axis=1)
    series = Entries.of_texts("series", [name for name, _ in parts])
    entries = [series._replace(values=np.repeat(series.values, lengths))]
    for axis, usual, start, end in ((picture.x, "x", x, x_to), (picture.y, "y", y, y_to)):
        # An axis with no ticks only keeps things apart, unless the picture is a piece of geometry.
        if axis.names != () or picture.square:
            entries += _along(replace(axis, label=axis.label or usual, names=axis.names or None), start, end)
    if not np.isnan(value).all():
        entries.append(Entries("value", value))
    return results_table(entries)


def picture_text(picture: Picture, progress: Progress) -> str:
    """Its table, for the clipboard."""
    table = picture_table(picture)
    return block_text(table.columns, table.row_ids, names=True, progress=progress)


def _parts(picture: Picture) -> Iterator[tuple[str, Floats]]:
    """Each run of marks that stand for data: its series, and its x, y, far x, far y and value."""
    for mark in picture.marks:
        if isinstance(mark, Tiles):
            yield from _cells(mark)
        elif isinstance(mark, Cloud):
            for dots in _as_dots(mark):
                yield _legend_name(dots, picture) or _UNNAMED[Dots], _stacked(dots.x, dots.y)
        elif not isinstance(mark, Label) and getattr(mark, "shape", None) is not Shape.HALO:
            name, numbers = _legend_name(mark, picture), _stacked(*_positions(mark))
            at_the_edge = np.isinf(numbers)
            if name or not (at_the_edge.any() or _is_guide(mark, picture)):
                yield name or _UNNAMED[type(mark)], np.where(at_the_edge, np.nan, numbers)


def _stacked(*arrays: ArrayLike) -> Floats:
    given = np.broadcast_arrays(*(np.asarray(each, float) for each in arrays))
    numbers = np.full((5, given[0].size), np.nan)
    numbers[: len(given)] = [each.ravel() for each in given]
    return numbers[:, ~np.isnan(numbers[:2]).any(axis=0)]


def _positions(mark: _Plain) -> tuple[ArrayLike, ...]:
    if isinstance(mark, Segments):
        return mark.x0, mark.y0, mark.x1, mark.y1
    if isinstance(mark, Box):
        return mark.x[0], mark.y[0], mark.x[1], mark.y[1]
    return mark.x, mark.y


def _cells(tiles: Tiles) -> Iterator[tuple[str, Floats]]:
    x, y = tiles.x_edges, tiles.y_edges[:, None]
    numbers = _stacked(x[:-1], y[:-1], x[1:], y[1:], np.nan if tiles.values is None else tiles.values)
    names = np.array(tiles.names or ["cell"] * len(tiles.inks), object)[tiles.shades.ravel()]
    return ((name, numbers[:, names == name]) for name in dict.fromkeys(names))


def _as_dots(cloud: Cloud) -> Iterator[Dots]:
    group = np.zeros(len(cloud.x), np.uint8) if cloud.group is None else cloud.group
    x, y = cloud.placed()
    for ink in dict.fromkeys(cloud.inks):
        chosen = np.array([each == ink for each in cloud.inks])[group]
        chosen &= True if cloud.chosen is None else cloud.chosen
        yield Dots(x[chosen], y[chosen], ink)


def _legend_name(mark: _Plain, picture: Picture) -> str:
    """That of the key in its colour which looks most like it."""
    best, name = 0, ""
    for key in picture.legend:
        for sample in (each for each in key.sample if isinstance(each, _Plain)):
            # A key in several leaves' colours stands for every leaf.
            by_leaf = len(key.sample) > 1 and isinstance(sample.ink, int) and isinstance(mark.ink, int)
            if (by_leaf or sample.ink == mark.ink) and _may_stand_for(sample, mark):
                likeness = 1 + sum(map(eq, _form(sample), _form(mark)))
                best, name = max((best, name), (likeness, key.text), key=itemgetter(0))
    return name


def _is_guide(mark: _Plain, picture: Picture) -> bool:
    """Of marks that the legend does not name, lone strokes only lead the eye."""
    is_stroke = isinstance(mark, Segments) or (isinstance(mark, Polyline) and len(np.unique(mark.x)) == 1)
    return is_stroke and not picture.square


def _form(mark: _Plain) -> tuple[object, ...]:
    family = Segments if isinstance(mark, Polyline) else type(mark)
    return family, getattr(mark, "shape", Shape.DISC), getattr(mark, "dashed", False)


def _may_stand_for(sample: _Plain, mark: _Plain) -> bool:
    """A line's key also serves for dots along it, but a dot's key does not serve for the stems under it."""
    if mark.ink is Ink.FAINT:
        return _form(sample) == _form(mark)
    return _form(sample)[0] is _form(mark)[0] or (isinstance(mark, Dots) and isinstance(sample, Segments))


def _along(axis: Axis, start: Floats, end: Floats) -> list[Entries]:
    """Positions as the axis reads them, without the spreading that keeps rows apart."""
    if axis.names is not None:
        # A bar or a cell covers its place, up to halfway to the next.
        inset = np.where(end > start, 1e-6, 0)
        start, end = (np.round(each).clip(0, len(axis.names) - 1) for each in (start + inset, end - inset))
    else:
        start, end = (np.where(each > axis.last, np.nan, each) for each in (start, end))
        if axis.spread:
            start = np.where(np.isnan(end), np.round(start) + 0.0, start)
    ends = [(axis.label, start)]
    if ((end != start) & ~np.isnan(end)).any():
        ends.append((f"{axis.label}, to", end))
    if axis.names and all(_WHOLE.fullmatch(name) for name in axis.names):
        numbers = np.array([*axis.names, np.nan], float)
        return [Entries(name, numbers[np.nan_to_num(places, nan=-1).astype(int)]) for name, places in ends]
    return [Entries(name, values, axis.names, axis.dates) for name, values in ends]
