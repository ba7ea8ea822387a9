import pytest

from gbgui.document.usable import why_not_a_feature
from gbgui.document.values import column_from_text


@pytest.mark.parametrize(
    ("name", "entries", "reason"),
    [
        ("x", range(1, 11), None),
        ("paid", range(1, 11), None),
        ("id", range(1, 11), "identifier"),
        ("PolicyID", [7, 7, 9], "identifier"),
        ("Unnamed: 0", range(5), "identifier"),
        ("policy_no", range(5), "identifier"),
        ("claim number", [0, 1, 1, 2], None),
        ("price index", [101, 103, 107], None),
        ("index", [1.5, 2.5], None),
        ("a", [3, 3, 3], "constant"),
        ("a", [3, 3, ""], None),
        ("a", ["", ""], "empty"),
        ("name", [f"n{n}" for n in range(9)], None),
        ("name", [f"n{n}" for n in range(10)], "identifier"),
        ("model", [f"m{n % 17}" for n in range(50)], "identifier"),
        ("model", [f"m{n % 17}" for n in range(51)], None),
        ("day", [f"2020-01-{n}" for n in range(1, 20)], None),
    ],
)
def test_why_a_column_is_no_feature(name, entries, reason):
    assert why_not_a_feature(column_from_text(0, name, list(map(str, entries)))) == reason
