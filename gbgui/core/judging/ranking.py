"""Rows in order of prediction: what the ROC curve, the Lorenz curve and bands of prediction are made from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Ranking:
    """An entry for each distinct prediction, ascending, so that tied rows are never told apart.

    `weight` sums its rows' weights, and `actual` their weights times what was observed.
    """

    prediction: Floats
    weight: Floats
    actual: Floats

    @classmethod
    def of(cls, prediction: Floats, observed: Floats, w: Floats) -> "Ranking":
        order = np.argsort(prediction)
        ordered, w = prediction[order], w[order]
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        return cls(ordered[starts], np.add.reduceat(w, starts), np.add.reduceat(w * observed[order], starts))

    @cached_property
    def weight_below(self) -> Floats:
        """This and the next two run from 0 to the total, and so have one entry more."""
        return _running(self.weight)

    @cached_property
    def actual_below(self) -> Floats:
        return _running(self.actual)

    @cached_property
    def negatives_below(self) -> Floats:
        return _running(self.negatives)

    @cached_property
    def negatives(self) -> Floats:
        """When what is observed is 0 or 1."""
        return self.weight - self.actual

    @np.errstate(all="ignore")
    def roc(self) -> tuple[Floats, Floats]:
        """The false and true positive rates, as each prediction in turn, from the least, becomes negative."""
        return 1 - self.negatives_below / self.negatives_below[-1], 1 - self.actual_below / self.actual_below[
            -1
        ]

    @np.errstate(all="ignore")
    def lorenz(self) -> tuple[Floats, Floats]:
        """The running shares of the weight and of the actual total."""
        return self.weight_below / self.weight_below[-1], self.actual_below / self.actual_below[-1]

    def place_of(self, threshold: float) -> int:
        """In the running sums. A prediction above the threshold is positive."""
        return int(np.searchsorted(self.prediction, threshold, "right"))

    def confusion(self, threshold: float) -> Floats:
        """Weights, as observed × predicted."""
        at = self.place_of(threshold)
        return np.array(
            [[sums[at], sums[-1] - sums[at]] for sums in (self.negatives_below, self.actual_below)]
        )

    def equal_bands(self, count: int) -> Ints:
        """Each entry's band, with about the same weight in each."""
        middles = (self.weight_below[:-1] + self.weight / 2) / self.weight_below[-1]
        return np.asarray((middles * count).astype(np.intp))

    def band_means(self, band: Ints) -> tuple[Floats, Floats, Floats]:
        """The mean prediction, the mean observation and the weight of each band that has rows."""
        expected, actual, weight = (
            np.bincount(band, each).astype(float)
            for each in (self.prediction * self.weight, self.actual, self.weight)
        )
        filled = weight > 0
        return expected[filled] / weight[filled], actual[filled] / weight[filled], weight[filled]


def _running(values: Floats) -> Floats:
    return np.append(0.0, np.cumsum(values))
