"""Some rows with their scores, and what follows from those row by row."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.problem import Rows
from gbgui.core.judging.ranking import Ranking
from gbgui.core.losses import Loss

EVEN_ODDS = 0.5


@dataclass(frozen=True, eq=False)
class Scored:
    """`F` is output × row, without the offset. Every row has a weight above 0.

    With an exposure, `observed` and `predicted` are rates, and `weights` include the exposure.
    """

    loss: Loss
    rows: Rows
    F: Floats
    _rankings: dict[int, Ranking] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.rows.y)

    @cached_property
    def score(self) -> Floats:
        """As the loss takes it."""
        return self.rows.score(self.F if self.loss.outputs > 1 else self.F[0])

    @cached_property
    def loss_weights(self) -> Floats:
        return np.ones(len(self)) if self.rows.w is None else self.rows.w

    @cached_property
    def weights(self) -> Floats:
        """The loss's weights have the factor E^(p − 1) already, which is made up to E."""
        if self.rows.offset is None:
            return self.loss_weights
        return self.loss_weights * np.exp((1 - self.loss.exposure_power) * self.rows.offset)

    @cached_property
    def observed(self) -> Floats:
        return self.rows.y if self.rows.offset is None else self.rows.y * np.exp(-self.rows.offset)

    @cached_property
    def predicted(self) -> Floats:
        """As output × row."""
        return self.loss.prediction(self.F)

    @cached_property
    @np.errstate(all="ignore")
    def losses(self) -> Floats:
        """ℓ."""
        return self.loss.pointwise(self.rows.y, self.score)

    def ranking(self, output: int = 0) -> Ranking:
        """With several classes, of one against the rest."""
        if output not in self._rankings:
            observed = self.loss.output_target(self.observed, output)
            self._rankings[output] = Ranking.of(self.predicted[output], observed, self.weights)
        return self._rankings[output]

    def classes(self, threshold: float = EVEN_ODDS) -> Ints:
        """The class predicted for each row: of several, the likeliest."""
        if self.loss.outputs > 1:
            return np.asarray(self.F.argmax(axis=0))
        return np.asarray(self.predicted[0] > threshold, np.intp)

    def confusion(self, threshold: float = EVEN_ODDS) -> Floats:
        """Weights, as observed × predicted."""
        return self.ranking().confusion(threshold) if self.loss.outputs == 1 else self._confusion

    @cached_property
    def _confusion(self) -> Floats:
        count = self.loss.outputs
        cells = self.rows.y.astype(np.intp) * count + self.classes()
        return np.bincount(cells, self.weights, count * count).reshape(count, count).astype(float)

    def in_cell(self, observed: int, predicted: int, threshold: float = EVEN_ODDS) -> Ints:
        """Places among these rows."""
        return np.flatnonzero((self.rows.y == observed) & (self.classes(threshold) == predicted))

    def worst(self, count: int, among: Ints | None = None) -> Ints:
        """The places of the rows that add most to the loss, in that order."""
        places = np.arange(len(self)) if among is None else among
        lack = -(self.loss_weights * self.losses)[places]
        if len(places) > count:
            kept = np.sort(np.argpartition(lack, count)[:count])
            places, lack = places[kept], lack[kept]
        return places[np.argsort(lack, kind="stable")]
