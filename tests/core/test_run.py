"""Revisiting stages, sampling, threads and the two forms of the kernels."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from pytest import approx

from gbgui.core.errors import InputError
from gbgui.core.fit import binning
from gbgui.core.fit import run as run_module
from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.problem import Feature, Problem
from gbgui.core.fit.recipe import Recipe
from gbgui.core.fit.run import Run
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.validation import cross_validate
from gbgui.core.kernels import warm_up
from gbgui.core.losses import Huber, Logistic, Poisson
from tests.core.problems import columns_of, fit, mixed_problem, problem_of


def fingerprint(run):
    return [
        (stage.terms[0].tree.signature, stage.terms[0].update.tolist(), stage.loss) for stage in run.stages
    ]


def test_any_stage_is_revisited_exactly_within_the_memory_budget(monkeypatch):
    problem = mixed_problem(0)
    monkeypatch.setattr(run_module, "CHECKPOINT_BYTES", 4 * problem.y.nbytes)
    run = fit(problem, 100, holdout=0.2)
    assert sorted(run._checkpoints.kept) == [0, 32, 64, 96]
    for m in [100, 3, 64, 65, 64, 63, 0, 1, 97]:
        assert (run.vectors(m).after == run.ensemble(m).scores(columns_of(problem))[0]).all()
        assert (run.vectors(m).before == run.ensemble(max(m - 1, 0)).scores(columns_of(problem))[0]).all()


def test_stages_can_be_read_while_another_thread_grows_the_run(monkeypatch):
    problem = mixed_problem(0, 3000)
    monkeypatch.setattr(run_module, "CHECKPOINT_BYTES", 3 * problem.y.nbytes)
    run, seen = fit(problem, 1, subsample=0.7), {}
    with ThreadPoolExecutor(1) as worker:
        growing = worker.submit(list, run.grow(300))
        while not seen or not growing.done():
            m = len(run.stages)
            seen[m] = run.loss.pointwise(problem.y, run.vectors(m).after).sum()
    assert len(growing.result()) == 299
    assert list(seen.values()) == approx([run.stages[m - 1].loss for m in seen], rel=1e-12)


def test_a_run_resumes_where_it_stopped():
    problem = mixed_problem(1)
    run = Run(problem, Recipe(subsample=0.5))
    assert [stage.number for stage in islice(run.grow(9), 3)] == [1, 2, 3]
    assert [stage.number for stage in run.grow(5)] == [4, 5]
    assert fingerprint(run) == fingerprint(fit(problem, 5, subsample=0.5))


@pytest.mark.parametrize("rule", [StepRule.LINE_SEARCH, StepRule.PER_LEAF])
def test_a_preview_of_another_shrinkage(rule):
    problem, recipe = mixed_problem(2), {"loss": Huber(), "step": rule, "holdout": 0.3}
    run, other = fit(problem, 9, **recipe), fit(problem, nu=0.7, **recipe)
    preview = run.vectors(1).with_nu(0.7)
    assert fingerprint(preview) == fingerprint(other)
    assert preview.stage.held_out_loss == other.stages[0].held_out_loss
    rows = run.vectors(8)
    assert rows.with_nu(0.2).after == approx(rows.before + 2 * (rows.after - rows.before))
    assert fingerprint(run) == fingerprint(fit(problem, 9, **recipe))


@pytest.mark.parametrize("exact", [True, False])
def test_held_out_rows_have_no_say(exact):
    problem = mixed_problem(3, 1000, weighted=True)
    run = fit(problem, 5, loss=Huber(), holdout=0.25, exact=exact)
    kept, held = ~run.held_out, run.held_out
    alone = Problem(problem.features, problem.rows[kept], problem.y[kept], problem.weights[kept])
    assert (held.sum(), run.fitted_rows) == (250, 750)
    assert fingerprint(run) == fingerprint(fit(alone, 5, loss=Huber(), exact=exact))
    assert (run.vectors(5).drawn == kept).all()
    losses = problem.weights * run.loss.pointwise(problem.y, run.vectors(5).after)
    assert run.stages[-1].held_out_loss == approx(losses[held].sum())
    assert run.held_out_weight == approx(problem.weights[held].sum())
    assert (fit(problem, 0, holdout=0.25, seed=1).held_out != held).any()


def test_each_tree_and_its_step_are_fitted_to_the_drawn_rows():
    problem = mixed_problem(4, loss=Logistic())
    run = fit(problem, 60, loss=Logistic(), subsample=0.4)
    drawn = np.array([run.vectors(m).drawn for m in range(1, 61)])
    assert set(drawn.sum(axis=1)) == {48}
    assert 0.15 < drawn.mean(axis=0).min() < drawn.mean(axis=0).max() < 0.65
    rows, stage = drawn[6], run.stages[6]
    alone = Problem(problem.features, problem.rows[rows], problem.y[rows], None, run.vectors(7).before[rows])
    expected = fit(alone, loss=Logistic(), start=0).stages[0]
    assert stage.terms[0].tree.signature == expected.terms[0].tree.signature
    assert stage.terms[0].update == approx(expected.terms[0].update)


def test_cross_validation_leaving_one_out():
    problem = mixed_problem(5, 12, Poisson(), weighted=True)
    losses = np.zeros(4)
    for row in range(12):
        run = fit(replace(problem, weights=problem.weights * (problem.rows != row)), 3, loss=Poisson())
        for m in range(4):
            losses[m] += (
                problem.weights[row]
                * run.loss.pointwise(problem.y, run.vectors(m).after + problem.offset)[row]
            )
    assert cross_validate(Run(problem, Recipe(Poisson())), 3, folds=12).losses == approx(
        losses / problem.weights.sum()
    )
    with pytest.raises(InputError, match="at least 13 rows"):
        cross_validate(Run(problem, Recipe()), 3, folds=13)


def test_only_a_changed_column_is_binned_again(monkeypatch):
    problem, cache, binned = mixed_problem(6), BinCache(), []
    Run(problem, Recipe(), cache)
    original = binning._bin
    monkeypatch.setattr(
        binning, "_bin", lambda feature, *rest: binned.append(feature.name) or original(feature, *rest)
    )
    changed = replace(problem, features=(Feature("new", -problem.features[0].values), *problem.features[1:]))
    run = Run(changed, Recipe(), cache)
    Run(changed, Recipe(nu=0.5), cache)
    assert binned == ["new"]
    list(run.grow(3))
    assert fingerprint(run) == fingerprint(fit(changed, 3))
    binned.clear()
    Run(changed, Recipe(holdout=0.5), cache)
    assert len(binned) == 4


@pytest.mark.parametrize(
    "recipe", [{}, {"depth": None, "splits": 9, "subsample": 0.5}, {"depth": 6, "loss": Logistic()}], ids=str
)
def test_results_are_the_same_on_any_number_of_threads(monkeypatch, recipe):
    problem = mixed_problem(7, 270_000, recipe.get("loss", Huber()), weighted="depth" in recipe)
    results = []
    for threads in "123":
        monkeypatch.setenv("GBGUI_THREADS", threads)
        results.append(fit(problem, 2, **recipe))
    assert fingerprint(results[0]) == fingerprint(results[1]) == fingerprint(results[2])
    run, rows, stage = results[2], results[2].vectors(2), results[2].stages[1]
    assert (rows.after == run.ensemble(2).scores(columns_of(problem))[0]).all()
    w, h = 1 if problem.weights is None else problem.weights, stage.terms[0].h[rows.leaf]
    assert stage.loss == approx((w * run.loss.pointwise(problem.y, rows.after)).sum(), rel=1e-12)
    slopes = w * h * run.loss.negative_gradient(problem.y, rows.before + stage.terms[0].step.gamma * h)
    assert abs(slopes[slice(None) if rows.drawn is None else rows.drawn].sum()) < 1e-9 * stage.terms[0].A


def test_shards_grow_the_same_tree_as_one_pass():
    random = np.random.default_rng(8)
    columns = random.integers(0, 40, (3, 120_000))
    y = np.sin(columns[0] * columns[1] / 300) + columns[2] % 3
    columns[2] %= 12
    many = fit(problem_of(np.tile(columns[:, :300], 400), np.tile(y[:300], 400), levels={2: 12}), 3, depth=5)
    few = fit(problem_of(columns[:, :300], y[:300], levels={2: 12}), 3, depth=5)
    assert [stage.terms[0].tree.signature for stage in many.stages] == [
        stage.terms[0].tree.signature for stage in few.stages
    ]


@pytest.mark.parametrize("weighted", [False, True])
def test_the_kernels_give_the_same_bits_uncompiled(monkeypatch, weighted):
    problem = mixed_problem(9, 300, weighted=weighted)
    monkeypatch.setattr(warm_up, "_compiled", warm_up.warm_up())
    compiled = fit(problem, 3, depth=4, subsample=0.9 if weighted else 1)
    assert warm_up.is_compiled()
    monkeypatch.setattr(warm_up, "_compiled", warm_up.PLAIN)
    assert fingerprint(fit(problem, 3, depth=4, subsample=0.9 if weighted else 1)) == fingerprint(compiled)


@pytest.mark.parametrize(("stages", "loaded"), [(5, False), (2000, True)])
def test_a_long_run_of_a_tiny_table_loads_the_kernels(monkeypatch, stages, loaded):
    compiled = warm_up.warm_up()
    monkeypatch.setattr(warm_up, "_compiled", None)
    monkeypatch.setattr(warm_up, "is_filled", lambda: True)
    monkeypatch.setattr(warm_up, "warm_up", lambda: setattr(warm_up, "_compiled", compiled))
    next(Run(mixed_problem(0, 30), Recipe()).grow(stages))
    assert (warm_up.kernels(120) is compiled) == loaded


def test_a_tiny_table_is_fitted_without_numba(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    script = """
import sys
from gbgui.core.fit import curves, split_search, validation
from gbgui.core.kernels.warm_up import is_compiled
from tests.core.problems import fit, mixed_problem
run = fit(mixed_problem(0, 12), 9)
run.vectors(3), curves.loss_along(run.vectors(3)).best, split_search.candidates(run.vectors(3), 0)
print("numba" in sys.modules, is_compiled())
"""
    command = [sys.executable, "-W", "error", "-c", script]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True).split() == [
        "False",
        "False",
    ]
