"""Compared on training rows, since scikit-learn breaks ties between equivalent splits at random."""

import numpy as np
import pytest
from pytest import approx
from sklearn import ensemble, inspection, metrics
from threadpoolctl import threadpool_limits

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Gamma, Logistic, Poisson, Quantile, Tweedie
from tests.benchmarks.tables import claims
from tests.core.problems import fit, friedman, problem_of


def regressor(X, y, weights=None, **settings):
    return ensemble.GradientBoostingRegressor(n_estimators=25, random_state=0, **settings).fit(X, y, weights)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("rows", "depth", "splits", "min_leaf"),
    [(30, 2, None, 1), (600, 3, None, 1), (600, 6, None, 5), (600, None, 9, 1)],
)
def test_squared_error(rows, depth, splits, min_leaf, weighted):
    X, y = friedman(rows, rows)
    w = np.random.default_rng(1).uniform(0.1, 4, rows) if weighted else None
    run = fit(problem_of(X.T, y, w), 25, depth, splits, min_leaf)
    peer = regressor(
        X, y, w, max_depth=depth, max_leaf_nodes=splits and splits + 1, min_samples_leaf=min_leaf
    )
    for m, predicted in enumerate(peer.staged_predict(X), 1):
        assert np.abs(run.vectors(m).after - predicted).max() < 1e-9
    assert 2 * run.stages[-1].loss / run.fitted_weight == approx(peer.train_score_[-1], rel=1e-9)


def test_binned_splits_are_exact_on_features_with_few_values():
    X, y = friedman(2, 3000)
    X = np.floor(X * 200)
    run = fit(problem_of(X.T, y), 25, exact=False)
    assert np.abs(run.vectors(25).after - regressor(X, y).predict(X)).max() < 1e-9


def test_newton_logistic():
    X, y = friedman(3, 500)
    y = y > np.median(y)
    run = fit(problem_of(X.T, y), 30, min_leaf=20, loss=Logistic(), step=StepRule.NEWTON)
    peer = ensemble.GradientBoostingClassifier(n_estimators=30, min_samples_leaf=20, random_state=0).fit(X, y)
    assert np.abs(run.vectors(30).after - peer.decision_function(X)).max() < 1e-6
    assert np.abs(run.loss.prediction(run.vectors(30).after) - peer.predict_proba(X)[:, 1]).max() < 1e-6


@pytest.mark.parametrize("weighted", [False, True])
def test_influence_and_partial_dependence(weighted):
    X, y = friedman(4, 800, 6)
    w = np.random.default_rng(1).uniform(0.1, 4, 800) if weighted else None
    run, peer = fit(problem_of(X.T, y, w), 40, min_leaf=20), regressor(X, y, w, min_samples_leaf=20)
    assert run.ensemble(25).influence(6) == approx(peer.feature_importances_, abs=1e-9)
    for feature in (0, 3, 5):
        expected = inspection.partial_dependence(
            peer, X, [feature], sample_weight=w, method="brute", grid_resolution=9
        )
        assert run.ensemble(25).partial_dependence(X.T, w, feature, expected.grid_values[0])[0] == approx(
            expected.average[0], abs=1e-9
        )
    new = friedman(5, 300, 6)[0]
    assert run.ensemble(25).scores(list(new.T))[0] == approx(peer.predict(new), abs=1e-9)


def test_claims_with_exposure_are_predicted_as_well_as_by_histogram_boosting():
    data = claims(0, 30_000)
    run = fit(data.problem(), 60, min_leaf=200, loss=Poisson(), holdout=0.3)
    training, held_out = data.only(~run.held_out), data.only(run.held_out)
    peer = ensemble.HistGradientBoostingRegressor(
        "poisson",
        max_iter=60,
        max_depth=3,
        min_samples_leaf=200,
        early_stopping=False,
        categorical_features=[2],
    )
    with threadpool_limits(1):
        rates = peer.fit(training.X, training.y / training.exposure, training.exposure).predict(held_out.X)
    peer_loss = metrics.mean_poisson_deviance(held_out.y, rates * held_out.exposure) * len(rates) / 2
    assert run.held_out_loss0 - run.stages[-1].held_out_loss > 0.9 * (run.held_out_loss0 - peer_loss) > 0


@pytest.mark.parametrize("loss", ["absolute_error", "quantile", "huber"])
def test_the_stated_departures_are_all_that_part_us_from_its_robust_losses(loss):
    """Our trees, under the conventions that the preset lists, give scikit-learn's numbers."""
    X, y = friedman(0, 200)
    X, alpha = X[:, 3:4], 0.9 if loss == "quantile" else 0.5

    def low(values, share):
        return np.quantile(values, share, method="inverted_cdf")

    F = np.full(len(y), np.quantile(y, alpha))
    for _ in range(25):
        r, delta = y - F, low(np.abs(y - F), 0.9)
        g = np.clip(r, -delta, delta) if loss == "huber" else np.where(r >= 0, alpha, alpha - 1)
        leaf = fit(problem_of(X.T, g)).vectors(1).leaf
        for rows in (leaf == each for each in np.unique(leaf)):
            middle = low(r[rows], alpha)
            F[rows] += 0.1 * (middle + (loss == "huber") * np.clip(r[rows] - middle, -delta, delta).mean())
    assert approx(regressor(X, y, loss=loss).predict(X), abs=1e-9) == F


def test_the_losses_are_the_published_ones():
    random = np.random.default_rng(0)
    score, amounts = random.normal(size=50), random.gamma(2, size=50)
    counts, classes = np.floor(amounts), 1.0 * (amounts > 2)
    for loss, y in [(Poisson(), counts), (Gamma(), amounts), (Tweedie(1.3), counts)]:
        deviance = metrics.mean_tweedie_deviance(y, np.exp(score), power=loss.p)
        assert loss.pointwise(y, score).mean() == approx(deviance / 2, rel=1e-12)
    pinball = metrics.mean_pinball_loss(amounts, score, alpha=0.8)
    assert Quantile(0.8).pointwise(amounts, score).mean() == approx(pinball, rel=1e-12)
    log_loss = metrics.log_loss(classes, Logistic().prediction(score))
    assert Logistic().pointwise(classes, score).mean() == approx(log_loss, rel=1e-12)
