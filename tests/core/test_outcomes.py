"""Stages that do not simply step, and tables that are barely tables."""

from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from gbgui.core.errors import InputError
from gbgui.core.fit.curves import loss_along
from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import AbsoluteError, Logistic, Poisson, Tweedie
from gbgui.core.losses.solvers import solve_quadratic
from tests.core.problems import ALL_LOSSES, fit, mixed_problem, problem_of

FOUR = problem_of([[1, 2, 3, 4]], [4, 0, -2, -2])


def outcomes(run):
    return [stage.outcome for stage in run.stages]


def edited(values, **recipe):
    tree = fit(FOUR, splits=1).stages[0].terms[0].tree.signature
    overrides = tuple(LeafOverride(1, tree, leaf, h) for leaf, h in values.items())
    return fit(FOUR, 2, splits=1, overrides=overrides, **recipe)


def test_the_quadratic_search():
    assert solve_quadratic(Fraction(8), Fraction(5)) == (Fraction(8, 5), "step")
    assert solve_quadratic(-8.0, 5.0) == (-1.6, "uphill")
    assert solve_quadratic(0.0, 5.0) == (0, "uphill")
    assert solve_quadratic(0.0, 0.0) == (None, "zero-direction")


@pytest.mark.parametrize(
    ("problem", "recipe", "message"),
    [
        (problem_of([[]], []), {}, "no rows"),
        (problem_of([[1, 2]], [1, 2], [0, 0]), {}, "no rows"),
        (problem_of([[1, 2]], [1, 2], [1, -3]), {}, "weight in row 2 is -3"),
        (FOUR, {"loss": AbsoluteError(), "step": StepRule.NEWTON}, "no curvature"),
        (problem_of([[1, np.inf]], [1, 2]), {}, "x0 holds an infinite"),
        (FOUR, {"start": 1e200}, "overflows"),
        (problem_of([[1, 2]], [1, 2]), {"loss": Poisson(), "start": 800}, "overflows"),
    ],
)
def test_what_cannot_be_fitted_is_refused(problem, recipe, message):
    with pytest.raises(InputError, match=message):
        fit(problem, **recipe)


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("sampling", [{}, {"holdout": 0.5, "subsample": 0.1}])
def test_the_smallest_tables(rows, sampling):
    run = fit(problem_of([[1, 2, 3][:rows]], [0.1, 0.7, 0.2][:rows]), 3, nu=1, **sampling)
    assert run.stages[0].terms[0].tree.leaf_count == (1 if sampling else rows)
    assert run.stages[-1].loss == approx(0, abs=1e-30)
    assert outcomes(run)[1:] == ["zero-direction"] * 2


@pytest.mark.parametrize("loss", [loss for loss in ALL_LOSSES if not loss.link.gives_probability], ids=str)
@pytest.mark.parametrize("rows", [3, 1000])
def test_a_constant_target_has_no_direction(loss, rows):
    run = fit(problem_of([range(rows)], [0.1] * rows), loss=loss)
    stage = run.stages[0]
    assert run.loss.prediction(np.array(run.f0[0])) == (
        0.1 if loss.link.is_identity else approx(0.1, rel=1e-14)
    )
    assert (
        stage.outcome,
        stage.terms[0].step.gamma,
        stage.terms[0].A,
        stage.terms[0].B,
        stage.terms[0].tree.leaf_count,
    ) == (
        "zero-direction",
        None,
        0,
        0,
        1,
    )
    assert loss_along(run.vectors(1)).best is None
    assert run.ensemble(1).influence(1).tolist() == [0]


@pytest.mark.parametrize("columns", [[], [[5, 5, 5]], [[np.nan] * 3]])
def test_no_usable_feature_gives_one_leaf(columns):
    run = fit(problem_of(columns, [1, 2, 6]), 2, start=0, nu=1)
    (root,) = run.stages[0].terms[0].tree.nodes
    assert (root.rows, root.cover, run.stages[0].terms[0].means[0], root.leaf) == (3, 3, 3, 0)
    assert outcomes(run) == ["step", "zero-direction"]
    assert run.ensemble(2).scores([np.array(each, float) for each in columns], 3)[0].tolist() == [3, 3, 3]


@pytest.mark.parametrize(("nu", "stages"), [(0.1, 400), (1, 5), (0.02, 2000)])
def test_a_converged_run_says_so(nu, stages):
    run = fit(problem_of([[1, 1, 2, 2, 3]], [1000.1, 1000.4, 997.3, 999.9, 1003.7]), stages, nu=nu)
    settled = outcomes(run).index("zero-direction")
    assert set(outcomes(run)[settled:]) == {"zero-direction"}
    assert run.vectors(stages).after == approx([1000.25, 1000.25, 998.6, 998.6, 1003.7], rel=1e-13)
    assert [stage.terms[0].step.gamma for stage in run.stages[:settled]] == approx([1] * settled)


def test_a_changed_leaf_moves_gamma_and_later_stages_follow():
    run = edited({0: 2}, nu=1)
    first = run.stages[0]
    assert first.terms[0].h == approx([2, -4 / 3])
    assert (first.terms[0].A, first.terms[0].B, first.terms[0].step.gamma) == approx((40 / 3, 28 / 3, 10 / 7))
    assert first.terms[0].edited == {0}
    assert first.terms[0].means[0] == 4
    assert run.vectors(2).g == approx(FOUR.y - first.terms[0].h[[0, 1, 1, 1]] * 10 / 7)
    assert loss_along(run.vectors(1)).best == approx(10 / 7)


