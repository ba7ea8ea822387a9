"""One suite for every loss."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

from gbgui.core.errors import InputError
from gbgui.core.fit.curves import loss_along, loss_of_constant
from gbgui.core.fit.problem import Feature, Problem
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import AbsoluteError, Gamma, Huber, Logistic, Poisson, Quantile, Tweedie
from tests.core.problems import ALL_LOSSES, LOSSES_AND_RULES, fit, mixed_problem, problem_of, target_for

every_loss = pytest.mark.parametrize("loss", ALL_LOSSES, ids=str)
every_rule = pytest.mark.parametrize(("loss", "rule"), LOSSES_AND_RULES, ids=str)


def sample(loss):
    random = np.random.default_rng(0)
    y = target_for(loss, random.normal(size=200), random)
    return loss.settled(y, None), y, 2 * random.normal(size=200)


def direct_loss(run, F, rows=slice(None)):
    problem = run.problem
    score = F + (0 if problem.offset is None else problem.offset)
    return (problem.weights * run.loss.pointwise(problem.y, score))[rows].sum()


def minimiser(function):
    return optimize.minimize_scalar(function, bracket=(-1, 1), tol=1e-13).x


@every_loss
def test_derivatives_match_finite_differences(loss):
    loss, y, score = sample(loss)

    def derivative(function):
        return (function(y, score + 1e-6) - function(y, score - 1e-6)) / 2e-6

    assert loss.negative_gradient(y, score) == approx(-derivative(loss.pointwise), rel=1e-6, abs=1e-7)
    assert loss.curvature(y, score) == approx(-derivative(loss.negative_gradient), rel=1e-6, abs=1e-7)


@every_loss
def test_change_is_a_difference_that_does_not_cancel(loss):
    loss, y, score = sample(loss)
    step = np.linspace(-4, 4, len(y))
    assert loss.change(y, score, step) == approx(loss.pointwise(y, score + step) - loss.pointwise(y, score))
    assert loss.change(y, score, step * 1e-20) * 1e20 == approx(-loss.negative_gradient(y, score) * step)


@every_loss
def test_the_start_and_the_line_search_match_scipy(loss):
    run = fit(mixed_problem(1, loss=loss, weighted=True), 4, loss=loss, nu=0.5)
    assert run.f0[0] == approx(minimiser(lambda c: direct_loss(run, np.full(120, c))), abs=1e-6)
    assert loss_of_constant(run.training).best == run.f0[0]
    assert loss_of_constant(run.training)(run.f0[0]) == approx(run.loss0)
    for stage in run.stages:
        rows = run.vectors(stage.number)
        h = stage.terms[0].h[rows.leaf]
        assert stage.terms[0].step.gamma == approx(
            minimiser(lambda c, F=rows.before, h=h: direct_loss(run, F + c * h)), rel=1e-6
        )
        assert rows.after == approx(rows.before + 0.5 * stage.terms[0].step.gamma * h, rel=1e-14)
        assert stage.loss == approx(direct_loss(run, rows.after), rel=1e-12)


@every_loss
def test_each_leaf_s_search_matches_scipy(loss):
    problem = mixed_problem(2, loss=loss, weighted=True)
    run = fit(problem, 2, depth=2, min_leaf=20, loss=loss, step=StepRule.PER_LEAF)
    stage, rows = run.stages[1], run.vectors(2)
    for leaf in set(range(stage.terms[0].tree.leaf_count)) - stage.terms[0].step.capped:
        inside, curve = rows.leaf == leaf, loss_along(run.vectors(2), leaf)
        best = minimiser(lambda c, inside=inside: direct_loss(run, rows.before + c, inside))
        assert stage.terms[0].step.leaf_gamma[leaf] == approx(best, abs=1e-6)
        assert curve.best == approx(best, abs=1e-6)
        assert curve(0.3) == approx(direct_loss(run, rows.before + 0.3, inside))
    assert stage.terms[0].update == approx(0.1 * stage.terms[0].step.leaf_gamma)


@every_loss
def test_the_curve_is_the_loss_of_the_drawn_rows(loss):
    run = fit(mixed_problem(3, loss=loss, weighted=True), 3, loss=loss, subsample=0.6, holdout=0.2)
    rows, stage, curve = run.vectors(3), run.stages[2], loss_along(run.vectors(3))
    gammas = np.linspace(-1, 3, 7)
    direct = [
        direct_loss(run, rows.before + gamma * stage.terms[0].h[rows.leaf], rows.drawn) for gamma in gammas
    ]
    assert curve(gammas) == approx(direct, rel=1e-10)
    terms = run.problem.weights * rows.g * stage.terms[0].h[rows.leaf]
    assert (curve.slope, curve.best) == approx(
        (-terms[rows.drawn].sum(), stage.terms[0].step.gamma), rel=1e-10
    )
    second_difference = curve.change([-1e-4, 1e-4]).sum() / 1e-8
    assert curve.curvature == (approx(second_difference, rel=1e-6) if loss.has_curvature else None)


@every_loss
@pytest.mark.parametrize("weighted", [False, True])
def test_a_curve_over_many_rows_is_drawn_to_within_a_pixel(loss, weighted):
    run = fit(mixed_problem(4, 20_000, loss, weighted), 30, loss=loss, nu=0.5, exact=False)
    largest_leaf = loss_along(run.vectors(2), int(run.stages[1].terms[0].tree.leaf_rows.argmax()))
    assert len(largest_leaf.line.y) > 4096 or loss.pooled(np.ones(1), np.ones(1))
    for curve in (
        loss_along(run.vectors(1)),
        loss_along(run.vectors(30)),
        largest_leaf,
        loss_of_constant(run.training),
    ):
        gammas = curve.best * np.linspace(-0.5, 2.5, 121)
        summed = np.array([curve.change(gamma) for gamma in gammas[::20]])
        assert np.abs(curve.change(gammas)[::20] - summed).max() < 2e-3 * np.ptp(summed)


@every_rule
def test_a_weight_of_two_is_a_repeated_row_and_of_zero_an_absent_one(loss, rule):
    problem = mixed_problem(5, 60, loss)
    times = np.random.default_rng(5).integers(0, 3, 60)
    rows = np.repeat(problem.rows, times)
    features = tuple(Feature(each.name, each.values[rows], each.levels) for each in problem.features)
    offset = None if problem.offset is None else problem.offset[rows]
    repeated = fit(
        Problem(features, np.arange(len(rows)), problem.y[rows], None, offset), 6, 2, loss=loss, step=rule
    )
    weighted = fit(replace(problem, weights=1.0 * times), 6, 2, loss=loss, step=rule)
    assert weighted.vectors(6).after[rows] == approx(repeated.vectors(6).after, abs=1e-9)
    assert weighted.stages[-1].loss == approx(repeated.stages[-1].loss, rel=1e-9)


@every_loss
@pytest.mark.parametrize("rule", [StepRule.LINE_SEARCH, StepRule.PER_LEAF])
def test_a_searched_step_never_raises_the_loss(loss, rule):
    for seed in range(3):
        run = fit(
            mixed_problem(seed, 25, loss, weighted=seed == 1), 30, loss=loss, step=rule, nu=1 - seed / 3
        )
        assert all(stage.loss <= stage.loss_before + 1e-12 * run.loss0 for stage in run.stages)
        assert run.stages[-1].loss < run.loss0


def test_a_flat_minimum_gives_its_midpoint():
    problem = problem_of([], [1, 2, 10, 40])
    assert fit(problem, loss=AbsoluteError()).f0 == 6
    assert fit(problem, loss=Quantile(0.75)).f0 == 25
    assert fit(problem, loss=Huber(0.5)).f0 == 6
    assert fit(problem_of([], range(10)), loss=Quantile(0.3)).f0 == 2.5


@pytest.mark.parametrize("alpha", [0.001, 0.5, 0.9])
@pytest.mark.parametrize("spread", [0, 6])
def test_a_weighted_quantile_of_many_rows(alpha, spread):
    random = np.random.default_rng(0)
    y, w = random.normal(size=100_000), np.exp(spread * random.normal(size=100_000))
    weighted = np.quantile(y, alpha, weights=w, method="inverted_cdf")
    expected = weighted if spread else np.quantile(y, alpha, method="averaged_inverted_cdf")
    assert fit(problem_of([], y, w), 0, loss=Quantile(alpha)).f0[0] == approx(expected, rel=1e-14)


def test_kinks_are_where_a_row_s_residual_is_zero():
    curve = loss_of_constant(fit(problem_of([], [1, 2, 2, 10, 40]), loss=AbsoluteError()).training)
    assert curve.kinks(1.5, 10).tolist() == [2, 10]


def test_huber_and_its_default_delta():
    _, y, score = sample(Huber())
    assert Huber(0.7).pointwise(y, score) == approx(special.huber(0.7, y - score))
    assert fit(problem_of([], y), loss=Huber()).loss.delta == approx(
        1.345 * stats.median_abs_deviation(y, scale="normal")
    )
    for mostly_equal in ([0, 0, 0, 0, 7], [3, 3]):
        assert fit(problem_of([], mostly_equal), loss=Huber()).loss.delta > 0


def test_a_row_that_a_step_lands_on_has_no_gradient():
    loss = AbsoluteError().settled(np.array([0.3, 0]), None)
    assert loss.negative_gradient(np.array([0.3, 0]), np.array([0.1 + 0.2, 0.1 + 0.2 - 0.3])).tolist() == [
        0,
        0,
    ]


def test_the_start_with_exposure_is_the_overall_rate():
    run = fit(problem_of([], [0, 3, 1], offset=np.log([0.5, 2, 7.5])), loss=Poisson())
    assert np.exp(run.f0[0]) == approx(0.4, rel=1e-14)


@pytest.mark.parametrize(
    ("loss", "y", "message"),
    [
        (Logistic(), [1, 1], "same class"),
        (Logistic(), [0, 2], "row 2 is 2.*0 or 1"),
        (Poisson(), [0, 0], "0 in every"),
        (Tweedie(), [-1, 0], "row 1 is -1"),
        (Gamma(), [1, 0], "row 2 is 0.*greater than 0"),
        (Huber(), [1, 1e200], "too large"),
    ],
)
def test_a_target_that_cannot_be_fitted_is_refused(loss, y, message):
    with pytest.raises(InputError, match=message):
        fit(problem_of([[1, 2]], y), loss=loss)
