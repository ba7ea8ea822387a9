import numpy as np
import pytest

from gbgui.document.document import new_document
from gbgui.document.leaks import find_leaks
from gbgui.document.table import Column, Kind, Table
from gbgui.document.usable import why_not_a_feature
from gbgui.formats.examples import EXAMPLES
from tests.documents import document_of


def leaks(y, x):
    """The reason that x is a leak, beside a column of noise, which must never be one."""
    noise = np.random.default_rng(9).normal(size=len(y)).tolist()
    y, x = ([None if v != v else v for v in np.asarray(each).tolist()] for each in (y, x))
    found = find_leaks(document_of(noise=noise, x=x, y=y))
    assert [leak.column.name for leak in found] in ([], ["x"])
    return found[0].reason if found else None


@pytest.fixture(params=[60, 6000])
def random(request):
    random = np.random.default_rng(request.param)
    return random, request.param


def test_a_count_its_indicator_and_its_cost_give_each_other_away(random):
    random, n = random
    count = random.poisson(0.5, n)
    cost, any_claim = count * random.gamma(2, 500, n), (count > 0).astype(int)
    for x in (any_claim, cost, count / random.uniform(0.1, 1, n)):
        assert leaks(count, x) == "is 0 exactly where y is 0"
    assert leaks(cost, count) == leaks(cost, any_claim) == "is 0 exactly where y is 0"
    assert leaks(count, np.where(count, cost, np.nan)) == "is empty exactly where y is 0"
    assert leaks(count, np.where(count, "Yes", "No")) == "is No exactly where y is 0"
    assert leaks(any_claim, cost) == "tells the classes of y apart"


def test_a_cost_is_a_leak_though_some_claims_cost_nothing():
    random = np.random.default_rng(0)
    count = random.poisson(0.1, 8000)
    cost = count * random.gamma(2, 500, 8000) * (random.random(8000) > 0.2)
    assert leaks(count, cost) and leaks(cost, count)


def test_a_copy_on_another_scale_is_a_leak(random):
    random, n = random
    y = random.lognormal(5, 1, n).round(2)
    for x in (y, np.log(y), np.log(y).round(1), 1.2 * y + 3, y.argsort().argsort()):
        assert leaks(y, x) == "rises whenever y rises"
    assert leaks(y, 1 / y) == "falls whenever y rises"
    bands = np.digitize(y, np.quantile(y, [0.3, 0.6]))
    assert leaks(y, bands) == leaks(y, np.array(["low", "mid", "high"])[bands]) == "is y cut into bands"


def test_a_rounded_copy_of_a_skewed_amount_is_a_leak():
    y = np.random.default_rng(0).lognormal(8, 1.2, 3000).round()
    assert leaks(y, (y / 1000).round()) == leaks(y, (y / 100).round()) == "rises whenever y rises"
    assert leaks(y, -y.round(-3)) == "falls whenever y rises"


def test_a_class_under_other_labels_is_a_leak(random):
    random, n = random
    codes = random.integers(0, 6, n)
    y = np.array(list("abc"))[codes % 3]
    for x in (np.array(list("qpr"))[codes % 3], np.array([5, 1, 3])[codes % 3]):
        assert leaks(y, x) == "is y under other labels"
    assert leaks(y, np.array(list("uvwxyz"))[codes]) == "tells the classes of y apart"


def test_a_few_slips_do_not_hide_a_copy():
    random = np.random.default_rng(1)
    y = random.normal(size=2000)
    x, classes = np.exp(y), np.where(y > 0, "a", "b")
    x[:8], copy = x[8:16], np.where(y > 0, "p", "q")
    copy[:8] = "p"
    assert leaks(y, x) and leaks(classes, copy)


def test_a_strong_feature_is_no_leak(random):
    random, n = random
    x, noise, group = random.uniform(0, 10, n), random.normal(size=n), random.integers(0, 3, n)
    assert leaks(2 * x + 0.4 * noise, x) is None
    assert leaks(np.sin(x), x) is leaks(x % 2, x) is leaks(np.digitize(x, [3, 6]) + 1, x) is None
    assert leaks(100 * group + noise, np.array(list("abc"))[group]) is None
    assert leaks(np.where(x + noise > 5, "yes", "no"), x) is None
    assert leaks(np.where(group == 0, x, 0), np.where(group == 1, x, 0)) is None


def test_the_order_of_the_file_is_no_relation():
    assert leaks(["a"] * 50 + ["b"] * 50, [1] * 99 + [2]) is None


def test_an_exercise_is_left_alone():
    assert leaks(2 * np.arange(29), np.arange(29)) is None
    x = list(range(100))
    assert find_leaks(document_of(x=x, y=x)) == find_leaks(document_of(x=x, z=x, y=x)) == []


def test_a_rare_class_is_found_in_a_large_table():
    random, n = np.random.default_rng(2), 300_000
    y, noise = np.zeros(n), random.normal(size=n)
    y[random.choice(n, 40, replace=False)] = 1
    values = {"score": noise + 20 * y, "paid": y * noise, "strong": noise + 3 * y, "y": y}
    columns = tuple(Column(id, name, Kind.NUMBER, v) for id, (name, v) in enumerate(values.items()))
    found = find_leaks(new_document(Table(columns, np.arange(n)), 3))
    assert [leak.column.name for leak in found] == ["score", "paid"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_no_target_of_an_example_has_a_leak(example):
    table = example.load().table
    targets = [column.id for column in table.columns if why_not_a_feature(column) is None]
    assert [leak for target in targets for leak in find_leaks(new_document(table, target))] == []
