import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier

from gbgui.cli import main
from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.run import Run
from gbgui.document.fitting import prepare
from gbgui.document.position import Position
from gbgui.formats.saved.document_file import save_document
from tests.documents import document_of
from tests.driving import example

X = np.random.default_rng(0).normal(size=(60, 2)).round(3)
LABELS = np.array(["b, c", "a", "=d"])[(X[:, 0] > 0) * 1 + (X.sum(axis=1) > 0.7)]
# Uneven weights leave no splits of equal gain, between which scikit-learn would choose at random.
W = np.random.default_rng(1).uniform(1, 2, 60).round(3)
FLAGS = "--target", "y", "--weight", "w", "--stages", "4", "--depth", "1", "--min-leaf", "1"


@pytest.fixture
def fit(tmp_path, capsys):
    path = tmp_path / "table.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("u", "v", "w", "y"), *zip(*X.T, W, LABELS, strict=True)])

    def run(*flags, file=path):
        assert main(["fit", str(file), *map(str, flags)]) == 0
        return capsys.readouterr()

    run.path = path
    return run


def test_predictions_are_scikit_learns(fit):
    header, *rows = csv.reader(fit(*FLAGS, "--predict", fit.path).out.splitlines())
    theirs = GradientBoostingClassifier(n_estimators=4, max_depth=1).fit(X, LABELS, W)
    assert header == [*(f"{symbol}:{name}" for symbol in "Fp" for name in theirs.classes_), "prediction"]
    numbers = np.array([row[:-1] for row in rows], float)
    assert numbers == pytest.approx(np.hstack((theirs.decision_function(X), theirs.predict_proba(X))))
    assert [row[-1] for row in rows] == [name.replace("=", "'=") for name in theirs.predict(X)]


def test_the_json_alone_gives_every_classs_score(fit):
    run = json.loads(fit(*FLAGS, "--json").out)
    scores = dict(zip(run["classes"], run["f0"], strict=True))
    for leaf in (leaf for stage in run["stages"] for leaf in stage["leaves"]):
        [condition] = leaf["conditions"]
        x, low, high = X[0, "uv".index(condition["feature"])], condition["above"], condition["at_most"]
        scores[leaf["class"]] += leaf["update"] * ((low is None or x > low) and (high is None or x <= high))
    first = next(csv.DictReader(fit(*FLAGS, "--predict", fit.path).out.splitlines()))
    assert scores == pytest.approx({name: float(first[f"F:{name}"]) for name in run["classes"]})


def test_one_class_against_the_rest_has_one_score(fit):
    run = json.loads(fit(*FLAGS, "--positive", "a", "--json").out)
    assert run["f0"] == pytest.approx(np.log(W[LABELS == "a"].sum() / W[LABELS != "a"].sum()))
    assert "classes" not in run and "class" not in run["stages"][0]["leaves"][0]


def test_a_document_saved_against_the_rest_stays_so(fit, tmp_path):
    document = document_of({"loss": "logistic", "positive": "b", "stages": 1}, x=range(6), y="aabbcc")
    save_document(tmp_path / "rest.gbgui", document, Position())
    assert json.loads(fit("--json", file=tmp_path / "rest.gbgui").out)["f0"] == pytest.approx(np.log(2 / 4))


def test_the_text_names_each_tree_and_a_changed_leaf(fit, tmp_path):
    document = example("Eight fruits")
    document = replace(document, settings=replace(document.settings, step="fixed", stages=1))
    prepared = prepare(document)
    tree = next(Run(prepared.problem, prepared.recipe).grow(1)).terms[1].tree
    edited = replace(document, leaf_edits=(LeafOverride(1, tree.signature, 0, 2.0, 1),))
    save_document(tmp_path / "fruits.gbgui", edited, Position())
    text, notes = fit(file=tmp_path / "fruits.gbgui")
    assert "  apple: F₀ ≈ 0.462098\n" in text
    assert text.split(" Class lemon\n")[1].splitlines()[1].split()[:5] == ["R₁", "2", "2", "1", "1"]
    assert "Stage 1, lemon, R₁: h = 2, changed by hand, is used in place of the leaf's mean, 0.75." in notes
