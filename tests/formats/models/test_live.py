"""Fresh models against their own libraries, on rows with gaps, new labels and values on a threshold."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble

from gbgui.core.errors import InputError
from gbgui.core.fit.curves import loss_along
from gbgui.document.explaining import explanation_table
from gbgui.document.fitting import encode_rows, input_table
from gbgui.document.model_covers import Verdict
from gbgui.document.model_opening import open_model
from gbgui.document.rules import split_text
from gbgui.formats.models import model_from_object
from gbgui.formats.tables import ReadOptions, read_table
from tests.trained_models import replayed, table_of, with_roles

LEVELS = ["west", "north", "south east", "Åland"]


def rows(seed, count=400, gaps=True):
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "car age": dice.normal(size=count).round(3),
            "area": pd.Categorical(dice.choice(LEVELS[:3], count), LEVELS[:3]),
            "band": pd.Categorical(dice.choice([10, 20, 30], count), [30, 10, 20], ordered=True),
            "size": dice.integers(-2, 3, count).astype(float),
        }
    )
    y = frame["car age"] + (frame.area == "north") * 2 + frame.band.cat.codes + (frame["size"] == 0)
    y += dice.normal(size=count) / 3
    for name in ("car age", "area") if gaps else ():
        frame.loc[dice.random(count) < 0.1, name] = np.nan
    return frame, y


def targets(y):
    return {"number": y, "two": (y > 2).astype(int), "three": np.digitize(y, [1, 3])}


def check(tmp_path, model, frame, y, margins, gaps=True, shapley=None):
    """Gives the replay, once it has matched the library on new rows: in F, and in any Shapley values."""
    frame.assign(y=y).to_csv(tmp_path / "rows.csv", index=False)
    document, covers = open_model(
        with_roles(table_of(tmp_path / "rows.csv"), target="y"), model_from_object(model), "model"
    )
    assert covers.verdict is Verdict.AGREES
    prepared, run = replayed(document)
    new = rows(1, 600, gaps)[0][frame.columns]
    cuts = run.ensemble().thresholds(0)
    cuts = cuts[np.abs(cuts) < 1e30][:100]
    near = [np.nextafter(cuts.astype(np.float32), np.float32(side)) for side in (-9, 9)]
    probes = np.concatenate([cuts, np.nextafter(cuts, -9), np.nextafter(cuts, 9), *near])
    new.loc[: len(probes) - 1, "car age"] = probes
    written = new.copy()
    if gaps:
        new.loc[::7, "size"] = written.loc[::7, "size"] = np.nan
        written["area"] = written.area.cat.add_categories(LEVELS[3])
        written.loc[::5, "area"] = LEVELS[3]
    written.to_csv(tmp_path / "new.csv", index=False)
    table = read_table(tmp_path / "new.csv", ReadOptions(), like=input_table(document)).table
    if gaps:
        new.loc[::5, "area"] = np.nan
    columns = encode_rows(prepared, table)[0]
    wanted = np.reshape(margins(new, written), (len(new), -1)).T
    np.testing.assert_allclose(run.ensemble().scores(columns), wanted, rtol=0, atol=2e-5)
    if shapley:
        found = {
            each.name: each.values
            for each in explanation_table(prepared, run.ensemble(), columns, len(new)).columns
        }
        # A line for each row and class, with the base last.
        theirs = np.reshape(shapley(new, written), (-1, len(columns) + 1)).T
        np.testing.assert_allclose([found[name] for name in (*frame, "base")], theirs, rtol=0, atol=2e-6)
    for term in run.ensemble().terms():
        np.testing.assert_array_equal(term.tree.walk(np.array(columns)), term.tree.route(columns))
    return prepared, run


@pytest.mark.parametrize("target", ["number", "two", "three"])
@pytest.mark.parametrize("options", [{}, {"missing": 0}, {"num_parallel_tree": 2}])
def test_xgboost(tmp_path, target, options):
    frame, y = rows(0)
    kind = xgboost.XGBRegressor if target == "number" else xgboost.XGBClassifier
    model = kind(n_estimators=4, learning_rate=0.4, enable_categorical=True, n_jobs=1, **options)
    model.fit(frame, y := targets(y)[target])

    def shapley(new, _):
        matrix = xgboost.DMatrix(new, missing=model.missing, enable_categorical=True, nthread=1)
        return model.get_booster().predict(matrix, pred_contribs=True)

    _, run = check(
        tmp_path, model, frame, y, lambda new, _: model.predict(new, output_margin=True), shapley=shapley
    )
    assert run.recipe.nu == 0.4
    curve, stage = loss_along(run.vectors(2)), run.stages[1]
    assert curve(np.array([0.4]))[0] == pytest.approx(stage.loss)


@pytest.mark.parametrize("target", ["number", "two", "three"])
@pytest.mark.parametrize("options", [{}, {"zero_as_missing": True}, {"use_missing": False}])
def test_lightgbm(tmp_path, target, options):
    frame, y = rows(0)
    kind = lightgbm.LGBMRegressor if target == "number" else lightgbm.LGBMClassifier
    model = kind(n_estimators=4, min_child_samples=5, n_jobs=1, verbose=-1, **options)
    model.fit(frame, y := targets(y)[target])
    _, run = check(
        tmp_path,
        model,
        frame,
        y,
        lambda _, new: model.predict(new, raw_score=True),
        shapley=lambda _, new: model.predict(new, pred_contrib=True),
    )
    if target == "number":
        assert run.f0[0] == pytest.approx(y.mean(), rel=1e-6)


@pytest.mark.parametrize("target", ["number", "two", "three"])
def test_scikit_learn(tmp_path, target):
    frame, y = rows(0)
    y, kind = targets(y)[target], "Regressor" if target == "number" else "Classifier"
    binned = getattr(ensemble, f"HistGradientBoosting{kind}")(max_iter=4).fit(frame, y)
    check(
        tmp_path, binned, frame, y, lambda _, new: getattr(binned, "decision_function", binned.predict)(new)
    )

    frame = rows(0, gaps=False)[0][["car age", "area", "size"]]
    exact = getattr(ensemble, f"GradientBoosting{kind}")(n_estimators=4).fit(pd.get_dummies(frame), y)
    margins = getattr(exact, "decision_function", exact.predict)
    check(tmp_path, exact, frame, y, lambda new, _: margins(pd.get_dummies(new)), gaps=False)


def test_one_hot_features_become_questions_about_labels(tmp_path):
    frame, y = rows(0)

    def encoded(some):
        return pd.get_dummies(some, dummy_na=True, dtype=float)

    model = xgboost.XGBRegressor(n_estimators=4, n_jobs=1).fit(encoded(frame), y)

    def margins(new, written):
        return model.predict(encoded(written)[encoded(new).columns])

    prepared, run = check(tmp_path, model, frame, y, margins)
    splits = [node.split for node in run.stages[0].terms[0].tree.nodes if node.split]
    texts = {split_text(split, prepared.columns[split.feature]) for split in splits}
    assert "area in {south east, west} or missing" in texts
    assert all("≤" not in text for text in texts) and any(text.startswith("car age < ") for text in texts)


def test_a_thousand_leaves_and_the_rows_in_each(tmp_path):
    frame, y = rows(0, 4000)
    model = lightgbm.LGBMRegressor(
        n_estimators=2, num_leaves=1000, min_child_samples=1, max_bin=2000, n_jobs=1, verbose=-1
    )
    _, run = check(tmp_path, model.fit(frame, y), frame, y, lambda _, new: model.predict(new))
    term = run.stages[1].terms[0]
    assert term.tree.leaf_count == 1000
    np.testing.assert_array_equal(term.tree.rows, term.tree.cover)
    # With no penalty, a leaf is its rows' mean residual, so the library's step is the line search's.
    assert pytest.approx(1, rel=1e-6) == term.A / term.B


def test_a_booster_from_a_file_does_not_claim_the_default_rate():
    frame, y = rows(0)
    data = xgboost.DMatrix(frame, y, enable_categorical=True)
    for rate, known in ((0.05, None), (0.3, 0.3)):
        loaded = xgboost.Booster(model_file=xgboost.train({"eta": rate, "nthread": 1}, data, 2).save_raw())
        assert model_from_object(loaded).rate == known


@pytest.mark.parametrize(
    "model", [xgboost.XGBRegressor(), lightgbm.LGBMRegressor(), ensemble.GradientBoostingRegressor(), "text"]
)
def test_what_is_not_a_trained_model_is_refused(model):
    with pytest.raises(InputError, match="not a trained"):
        model_from_object(model)
