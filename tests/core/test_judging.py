"""Metrics against scikit-learn's, with weights and ties; and the scores of unseen rows."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from gbgui.core.fit import validation
from gbgui.core.fit.problem import Rows
from gbgui.core.fit.validation import cross_validate
from gbgui.core.judging.metrics import AUC, DEVIANCE_EXPLAINED, GINI, MEAN_LOSS, R2, metrics_for
from gbgui.core.judging.row_sets import HELD_OUT, OUT_OF_FOLD, TRAINING, RowSets
from gbgui.core.judging.scored import Scored
from gbgui.core.judging.unseen_loss import Standing, UnseenLoss
from gbgui.core.losses import Exponential, Gamma, Logistic, Poisson, Softmax, SquaredError, Tweedie
from tests.core.problems import columns_of, fit, mixed_problem, target_for

ROWS = 300


def scored(loss, y, F, w=None, offset=None):
    return Scored(loss, Rows(np.arange(len(y)), np.array(y, float), w, offset), np.atleast_2d(F) * 1.0)


def drawn(weighted, outputs=1):
    """Scores with many ties."""
    random = np.random.default_rng(4)
    F = random.integers(-5, 6, (outputs, ROWS)) / 4
    return random, F, random.uniform(0.1, 3, ROWS) if weighted else None


def values(rows):
    return [metric.of(rows) for metric in metrics_for(rows.loss)]


@pytest.mark.parametrize("weighted", [False, True])
def test_numbers(weighted):
    random, (F,), w = drawn(weighted)
    y = F + random.normal(size=ROWS)
    theirs = sk.root_mean_squared_error, sk.mean_absolute_error, sk.r2_score
    expected = [each(y, F, sample_weight=w) for each in theirs]
    assert values(scored(SquaredError(), y, F, w)) == approx(expected, rel=1e-12)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("loss", [Logistic(), Exponential()])
def test_two_classes(loss, weighted):
    random, (F,), w = drawn(weighted)
    y, p = target_for(loss, F, random), loss.prediction(F)
    rows = scored(loss, y, F, w)
    theirs = (sk.log_loss, p), (sk.accuracy_score, p > 0.5), (sk.roc_auc_score, p)
    assert values(rows) == approx([each(y, given, sample_weight=w) for each, given in theirs], rel=1e-12)
    curve = sk.roc_curve(y, p, sample_weight=w, drop_intermediate=False)[:2]
    assert np.array(rows.ranking().roc())[:, ::-1] == approx(np.array(curve))
    for threshold in (0, 0.3, 0.5, 1):
        assert rows.confusion(threshold) == approx(sk.confusion_matrix(y, p > threshold, sample_weight=w))
        assert list(rows.in_cell(1, 0, threshold)) == list(np.flatnonzero((y == 1) & (p <= threshold)))


def test_calibration():
    random, (F,), _ = drawn(False)
    ranking = (rows := scored(Logistic(), target_for(Logistic(), F, random), F + 0.01)).ranking()
    expected, actual, _ = ranking.band_means((10 * ranking.prediction).astype(int))
    assert np.array([actual, expected]) == approx(
        np.array(calibration_curve(rows.observed, rows.predicted[0], n_bins=10, strategy="uniform"))
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_several_classes(weighted):
    random, F, w = drawn(weighted, 4)
    y, p = (F + random.gumbel(size=F.shape)).argmax(axis=0), Softmax(4).prediction(F).T
    rows = scored(Softmax(4), y, F, w)
    expected = [
        sk.log_loss(y, p, sample_weight=w),
        sk.accuracy_score(y, p.argmax(axis=1), sample_weight=w),
        sk.roc_auc_score(y, p, sample_weight=w, multi_class="ovr"),
    ]
    assert values(rows) == approx(expected, rel=1e-12)
    assert rows.confusion() == approx(sk.confusion_matrix(y, p.argmax(axis=1), sample_weight=w))


@pytest.mark.parametrize("loss", [Poisson(), Gamma(), Tweedie(1.3)])
def test_rates_are_weighted_by_exposure(loss):
    random, (F,), w = drawn(True)
    exposure = random.uniform(0.1, 2, ROWS)
    y = target_for(loss, F + np.log(exposure), random)
    rows = scored(loss, y, F, w * exposure**loss.exposure_power, np.log(exposure))
    explained = sk.d2_tweedie_score(y / exposure, np.exp(F), sample_weight=w * exposure, power=loss.p)
    # The Lorenz curve is the ROC curve of the actual amounts against the exposure.
    area = sk.roc_auc_score(np.repeat([1, 0], ROWS), np.tile(F, 2), sample_weight=np.r_[w * y, w * exposure])
    assert values(rows) == approx([explained, 2 * area - 1], rel=1e-11)


def test_a_metric_with_nothing_to_compare_is_undefined():
    assert np.isnan(R2.of(scored(SquaredError(), [0.1] * 3, [0, 1, 2])))
    assert np.isnan(AUC.of(scored(Logistic(), [1, 1], [0, 1])))
    for metric in (DEVIANCE_EXPLAINED, GINI):
        assert np.isnan(metric.of(scored(Poisson(), [0, 0], [0, 1])))
    assert AUC.of(scored(Softmax(3), [0, 1], [[1, 0], [0, 1], [0, 0]])) == 1


def test_the_worst_rows_add_most_to_the_loss():
    rows = scored(SquaredError(), [1, 5, 2, 3], np.zeros(4), np.array([100.0, 1, 1, 1]))
    assert list(rows.worst(3)) == [0, 1, 3]
    assert list(rows.worst(3, np.array([2, 3]))) == [3, 2]


def test_out_of_fold_scores_are_those_of_a_run_without_the_row(monkeypatch):
    monkeypatch.setattr(validation, "CHECKPOINT_BYTES", 1)
    problem = mixed_problem(5, 8, Poisson(), weighted=True)
    run = fit(problem, 20, loss=Poisson())
    folds, stages = cross_validate(run, 20, folds=8), [0, 3, 17, 20]
    sets = [each[OUT_OF_FOLD] for each in RowSets(run, folds).through(stages)]
    for row in range(8):
        without = fit(replace(problem, weights=problem.weights * (problem.rows != row)), 20, loss=Poisson())
        expected = [without.ensemble(m).scores(columns_of(problem))[0, row] for m in stages]
        assert [each.F[0, row] for each in sets] == approx(expected)
    assert [MEAN_LOSS.of(each) for each in sets] == approx(folds.losses[stages])
    assert folds.constant_loss == approx(folds.losses[0])


def test_a_large_table_gets_the_first_fold(monkeypatch):
    run = fit(mixed_problem(1, 100), 5)
    whole = cross_validate(run, 5)
    monkeypatch.setattr(validation, "ALL_FOLDS_CELLS", 399)
    one = cross_validate(run, 5)
    assert (whole.count, one.count, len(one.index)) == (5, 1, 20)
    assert np.array_equal(next(one.replay([5])), next(whole.replay([5]))[:, one.index])


def test_held_out_rows_of_no_weight_are_not_judged():
    problem = mixed_problem(2, weighted=True)
    run = fit(replace(problem, weights=problem.weights * (problem.rows % 7 > 0)), 12, holdout=0.3, start=50)
    sets, unseen = RowSets(run).at(11), UnseenLoss.of(run)
    assert MEAN_LOSS.of(sets[HELD_OUT]) == approx(unseen.losses[11])
    assert MEAN_LOSS.of(sets[TRAINING]) == approx(run.stages[10].loss / run.fitted_weight)
    # The constant to beat is the best one, and not the start.
    assert unseen.best_stage == 12
    assert unseen.standing(12) is Standing.WORSE_THAN_CONSTANT


def test_where_each_stage_stands():
    unseen = UnseenLoss(np.array([10, 8, 6, 6.01, 9, 11, np.nan]), 10)
    assert [unseen.standing(m) for m in range(7)] == [*Standing, Standing.WORSE_THAN_CONSTANT]
    assert unseen.gain_lost(4) == 0.75
