import random
from fractions import Fraction

import pytest

from gbgui.core.errors import InputError
from gbgui.lessons.typed import parse_vector, vector_text


@pytest.mark.parametrize(
    "text",
    [
        "3,-1.5,2",
        "(3, −3/2, 2)",
        "[3 -1.5 +2]",
        "3 -3 / 2 2",
        "r = (3, –1.5, 2)ᵀ",
        "c(3, -1.5, 2)",
        "np.array([3., -15e-1, 2.])",
        "3\t-1.5\t2\n",
        "3\r\n-1,5\r\n2\r\n",
        "3; -1,5; 2",
        "3, -1.5,\n2,",
        "3, (−3/2), 2",
    ],
)
def test_a_list_reads_the_same_however_it_is_written(text):
    assert parse_vector(text, "r") == (3, Fraction(-3, 2), 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "r is empty"),
        ("1,,2", "Entry 2 of r is empty"),
        ("1\n\n2", "Entry 2 of r is empty"),
        ("1, x, 2", "Entry 2 of r: “x” is not a number"),
        ("1, nan", "not a number"),
        ("1 1/2, 3", "Entry 1 of r"),
        ("1,5 2,5", "Entry 2 of r"),
        ("2(3), 1", "Entry 1 of r"),
        ("1/0", "divides by zero"),
        ("1e999", "out of range"),
        ("1e999999999", "not a number"),
        ("1,200, 3,400", "one number or two"),
        ("1,200\n3,400", "thousands or decimals"),
        ("1,000", "without a comma"),
        ("1," * 201, "201 entries"),
    ],
)
def test_a_bad_list_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_vector(text, "r")


def test_written_lists_read_back_exactly():
    rng = random.Random(3)
    values = [Fraction(rng.randint(-9999, 9999), rng.choice((1, 3, 8, 10**9, 997))) for _ in range(200)]
    assert parse_vector(vector_text(values), "r") == tuple(values)
