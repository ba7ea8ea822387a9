"""Rows at one and the same point, moved a few pixels apart so that each can be seen and clicked."""

import numpy as np

from gbgui.core.arrays import Floats

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# A large pile is packed tighter, so that it stays about its point.
_REACH_PIXELS = 20


def fan_out(x: Floats, y: Floats, size: float, sideways: bool = False) -> Floats:
    """The `offsets`, of shape (rows, 2), for dots of this size. `sideways` keeps each dot at its height."""
    _, pile, counts = np.unique(x + 1j * y, return_inverse=True, return_counts=True, equal_nan=False)
    offsets = np.zeros((len(x), 2))
    if len(counts) == len(x):
        return offsets
    place, count = np.empty(len(x)), counts[pile]
    place[np.argsort(pile, kind="stable")] = np.arange(len(x)) - np.repeat(np.cumsum(counts) - counts, counts)
    if sideways:
        offsets[:, 0] = (place - (count - 1) / 2) * np.minimum(0.8 * size, 2 * _REACH_PIXELS / count)
        return offsets
    # As a sunflower sets its seeds.
    radius = np.sqrt(place + 0.5) * np.minimum(0.55 * size, _REACH_PIXELS / np.sqrt(count))
    for axis, along in enumerate((np.cos, np.sin)):
        seeds = radius * along(_GOLDEN_ANGLE * place)
        offsets[:, axis] = seeds - (np.bincount(pile, seeds) / counts)[pile]
    return offsets
