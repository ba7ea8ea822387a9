import io
import json

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor

import gbgui
from gbgui.cli import main
from gbgui.formats.saved.document_file import load_document

pytestmark = pytest.mark.filterwarnings("ignore::gbgui.Note")
FEATURES = ["age", "area", "urban", "start"]


def fit(frame, **keywords):
    return gbgui.fit(frame, **{"target": "price", "features": FEATURES, "stages": 6} | keywords)


@pytest.mark.parametrize(
    "keywords",
    [
        {"target": "price", "nu": 0.9, "min_leaf": 2},
        {"target": "claims", "exposure": "years"},
        {"target": "grade", "loss": "softmax"},
        {"target": "grade", "positive": 2},
    ],
)
def test_the_numbers_are_those_of_the_command_line(frame, keywords, tmp_path, capsys):
    keywords = {"features": "age,area,urban,start", "stages": 6, "holdout": 0.3} | keywords
    frame.to_csv(path := tmp_path / "rows.csv", index=False)

    def printed(*more):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in keywords.items()]
        assert main(["fit", str(path), *flags, *map(str, more)]) == 0
        return io.StringIO(capsys.readouterr().out)

    run, record = gbgui.fit(frame, **keywords), json.load(printed("--json"))
    stages = pd.DataFrame(record["stages"], range(1, 7)).drop(columns="leaves").astype({"gamma": float})
    assert_frame_equal(run.stages, stages, check_names=False)
    assert run.metrics().to_dict() == {rows: pytest.approx(each) for rows, each in record["metrics"].items()}
    assert (run.settings, run.best_stage) == (record["settings"], record["best_stage"])
    assert run.influence.to_dict() == pytest.approx(record["influence"])
    assert run.f0 == pytest.approx(record["f0"])
    for at in (2, "best"):
        scored = pd.read_csv(printed("--predict", path, "--at", at))
        assert run.scores(frame, at) == pytest.approx(scored.filter(regex="^F").squeeze().to_numpy())
        assert run.predict(path, at).to_numpy() == pytest.approx(scored.prediction.to_numpy())
        explained = pd.read_csv(printed("--explain", path, "--at", at))
        assert_frame_equal(run.explain(frame, at).reset_index(drop=True), explained, check_dtype=False)
    if run.classes:
        assert run.probabilities(frame, "best").to_numpy() == pytest.approx(
            scored.filter(like="p:").to_numpy()
        )


def test_it_agrees_with_scikit_learn_on_columns_named_by_numbers():
    X = np.random.default_rng(1).normal(size=(60, 3))
    theirs = GradientBoostingRegressor(n_estimators=5, max_depth=2).fit(X[:, :2], X[:, 2])
    run = gbgui.fit(pd.DataFrame(X), target=2, features=[0, 1], stages=np.int64(5), depth=2)
    assert run.scores(pd.DataFrame(X)) == pytest.approx(theirs.predict(X[:, :2]))


def test_new_rows_are_matched_by_name_and_label_and_keep_their_index(frame):
    before, run = frame.copy(), fit(frame, stages=20)
    expected = run.predict(frame)
    rows = frame.iloc[::-3, ::-1].astype({"age": float, "urban": "boolean"})
    for area in (rows.area.cat.reorder_categories(["east", "north", "south"]), rows.area.astype(str)):
        assert_series_equal(run.predict(rows.assign(area=area)), expected[rows.index])
    assert run.explain(rows).index.equals(rows.index)
    for place in (0, 9):
        assert_series_equal(run.predict(frame.iloc[place]), expected.iloc[[place]])
    assert_frame_equal(frame, before)


def test_classes_come_back_as_the_frame_holds_them(frame):
    run = fit(frame, target="grade", stages=30)
    assert run.classes == [1, 2, 3]
    assert (run.predict(frame) == frame.grade).mean() > 0.7
    assert run.explain(frame.head(2))["class"].tolist() == [1, 2, 3] * 2


def test_only_predictions_need_the_exposure(frame):
    run, rows = fit(frame, target="claims", exposure="years"), frame[FEATURES]
    assert run.predict(frame).to_numpy() == pytest.approx(np.exp(run.scores(rows)) * frame.years.to_numpy())
    with pytest.raises(gbgui.InputError, match="years, the exposure"):
        run.predict(rows)


def test_a_mask_is_aligned_by_index_and_is_saved(frame, tmp_path):
    expected = fit(frame, holdout_where="urban=True", features=["age", "area"]).stages
    mask = frame.urban
    for same in (mask.sort_index(), mask.to_numpy(), mask.tolist(), mask.astype("boolean").where(mask)):
        run = fit(frame, holdout_where=same, features=["age", "area"])
        assert_frame_equal(run.stages, expected)
    run.save(path := tmp_path / "run.gbgui", at=3)
    assert_frame_equal(gbgui.fit(path).stages, expected)
    assert load_document(path)[1].stage == 3


@pytest.mark.parametrize(
    "model",
    [
        xgboost.XGBRegressor(n_estimators=4, enable_categorical=True, n_jobs=1),
        lightgbm.LGBMRegressor(n_estimators=4, verbose=-1, n_jobs=1),
        HistGradientBoostingRegressor(max_iter=4, categorical_features="from_dtype"),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_live_model_gives_its_own_predictions(frame, model, tmp_path):
    X, test = frame[["age", "area", "urban"]].astype({"age": float}), frame.years > 0.8
    model.fit(X[~test], frame.price[~test])
    run = gbgui.fit(frame, target="price", model=model, holdout_where=test)
    run.save(path := tmp_path / "model.gbgui")
    for each in (run, gbgui.fit(path)):
        assert each.scores(X) == pytest.approx(model.predict(X), rel=1e-6)


def test_notes_are_warnings_at_the_callers_line_every_time(frame):
    rows = frame[["age", "area", "price"]].assign(price_in_cents=frame.price * 100)
    rows.iloc[0, 2] = np.nan
    with pytest.warns(gbgui.Note) as caught:
        run = gbgui.fit(rows, target="price", stages=2)
        run.predict(rows.assign(area="west"))
    leak, left_out, unseen = (str(each.message) for each in caught)
    assert "cents" in leak and "Name it in features= to use it" in leak
    assert left_out == "1 row not fitted: no target." and "“west”" in unseen
    assert run.notes == [leak, left_out] and run.features == ["age", "area"]
    assert {each.filename for each in caught} == {__file__}


def test_the_summary_is_short_and_keeps_names_as_text(frame):
    name = "<img src=x>&amp;"
    run = fit(frame.rename(columns={"price": name, "age": "<b>"}), target=name, features=["<b>"], holdout=0.2)
    assert repr(run).startswith(f"gbgui run: {name} from 1 feature\n120 rows and 30 held out, 6 stages")
    assert len(repr(run).splitlines()) < 12
    html = run._repr_html_()
    assert "&lt;img src=x&gt;&amp;amp;" in html and "&lt;b&gt; 100%" in html and "<img" not in html


def test_a_run_of_no_stages(frame):
    run = fit(frame, stages=0)
    assert run.stages.empty and "0 stages" in repr(run)
    assert run.scores(frame) == pytest.approx(frame.price.mean())
