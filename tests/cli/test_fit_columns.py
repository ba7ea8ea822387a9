"""What `fit` makes of a table's columns, and what it says about them."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

from gbgui.cli import main
from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.run import Run
from gbgui.document.fitting import prepare
from gbgui.document.position import Position
from gbgui.formats.saved.document_file import save_document
from tests.documents import document_of

ONE_TREE = ("--target", "y", "--stages", "1", "--nu", "1")
COUNTS = [0, 0, 1, 0, 2, 0] * 10
CLAIMS = {
    "age": [20 + n * 7 % 41 for n in range(60)],
    "years": [0.25 * (1 + n % 4) for n in range(60)],
    "clm": [min(count, 1) for count in COUNTS],
    "cost": [count * (100.5 + n) for n, count in enumerate(COUNTS)],
    "y": COUNTS,
}


def written(path, columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    lines = (",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


@pytest.fixture
def fit(tmp_path, capsys):
    """The source is a document, or the columns of a table."""

    def run(source, *flags, rows=None):
        if isinstance(source, dict):
            path = written(tmp_path / "table.csv", source)
        else:
            save_document(path := tmp_path / "saved.gbgui", source, Position())
        scoring = ("--predict", written(tmp_path / "rows.csv", rows)) if rows else ()
        return main(["fit", str(path), *flags, *scoring]), *capsys.readouterr()

    return run


def test_a_code_is_a_category_unless_typed_as_a_number(fit):
    table = {"CASENUM": range(100, 160), "admit_type_id": [1, 2, 3] * 20, "y": [1, 9, 2] * 20}
    _, output, notes = fit(table, *ONE_TREE, "--splits", "1")
    assert "admit_type_id in {1, 3}" in output and "CASENUM is not a feature (identifier)" in notes
    assert "admit_type_id ≤ 1.5" in fit(table, *ONE_TREE, "--type", "admit_type_id=number")[1]
    output = fit(table, *ONE_TREE, rows={"admit_type_id": [3, 2], "other": [5, 6]})[1]
    assert [float(line.split(",")[1]) for line in output.split()[1:]] == pytest.approx([2, 9])


def test_a_table_with_no_usable_feature_is_refused(fit):
    table = {"Month": [f"m{n}" for n in range(12)], "shop": ["a"] * 12, "y": range(12)}
    status, output, message = fit(table, *ONE_TREE)
    assert (status, output) == (2, "") and "Month (identifier), shop (constant)" in message
    assert [fit(table, *ONE_TREE, "--features", names)[0] for names in ("Month", "")] == [0, 0]


@pytest.mark.parametrize(("flags", "features"), [([], ["age", "years"]), (["--exposure", "years"], ["age"])])
def test_leaks_are_named_and_left_out(fit, flags, features):
    _, output, notes = fit(CLAIMS, *ONE_TREE, "--json", *flags)
    run = json.loads(output)
    assert run["features"] == features
    assert [(leak["feature"], leak["kept"]) for leak in run["leaks"]] == [("clm", False), ("cost", False)]
    assert "clm gives y away" in notes and "cost gives y away" in notes


def test_an_exact_relation_is_named_but_only_a_namesake_is_left_out(fit):
    x = list(range(1, 41))
    table = {"x": x, "log_y": [math.log(2 * each) for each in x], "z": [7 * each % 11 for each in x]}
    _, output, notes = fit(table | {"y": [2 * each for each in x]}, *ONE_TREE, "--json")
    assert json.loads(output)["features"] == ["x", "z"]
    assert "x gives y away" in notes and "log_y gives y away" in notes


def test_a_leak_that_was_named_or_saved_is_kept(fit):
    for source, flags in ((CLAIMS, ["--features", "age,clm"]), (document_of(**CLAIMS), [])):
        _, output, notes = fit(source, *ONE_TREE, "--json", *flags)
        assert "clm" in json.loads(output)["features"] and "It is kept" in notes
    output = fit(document_of(**CLAIMS), "--target", "cost", "--stages", "0", "--json")[1]
    assert json.loads(output)["features"] == ["age", "years"]


def test_predictions_say_whose_probability_they_are(fit):
    table = {"x": [1, 2, 3, 4], "y": ["churned", "churned", "retained", "retained"]}
    _, output, notes = fit(table, *ONE_TREE, rows={"x": [1, 4]})
    header, low, high = output.split()
    assert header == "F,prediction" and float(low.split(",")[1]) < 0.5 < float(high.split(",")[1])
    assert "the probability that y is retained" in notes


def holds(condition, value):
    if value is None:
        return condition["missing"]
    if condition["type"] == "category":
        return value in condition["levels"] or (condition["unseen"] and value not in condition["excluded"])
    low, high = condition["above"], condition["at_most"]
    return condition["present"] and (low is None or value > low) and (high is None or value <= high)


def test_a_condition_has_the_exact_threshold(fit):
    output = fit({"x": [100.123456, 200.789012], "y": [0, 10]}, *ONE_TREE, "--json")[1]
    left, right = (leaf["conditions"][0] for leaf in json.loads(output)["stages"][0]["leaves"])
    assert left["at_most"] == right["above"] == pytest.approx(150.456234, abs=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_the_conditions_alone_reproduce_the_predictions(fit, seed):
    random = np.random.default_rng(seed)

    def table(rows, labels, gaps):
        columns = {
            "u": random.normal(size=rows),
            "v": random.integers(0, 9, rows) / 2,
            "c": random.choice(list(labels), rows),
        }
        return {
            name: [None if random.random() < gaps else x for x in values.tolist()]
            for name, values in columns.items()
        }

    fitted = table(70, "abcdefgh", 0.2 * (seed % 2)) | {"y": random.normal(size=70).tolist()}
    flags, new = ("--target", "y", "--stages", "8", "--depth", "5"), table(300, "abcdefghij", 0.15)
    run = json.loads(fit(fitted, *flags, "--json")[1])
    expected = [float(line.split(",")[0]) for line in fit(fitted, *flags, rows=new)[1].split()[1:]]
    assert len(expected) == 300
    for row, score in enumerate(expected):
        F = run["f0"]
        for stage in run["stages"]:
            (leaf,) = (
                leaf
                for leaf in stage["leaves"]
                if all(holds(each, new[each["feature"]][row]) for each in leaf["conditions"])
            )
            F += leaf["update"]
        assert score == F


def test_right_to_left_names_are_isolated_in_text_but_not_in_data(fit):
    table = {"عمر": [-4, -3, -2, -1, 3, 4], "y": [1, 1, 5, 5, 9, 9]}
    assert "−2.5 < \u2068عمر\u2069 ≤ 1" in fit(table, *ONE_TREE)[1]
    run = json.loads(fit(table, *ONE_TREE, "--json")[1])
    assert run["features"] == [run["stages"][0]["leaves"][0]["conditions"][0]["feature"]] == ["عمر"]
    labels = {"größe": ["אב", "גד", "é"], "y": [1, 1, 9]}
    assert "größe in {\u2068אב\u2069, \u2068גד\u2069}" in fit(labels, *ONE_TREE)[1]


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ([], "is used in place of the leaf's mean, −3"),
        (["--depth", "2"], "is not used: the tree has changed"),
        (["--stages", "0"], "is not used: the run ends at stage 0"),
        (["--step", "per-leaf"], "is not used: the per-leaf step"),
    ],
)
def test_a_changed_leaf_value_is_reported(fit, flags, told):
    document = document_of({"depth": 1, "stages": 1}, x=[1, 2, 3, 4], y=[1, 3, 7, 9])
    prepared = prepare(document)
    tree = next(Run(prepared.problem, prepared.recipe).grow(1)).terms[0].tree
    edited = replace(document, leaf_edits=(LeafOverride(1, tree.signature, 0, 7.0),))
    _, output, notes = fit(edited, "--json", *flags)
    assert f"Stage 1, R₁: h = 7, changed by hand, {told}" in notes
    assert json.loads(output)["changed_leaves"] == [{"stage": 1, "leaf": 0, "h": 7, "used": not flags}]
