"""The second-order rule's working, its example and its preset."""

from dataclasses import replace

import numpy as np
import pytest
import xgboost

from gbgui.core.losses import LOSSES
from gbgui.document.position import Phase
from gbgui.document.presets import PRESETS
from gbgui.lessons.lab import why_not_in_lab
from gbgui.lessons.render import as_latex
from tests.lessons.test_stage import Told, example, table_of


def target(loss, rows, random):
    classes = {"logistic": 2, "exponential": 2, "softmax": 3}.get(loss)
    return random.permutation(rows) % classes if classes else random.gamma(2, 3, rows).round(2) + 0.01


def test_four_doses_give_the_published_scores_and_gains():
    told = example("Four doses", 2)
    tree = told(1, Phase.TREE)
    assert "(−10.5)²/(1 + 0) + 6.5²/(3 + 0) − (−4)²/(4 + 0) ≈ 110.25 + 14.08 − 4 ≈ 120.3" in tree
    assert told.run.stages[0].terms[0].tree.gain[0] == pytest.approx(120.33, abs=0.005)
    assert "a split under the least gain, 130, stays" in tree
    # The step closed 0.3 of each leaf's gap, which leaves 0.7² of the gain.
    assert "Pruned from R₁: dosage ≤ 15 fell short of the least gain, 58.96 < 130." in told(2, Phase.TREE)


def test_the_parabolas_least_value_is_true_when_read_along_one_line():
    assert "Q(γⱼ) = −½×G²/(H + λ) = −½S" in example("Four doses")(1, Phase.TREE)


def test_a_penalty_shortens_the_step_and_ends_the_likeness_to_a_line_search():
    free, penalised = example("Four doses"), example("Four doses", l2=1.0, min_gain=0.0)
    assert "R₁: γ₁ = G/(H + λ) = −10.5/(1 + 1) = −5.25" in penalised(1, Phase.LINE_SEARCH)
    assert "ν(2 − ν)" in free(1) and why_not_in_lab(free.run, 1) is None
    assert "ν(2 − ν)" not in penalised(1) and "λ" in why_not_in_lab(penalised.run, 1)


def test_a_small_table_is_told_why_it_has_no_split():
    told = example("Six viewers", step="second-order")
    assert "p(1 − p) ≈ 0.6667×(1 − 0.6667) ≈ 0.2222" in told(1, Phase.GRADIENT)
    assert "needs the least cover, 1, and all the rows have only H ≈ 1.333" in told(1, Phase.TREE)


@pytest.mark.parametrize("loss", [name for name, loss in LOSSES.items() if loss.has_curvature])
def test_pruned_weighted_and_late_stages_pass_a_calculator(loss, calculator_check):
    random, checked = np.random.default_rng(1), 0
    for rows, l2, gain, m in ((7, 0.0, 0.0, 25), (8, 0.5, 0.3, 2), (40, 3.0, 0.5, 3)):
        settings = {"loss": loss, "step": "second-order", "l2": l2, "min_gain": gain, "min_cover": 0.0}
        weight = random.integers(1, 4, rows) if l2 else None
        told = table_of(target(loss, rows, random), weight=weight, stages=m, nu=0.6, **settings)
        for phase in Phase:
            checked += calculator_check(told(m, phase, 5, index=int(random.integers(rows))), 5)
            assert as_latex(told.working(m, phase)).isascii()
    assert checked > 40


@pytest.mark.parametrize(
    ("loss", "objective"),
    [
        ("squared", "reg:squarederror"),
        ("logistic", "binary:logistic"),
        ("softmax", "multi:softprob"),
        ("gamma", "reg:gamma"),
        ("tweedie", "reg:tweedie"),
    ],
)
def test_the_preset_is_xgboost_with_its_own_defaults_and_start(loss, objective):
    random = np.random.default_rng(0)
    x, y = np.arange(90.0), target(loss, 90, random)
    x[random.random(90) < 0.1] = np.nan
    w = np.float32(random.uniform(0.5, 2, 90))  # Equal weights would leave ties to be broken.
    document = table_of(y, x, w, stages=0, loss=loss).document
    preset = next(preset for preset in PRESETS if preset.title == "XGBoost")
    told = Told(replace(document, settings=preset.applied_to(document.settings)), 5)
    data = xgboost.DMatrix(x[:, None], y, weight=w, nthread=1)
    settings = {"objective": objective, "tree_method": "exact", "nthread": 1}
    peer = xgboost.train(settings | ({"num_class": 3} if loss == "softmax" else {}), data, 5)
    margins = peer.predict(data, output_margin=True).reshape(90, -1).T
    assert told.run.vectors(5).all_after == pytest.approx(margins, abs=1e-5)
