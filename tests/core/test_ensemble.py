"""A model made of plain arrays, with no data and no fitting behind it."""

import operator

import numpy as np
import pytest

from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.problem import Feature, Problem
from gbgui.core.fit.recipe import Recipe
from gbgui.core.fit.training import Training
from gbgui.core.losses.links import LOG
from gbgui.core.model.ensemble import Ensemble, Term
from gbgui.core.model.tree import Comparison, FeatureName, Tree


def bisecting_tree(depth, **more):
    """Sends x to leaf ⌊x⌋, for x from 0 to 2^depth."""
    nodes = np.arange(2 ** (depth + 1) - 1)
    level = np.log2(nodes + 1).astype(int)
    zeros = np.zeros(len(nodes), np.uint8)
    arrays = {
        "left": np.where(level < depth, 2 * nodes + 1, 0),
        "threshold": (nodes + 1.5 - 2.0**level) * 2.0 ** (depth - level),
        "first_side": zeros - 1.0,
        **dict.fromkeys(
            ["feature", "missing_left", "saw_missing", "unseen_left", "gain", "rows", "cover"], zeros
        ),
    }
    return Tree(features=(FeatureName("x"),), sides=zeros[:0], **arrays | more)


def test_a_tree_of_a_thousand_leaves_routes_every_row():
    tree, x = bisecting_tree(10), np.arange(1024) + 0.5
    assert tree.route([x]).tolist() == [tree.leaf_of([value]) for value in x] == list(range(1024))
    term = Term(tree=tree, update=np.log(x))
    model = Ensemble(np.array([1.0]), [[term]], LOG)
    assert model.predictions(model.scores([x]))[0] == pytest.approx(np.e * x)
    training = Training(Problem((Feature("x", x),), np.arange(1024), x), Recipe(), x > 900, BinCache())
    moved = training.moved(training.start(model.f0).F, [term])
    assert np.hstack(moved).tolist() == model.scores([x]).tolist()


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("single", [False, True])
def test_values_beside_a_threshold_go_as_the_comparison_says(strict, single):
    random, compare = np.random.default_rng(0), operator.lt if strict else operator.le
    doubles = [0.0, 0.1, -1.0, 1e-42, *random.normal(size=30)]
    for threshold in [*doubles, *np.float32(doubles).tolist()]:
        near = threshold + float(np.spacing(np.float32(threshold))) * np.arange(-8, 9) / 4
        near = np.concatenate(
            [near, np.float32(near), (np.float32(near[4:]).astype(float) + np.float32(near[:-4])) / 2]
        )
        x = np.concatenate([near, np.nextafter(near, np.inf), np.nextafter(near, -np.inf)])
        tree = bisecting_tree(1, threshold=np.full(3, threshold), comparison=Comparison(strict, single))
        expected = compare(np.float32(x).astype(float) if single else x, threshold)
        assert (tree.route([x]) == 0).tolist() == expected.tolist()
