"""What a model's file does not record: where it began, and what its classes and target were."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.optimize import minimize_scalar
from sklearn import metrics

import gbgui

pytestmark = pytest.mark.filterwarnings("ignore::gbgui.Note")
FEATURES = ["age", "power"]


@pytest.fixture(scope="module")
def policies():
    dice, count = np.random.default_rng(0), 2000
    frame = pd.DataFrame({"age": dice.integers(18, 80, count), "power": dice.integers(1, 9, count)})
    frame["years"] = dice.integers(1, 9, count) / 8
    frame["claims"] = dice.poisson(frame.years * np.exp(-2.5 + frame.power / 4 - (frame.age > 30) / 2))
    frame["claimed"] = np.where(frame.claims > 0, "Claim", "No claim")
    frame["any"], frame["band"] = (frame.claims > 0).astype(int), np.minimum(frame.claims, 2)
    frame["test"] = np.arange(count) % 4 == 0
    return frame


def trained(library, rows, y, objective, offset=None, weight=None, **options):
    if library == "lightgbm":
        data = lightgbm.Dataset(rows[FEATURES], y, init_score=offset, weight=weight)
        usual = {"objective": objective, "num_leaves": 6, "verbose": -1, "num_threads": 1}
        return lightgbm.train(usual | options, data, 4)
    objective = {"poisson": "count:poisson", "tweedie": "reg:tweedie", "binary": "binary:logistic"}[objective]
    data = xgboost.DMatrix(rows[FEATURES], y, base_margin=offset, weight=weight, nthread=1)
    return xgboost.train({"objective": objective, "max_depth": 2, "nthread": 1} | options, data, 4)


def margins(model, rows, offset=None):
    if isinstance(model, lightgbm.Booster):
        return model.predict(rows[FEATURES], raw_score=True) + (0 if offset is None else np.array(offset))
    return model.predict(xgboost.DMatrix(rows[FEATURES], base_margin=offset), output_margin=True)


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
@pytest.mark.parametrize("objective", ["poisson", "tweedie"])
@pytest.mark.parametrize("base", ["none", "training rows", "all rows"])
def test_an_offset_with_a_mean_rate_in_it_is_found(policies, tmp_path, library, objective, base):
    rows = policies[~policies.test]
    some = policies if base == "all rows" else rows
    rate = 1 if base == "none" else some.claims.sum() / some.years.sum()
    model = trained(library, rows, rows.claims, objective, np.log(rate * rows.years))
    run = gbgui.fit(policies, model=model, target="claims", exposure="years", holdout_where="test=True")
    wanted = np.exp(margins(model, policies, np.log(rate * policies.years)))
    np.testing.assert_allclose(run.predict(policies), wanted, rtol=1e-5)
    run.save(tmp_path / "saved.gbgui")
    assert gbgui.fit(tmp_path / "saved.gbgui").f0 == run.f0


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_new_rows_cannot_give_the_base_rate_so_it_is_asked_for(policies, library):
    rows, new = policies[~policies.test], policies[policies.test]
    roles = {"target": "claims", "exposure": "years"}
    assert (
        gbgui.fit(new, model=trained(library, rows, rows.claims, "poisson", np.log(rows.years)), **roles).f0
        == 0
    )
    model = trained(library, rows, rows.claims, "poisson", np.log(0.2 * rows.years))
    with pytest.raises(gbgui.InputError, match="base_rate="):
        gbgui.fit(new, model=model, **roles)
    wanted = np.exp(margins(model, new, np.log(0.2 * new.years)))
    np.testing.assert_allclose(gbgui.fit(new, model=model, base_rate=0.2, **roles).predict(new), wanted, 1e-5)
    with pytest.raises(gbgui.InputError, match="needs an exposure="):
        gbgui.fit(new, model=model, target="claims", base_rate=0.2)


def test_a_model_of_rates_is_not_given_an_offset_beside_new_rows(policies):
    rows, new = policies[~policies.test], policies[policies.test]
    model = trained("xgboost", rows, rows.claims / rows.years, "poisson", weight=rows.years)
    assert not any(
        "offset" in note for note in gbgui.fit(rows, model=model, target="claims", exposure="years").notes
    )
    with pytest.raises(gbgui.InputError, match="exposure_as='weight'"):
        gbgui.fit(new, model=model, target="claims", exposure="years")
    run = gbgui.fit(new, model=model, target="claims", exposure="years", exposure_as="weight")
    np.testing.assert_allclose(run.scores(new), margins(model, new), atol=1e-5)


BAGGED = {"bagging_fraction": 0.6, "bagging_freq": 1}


@pytest.mark.parametrize(
    ("target", "objective", "options", "start"),
    [
        ("any", "binary", {"scale_pos_weight": 8}, lambda y: np.log(y.mean() / (1 - y.mean()))),
        ("any", "binary", {"is_unbalance": True}, lambda y: np.log(y.mean() / (1 - y.mean()))),
        ("any", "binary", BAGGED, lambda y: np.log(y.mean() / (1 - y.mean()))),
        ("claims", "regression", BAGGED, np.mean),
        ("claims", "poisson", BAGGED, lambda y: np.log(y.mean())),
        ("band", "multiclass", BAGGED | {"num_class": 3}, lambda y: np.log(np.bincount(y) / len(y))),
    ],
)
def test_lightgbm_starts_from_the_mean_of_all_its_rows(policies, target, objective, options, start):
    model = trained("lightgbm", policies, policies[target], objective, **options)
    run = gbgui.fit(policies, model=model, target=target)
    np.testing.assert_allclose(run.f0, start(policies[target]), rtol=1e-9)
    np.testing.assert_allclose(run.scores(policies), margins(model, policies), atol=1e-12)


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_class_weights_count_in_the_steps_but_not_in_the_metrics(policies, library):
    rows, new = policies[~policies.test], policies[policies.test]
    model = trained(library, rows, rows["any"], "binary", scale_pos_weight=8)
    run = gbgui.fit(policies, model=model, target="any", holdout_where="test=True")
    for name, scale, some in (("training", "best_scale", rows), ("held_out", "held_out_best_scale", new)):
        y, F, before = some["any"].to_numpy(), margins(model, some), run.scores(some, at=3)
        assert run.metrics()[name].log_loss == pytest.approx(metrics.log_loss(y, 1 / (1 + np.exp(-F))), 1e-5)
        assert run.metrics()[name].accuracy == pytest.approx(metrics.accuracy_score(y, F > 0))
        least = minimize_scalar(
            lambda t, y, a, h: (1 + 7 * y) @ np.logaddexp(0, (1 - 2 * y) * (a + t * h)),
            args=(y, before, F - before),
        )
        assert run.stages[scale][4] == pytest.approx(least.x, 1e-3)


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_a_probability_is_never_named_after_the_wrong_class(policies, library):
    model = trained(library, policies, policies["any"], "binary")
    for target, positive in (("claimed", "No claim"), ("any", 0)):
        with pytest.raises(gbgui.InputError, match="uphill"):
            gbgui.fit(policies, model=model, target=target, positive=positive)
    assert (
        gbgui.fit(policies, model=model, target="claimed", positive="Claim").settings["positive"] == "Claim"
    )
    with pytest.raises(gbgui.InputError, match="uphill"):
        gbgui.fit(policies, model=trained(library, policies, 1 - policies["any"], "binary"), target="claimed")


def test_a_model_of_a_logarithm_is_pointed_out(policies):
    model = trained("lightgbm", policies, np.log(100 * policies.age), "regression")
    frame = policies.assign(price=100 * policies.age, log=np.log(100 * policies.age))
    assert "outside the range of price" in gbgui.fit(frame, model=model, target="price").notes[0]
    assert not gbgui.fit(frame, model=model, target="log").notes


def test_a_model_or_json_in_place_of_the_table_is_named(policies, tmp_path):
    for library, name in (("lightgbm", "model.txt"), ("xgboost", "model.json"), ("xgboost", "model.ubj")):
        trained(library, policies, policies["any"], "binary").save_model(tmp_path / name)
        with pytest.raises(gbgui.InputError, match="trained model"):
            gbgui.fit(tmp_path / name, target="any")
    for layout in ({}, {"orient": "records"}, {"orient": "records", "lines": True}):
        policies.head().to_json(tmp_path / "rows.json", **layout)
        with pytest.raises(gbgui.InputError, match="JSON"):
            gbgui.fit(tmp_path / "rows.json", target="any")


@pytest.mark.parametrize("kind", [bool, int, "category"])
@pytest.mark.parametrize("positive", [False, 0, True, 1])
def test_false_is_0_and_true_is_1(kind, positive):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": pd.Series([0, 1, 1, 1]).astype(kind)})
    run = gbgui.fit(frame, target="y", features=["x"], positive=positive, stages=0)
    assert run.f0 == pytest.approx(np.log(3 if positive else 1 / 3))
