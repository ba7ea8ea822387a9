"""With no setting named, a fit is one that an expert would trust."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn import datasets, ensemble, linear_model, metrics

from gbgui.core.fit.run import Run
from gbgui.core.fit.split_search import candidates
from gbgui.document.document import Role, assign_role
from gbgui.document.fitting import prepare
from gbgui.document.presets import PRESETS
from gbgui.document.settings import Settings
from gbgui.formats.examples import EXAMPLES
from tests.core.problems import friedman
from tests.documents import document_of


def fitted(document):
    prepared = prepare(document)
    run = Run(prepared.problem, prepared.recipe)
    list(run.grow(document.settings.stages))
    return run


def numbered(X):
    return {f"x{place}": values.tolist() for place, values in enumerate(X.T)}


@pytest.mark.parametrize(
    ("loss", "rows", "holdout", "step", "min_leaf"),
    [
        ("squared", 600, 0, "line-search", 1),
        ("huber", 600, 0, "line-search", 1),
        ("absolute", 600, 0, "per-leaf", 1),
        ("quantile", 600, 0, "per-leaf", 1),
        ("logistic", 6, 0, "newton", 1),
        ("logistic", 344, 0, "newton", 13),
        ("poisson", 400, 0.25, "newton", 12),
        ("tweedie", 600, 0, "newton", 20),
    ],
)
def test_auto_follows_the_loss_and_the_training_rows(loss, rows, holdout, step, min_leaf):
    recipe = prepare(
        document_of({"loss": loss, "holdout": holdout}, x=range(rows), y=[0, 1] * (rows // 2))
    ).recipe
    assert (recipe.step, recipe.shape.min_leaf) == (step, min_leaf)


def test_a_preset_leaves_nothing_on_auto():
    for preset in PRESETS:
        settings = preset.applied_to(Settings(loss="logistic"))
        assert settings.step != "auto" and settings.min_leaf == 1


def test_zeros_and_ones_are_classes_unless_they_are_counts_with_an_exposure():
    assert document_of(x=[1, 2, 3], y=[0, 1, None]).settings.loss == "logistic"
    assert document_of(x=[1, 2, 3], y=[0, 1, 2]).settings.loss == "squared"
    assert document_of(x=[1, 2, 3], y=[1, 1, 1]).settings.loss == "squared"
    assert document_of(x=[1, 2, 3], y=[0, 1, 1], e=[1, 2, 1]).settings.loss == "poisson"


def penguins(species):
    document = next(each for each in EXAMPLES if each.title == "Palmer penguins").load()
    document = assign_role(document, 0, Role.TARGET)
    return replace(document, settings=replace(document.settings, positive=species))


def bundled(load, positive):
    X, y = load(return_X_y=True)
    return document_of(y=(1 * (y == positive)).tolist(), **numbered(X[:, :13]))


@pytest.mark.parametrize(
    "make",
    [
        lambda: penguins("Adelie"),
        lambda: penguins("Chinstrap"),
        lambda: bundled(datasets.load_breast_cancer, 1),
        lambda: bundled(datasets.load_wine, 1),
        lambda: bundled(datasets.load_iris, 1),
    ],
)
def test_two_classes_are_predicted_as_well_as_by_scikit_learn(make):
    document, ours, theirs = make(), 0, 0
    for seed in range(4):
        run = fitted(replace(document, settings=replace(document.settings, holdout=0.25, seed=seed)))
        X = np.nan_to_num(np.array([feature.values for feature in run.problem.features]).T)
        y, out = run.problem.y, run.held_out
        peer = ensemble.GradientBoostingClassifier(random_state=0).fit(X[~out], y[~out])
        ours += run.stages[-1].held_out_loss / out.sum()
        theirs += metrics.log_loss(y[out], peer.predict_proba(X[out]))
    assert ours < 1.1 * theirs


@pytest.mark.parametrize("loss", ["logistic", "poisson"])
def test_newtons_step_does_not_fling_rare_events_far_out(loss):
    random = np.random.default_rng(0)
    x = random.normal(size=20_000).round(2)
    if loss == "poisson":
        y = random.poisson(np.exp(2.6 * x - 4))
    else:
        y = 1 * (random.random(len(x)) < np.where(x > 2.9, 0.7, 0.0005))
    document = document_of({"loss": loss, "holdout": 0.3, "stages": 30}, x=x, y=y)
    run, plain = (
        fitted(document),
        fitted(replace(document, settings=replace(document.settings, step="newton"))),
    )
    assert max(np.abs(stage.terms[0].update).max() for stage in run.stages) <= 4
    assert run.stages[-1].held_out_loss < 0.8 * run.held_out_loss0 < plain.stages[-1].held_out_loss


@pytest.mark.parametrize("loss", ["absolute", "quantile"])
def test_a_target_that_is_mostly_zero_does_not_stall(loss):
    y = [0] * 21 + [900 * k for k in range(1, 10)] + [0] * 9 + [800 * k for k in range(1, 11)]
    document = document_of({"loss": loss}, x=[1] * 30 + [2] * 19, y=y)
    run = fitted(document)
    assert run.stages[-1].loss < run.loss0


@pytest.mark.parametrize(("loss", "power"), [("poisson", 1), ("tweedie", 1.3), ("gamma", 2)])
@pytest.mark.parametrize("weighted", [False, True])
def test_an_exposure_fits_the_rate_weighted_by_exposure(loss, power, weighted):
    random = np.random.default_rng(0)
    x, e = random.integers(0, 2, 200), random.uniform(0.02, 1, 200)
    y, w = random.gamma(2, 1 + x), random.uniform(1, 3, 200) if weighted else np.ones(200)
    settings = {"loss": loss, "power": 1.3, "nu": 0.5, "stages": 60}
    run = fitted(document_of(settings, x=x, y=y, e=e, **({"w": w} if weighted else {})))
    assert np.exp(run.f0[0]) == approx((w * y).sum() / (w * e).sum(), rel=1e-12)
    rates = np.exp(run.vectors(60).after)
    glm = linear_model.TweedieRegressor(power=power, alpha=0, tol=1e-12, solver="newton-cholesky")
    assert rates == approx(glm.fit(x[:, None], y / e, w * e).predict(x[:, None]), rel=1e-6)
    deviance = metrics.mean_tweedie_deviance(y / e, rates, sample_weight=w * e, power=power)
    assert run.stages[-1].loss == approx(deviance * (w * e).sum() / 2, rel=1e-9)


def with_labels(levels, effect, rows=4000, **settings):
    X, y = friedman(1, rows)
    random = np.random.default_rng(2)
    codes = random.integers(0, levels, rows)
    y = y + effect * random.normal(size=levels)[codes]
    columns = numbered(X) | {"label": [f"L{code}" for code in codes]}
    document = document_of({"holdout": 0.25, **settings}, y=y.tolist(), **columns)
    return assign_role(document, 6, Role.FEATURE)


def change_in_held_out_loss(document):
    without = assign_role(document, 6, Role.IGNORED)
    return fitted(document).stages[-1].held_out_loss / fitted(without).stages[-1].held_out_loss - 1


def test_many_random_labels_cost_little_and_many_useful_ones_are_used():
    assert change_in_held_out_loss(with_labels(1000, 0)) < 0.03
    assert change_in_held_out_loss(with_labels(1000, 0, many_levels="always")) > 0.7
    assert change_in_held_out_loss(with_labels(300, 2)) < -0.4


@pytest.mark.parametrize(("levels", "rows"), [(12, 600), (30, 100)])
def test_few_levels_and_small_tables_keep_the_textbook_splits(levels, rows):
    screened, always = (fitted(with_labels(levels, 0, rows, many_levels=way)) for way in ("screen", "always"))
    assert [stage.loss for stage in screened.stages] == [stage.loss for stage in always.stages]


def test_why_this_split_screens_the_levels_that_the_tree_did():
    document = with_labels(40, 1, 600, stages=30, subsample=0.7)
    weights = document_of(w=np.random.default_rng(0).uniform(1, 4, 600)).table.columns[0]
    table = replace(document.table, columns=(*document.table.columns, replace(weights, id=7)))
    run, verdicts = fitted(assign_role(replace(document, table=table), 7, Role.WEIGHT)), set()
    for stage in run.stages:
        for node in stage.terms[0].tree.nodes:
            if node.split:
                found = candidates(run.vectors(stage.number), node.index)
                assert max(each.gains.max(initial=0) for each in found) == approx(node.split.gain)
                verdicts.add(found[-1].screened)
    assert verdicts == {True, False}
