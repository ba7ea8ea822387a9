import math
import random

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.document.table import Column, Kind
from gbgui.document.values import cell_text, column_from_text, parse_cells, parse_number
from gbgui.text.dates import date_readings, date_text
from gbgui.text.numbers import number_readings


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 12 ", 12),
        ("007", 7),
        ("1.234", 1.234),
        ("0,125", 0.125),
        ("57,1", 57.1),
        (".5", 0.5),
        ("5.", 5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("1\u202f234,5", 1234.5),
        ("1’234.50", 1234.5),
        ("−3", -3),
        ("3-", -3),
        ("(1,234.50)", -1234.5),
        ("-$5", -5),
        ("$-5", -5),
        ("$ (5.00)", -5),
        ("$1,234", 1234),
        ("-$1,234", -1234),
        ("($1,234)", -1234),
        ("R$ 1.234,56", 1234.56),
        ("12,50 €", 12.5),
        ("CHF 12.50", 12.5),
        ("57.1%", 0.571),
        ("-7 %", -0.07),
        ("2‰", 0.002),
        ("1,5E+03", 1500),
        ("１２．５", 12.5),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "",
        "NA",
        "abc",
        "1,234",
        "1.2.3",
        "1,23,4",
        "12 34",
        "--5",
        "(-5)",
        "(5",
        "5 kg",
        "10²",
        "1_0",
        "0x10",
        "$5%",
        "inf",
        "1e200",
        "3-4",
    ],
)
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(InputError, match="Write it like"):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2021/5/18", "2021-05-18"),
        ("18.5.2021", "2021-05-18"),
        ("5/18/21", "2021-05-18"),
        ("18-May-21", "2021-05-18"),
        ("18MAY1954:00:00:00", "1954-05-18"),
        ("Tuesday, May 18th, 2021", "2021-05-18"),
        ("18. März 2021", "2021-03-18"),
        ("18 de agosto de 2021", "2021-08-18"),
        ("18 juil. 2021", "2021-07-18"),
        ("2021年5月18日", "2021-05-18"),
        ("5/18/2021 12:05 AM", "2021-05-18 00:05:00"),
        ("5/18/2021 1:05:09 p.m.", "2021-05-18 13:05:09"),
        ("2021-05-18T23:30:00.25-01:30", "2021-05-19 01:00:00.250"),
    ],
)
def test_dates_as_people_write_them(text, iso):
    column = column_from_text(0, "day", [text])
    assert (column.kind, cell_text(column, 0)) == (Kind.DATE, iso)


def test_a_date_is_days_since_1970_and_its_text_reads_back():
    rng = random.Random(0)
    for _ in range(300):
        milliseconds = rng.randrange(-(10**13), 10**13)
        text = date_text(milliseconds / 86_400_000)
        assert np.datetime64(text, "ms").astype(int) == milliseconds
        assert date_readings(text)[0] == milliseconds / 86_400_000


@pytest.mark.parametrize(
    "texts", [["1.2.10", "1.3.11"], ["25-29", "30-35"], ["2010-11"], ["16:9"], ["007", "12"], ["None"]]
)
def test_what_only_resembles_a_number_or_date_is_a_label(texts):
    assert column_from_text(0, "a", texts).levels == tuple(texts)


def test_pasted_cells_settle_one_another():
    column = Column(0, "mass", Kind.NUMBER, np.zeros(1))
    values, _ = parse_cells(column, ["1.234", "2,5", "", "n/a"])
    assert np.array_equal(values, [1234, 2.5, math.nan, math.nan], equal_nan=True)
    with pytest.raises(InputError, match="In mass, “heavy” is not a number"):
        parse_cells(column, ["1", "heavy"])


def test_a_typed_date_that_fits_two_orders_is_refused():
    with pytest.raises(InputError, match="1 February 2020 or 2 January 2020"):
        parse_cells(Column(0, "day", Kind.DATE, np.zeros(1)), ["01/02/2020"])


def test_new_labels_extend_the_levels():
    column = Column(0, "town", Kind.CATEGORY, np.zeros(1), ("York", "New York"))
    values, levels = parse_cells(column, [" New  York", "band 10", "band 9", "", "York"])
    assert levels == ("York", "New York", "band 9", "band 10")
    assert np.array_equal(values, [1, 3, 2, math.nan, 0], equal_nan=True)


def test_the_quick_ways_read_amounts_and_timestamps_as_the_general_ones_do():
    rng = random.Random(1)
    for _ in range(500):
        amount = f"{rng.choice(['', '-'])}{rng.choice(['', '$', '€'])}{10 ** rng.uniform(-1, 9):,.2f}"
        for text in (amount, amount.translate(str.maketrans(",.", ".,")), f"{amount} €"):
            # A space in front takes the general way.
            np.testing.assert_array_equal(number_readings(text), number_readings(f" {text}"))
        day = rng.choice(["2021-03-04", "03/04/2021", "13.04.21", "2021-02-30"])
        stamp = f"{day}{rng.choice(' T')}{rng.randrange(26):02}:07{rng.choice(['', ':09', ':09.120Z'])}"
        np.testing.assert_array_equal(date_readings(stamp), date_readings(f" {stamp}"))
