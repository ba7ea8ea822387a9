"""AdaBoost and its loss, beside scikit-learn's."""

import numpy as np
import pytest
from pytest import approx
from sklearn import ensemble, tree

from gbgui.core.fit.split_search import candidates
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Exponential
from tests.core.problems import fit, friedman, problem_of


def adaboost(problem, stages, depth=1, nu=1, **more):
    return fit(problem, stages, depth, loss=Exponential(), step=StepRule.ADABOOST, start=0, nu=nu, **more)


@pytest.mark.parametrize(("depth", "nu", "weighted"), [(1, 1, False), (1, 0.3, True), (2, 1, True)])
def test_it_is_scikit_learns(depth, nu, weighted):
    X, signal = friedman(1, 300)
    y, w = signal > 13, np.random.default_rng(0).uniform(0.5, 2, 300) if weighted else None
    run = adaboost(problem_of(X.T, y, w), 40, depth, nu)
    stump = tree.DecisionTreeClassifier(max_depth=depth)
    peer = ensemble.AdaBoostClassifier(stump, n_estimators=40, learning_rate=nu, random_state=0).fit(X, y, w)
    gammas, errors = np.array([stage.terms[0].step.gamma for stage in run.stages]), peer.estimator_errors_
    assert 2 * nu * gammas == approx(peer.estimator_weights_, abs=1e-9)
    assert gammas == approx(np.log((1 - errors) / errors) / 2, abs=1e-9)
    assert 4 * run.vectors(40).after / (2 * nu * gammas.sum()) == approx(peer.decision_function(X), abs=1e-9)
    term = run.vectors(40).term
    for node in np.flatnonzero(term.tree.left):
        assert max(each.gains.max() for each in candidates(run.vectors(40), node)) == approx(
            term.tree.gain[node]
        )


def test_newton_steps_on_exponential_loss_are_scikit_learns():
    X, signal = friedman(2, 400)
    run = fit(problem_of(X.T, signal > 13), 20, min_leaf=20, loss=Exponential(), step=StepRule.NEWTON)
    peer = ensemble.GradientBoostingClassifier(loss="exponential", n_estimators=20, min_samples_leaf=20)
    expected = peer.fit(X, signal > 13).predict_proba(X)[:, 1]
    assert run.loss.prediction(run.vectors(20).after) == approx(expected, abs=1e-9)


def test_a_perfect_stump_ends_the_run():
    run = adaboost(problem_of([[1, 2, 3, 4]], [0, 0, 1, 1]), 5)
    assert ([stage.outcome for stage in run.stages], run.ended) == (["perfect"], True)
    assert run.vectors(1).after.tolist() == [-2, -2, 2, 2]


@pytest.mark.parametrize(("nu", "positives", "stages"), [(0.1, 100, 10), (0.1, 60, 13), (1, 2, 3)])
def test_a_perfect_stump_is_taken_until_it_outweighs_the_start(nu, positives, stages):
    x = np.arange(200)
    y = x < positives
    run = fit(problem_of([x], y), 100, 1, loss=Exponential(), step=StepRule.ADABOOST, nu=nu)
    assert (len(run.stages), run.ended) == (stages, True)
    assert run.loss.prediction(run.vectors(stages).after) == approx(y.astype(float), abs=0.02)


def test_a_stump_no_better_than_chance_ends_the_run():
    run = adaboost(problem_of([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]), 5)
    assert ([stage.outcome for stage in run.stages], run.ended) == (["chance"], True)
    assert not run.vectors(1).after.any()


def test_a_long_run_on_separable_rows_stays_finite():
    X, signal = friedman(3, 40)
    run = adaboost(problem_of(X.T, signal > 13), 3000, depth=2)
    assert np.isfinite(run.vectors(len(run.stages)).after).all()
    assert all(stage.loss <= stage.loss_before for stage in run.stages)
    assert {stage.outcome for stage in run.stages} <= {"step", "perfect", "chance"}
