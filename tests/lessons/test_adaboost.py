"""AdaBoost's working, against Freund and Schapire's ten-point example and the textbook's recursion."""

import math

import numpy as np
import pytest

from gbgui.core.fit.adaboost import misclassified, row_weights, weighted_error
from gbgui.document.position import Phase
from gbgui.formats.working_table import working_columns
from tests.lessons.test_stage import example, table_of

ADABOOST = {"loss": "exponential", "step": "adaboost", "start": "zero", "nu": 1.0, "depth": 1}


def test_the_ten_points_have_the_published_errors_and_steps():
    run = example("Ten points", 3).run
    assert [round(weighted_error(run.vectors(m)), 2) for m in (1, 2, 3)] == [0.30, 0.21, 0.14]
    assert [round(stage.terms[0].step.gamma, 2) for stage in run.stages] == [0.42, 0.65, 0.92]
    columns = working_columns(run, 3, run.vectors(3))
    assert (np.sign(columns["F_after"]) == columns["y"]).all()


@pytest.mark.parametrize(
    ("phase", "line"),
    [
        (Phase.GRADIENT, "Row 5: g = 1×exp(−1×0) = 1"),
        (Phase.TREE, "h(R₁) = sign(ΣDᵢyᵢ) = sign(0.1 + 0.1) = sign(0.2) = 1"),
        (Phase.LINE_SEARCH, "ε = 0.1 + 0.1 + 0.1 = 0.3"),
        (Phase.LINE_SEARCH, "log((1 − 0.3)/0.3) ≈ 0.4236"),
        (Phase.LINE_SEARCH, "misclassifies rows 5, 7, 8"),
        (Phase.UPDATE, "α = 2νγ* ≈ 2×1×0.42365 = 0.8473"),
        (Phase.UPDATE, "Row 5, wrong: D₁ = D₀·exp(α)/Z ≈ 0.1×exp(0.8473)/1.4 ≈ 0.1667"),
        (Phase.UPDATE, "1/(1 + exp(−2F))"),
    ],
)
def test_the_first_stage_is_worked_as_by_hand(phase, line):
    assert line in example("Ten points")(1, phase, index=4)


def test_the_weights_follow_the_textbooks_recursion(calculator_check):
    rng = np.random.default_rng(0)
    w, settings = rng.integers(1, 4, 30), ADABOOST | {"nu": 0.5, "holdout": 0.2}
    told = table_of(rng.integers(0, 2, 30), weight=w, stages=6, **settings)
    trains = ~told.run.held_out
    D = w[trains] / w[trains].sum()
    for m in range(1, 7):
        vectors = told.run.vectors(m)
        wrong = misclassified(vectors)[trains]
        error = D[wrong].sum()
        assert weighted_error(vectors) == pytest.approx(error)
        D = D * np.exp(0.5 * math.log((1 - error) / error) * wrong)
        D /= D.sum()
        assert row_weights(vectors, after=True)[trains] == pytest.approx(D)
        assert np.isnan(row_weights(vectors)[~trains]).all()
        assert sum(calculator_check(told(m, phase)) for phase in Phase) > 8


@pytest.mark.parametrize(
    ("y", "x", "words"),
    [([0, 0, 1, 1], [1, 2, 3, 4], "A perfect tree: ε = 0"), ([0, 1, 0, 1], [1, 1, 2, 2], "chance: ε = ½")],
)
def test_both_endings_are_named(y, x, words, calculator_check):
    told = table_of(y, x, stages=3, **ADABOOST)
    for phase in (Phase.LINE_SEARCH, Phase.UPDATE):
        assert words in told(1, phase) and "The run ends here" in told(1, phase)
    assert calculator_check("\n".join(told(1, phase) for phase in Phase))


def test_a_changed_vote_is_searched_like_any_direction(calculator_check):
    told = example("Ten points").with_leaves(2.0)
    assert "in place of its vote, 1." in told(1, Phase.TREE)
    assert "ε" not in told(1, Phase.LINE_SEARCH) and calculator_check(told(1, Phase.LINE_SEARCH))
