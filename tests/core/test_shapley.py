"""Shapley values and the strength of pairs, against their definitions."""

import math
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from gbgui.core.kernels import shapley as kernels
from gbgui.core.losses import LOSSES
from gbgui.core.losses.links import IDENTITY
from gbgui.core.model.ensemble import Ensemble, Term
from gbgui.core.model.pairs import strongest_pairs
from gbgui.core.model.shapley import explain
from gbgui.core.model.tree import AT_MOST, Comparison, FeatureName, Tree
from tests.core.problems import columns_of, fit, mixed_problem, problem_of

FEATURES = (*map(FeatureName, "abc"), FeatureName("d", tuple("pqrs")), FeatureName("e", ("no", "yes")))


def random_tree(random, leaves, comparison=AT_MOST, features=FEATURES, chain=False):
    """A third of its leaves are empty, and its splits repeat and contradict one another."""
    count = 2 * leaves - 1
    left, cover = np.zeros(count, int), random.uniform(size=count) * (random.random(count) > 1 / 3)
    for child in range(1, count, 2):
        left[child - 1 if chain else random.choice(np.flatnonzero(left[:child] == 0))] = child
    for node in np.flatnonzero(left)[::-1]:
        cover[node] = cover[left[node]] + cover[left[node] + 1]
    return Tree(
        features=features,
        left=left,
        feature=random.integers(0, len(features), count),
        threshold=random.choice([0.1, 0.5, float(np.float32(0.7)), np.inf], count),
        first_side=5 * np.arange(count),
        sides=random.choice(np.uint8([0, 2, 3]), 5 * count),
        **{name: random.integers(0, 2, count) for name in ("missing_left", "saw_missing", "unseen_left")},
        gain=np.ones(count),
        rows=np.full(count, 1000),
        cover=cover,
        comparison=comparison,
    )


def model_of(random, *trees):
    terms = [[Term(tree=tree, update=random.normal(size=tree.leaf_count))] for tree in trees]
    return Ensemble(np.array([3.0]), terms, IDENTITY)


def random_rows(random, rows):
    """With gaps, new levels, and values on and beside the thresholds."""
    numbers = [0.0, 0.1, 0.1 + 1e-12, 0.5, 0.5 - 1e-12, 0.7, float(np.float32(0.7)), 2.0, np.nan]
    return [
        random.choice([np.nan, *range(-1, len(levels))] if levels else numbers, rows)
        for _, levels in FEATURES
    ]


def mean_given(term, columns, known, index=0):
    node = term.tree.nodes[index]
    if not (split := node.split):
        return np.full(len(columns[0]), term.update[node.leaf])
    left, right = (mean_given(term, columns, known, child) for child in (split.left, split.right))
    if split.feature in known:
        return np.where(split.goes_left(columns[split.feature]), left, right)
    share = term.tree.cover[split.left] / node.cover if node.cover else 0.5
    return share * left + (1 - share) * right


