import re

import numpy as np
import pytest

from gbgui.core.fit.run import Run
from gbgui.document.fitting import prepare
from gbgui.document.rules import leaf_rules, rule_text, split_text, threshold_text
from gbgui.document.table import Column, Kind
from tests.documents import cells, document_of, table_of


def grown(settings=None, **columns):
    prepared = prepare(document_of(settings, **columns))
    run = Run(prepared.problem, prepared.recipe)
    return next(run.grow(1)).terms[0].tree, prepared.columns, run


def rules(settings=None, **columns):
    tree, features, _ = grown(settings, **columns)
    return [rule_text(tree, node, features) for node in tree.leaf_nodes]


def number(text):
    text = text.replace(",", "").replace("−", "-").replace("×10", "e")
    return float(text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))


def test_conditions_on_one_feature_merge():
    assert rules(age=[20, 40, 50], y=[0, 10, 1]) == ["age ≤ 30", "30 < age ≤ 45", "age > 45"]
    assert rules(age=[20, 40], y=[1, 1]) == ["all rows"]


def test_categories_gaps_and_dates_are_put_into_words():
    stump = {"depth": 1}
    assert rules(stump, c=list("abc"), y=[0, 9, 1]) == ["c in {a, c}", "c is b"]
    assert rules(stump, x=[1, 2, None], y=[0, 0, 9]) == ["x is present", "x is missing"]
    assert rules(stump, x=[1, 2, None], y=[0, 9, 0]) == ["x ≤ 1.5 or missing", "x > 1.5"]
    assert rules(stump, d=["2024-01-01", "2024-01-04"], y=[0, 1]) == ["d ≤ 2024-01-02", "d > 2024-01-02"]
    assert rules(stump, c=list("abcdefgh"), y=[0] * 6 + [1, 1])[0] == "c in {a, b, c and 3 more}"
    assert rules(stump, c=list("abcdefg"), y=[0] * 6 + [1]) == ["c is not g", "c is g"]


@pytest.mark.parametrize(
    ("columns", "question"),
    [
        ({"c": list("FMF")}, "c is F"),
        ({"c": ["F", "M", None]}, "c is F or missing"),
        ({"x": [1, None, 2]}, "x is present"),
        ({"x": [-3, 4, -2]}, "x ≤ 1"),
    ],
)
def test_yes_goes_left(columns, question):
    tree, features, _ = grown(y=[0, 9, 0], **columns)
    assert split_text(tree.nodes[0].split, features[0]) == question


def test_a_short_threshold_is_shown_whole():
    column = table_of(x=[0.1, 0.2, 12_340, 12_351]).columns[0]
    assert [threshold_text(column, t) for t in ((0.1 + 0.2) / 2, 12_345.5, 1 / 3)] == [
        "0.15",
        "12,345.5",
        "0.3333",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_shown_threshold_never_misroutes_a_value(seed):
    random = np.random.default_rng(seed)
    centres = random.normal(size=30) * 10.0 ** random.integers(-20, 20, 30)
    near = centres * (1 + 10.0 ** random.integers(-15, -1, 30))
    values = np.unique([*centres, *near, *np.nextafter(centres, np.inf)])
    column = Column(0, "x", Kind.NUMBER, values)
    for low, high in zip(values[:-1].tolist(), values[1:].tolist(), strict=True):
        middle = (low + high) / 2
        assert low <= number(threshold_text(column, middle if middle < high else low)) < high


def holds(condition, row):
    condition = condition.strip("()")
    name = re.search("[uvc]", condition)[0]
    if not row[name] or condition.endswith(("is missing", "is present")):
        return condition.endswith("missing") != bool(row[name])
    condition = condition.removesuffix(" or missing")
    if name == "c":
        return row[name] in re.findall("[A-Z]", condition)
    low, high = re.search(r"(\S+) <|> (\S+)", condition), re.search(r"≤ (\S+)", condition)
    x = float(row[name])
    return (not low or x > number(low[1] or low[2])) and (not high or x <= number(high[1]))


@pytest.mark.parametrize("seed", range(8))
def test_each_row_satisfies_the_rule_of_its_own_leaf_and_no_other(seed):
    random = np.random.default_rng(seed)
    data = {
        "u": random.normal(size=60),
        "v": random.integers(0, 5, 60),
        "c": random.choice(list("ABCDEF"), 60),
    }
    data = {name: [None if random.random() < 0.15 else x for x in xs] for name, xs in data.items()}
    tree, features, run = grown({"depth": 5}, y=random.normal(size=60), **data)
    texts = [rule_text(tree, node, features, None) for node in tree.leaf_nodes]
    assert leaf_rules(tree, features, None) == texts
    table = cells(document_of(**data))
    for index, leaf in enumerate(run.vectors(1).leaf):
        row = {name: entries[index] for name, entries in table.items()}
        assert [j for j, text in enumerate(texts) if all(holds(c, row) for c in text.split(" and "))] == [
            leaf
        ]
