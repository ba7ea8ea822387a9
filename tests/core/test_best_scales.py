"""The best scale of each stage's update, beside a search that knows only the ensemble and the loss."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from gbgui.core.fit.best_scales import best_scales
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Logistic, Softmax
from tests.core.problems import LOSSES_AND_RULES, fit, mixed_problem, problem_of


def loss_along_update(run, m, rows):
    problem = run.problem
    columns = [feature.values[problem.rows] for feature in problem.features]
    before, after = (run.ensemble(count).scores(columns) for count in (m - 1, m))
    w = np.ones(len(problem.y)) if problem.weights is None else problem.weights

    def loss(t):
        scores = problem.score(before + t * (after - before))
        return (w * run.loss.pointwise(problem.y, scores if len(scores) > 1 else scores[0]))[rows].sum()

    return loss


def check(run):
    for m, found in enumerate(best_scales(run), start=1):
        for scale, rows in zip(found, (~run.held_out, run.held_out), strict=True):
            loss = loss_along_update(run, m, rows)
            least = minimize_scalar(loss, (0, 1), tol=1e-12)
            assert loss(scale) == approx(least.fun, rel=1e-9)
            assert run.loss.has_kinks or scale == approx(least.x, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(("loss", "rule"), LOSSES_AND_RULES, ids=str)
def test_they_are_where_the_loss_is_least(loss, rule):
    problem = mixed_problem(3, 160, loss, weighted=True)
    check(fit(problem, 2, 2, min_leaf=15, loss=loss, step=rule, nu=0.3, holdout=0.4, subsample=0.8))


@pytest.mark.parametrize("rule", [rule for rule in StepRule if rule.suits(Softmax)])
def test_the_classes_move_together(rule):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2, 150))
    y = np.digitize(x[0] + rng.normal(size=150), [-0.5, 0.5])
    check(fit(problem_of(x, y), 3, 2, min_leaf=15, loss=Softmax(3), step=rule, nu=0.3, holdout=0.4))


def test_an_exact_search_leaves_one_over_nu():
    run = fit(mixed_problem(1, 100, Logistic()), 4, 2, loss=Logistic(), nu=0.25)
    assert list(best_scales(run)) == [(approx(4), None)] * 4
    assert list(best_scales(run, 2, 3)) == list(best_scales(run))[1:3]


def test_no_scale_is_best_without_an_update_or_a_minimum():
    assert list(best_scales(fit(problem_of([[1, 2, 3]], [5, 5, 5]), 1))) == [(None, None)]
    separable = replace(problem_of([[1, 2, 3, 4, 0]], [0, 0, 1, 1, 1]), held_out=np.arange(5) == 4)
    assert list(best_scales(fit(separable, 1, 1, loss=Logistic()))) == [(None, None)]
