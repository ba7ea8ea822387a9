"""Published runs. Leaf values are each stage's steps before shrinkage."""

import numpy as np
import pytest
from pytest import approx

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import AbsoluteError, Logistic
from tests.core.problems import fit, problem_of

# Parr and Howard, How to explain gradient boosting (explained.ai).
RENT = problem_of([[750, 800, 850, 900, 950]], [1160, 1200, 1280, 1450, 2000])
# github.com/EricWebsmith/machine_learning_from_scrach, after StatQuest.
VIEWERS = problem_of([[1, 1, 0, 1, 0, 0], [10, 90, 30, 30, 30, 10]], [1, 1, 0, 0, 1, 1])


def thresholds(run):
    return [stage.terms[0].tree.nodes[0].split.threshold for stage in run.stages]


def steps(run):
    return np.array([stage.terms[0].update / run.recipe.nu for stage in run.stages])


def test_three_weights():
    run = fit(problem_of([[34, 22, 51], [1, 0, 1], [2, 5, 0]], [83, 55, 92], levels={1: 2}), 10, splits=1)
    assert run.f0[0] == approx(230 / 3, rel=1e-15)
    assert run.stages[0].terms[0].h == approx([-21.666667, 10.833333])
    assert thresholds(run)[0] == 28
    assert [stage.terms[0].step.gamma for stage in run.stages] == approx([1] * 10, rel=1e-14)


@pytest.mark.parametrize("rule", ["line-search", "per-leaf", "newton", "fixed"])
def test_rent_under_squared_error_is_the_same_by_every_rule(rule):
    run = fit(RENT, 3, splits=1, nu=1, step=StepRule(rule))
    assert run.f0[0] == 1418
    assert thresholds(run) == [925, 825, 925]
    assert steps(run) == approx(np.array([[-145.5, 582], [-92.5, 61.666667], [15.416667, -61.666667]]))
    assert run.vectors(3).after == approx([1195.416667, 1195.416667, 1349.583333, 1349.583333, 2000])


def test_rent_under_absolute_error():
    run = fit(RENT, 3, splits=1, nu=1, loss=AbsoluteError(), step=StepRule.PER_LEAF)
    assert run.f0[0] == 1280
    assert thresholds(run) == [825, 775, 925]
    assert steps(run).tolist() == [[-100, 170], [-20, 10], [-5, 540]]
    assert run.vectors(3).after.tolist() == [1155, 1185, 1455, 1455, 2000]


def test_six_viewers_by_newton_steps():
    run = fit(VIEWERS, 5, splits=1, nu=0.8, loss=Logistic(), step=StepRule.NEWTON)
    published = [
        [1.5, -0.75],
        [-0.31565, 1.911059],
        [1.193858, -0.24439],
        [-0.114204, 1.240152],
        [0.54062, -0.608374],
    ]
    assert run.f0[0] == approx(np.log(2), rel=1e-14)
    assert steps(run) == approx(np.array(published), abs=1e-6)
    assert run.vectors(5).after == approx(
        [2.017652, 1.931905, -0.013751, -0.932947, -0.013751, 2.936847], abs=1e-6
    )


def test_the_viewers_one_class_leaf_is_capped_when_searched():
    stage = fit(VIEWERS, splits=1, loss=Logistic(), step=StepRule.PER_LEAF).stages[0]
    assert (stage.outcome, stage.terms[0].step.capped, stage.terms[0].step.gamma) == ("capped", {0}, None)
    assert stage.terms[0].step.leaf_gamma == approx([2, -np.log(2)], rel=1e-12)