def assert_matches_brute_force(model, columns, output=0):
    count = len(columns)
    worth = {
        frozenset(known): sum(mean_given(term, columns, known) for term in model.terms(output))
        for size in range(count + 1)
        for known in combinations(range(count), size)
    }
    expected = [
        sum(
            (worth[known | {feature}] - worth[known]) / (count * math.comb(count - 1, len(known)))
            for known in worth
            if feature not in known
        )
        for feature in range(count)
    ]
    found = explain(model, columns, output)
    assert found.values == pytest.approx(np.array(expected), abs=1e-12)
    assert found.base == pytest.approx(model.f0[output] + worth[frozenset()][0], abs=1e-12)
    assert found.base + found.values.sum(axis=0) == pytest.approx(model.scores(columns)[output], abs=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_any_tree_matches_brute_force_over_subsets(seed):
    random, comparison = np.random.default_rng(seed), Comparison(bool(seed & 1), bool(seed & 2))
    trees = (random_tree(random, leaves, comparison) for leaves in (1, 2, 5, 30))
    assert_matches_brute_force(model_of(random, *trees), random_rows(random, 300))


def test_a_weighted_run_matches_brute_force():
    problem = mixed_problem(1, weighted=True)
    assert_matches_brute_force(fit(problem, 5, depth=4).ensemble(), columns_of(problem))


def test_each_of_several_classes_has_its_own_values():
    columns = columns_of(mixed_problem(2))
    problem = problem_of(columns, np.digitize(columns[0] + columns[1] / 3, [0.3, 1.2]), levels={3: 6})
    model = fit(problem, 3, loss=LOSSES["softmax"](3)).ensemble()
    for output in range(3):
        assert_matches_brute_force(model, columns, output)


@pytest.mark.parametrize("chain", [False, True])
def test_a_thousand_leaves_on_sixty_features_add_up_to_the_score(chain):
    random, features = np.random.default_rng(3), tuple(FeatureName(f"x{i}") for i in range(60))
    model = model_of(random, random_tree(random, 1000, features=features, chain=chain))
    columns = list(random.random((61, 50)))
    found = explain(model, columns)
    assert found.base + found.values.sum(axis=0) == pytest.approx(model.scores(columns)[0], abs=1e-12)
    assert not found.values[60].any()


def test_a_row_has_the_same_bits_alone_and_uncompiled_as_among_thousands(monkeypatch):
    random = np.random.default_rng(4)
    model, columns = model_of(random, random_tree(random, 30)), random_rows(random, 9000)
    among = explain(model, columns)
    monkeypatch.setattr(kernels, "_compiled", None)
    alone = explain(model, [each[-20:] for each in columns])
    assert kernels._compiled is None
    assert (alone.base, alone.values.tolist()) == (among.base, among.values[:, -20:].tolist())


def test_no_rows_and_no_trees_still_have_a_base():
    problem = mixed_problem(5)
    run, columns = fit(problem, 3), columns_of(problem)
    assert explain(run.ensemble(), [each[:0] for each in columns]).base == pytest.approx(problem.y.mean())
    start = explain(run.ensemble(0), columns)
    assert start.base == run.f0[0] and not start.values.any()


def test_one_row_of_a_tiny_table_never_waits_for_numba():
    script = """
import sys
from gbgui.core.model.shapley import explain
from tests.core.problems import *
problem = mixed_problem(0, rows=40)
model = fit(problem, 5).ensemble()
model = type(model)(model.f0, model.stages * 100, model.link)
assert explain(model, [each[:1] for each in columns_of(problem)]).values.any()
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_pair_s_strength_is_its_joint_dependence_less_the_single_ones():
    problem = mixed_problem(6, rows=40, weighted=True)
    model, columns, w = fit(problem, 4, depth=4).ensemble(), columns_of(problem), problem.weights

    def dependence(*features):
        grid = [np.repeat(x, 40) if i in features else np.tile(x, 40) for i, x in enumerate(columns)]
        return np.average(model.scores(grid)[0].reshape(40, 40), axis=1, weights=w)

    expected = {
        (j, k): math.sqrt(np.cov(dependence(j, k) - dependence(j) - dependence(k), aweights=w, ddof=0))
        for j, k in combinations(range(4), 2)
    }
    pairs = strongest_pairs(model, columns, w)
    assert {pair[:2]: pair.strength for pair in pairs} == pytest.approx(expected)
    assert [pair[:2] for pair in pairs] == sorted(expected, key=expected.get, reverse=True)


def test_hour_and_working_day_are_found_among_stronger_effects():
    random = np.random.default_rng(7)
    hour, working, season = (random.integers(0, top, 3000) for top in (24, 2, 4))
    warmth = season + random.normal(size=3000)
    rush, midday = np.isin(hour, [8, 17, 18]), (hour > 10) & (hour < 16)
    y = (
        4 * warmth
        + 3 * season
        + 8 * (hour > 6)
        + 4 * np.where(working, rush, midday)
        + random.normal(size=3000)
    )
    columns = [warmth, 1.0 * hour, 1.0 * season, 1.0 * working, random.random(3000)]
    model = fit(problem_of(columns, y), 100, nu=0.2).ensemble()
    first, second, *_ = strongest_pairs(model, [each[:1000] for each in columns])
    assert first[:2] == (1, 3) and first.strength > 2 * second.strength


def test_an_additive_model_has_no_pairs_even_in_deep_trees_on_correlated_features():
    problem = mixed_problem(8)
    assert strongest_pairs(fit(problem, 20, depth=1).ensemble(), columns_of(problem)) == []
    a, b = np.repeat([[0.0, 0, 1, 1], [0, 1, 0, 1]], [9, 1, 2, 7], axis=1)
    model = fit(problem_of([a, b], 3 * a + b), depth=2).ensemble()
    assert model.terms()[0].tree.leaf_count == 4 and strongest_pairs(model, [a, b]) == []