@pytest.mark.parametrize("rule", [StepRule.LINE_SEARCH, StepRule.FIXED])
@pytest.mark.parametrize(
    ("values", "outcome"), [({0: -9}, "uphill"), ({0: 0, 1: 0}, "zero-direction"), ({0: 1e200}, "diverged")]
)
def test_a_rejected_direction_leaves_F_alone(values, outcome, rule):
    run = edited(values, step=rule)
    assert run.stages[0].outcome == outcome
    assert run.vectors(1).after.tolist() == [0] * 4
    assert run.stages[0].loss == run.loss0
    assert run.ended == (outcome == "diverged") == (len(run.stages) == 1)


def test_a_changed_leaf_lasts_only_as_long_as_its_tree():
    override = edited({0: 2}).recipe.overrides[0]
    same_tree = fit(problem_of([[1, 2, 3, 4]], [5, 0, -2, -2]), splits=1, overrides=(override,))
    other_tree = fit(problem_of([[1, 2, 3, 4]], [4, 4, -2, -2]), splits=1, overrides=(override,))
    assert (same_tree.stale_overrides, same_tree.stages[0].terms[0].h[0]) == ([], 2)
    assert (other_tree.stale_overrides, other_tree.stages[0].terms[0].edited) == ([override], set())


def test_absolute_error_stalls_at_a_kink():
    stage = fit(problem_of([[1, 1, 1]], [0, 0, 5]), loss=AbsoluteError()).stages[0]
    assert (stage.outcome, stage.terms[0].step.gamma, stage.terms[0].update.tolist()) == ("stalled", 0, [0])
    assert stage.terms[0].A > 0


def test_separable_classes_are_capped():
    stage = fit(problem_of([[1, 2, 3]], [0, 1, 1]), loss=Logistic()).stages[0]
    assert stage.outcome == "capped"
    assert stage.terms[0].step.gamma * stage.terms[0].h == approx([-2, 1])


def test_a_distant_minimum_is_not_capped():
    run = fit(problem_of([[1, 2, 2]], [1, 1, 0]), loss=Logistic(), start=300, step=StepRule.PER_LEAF)
    assert run.stages[0].terms[0].step.leaf_gamma[1] == approx(-300)


@pytest.mark.parametrize("rule", [StepRule.LINE_SEARCH, StepRule.PER_LEAF, StepRule.NEWTON])
def test_a_search_recovers_from_an_expected_count_that_has_underflowed(rule):
    run = fit(problem_of([], [2, 4]), loss=Poisson(), start=-2000, step=rule, nu=1)
    assert run.vectors(1).after == approx([np.log(3)] * 2)


def test_a_leaf_with_no_curvature_is_searched():
    run = fit(problem_of([[1, 1, 1]], [1, 1, 0]), loss=Logistic(), start=2000, step=StepRule.NEWTON, nu=1)
    assert run.vectors(1).after == approx([np.log(2)] * 3)


@pytest.mark.parametrize("rule", [rule for rule in StepRule if rule.suits(Logistic)])
@pytest.mark.parametrize(
    ("loss", "y"), [(Logistic(), [0, 0, 1, 1]), (Poisson(), [0, 0, 1, 1]), (Tweedie(), [0, 0, 0, 1])]
)
def test_no_finite_minimum_stays_finite(loss, y, rule):
    run = fit(problem_of([[1, 2, 3, 4]], y), 2000 if rule == "per-leaf" else 500, loss=loss, step=rule, nu=1)
    assert not run.ended
    assert np.isfinite([[stage.loss, *stage.terms[0].update] for stage in run.stages[-1:]]).all()
    assert run.loss.prediction(run.vectors(len(run.stages)).after) == approx(y, abs=0.01)


def test_a_step_that_would_overflow_ends_the_run():
    run = fit(problem_of([[1, 2]], [0, 9000]), 5, loss=Poisson(), step=StepRule.FIXED, nu=1)
    assert outcomes(run) == ["diverged"]
    assert run.vectors(1).after.tolist() == [run.f0[0]] * 2


def test_a_fixed_step_may_raise_the_loss():
    stage = fit(problem_of([[1, 2]], [0, 20]), loss=Poisson(), step=StepRule.FIXED, nu=1).stages[0]
    assert (stage.outcome, stage.terms[0].step.gamma) == ("step", 1)
    assert stage.loss > stage.loss_before


@pytest.mark.parametrize("seed", range(8))
def test_what_remains_is_perpendicular_to_h(seed):
    problem = mixed_problem(seed, weighted=True)
    run = fit(problem, 8, depth=1 + seed % 4, nu=0.3, exact=seed % 2 == 0)
    for stage in run.stages:
        rows, w = run.vectors(stage.number), problem.weights
        h = stage.terms[0].h[rows.leaf]
        assert approx(((w * rows.g * h).sum(), (w * h * h).sum())) == (stage.terms[0].A, stage.terms[0].B)
        assert (w * (rows.g - stage.terms[0].step.gamma * h) * h).sum() == approx(
            0, abs=1e-12 * stage.terms[0].B
        )
        assert stage.loss_before - stage.loss == approx(
            0.3 * (2 - 0.3) * stage.terms[0].A ** 2 / (2 * stage.terms[0].B)
        )
