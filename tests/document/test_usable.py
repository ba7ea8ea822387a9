import pytest

from gbgui.document.table import Kind
from gbgui.document.usable import why_not_a_feature, with_codes_as_categories
from gbgui.document.values import column_from_text
from tests.documents import table_of, texts

IDENTIFIERS = [
    "CASENUM",
    "Order",
    "PID",
    "PolicyNum",
    "policynum",
    "CUSTID",
    "claim_nbr",
    "Invoice #",
    "SEQN",
]
MEASUREMENTS = ["numclaims", "num_claims", "x", "PAID", "bid", "lipid", "maximum", "Orders", "total_order"]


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
        *((name, range(101, 161), "identifier") for name in IDENTIFIERS),
        *((name, range(101, 161), None) for name in MEASUREMENTS),
        ("PolicyNum", [n // 4 for n in range(200)], "identifier"),
        ("customer_id", [n // 9 for n in range(90)], "identifier"),
        ("zip_id", [n // 4 for n in range(1200)], "identifier"),
        ("claim_num", [n // 4 for n in range(200)], None),
        ("Order", [1, 2, 3] * 20, None),
        ("rooms_num", [2, 5, 3], None),
        ("admit_type_id", [1, 2, 3] * 20, None),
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


def test_a_few_repeated_numbers_under_an_id_name_are_a_category():
    codes = [10, 2, None, 2, 10, 7, 7, 2]
    table = table_of(region_id=codes, RateID=codes, rooms=codes, kept_id=codes, row_id=range(8))
    columns = with_codes_as_categories(table, typed={"kept_id"}).columns
    assert [column.name for column in columns if column.kind is Kind.CATEGORY] == ["region_id", "RateID"]
    assert (columns[0].levels, texts(columns[0])) == (("2", "7", "10"), texts(table.columns[0]))
