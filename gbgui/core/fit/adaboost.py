"""A stage in AdaBoost's own terms: the rows' weights D, and the share ε of them that the tree gets wrong."""

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints, total, weighted
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.vectors import StageVectors

_ALL = slice(None)


def row_weights(vectors: StageVectors, at: Ints | slice = _ALL, after: bool = False) -> Floats:
    """Each row's share of the training loss, w·e^(−yF)/L. NaN for a row that is held out."""
    training, w = vectors.training, vectors.training.problem.weights
    with np.errstate(all="ignore"):
        losses = vectors.loss.pointwise(vectors.y[at], vectors.score(at, after))
        shares = weighted(losses, None if w is None else w[at]) / _training_loss(vectors, after)
    return np.where(training.trains[at], shares, np.nan)


def _training_loss(vectors: StageVectors, after: bool) -> float:
    if vectors.number:
        return vectors.stage.loss if after else vectors.stage.loss_before
    return vectors.training.at(vectors.start).loss


def own_values(term: FittedTerm, rule: StepRule) -> tuple[str, Floats]:
    """What a leaf's h is called, and each leaf's h as the tree gave it, before any change by hand."""
    return (
        ("vote", np.where(term.means > 0, 1.0, -1.0)) if rule is StepRule.ADABOOST else ("mean", term.means)
    )


def misclassified(vectors: StageVectors) -> Bools:
    """The rows that this stage's tree votes against."""
    return np.asarray((vectors.y - 0.5) * vectors.term.h[vectors.leaf] < 0)


def weighted_error(vectors: StageVectors) -> float:
    """ε, among the rows drawn for the stage. NaN once every row's loss has underflowed."""
    rows = slice(None) if vectors.drawn is None else vectors.drawn
    losses = weighted(np.abs(vectors.g), vectors.training.problem.weights)[rows]
    whole = total(losses)
    return total(losses * misclassified(vectors)[rows]) / whole if whole else np.nan
