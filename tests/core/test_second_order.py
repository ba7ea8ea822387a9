"""XGBoost's rule, beside its exact method."""

from itertools import product

import numpy as np
import pytest
import xgboost
from pytest import approx

from gbgui.core.fit.recipe import Penalties
from gbgui.core.fit.split_search import candidates
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Gamma, Logistic, Softmax, SquaredError, Tweedie
from tests.core.problems import columns_of, fit, mixed_problem, problem_of, target_for

OBJECTIVES = {
    "reg:squarederror": SquaredError(),
    "binary:logistic": Logistic(),
    "reg:gamma": Gamma(),
    "reg:tweedie": Tweedie(),
    "multi:softprob": Softmax(),
}


def second_order(problem, stages, loss, *penalties, **more):
    return fit(
        problem,
        stages,
        loss=loss,
        step=StepRule.SECOND_ORDER,
        penalties=Penalties(*penalties),
        nu=0.3,
        **more,
    )


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_it_is_xgboosts_exact_method(objective):
    random, loss = np.random.default_rng(0), OBJECTIVES[objective]
    X, w = random.integers(0, 30, (200, 4)), np.float32(random.uniform(0.5, 2, 200))
    signal = np.sin(X[:, 0] / 4) + X[:, 1] * X[:, 2] / 500 - 0.5
    y = (
        np.digitize(signal + random.normal(size=200), [-0.3, 0.6])
        if loss.outputs > 1
        else np.float32(target_for(loss, signal, random))
    )
    pruned = 0
    for l2, gain, cover in product([0, 1, 7.5], [0, 1.5], [0.5, 1, 6]):
        run = second_order(problem_of(X.T, y, w), 6, loss, l2, gain, cover)
        data = xgboost.DMatrix(X, y, weight=w, base_margin=np.tile(run.f0, (200, 1)), nthread=1)
        settings = {"objective": objective, "tree_method": "exact", "max_depth": 3, "nthread": 1}
        settings |= {"lambda": l2, "gamma": gain, "min_child_weight": cover}
        peer = xgboost.train(settings | ({"num_class": 3} if loss.outputs > 1 else {}), data, 6)
        margins = peer.predict(data, output_margin=True).reshape(200, -1).T
        assert np.abs(run.vectors(6).all_after - margins).max() < 1e-5, (l2, gain, cover)
        pruned += sum(term.tree.unpruned is not None for term in run.ensemble().terms())
    assert pruned


@pytest.mark.parametrize("loss", [SquaredError(), Logistic(), Tweedie()], ids=repr)
@pytest.mark.parametrize("weighted", [False, True])
def test_nodes_hold_the_sums_that_the_gains_and_steps_are_made_of(loss, weighted):
    problem = mixed_problem(1, 300, loss, weighted)
    run = second_order(problem, 4, loss, 3.0, 1.0, 2.0, depth=4, subsample=0.8, holdout=0.1)
    vectors = run.vectors(4)
    term, tree, w = vectors.term, vectors.term.tree, vectors.drawn * (problem.weights if weighted else 1)
    assert (tree.route(columns_of(problem)) == vectors.leaf).all()
    G, H = (np.bincount(vectors.leaf, w * each) for each in loss.derivatives(problem.y, vectors.score()))
    assert term.update == approx(0.3 * G / (H + 3))
    assert term.h == approx(G / np.bincount(vectors.leaf, w))
    scores = tree.sums**2 / (tree.cover + 3)
    for node in tree.nodes:
        assert (tree.sums[node.index], node.cover) == approx((G[node.leaves].sum(), H[node.leaves].sum()))
        if split := node.split:
            assert split.gain == approx(scores[split.left] + scores[split.right] - scores[node.index])
            found = candidates(vectors, node.index)
            own = found[split.feature]
            assert (
                max(each.gains.max(initial=0) for each in found)
                == approx(own.gains[own.winner])
                == split.gain
            )


def test_pruning_keeps_a_weak_split_above_a_strong_one():
    problem = problem_of([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 10, 10.5, 0])
    kept, cut = (
        second_order(problem, 1, SquaredError(), 0, gain, 0).stages[0].terms[0].tree for gain in (40, 52)
    )
    assert (kept.leaf_count, kept.unpruned) == (4, None) and kept.gain[0] < 1
    assert (cut.leaf_count, cut.unpruned.leaf_count) == (3, 4)
    assert cut.unpruned.rows[list(cut.unpruned_nodes)].tolist() == cut.rows.tolist()
