"""The training rows that stand for all of them, and the pairs of features that interact there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.run import Run
from gbgui.core.model.pairs import Pair, strongest_pairs

MOST_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Sample:
    """`rows` are rows of the table, and `columns` each feature's values there."""

    rows: Ints
    columns: list[Floats]
    w: Floats | None


def sample_of(run: Run, most: int = MOST_ROWS) -> Sample:
    """The same rows at every stage."""
    training = run.training.rows
    count = len(training.index)
    chosen = np.sort(np.random.default_rng(0).choice(count, min(most, count), replace=False))
    rows = run.problem.rows[training.index[chosen]]
    columns = [feature.values[rows] for feature in run.problem.features]
    return Sample(rows, columns, None if training.w is None else training.w[chosen])


def measure_pairs(run: Run, stages: int, output: int, progress: Callable[[float], None]) -> list[Pair]:
    sample = sample_of(run)
    return strongest_pairs(run.ensemble(stages), sample.columns, sample.w, output, progress)
