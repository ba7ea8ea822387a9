"""The pixels of the marks that are shown as images. Each is (rows, columns, RGBA), from the bottom up."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from gbgui.core.arrays import Bytes, Floats, Ints
from gbgui.ui.plot.array_key import ArrayKey
from gbgui.ui.plot.marks import Cloud, Tiles
from gbgui.ui.plot.viewport import Viewport
from gbgui.ui.widgets.theme import LEAF_COLOURS, Paint, colour

_CELL_PIXELS = 2
_MOST_GROUPS = 256
_ONE_GROUP, _EVERY_POINT = np.zeros(0, np.uint8), np.zeros(0, bool)


def tile_pixels(tiles: Tiles, view: Viewport) -> Bytes:
    across = np.linspace(*view.x, max(round(view.area.width()), 2))
    up = np.linspace(*view.y, max(round(view.area.height()), 2))
    columns, rows = np.searchsorted(tiles.x_edges[1:-1], across), np.searchsorted(tiles.y_edges[1:-1], up)
    packed = _channels(tiles.inks).view(np.uint32)[:, 0]
    pixels: Bytes = packed[tiles.shades].take(columns, axis=1)[rows][..., None].view(np.uint8)
    return pixels


def cloud_pixels(cloud: Cloud, view: Viewport) -> Bytes:
    if len(cloud.inks) > _MOST_GROUPS:
        cloud = _by_ink(cloud)
    shape = max(int(view.area.height()) // _CELL_PIXELS, 1), max(int(view.area.width()) // _CELL_PIXELS, 1)
    x_scale, y_scale = shape[1] / (view.x[1] - view.x[0]), shape[0] / (view.y[1] - view.y[0])
    lines = np.empty((2, len(cloud.inks), 2))
    lines[0, :, 0], lines[0, :, 1] = (cloud.x_starts - view.x[0]) * x_scale, cloud.x_widths * x_scale
    lines[1, :, 0], lines[1, :, 1] = (cloud.y_shifts - view.y[0]) * y_scale, y_scale
    group = _ONE_GROUP if cloud.group is None else cloud.group
    chosen = _EVERY_POINT if cloud.chosen is None else cloud.chosen
    points = tuple(map(ArrayKey, (cloud.x, cloud.y, group, chosen)))
    occupied, density, groups = _cells(points, lines.tobytes(), shape)
    colours = _channels((ink, 1.0) for ink in cloud.inks).take(groups, axis=0)
    colours[:, 3] = 255 * (0.5 + density / 2)
    pixels = np.zeros((*shape, 4), np.uint8)
    pixels.view(np.uint32).put(occupied, colours.view(np.uint32))
    return pixels


def _by_ink(cloud: Cloud) -> Cloud:
    """With a group for each distinct ink, since the counting kernel has a byte for it."""
    inks = [ink % LEAF_COLOURS if type(ink) is int else ink for ink in cloud.inks]
    distinct = list(dict.fromkeys(inks))
    group = np.array([distinct.index(ink) for ink in inks], np.uint8)[cloud.group]
    return Cloud(*cloud.placed(), distinct, group, chosen=cloud.chosen)


def prepare_clouds() -> None:
    """Load the counting kernel on the calling thread, so that the first cloud need not."""
    from gbgui.core.kernels.density import count_points

    count_points(np.zeros(1), np.zeros(1), _ONE_GROUP, _EVERY_POINT, np.zeros((2, 1, 2)), (1, 1))


def _channels(inks: Iterable[tuple[Paint, float]]) -> Bytes:
    return np.array([colour(*ink).getRgb() for ink in inks], np.uint8)


@lru_cache(maxsize=12)
def _cells(points: tuple[ArrayKey, ...], lines: bytes, shape: tuple[int, int]) -> tuple[Ints, Floats, Ints]:
    """The occupied cells, how full each is from 0 to 1, and the group of a point in it."""
    from gbgui.core.kernels.density import count_points

    x, y, group, chosen = (each.array for each in points)
    counts, groups = count_points(x, y, group, chosen, np.frombuffer(lines).reshape(2, -1, 2), shape)
    occupied = np.flatnonzero(counts)
    return (
        occupied,
        np.log(counts.ravel()[occupied]) / np.log(counts.max(initial=2)),
        groups.ravel()[occupied],
    )
