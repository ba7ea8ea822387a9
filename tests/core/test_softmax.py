"""Several classes."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special
from sklearn import ensemble, metrics

from gbgui.core.errors import InputError
from gbgui.core.fit import training
from gbgui.core.fit.curves import loss_along, loss_of_constant
from gbgui.core.fit.recipe import LeafOverride, Recipe
from gbgui.core.fit.run import Run
from gbgui.core.fit.split_search import candidates
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.validation import cross_validate
from gbgui.core.losses import Line, Softmax
from tests.core.problems import columns_of, fit, friedman, problem_of

RULES = [rule for rule in StepRule if rule.suits(Softmax)]


def classes(count, rows=400, weighted=False):
    X, signal = friedman(count, rows)
    y = np.searchsorted(np.quantile(signal, np.linspace(0, 1, count + 1)[1:-1] ** 1.3), signal)
    return problem_of(X.T, y, np.random.default_rng(0).uniform(0.2, 3, rows) if weighted else None)


@pytest.mark.parametrize(("count", "weighted"), [(3, False), (3, True), (6, True)])
def test_newton_steps_are_scikit_learns(count, weighted):
    problem = classes(count, weighted=weighted)
    X = np.array(columns_of(problem)).T
    run = fit(problem, 15, min_leaf=20, loss=Softmax(count), step=StepRule.NEWTON)
    peer = ensemble.GradientBoostingClassifier(n_estimators=15, min_samples_leaf=20, random_state=0)
    peer.fit(X, problem.y, problem.weights)
    model = run.ensemble()
    assert np.abs(model.scores(X.T).T - peer.decision_function(X)).max() < 1e-6
    assert np.abs(model.predictions(model.scores(X.T)).T - peer.predict_proba(X)).max() < 1e-6
    log_loss = metrics.log_loss(problem.y, peer.predict_proba(X), sample_weight=problem.weights)
    assert run.stages[-1].loss / run.fitted_weight == approx(log_loss)


def test_the_formulas_agree_with_scipy_and_with_differences():
    random, loss = np.random.default_rng(0), Softmax(4)
    y, (score, h) = random.integers(0, 4, 50) * 1.0, random.normal(0, 2, (2, 4, 50))
    own = special.log_softmax(score, axis=0)[y.astype(int), np.arange(50)]
    assert loss.pointwise(y, score) == approx(-own, rel=1e-12)
    assert loss.change(y, score, h) == approx(loss.pointwise(y, score + h) + own, abs=1e-12)
    slopes = -(loss.negative_gradient(y, score) * h).sum(axis=0)
    assert loss.change(y, score, 1e-12 * h) == approx(1e-12 * slopes, rel=1e-9, abs=0)
    second = (loss.change(y, score, 1e-4 * h) + loss.change(y, score, -1e-4 * h)).sum() / 1e-8
    assert loss.along(Line(y, score, h), 0.0) == approx((slopes.sum(), second))
    for k in range(4):
        alone = loss.output_target(y, k), loss.output_score(score, k)
        assert loss.output_loss.negative_gradient(*alone) == approx(loss.negative_gradient(y, score)[k])
        assert loss.output_loss.curvature(*alone) == approx(loss.curvature(y, score)[k])


def test_a_sure_row_keeps_its_digits_and_a_hopeless_one_its_loss():
    y, scores = np.array([0.0, 1.0]), np.array([[50.0, 1000], [0, 0], [0, 0]])
    total, outputs = Softmax().evaluator(y, None)(scores)
    assert Softmax().pointwise(y, scores) == approx([2 * np.exp(-50), 1000], rel=1e-12, abs=0)
    assert (total, outputs[0].g[0]) == approx((1000, 2 * np.exp(-50)), rel=1e-12, abs=0)


@pytest.mark.parametrize("subsample", [1, 0.6])
def test_one_line_search_serves_all_the_trees(subsample):
    problem = classes(3, weighted=True)
    run = fit(problem, 3, loss=Softmax(), subsample=subsample)
    views = [run.vectors(3, output) for output in range(3)]
    h = np.array([view.term.h[view.leaf] for view in views])
    w = problem.weights * (1 if subsample == 1 else views[0].drawn)

    def loss(gamma):
        return w @ run.loss.pointwise(problem.y, views[0].all_before + gamma * h)

    best = optimize.minimize_scalar(loss, (0, 10), tol=1e-12).x
    assert [view.term.step.gamma for view in views] == approx([best] * 3, rel=1e-6)
    assert views[0].all_after == approx(views[0].all_before + 0.1 * best * h, abs=1e-6)
    assert loss_along(views[1])([0, best]) == approx([loss(0), loss(best)])


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_with_rows_held_out_drawn_and_weighted(rule):
    problem = classes(4, weighted=True)
    run = fit(problem, 20, min_leaf=10, loss=Softmax(4), step=rule, holdout=0.25, subsample=0.8)
    assert run.stages[-1].held_out_loss < run.held_out_loss0
    for m in (20, 3, 11):
        vectors = run.vectors(m, 2)
        assert (vectors.all_after == run.ensemble(m).scores(columns_of(problem))).all()
        losses = problem.weights * run.loss.pointwise(problem.y, vectors.all_after)
        assert (vectors.stage.loss, vectors.stage.held_out_loss) == approx(
            (losses[~run.held_out].sum(), losses[run.held_out].sum())
        )
        assert vectors.g == approx((problem.y == 2) - special.softmax(vectors.all_before, axis=0)[2])
        assert max(each.gains.max() for each in candidates(vectors, 0)) == approx(vectors.term.tree.gain[0])
    assert loss_of_constant(run.training, 1)([run.f0[1]]) == approx([run.loss0])


def test_a_changed_leaf_belongs_to_one_class():
    problem = classes(3)
    tree = fit(problem, loss=Softmax()).stages[0].terms[1].tree
    edits = (
        LeafOverride(1, tree.signature, 0, 0.01, output=1),
        LeafOverride(1, tree.signature, 0, 9, output=7),
    )
    run = fit(problem, loss=Softmax(), overrides=edits)
    assert [term.edited for term in run.stages[0].terms] == [set(), {0}, set()]
    assert (run.stages[0].terms[1].h[0], run.stale_overrides) == (0.01, [edits[1]])


def test_a_class_of_one_row_is_absent_from_a_fold():
    problem = classes(3, 100)
    problem = replace(problem, y=np.append(problem.y[:-1], 3))
    losses = cross_validate(Run(problem, Recipe(Softmax(4), StepRule.NEWTON, newton_reach=4)), 10).losses
    assert np.isfinite(losses).all() and losses[-1] < losses[0]


def test_too_many_scores_are_refused(monkeypatch):
    monkeypatch.setattr(training, "MOST_SCORES", 1000)
    with pytest.raises(InputError, match="400 rows of 3 classes are over the limit"):
        fit(classes(3), loss=Softmax())
