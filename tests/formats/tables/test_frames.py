from datetime import date, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from gbgui.core.errors import InputError
from gbgui.document.document import new_document
from gbgui.document.position import Position
from gbgui.document.table import Kind
from gbgui.document.values import cell_text
from gbgui.formats.saved.document_file import load_document, save_document
from gbgui.formats.tables import Question, ReadOptions, read_frame

ZURICH = pd.to_datetime(["2021-05-18 02:00", None]).tz_localize("Europe/Zurich")


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (pd.array([1, None], "Int8"), "number", [1, None]),
        (pd.array([0.1 + 0.2, None], "Float64"), "number", [0.1 + 0.2, None]),
        (np.array([0.1, 2], np.float32), "number", [float(np.float32(0.1)), 2]),
        (pd.arrays.SparseArray([0, 3]), "number", [0, 3]),
        ([-999, -999, 1, 2, 3], "number", [-999, -999, 1, 2, 3]),
        ([2**62 + 1, 2**62 + 2], "category", [str(2**62 + 1), str(2**62 + 2)]),
        ([Decimal("1.234"), None], "number", [1.234, None]),
        ([True, False], "category", ["True", "False"]),
        ([True, None], "category", ["True", None]),
        (pd.array([None, False], "boolean"), "category", [None, "False"]),
        (pd.array(["NA", None, " b", ""], "string"), "category", ["NA", None, "b", None]),
        (pd.Categorical([2.5, None, 1]), "category", ["2.5", None, "1"]),
        (pd.cut([1, 7], [0, 5, 10]), "category", ["(0, 5]", "(5, 10]"]),
        (["1", "2"], "category", ["1", "2"]),
        (["1.5", "?", None], "number", [1.5, None, None]),
        ([1.234, "7", None], "number", [1.234, 7, None]),
        (["01/05/2021", "02/06/2021"], "category", ["01/05/2021", "02/06/2021"]),
        (["2021-05-18", None], "date", ["2021-05-18", None]),
        ([date(1500, 1, 2), None], "date", ["1500-01-02", None]),
        (ZURICH, "date", ["2021-05-18", None]),
        (pd.PeriodIndex(["2021Q2", None], freq="Q"), "date", ["2021-04-01", None]),
        (pd.to_timedelta(["90min", None]), "number", [1.5, None]),
        ([time(13, 45), None], "number", [13.75, None]),
        ([b"caf\xc3\xa9", None], "category", ["café", None]),
        ([None, None], "number", [None, None]),
    ],
)
def test_a_column_arrives_as_it_is(values, kind, expected, contents):
    table = read_frame(pd.DataFrame({"a": values})).table
    assert (table.columns[0].kind, contents(table)) == (kind, {"a": expected})


def test_categories_keep_their_order():
    frame = pd.DataFrame({"a": pd.Categorical(["high", "low"], ["low", "mid", "high"]), "b": ["x10", "x2"]})
    assert [c.levels for c in read_frame(frame).table.columns] == [("low", "mid", "high"), ("x2", "x10")]


def test_any_names_become_distinct_text():
    frame = pd.DataFrame([[1, 2, 3, 4, 5]], columns=[0, "0", ("a", "sum"), "", pd.Timestamp("2021-05-18")])
    names = [column.name for column in read_frame(frame).table.columns]
    assert names == ["0", "0 (2)", "a sum", "unnamed 4", "2021-05-18"]


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.RangeIndex(2), None),
        ([7, 3], ["7", "3"]),
        (["b", "b"], ["b", "b"]),
        (pd.date_range("2021-05-18", periods=2), ["2021-05-18", "2021-05-19"]),
        (pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]), ["a, 1", "a, 2"]),
    ],
)
def test_an_index_labels_the_rows_and_is_saved(index, expected, tmp_path):
    table = read_frame(pd.DataFrame({"y": [1, 2], "b": [True, True]}, index=index)).table
    save_document(tmp_path / "a.gbgui", new_document(table), Position())
    labels = load_document(tmp_path / "a.gbgui")[0].table.row_labels
    assert (labels and [cell_text(labels, row) for row in range(2)]) == expected


@pytest.mark.parametrize("doubts_codes", [False, True])
def test_the_table_shares_nothing_with_the_frame(doubts_codes):
    values = np.array([[1.0], [2.0]])
    table = read_frame(pd.DataFrame(values, copy=False), doubts_codes=doubts_codes).table
    values[:] = 0
    assert table.columns[0].values.tolist() == [1, 2]


def test_an_infinity_is_asked_about_and_each_answer_settles_it(contents):
    frame = pd.DataFrame({"a": [1, -np.inf, 3]})
    with pytest.raises(Question, match=r"row 2, in a, “-inf” is infinite") as asked:
        read_frame(frame)
    settled = [contents(read_frame(frame, answer.changes).table)["a"] for answer in asked.value.answers]
    assert settled == [[1, None, 3], [1, 3], ["1", "-inf", "3"]]


def test_chosen_types_and_gaps_apply(contents):
    frame = pd.DataFrame(
        {"b": [True, False], "c": pd.Categorical([1.234, 2]), "d": [20210518, 20200102], "e": ["x", "?"]}
    )
    types = (("b", Kind.NUMBER), ("c", Kind.NUMBER), ("d", Kind.DATE))
    assert contents(read_frame(frame, ReadOptions(types=types, missing=("?",))).table) == {
        "b": [1, 0],
        "c": [1.234, 2],
        "d": ["2021-05-18", "2020-01-02"],
        "e": ["x", None],
    }


def test_new_rows_take_the_fitted_labels(read):
    like = read("flag,zone,n\nTRUE,7,1\nFALSE,3,2\n", types=(("zone", Kind.CATEGORY),)).table
    frame = pd.DataFrame({"FLAG": [False, True], "zone": [9.0, 7.0], "n": [True, False]})
    flag, zone, n = read_frame(frame, like=like).table.columns
    assert (flag.name, flag.levels, flag.values.tolist()) == ("flag", ("FALSE", "TRUE"), [0, 1])
    assert (zone.levels, zone.values.tolist(), n.values.tolist()) == (("3", "7", "9"), [2, 1], [1, 0])


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"a": []}), "no rows"),
        (pd.DataFrame({"a": [[1], [2]]}), "no columns"),
        (pd.DataFrame(np.zeros((1, 2001))), "2,000 columns"),
    ],
)
def test_what_is_no_table_is_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        read_frame(frame)
