"""Works out from the table where a model's training began, when its file does not say."""

import math
from dataclasses import replace

import numpy as np

from gbgui.core.arrays import Floats, weighted
from gbgui.core.fit.problem import Rows
from gbgui.core.fit.run import Run
from gbgui.core.losses import Softmax
from gbgui.core.model.ensemble import Term
from gbgui.document.trained_model import TrainedModel

_CHANCE = 4.0
"""Standard deviations."""
_SINGLE_PRECISION = 2e-6
_LEAST_GAP = 0.2
"""On the log scale. A drift in claims from year to year is smaller."""


def with_true_start(trained: TrainedModel, run: Run) -> TrainedModel:
    """Moves a rough F₀ to the best constant of the training rows. F from stage 1 on stays as it is.

    `run` must not have the model's extra weight on class 1, which LightGBM's F₀ ignores.
    """
    rows, share, first = run.training.rows, trained.settings.subsample, trained.ensemble.stages[0]
    with np.errstate(all="ignore"):
        best = run.loss.best_constant(rows.y, rows.score(np.zeros(len(rows.y))), rows.w)
        if isinstance(run.loss, Softmax):  # LightGBM does not centre the log shares.
            best = best - np.logaddexp.reduce(best)
    if not np.isfinite(shifts := best - trained.ensemble.f0).all():
        return trained
    # Bagging alone moves F₀ less than other rows, or other weights, would.
    if trained.rough_start == "bagging":
        drawn = share * len(rows.y)
        are_its_rows = abs(first[0].tree.cover[0] - drawn) <= _CHANCE * math.sqrt(drawn * (1 - share))
        is_near = all(term.update.min() < shifts[term.output] < term.update.max() for term in first)
        if not (are_its_rows and is_near):
            return trained
    moved = [replace(term, update=term.update - shifts[term.output]) for term in first]
    ensemble = replace(trained.ensemble, f0=best, stages=[moved, *trained.ensemble.stages[1:]])
    return replace(trained, ensemble=ensemble)


def mean_rate(run: Run, of_all_rows: bool = False) -> float:
    """Total target over total exposure."""
    rows = Rows.of(run.problem, run.problem.has_weight) if of_all_rows else run.training.rows
    assert rows.offset is not None
    return float(weighted(rows.y, rows.w).sum() / weighted(np.exp(rows.offset), rows.w).sum())


def confirmed_base_rate(trained: TrainedModel, run: Run) -> float | None:
    """The usual r for which an offset of log(r × exposure) gives the first tree its curvature, if any."""
    if not (recorded := trained.first_curvature):
        return None
    rows, errors = run.training.rows, {}
    for rate in (1.0, mean_rate(run), mean_rate(run, of_all_rows=True)):
        if 0 < rate < math.inf:
            score = rows.score(np.full(len(rows.y), math.log(rate)))
            errors[rate] = abs(weighted(run.loss.curvature(rows.y, score), rows.w).sum() / recorded - 1)
    rate = min(errors, key=errors.__getitem__)
    return rate if errors[rate] < _SINGLE_PRECISION else None


def began_elsewhere(trained: TrainedModel, run: Run) -> bool:
    """Whether the rows are far from F = 0 and yet the trees, from the first, make no move towards them."""
    rows = run.training.rows
    if not 0 < (rate := mean_rate(run)) < math.inf or abs(gap := math.log(rate)) < _LEAST_GAP:
        return False
    g = weighted(run.loss.negative_gradient(rows.y, rows.score(np.zeros(len(rows.y)))), rows.w)
    terms = trained.ensemble.terms()
    first_mean, first_size = (
        _mean(terms[0], terms[0].update),
        math.sqrt(_mean(terms[0], terms[0].update ** 2)),
    )
    return bool(
        abs(g.sum()) > _CHANCE * np.linalg.norm(g)
        and first_mean * np.sign(gap) < first_size / 2
        and sum(_mean(term, term.update) for term in terms) / gap < 1 / 2
    )


def _mean(term: Term, by_leaf: Floats) -> float:
    """Over the rows that the model was trained on."""
    covers = term.tree.cover[list(term.tree.leaf_nodes)]
    return float(by_leaf @ covers / (covers.sum() or 1))
