"""Small problems for the tests of the core."""

import numpy as np

from gbgui.core.fit.problem import Feature, Problem
from gbgui.core.fit.recipe import Recipe, TreeShape
from gbgui.core.fit.run import Run
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import LOSSES, Quantile

# Those of one score a row. Softmax has its own tests.
ALL_LOSSES = [kind() for kind in LOSSES.values() if kind().outputs == 1] + [Quantile(0.9)]
LOSSES_AND_RULES = [(loss, rule) for loss in ALL_LOSSES for rule in StepRule if rule.suits(type(loss))]


def problem_of(columns, y, weights=None, offset=None, levels=None):
    """`levels` gives the number of levels of each column that is a category."""
    labels = {column: tuple(f"level {i}" for i in range(count)) for column, count in (levels or {}).items()}
    features = tuple(Feature(f"x{i}", np.array(each, float), labels.get(i)) for i, each in enumerate(columns))
    weights = None if weights is None else np.array(weights, float)
    return Problem(features, np.arange(len(y)), np.array(y, float), weights, offset)


def fit(problem, stages=1, depth=3, splits=None, min_leaf=1, penalties=None, **recipe):
    run = Run(problem, Recipe(shape=TreeShape(depth, splits, min_leaf, penalties=penalties), **recipe))
    list(run.grow(stages))
    return run


def columns_of(problem):
    return [feature.values[problem.rows] for feature in problem.features]


def target_for(loss, signal, random):
    """Noisy targets in the loss's range."""
    if loss.link.is_identity:
        return signal + random.standard_t(4, len(signal))
    if loss.link.gives_probability:
        return 1.0 * (random.random(len(signal)) < loss.prediction(signal))
    if loss.out_of_range(np.zeros(1)).any():
        return random.gamma(2, np.exp(signal) / 2)
    return 1.0 * random.poisson(np.exp(signal))


def mixed_problem(seed, rows=120, loss=ALL_LOSSES[0], weighted=False):
    """A continuous feature, one with ties, one with gaps, and a category with gaps."""
    random = np.random.default_rng(seed)
    columns = np.array([random.normal(size=rows), *random.integers(0, 6, (3, rows))])
    y = target_for(loss, np.sin(2 * columns[0]) + 0.2 * columns[1] - 0.7 * (columns[3] % 2), random)
    columns[2:][random.random((2, rows)) < 0.15] = np.nan
    weights = random.uniform(0.2, 3, rows) if weighted else None
    offset = random.normal(0, 0.3, rows) if loss.link.takes_exposure else None
    return problem_of(columns, y, weights, offset, levels={3: 6})


def friedman(seed, rows, features=5):
    """Friedman's first problem, in values that scikit-learn's float32 holds exactly and far enough apart."""
    random = np.random.default_rng(seed)
    X = random.integers(0, 1 << 16, (rows, features)) / (1 << 16)
    y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + 10 * X[:, 3] + 5 * X[:, 4]
    return X, y + random.normal(size=rows)
