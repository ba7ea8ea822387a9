"""The grower against a slow one in exact arithmetic, and each rule about splits."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from gbgui.core.fit.split_search import candidates
from gbgui.core.model.regions import Condition, conditions
from tests.core.problems import columns_of, fit, mixed_problem, problem_of

NAN = np.nan


def tree_of(columns, y, levels=None, weights=None, **shape):
    return fit(problem_of(columns, y, weights, levels=levels), **shape).stages[0].terms[0].tree


def route(tree, *columns):
    return tree.route([np.array(column, float) for column in columns]).tolist()


class SlowGrower:
    def __init__(self, problem, min_leaf):
        self.features, self.min_leaf = problem.features, min_leaf
        self.y = [Fraction(value) for value in problem.y]
        self.w = [1] * len(self.y) if problem.weights is None else [Fraction(w) for w in problem.weights]

    def mean(self, rows):
        return sum(self.w[i] * self.y[i] for i in rows) / sum(self.w[i] for i in rows)

    def error(self, rows):
        mean = self.mean(rows)
        return sum(self.w[i] * (self.y[i] - mean) ** 2 for i in rows)

    def splits(self, rows):
        """(gain, left, right) for every candidate, in the order that settles ties."""
        for feature in self.features:
            x = feature.values
            missing = [i for i in rows if np.isnan(x[i])]
            groups = [
                [i for i in rows if x[i] == value] for value in sorted({x[i] for i in rows if x[i] == x[i]})
            ]
            if feature.levels:
                groups.sort(key=self.mean)
            for count in range(1, len(groups) + 1):
                for gaps in [missing, []] if missing else [[]]:
                    left = sorted(gaps + [i for group in groups[:count] for i in group])
                    right = [i for i in rows if i not in left]
                    if min(len(left), len(right)) >= self.min_leaf:
                        yield self.error(rows) - self.error(left) - self.error(right), left, right

    def leaves(self, depth, splits):
        leaves = [((), list(range(len(self.y))))]
        for _ in range(splits):
            options = [
                (gain, path, rows, left, right)
                for path, rows in leaves
                if len(path) < depth and self.error(rows)
                for gain, left, right in self.splits(rows)
            ]
            if not options:
                break
            _, path, rows, left, right = max(options, key=lambda option: option[0])
            leaves.remove((path, rows))
            leaves += [((*path, 0), left), ((*path, 1), right)]
        return [rows for _, rows in sorted(leaves)]


@pytest.mark.parametrize("seed", range(60))
def test_the_grower_matches_exact_arithmetic_on_tables_full_of_ties(seed):
    random = np.random.default_rng(seed)
    rows, depth, splits, min_leaf = (
        int(random.integers(*ends)) for ends in [(4, 18), (1, 5), (1, 7), (1, 3)]
    )
    columns = np.where(random.random((3, rows)) < 0.15, NAN, random.integers(0, 4, (3, rows)))
    weights = random.integers(1, 4, rows) if seed % 2 else None
    problem = problem_of(columns, random.integers(0, 4, rows), weights, levels={seed % 3: 4})
    run, slow = fit(problem, 1, depth, splits, min_leaf), SlowGrower(problem, min_leaf)
    leaf, tree = run.vectors(1).leaf, run.stages[0].terms[0].tree
    assert [np.flatnonzero(leaf == j).tolist() for j in range(tree.leaf_count)] == slow.leaves(depth, splits)
    for node in tree.nodes:
        gains = [
            gain for gain, _, _ in slow.splits(np.flatnonzero(np.isin(leaf, tree.leaves_under(node.index))))
        ]
        found = candidates(run.vectors(1), node.index)
        assert np.concatenate([each.gains for each in found]) == approx(
            [float(gain) for gain in gains], abs=1e-9
        )
        if node.split:
            assert sum(len(each.ties) for each in found) == gains.count(max(gains)) - 1


def inside(condition, values):
    if condition.levels is not None:
        present = np.isin(values, list(condition.levels))
    else:
        present = (condition.low < values) & (values <= condition.high) & condition.present
    return present | (np.isnan(values) & condition.missing)


@pytest.mark.parametrize("seed", range(8))
def test_regions_partition_the_rows(seed):
    problem = mixed_problem(seed, 400, weighted=seed > 3)
    run = fit(problem, 3, depth=5, exact=seed % 2 == 0)
    for stage in run.stages:
        tree, rows = stage.terms[0].tree, run.vectors(stage.number)
        for node in tree.nodes:
            region = np.ones(400, bool)
            for condition in conditions(tree, node.index):
                region &= inside(condition, problem.features[condition.feature].values)
            assert (region == np.isin(rows.leaf, tree.leaves_under(node.index))).all()
            w = None if problem.weights is None else problem.weights[region]
            assert (node.rows, node.cover) == approx((region.sum(), region.sum() if w is None else w.sum()))
            if node.leaf is not None:
                assert stage.terms[0].h[node.leaf] == approx(np.average(rows.g[region], weights=w), abs=1e-12)
        assert tree.leaf_rows.tolist() == np.bincount(rows.leaf).tolist()
        assert all(tree.nodes[child].parent == parent for parent, child in pairwise(tree.path(2)))


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("subsample", [1, 0.3])
def test_codes_raw_values_and_candidates_agree(exact, subsample):
    problem = mixed_problem(7, 2000)
    run = fit(problem, 6, depth=7, exact=exact, subsample=subsample, holdout=0.2)
    assert (run.ensemble(6).scores(columns_of(problem))[0] == run.vectors(6).after).all()
    for node in run.stages[5].terms[0].tree.nodes:
        if split := node.split:
            own = candidates(run.vectors(6), node.index)[split.feature]
            assert own.gains[own.winner] == approx(split.gain, abs=1e-9)
            term, left = run.stages[5].terms[0], list(run.stages[5].terms[0].tree.leaves_under(split.left))
            assert own.left_means[own.winner] == approx(
                np.average(term.means[left], weights=term.weights[left])
            )
            if own.levels is None:
                assert own.thresholds[own.winner] == split.threshold
            else:
                assert sorted(own.levels[: own.counts[own.winner]]) == list(split.left_levels)


def test_a_threshold_is_the_midpoint_within_the_node_and_goes_left():
    tree = tree_of([[0, 1, 1, 0], [1, 2, 4, 9]], [0, 50, 50, 1])
    assert tree.nodes[tree.nodes[0].split.left].split.threshold == 5
    assert route(tree, [0, 0], [5, 5.000001]) == [0, 1]
    assert conditions(tree, tree.leaf_nodes[1]) == (
        Condition(0, high=0.5, missing=False),
        Condition(1, low=5, missing=False),
    )


def test_a_midpoint_that_rounds_up_becomes_the_lower_value():
    low = np.nextafter(1, 2)
    assert tree_of([[low, np.nextafter(low, 2)]], [0, 1]).nodes[0].split.threshold == low
    assert tree_of([[1e308, 1.7e308]], [0, 1]).nodes[0].split.threshold == 1.35e308


def test_the_midpoint_of_two_decimals_is_the_decimal_between_them():
    for digits in np.random.default_rng(0).integers(-9999, 9999, (200, 3)).tolist():
        low, high = sorted(Fraction(each, 10 ** (digits[2] % 7)) for each in digits[:2])
        assert tree_of([[low, high]], [0, 1]).nodes[0].split.threshold == float((low + high) / 2)
    assert route(tree_of([[0.1, 0.7]], [0, 1]), [0.4]) == [0]


def test_exclusive_or_is_split_at_zero_gain():
    run = fit(problem_of([[0, 0, 1, 1], [0, 1, 0, 1]], [0.1, 0.7, 0.7, 0.1]), depth=2, nu=1)
    assert run.stages[0].terms[0].tree.nodes[0].split.feature == 0
    assert run.vectors(1).after == approx([0.1, 0.7, 0.7, 0.1])


def test_missing_against_present():
    tree = tree_of([[1, 2, NAN, NAN]], [0, 0, 5, 5])
    assert tree.nodes[0].split.threshold == np.inf
    assert route(tree, [1e300, NAN]) == [0, 1]
    assert conditions(tree, 2) == (Condition(0, present=False),)


@pytest.mark.parametrize(("weights", "heavier"), [([1, 1, 1], 1), ([3, 1, 1], 0), ([2, 1, 1], 0)])
def test_what_a_node_never_saw_follows_its_heavier_child(weights, heavier):
    assert route(tree_of([[1, 2, 3]], [0, 5, 5], weights=weights), [NAN]) == [heavier]
    tree = tree_of([[2, 0, 0]], [0, 5, 5], {0: 9}, weights)
    assert route(tree, [2, 0, 1, 8, -1, NAN]) == [0, 1] + [heavier] * 4


def test_a_category_of_thousands_of_levels():
    random = np.random.default_rng(0)
    level, high = random.integers(0, 5000, 20_000), random.random(5000) < 0.5
    run = fit(problem_of([level], high[level], levels={0: 5000}), nu=1)
    assert run.stages[0].terms[0].tree.leaf_count == 2
    assert run.vectors(1).after == approx(high[level].astype(float), abs=1e-12)


def test_exact_splits_never_merge_values():
    x = np.arange(100_000.0)
    run = fit(problem_of([x, x % 7], x > 70_000), depth=1)
    assert run.exact
    assert run.stages[0].terms[0].tree.nodes[0].split.threshold == 70_000.5
    assert not fit(problem_of([x, x, x], x), 0).exact


def test_a_common_value_has_its_own_bin_and_leaves_the_rest_to_others():
    x = np.concatenate([np.zeros(95_000), np.linspace(-1, 1, 5000)])
    assert fit(problem_of([x], x == 0), depth=2, nu=1, exact=False).stages[0].loss == approx(0, abs=1e-12)
    assert len(candidates(fit(problem_of([x], x), exact=False).vectors(1), 0)[0].gains) > 240


@pytest.mark.parametrize(
    ("depth", "splits", "leaves"), [(8, None, 256), (None, 255, 256), (None, 40, 41), (2, 9, 4)]
)
def test_the_largest_trees(depth, splits, leaves):
    x = np.arange(1024.0)
    run = fit(problem_of([x, x[::-1]], x), 1, depth, splits)
    assert np.unique(run.vectors(1).leaf).tolist() == list(range(leaves))
    assert (run.stages[0].terms[0].tree.route([x, x[::-1]]) == run.vectors(1).leaf).all()


def test_a_signature_depends_on_labels_and_not_on_their_order():
    problem = mixed_problem(0)
    category = problem.features[3]
    relabelled = type(category)(category.name, 5 - category.values, category.levels[::-1])
    other = type(problem)((*problem.features[:3], relabelled), problem.rows, problem.y)
    assert any(node.split and node.split.feature == 3 for node in fit(problem).stages[0].terms[0].tree.nodes)
    assert fit(other).stages[0].terms[0].tree.signature == fit(problem).stages[0].terms[0].tree.signature


def test_one_row_s_contributions_and_partial_dependence_are_predictions():
    problem = mixed_problem(1, weighted=True)
    run, columns = fit(problem, 12), columns_of(problem)
    row = [0.2, 3, NAN, -1]
    leaves, updates = run.ensemble(9).contributions(row)
    assert leaves.tolist() == [
        route(stage.terms[0].tree, *np.array(row)[:, None])[0] for stage in run.stages[:9]
    ]
    assert run.f0[0] + updates.sum() == approx(run.ensemble(9).scores(np.array(row)[:, None])[0, 0])
    grid = np.array([0, 1, 4, NAN])
    for feature in (2, 3):
        with_value = ([*columns[:feature], np.full(120, value), *columns[feature + 1 :]] for value in grid)
        brute = [np.average(run.ensemble(9).scores(each)[0], weights=problem.weights) for each in with_value]
        assert run.ensemble(9).partial_dependence(columns, problem.weights, feature, grid)[0] == approx(brute)
