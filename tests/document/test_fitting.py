from dataclasses import asdict, replace

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.core.fit.run import Run
from gbgui.core.losses import Huber
from gbgui.document.document import blank_document
from gbgui.document.edits import DeleteRows
from gbgui.document.fitting import encode_rows, prepare
from gbgui.document.presets import PRESETS
from gbgui.document.settings import DECLARATIONS, Settings
from tests.documents import document_of, table_of


def test_each_row_left_out_is_counted_once():
    document = document_of(
        y=[1, None, 2, 0, 3, 4, 5], w=[1, 0, 0, None, 1, 1, 2], e=[1, 1, 1, 1, 0, 0.5, 0.25], x=range(7)
    )
    prepared = prepare(replace(document, left_out=np.array([0, 1])))
    assert prepared.left_out == {"no target": 1, "left out": 1, "no weight": 2, "no exposure": 1}
    problem = prepared.problem
    assert (problem.rows.tolist(), problem.y.tolist(), problem.weights.tolist()) == ([5, 6], [4, 5], [1, 2])
    assert np.exp(problem.offset) == pytest.approx([0.5, 0.25])
    assert [feature.name for feature in problem.features] == ["x"]


def test_an_exposure_waits_for_a_log_link():
    prepared = prepare(document_of({"loss": "squared"}, y=[1, 2], e=[0, 1]))
    assert (prepared.problem.offset, prepared.left_out, prepared.columns) == (None, {}, ())


@pytest.mark.parametrize(
    ("y", "positive", "expected", "label"),
    [
        (["Yes", "no", None, "Yes"], None, [1, 0, 1], "Yes"),
        (["Yes", "No", None, "Yes"], "No", [0, 1, 0], "No"),
        (["a", "b", None, "c"], "b", [0, 1, 0], "b"),
        ([1, 2, None, 2], "2.0", [0, 1, 1], "2.0"),
        ([1, 0, None, 0], None, [1, 0, 0], None),
    ],
)
def test_the_positive_class_counts_as_one(y, positive, expected, label):
    prepared = prepare(document_of({"loss": "logistic", "positive": positive}, y=y))
    assert (prepared.problem.y.tolist(), prepared.positive) == (expected, label)


@pytest.mark.parametrize(
    ("settings", "columns", "cause"),
    [
        (
            {"loss": "poisson"},
            {"y": [None, 1, -2, -3]},
            r"Row 3 has y = -2 \(the first of 2 such rows\).*0 or more",
        ),
        ({"loss": "gamma"}, {"y": [1, 0]}, "Row 2 has y = 0"),
        ({"loss": "logistic"}, {"y": [1, 2]}, "Row 2 has y = 2.*positive class"),
        ({"loss": "logistic", "positive": None}, {"y": list("abc")}, "3 classes: a, b, c"),
        ({"positive": "z"}, {"y": list("ab")}, "No row has y = z"),
        ({"loss": "squared"}, {"y": list("ab")}, "holds text"),
        ({}, {"y": ["2024-01-01", "2024-01-02"]}, "holds dates"),
        ({}, {"y": [None, 1, 2], "w": [-5, 1, -1]}, "Row 3 has w = -1, but a weight"),
        ({}, {"y": [1, 2], "e": [-1, 1]}, "Row 1 has e = -1, but an exposure"),
        ({}, {"y": [1, 2], "w": list("ab")}, "cannot be the weight"),
        ({}, {"y": [1, None], "w": [0, 1]}, "No row is left"),
        ({}, {"x": [1, 2]}, "no target"),
    ],
)
def test_what_cannot_be_fitted_is_named(settings, columns, cause):
    with pytest.raises(InputError, match=cause):
        prepare(document_of(settings, **columns))


def test_a_blank_table_says_what_to_do():
    with pytest.raises(InputError, match="y, the target, is empty"):
        prepare(blank_document())
    with pytest.raises(InputError, match="no rows"):
        prepare(DeleteRows(np.arange(2)).apply(blank_document(2))[0])


def test_a_loss_gets_its_own_settings():
    assert prepare(document_of({"loss": "huber", "delta": 2.5}, y=[1, 2])).recipe.loss == Huber(2.5)


def test_new_rows_are_matched_by_name_and_label():
    prepared = prepare(document_of(x=[1, 2, 3], c=["b", "c", "d"], y=[1, 2, 3], e=[1, 1, 1]))
    columns, offset = encode_rows(prepared, table_of(e=[1, 0, None], c=["d", "a", None], x=[None] * 3))
    np.testing.assert_equal(columns, [[np.nan] * 3, [2, -1, np.nan]])
    np.testing.assert_equal(offset, [0, -np.inf, np.nan])
    for table, cause in (
        (table_of(x=[1], e=[1]), "no column called c"),
        (table_of(x=[1], c=["b"]), "called e, the exposure"),
        (table_of(x=["a"], c=["b"], e=[1]), "x is a category column"),
        (table_of(x=[1], c=["b"], e=[-1]), "cannot be negative"),
    ):
        with pytest.raises(InputError, match=cause):
            encode_rows(prepared, table)


@pytest.mark.parametrize(
    "bad",
    [
        {"nu": 0},
        {"nu": 1.01},
        {"nu": float("nan")},
        {"nu": "0.1"},
        {"nu": True},
        {"stages": 2.5},
        {"stages": 10_001},
        {"depth": 9},
        {"depth": None},
        {"start": float("inf")},
        {"start": "mean"},
        {"loss": ["squared"]},
        {"exact": 1},
        {"positive": 1},
        {"holdout": 1},
        {"loss": "huber", "step": "newton"},
    ],
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError):
        Settings(**bad)


def test_a_refusal_gives_the_range():
    with pytest.raises(InputError, match="Shrinkage ν must be a number above 0 and at most 1, not 2"):
        Settings(nu=2)
    assert DECLARATIONS["start"].allowed == "best, zero or a number"


def test_presets_follow_their_sources():
    titles = "Friedman", "ESL", "ISLR", "scikit-learn"
    friedman, esl, islr, scikit = (next(p for p in PRESETS if p.title.startswith(t)) for t in titles)
    odd = Settings(loss="huber", step="fixed", start=3.0, subsample=0.5, depth=2)
    assert friedman.applied_to(odd) == Settings(loss="huber", step="line-search", nu=1, depth=2, min_leaf=1)
    assert esl.applied_to(odd) == Settings(
        loss="huber", step="per-leaf", nu=1, depth=None, splits=2, min_leaf=1
    )
    assert islr.applied_to(odd) == Settings(step="fixed", start="zero", depth=None, splits=2, min_leaf=1)
    assert scikit.applied_to(odd) == Settings(loss="huber", step="per-leaf", exact=True, min_leaf=1)
    for preset in PRESETS:
        assert asdict(preset.applied_to(preset.applied_to(odd))) == asdict(preset.applied_to(odd))


def test_the_scikit_learn_preset_gives_its_classifier():
    from sklearn.ensemble import GradientBoostingClassifier

    random = np.random.default_rng(0)
    x = random.permutation(60).astype(float)
    y = np.where(random.random(60) < x / 60, "yes", "no")
    document = document_of(x=x, y=y)
    preset = next(preset for preset in PRESETS if preset.title == "scikit-learn")
    prepared = prepare(replace(document, settings=preset.applied_to(document.settings)))
    run = Run(prepared.problem, prepared.recipe)
    list(run.grow(5))
    theirs = GradientBoostingClassifier(n_estimators=5).fit(x[:, None], y)
    assert run.vectors(5).after == pytest.approx(theirs.decision_function(x[:, None]), abs=1e-9)
