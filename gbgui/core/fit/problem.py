"""The data that a run is fitted to."""

from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints, total


@dataclass(frozen=True, eq=False)
class Feature:
    """One value for every row of the table. NaN is missing, and a category holds indices into `levels`."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    """`rows` lists the table rows in use, ascending. `y`, `weights` and `offset` have one entry for each."""

    features: tuple[Feature, ...]
    rows: Ints
    y: Floats
    weights: Floats | None = None
    offset: Floats | None = None
    ids: Ints | None = None
    """Names for the rows in use that outlast edits to the table. By default, `rows` serves."""
    held_out: Bools | None = None
    """Which of the rows in use are held out, if the user has named them. It overrides a share."""
    unbalanced: "Problem | None" = None
    """The same without a trained model's extra weight on one class, if any. Metrics use these rows."""

    @property
    def has_weight(self) -> Bools:
        """A row of weight 0 counts as absent."""
        return np.ones(len(self.y), bool) if self.weights is None else self.weights > 0

    def score(self, F: Floats, at: Ints | slice = slice(None)) -> Floats:
        """What the loss sees: F, given for the entries `at`, with their offset."""
        return F if self.offset is None else F + self.offset[at]


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a problem's rows. `index` gives their places in it."""

    index: Ints
    y: Floats
    w: Floats | None
    offset: Floats | None

    @classmethod
    def of(cls, problem: Problem, chosen: Bools) -> "Rows":
        index = np.flatnonzero(chosen)
        part = slice(None) if len(index) == len(chosen) else index
        w, offset = (None if each is None else each[part] for each in (problem.weights, problem.offset))
        return cls(index, problem.y[part], w, offset)

    @property
    def weight(self) -> float:
        return float(len(self.y)) if self.w is None else total(self.w)

    def score(self, F: Floats) -> Floats:
        return F if self.offset is None else F + self.offset
