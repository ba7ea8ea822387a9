"""Forms that look like plain numbers or rows, and are not."""

import pytest

from gbgui.formats.tables import Question, delimited


@pytest.fixture
def answered(read, contents):
    """The table after the question is given the answer with those flags."""

    def answered(text, flags):
        with pytest.raises(Question) as asked:
            read(text)
        (answer,) = (answer for answer in asked.value.answers if answer.flags == flags)
        return contents(read(text, **answer.changes.made()).table)

    return answered


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["450.-", "512.50", "-380.-"], [450, 512.5, -380]),
        (["450,-", "512,50", "12.500,--"], [450, 512.5, 12500]),
        (["CHF 12.–", "CHF 1’234.—", "CHF -.50"], [12, 1234, 0.5]),
        (["450,- €", "3,= €", "(7,- €)"], [450, 3, -7]),
        (["450:-", "250-", "2.50-"], [450, -250, -2.5]),
        ([" $1,200.00 ", " $-   ", "NA"], [1200, 0, None]),
        ([" 1.200,00 € ", " -   € ", " CHF -  "], None),
        ([" 1.200,00 € ", " -   € ", " –  € "], [1200, 0, 0]),
        (["1.5", "-", "2.125"], [1.5, None, 2.125]),
        (["1.50", "-", "0.00"], [1.5, None, 0]),
    ],
)
def test_a_dash_in_an_amount(cells, values, read, contents):
    text = "k;x\n" + "".join(f"a;{cell}\n" for cell in cells)
    if values is None:
        with pytest.raises(Question, match="not in the units"):
            read(text)
    else:
        assert contents(read(text).table)["x"] == values


@pytest.mark.parametrize(("flags", "dash"), [("--dash-is-zero", 0), ('--missing="-"', None)])
def test_a_lone_dash_among_amounts_is_asked_about_however_far_down(flags, dash, answered, monkeypatch):
    monkeypatch.setattr(delimited, "HEAD_CHARACTERS", 100)
    assert answered("k,x\n" + "a,12.50\n" * 300 + "b,-\n", flags)["x"] == [12.5] * 300 + [dash]


def test_months_and_class_codes_are_not_taken_for_decimals(answered, read, contents):
    months = answered("d;y\n01.2021;1\n02.2021;2\n12.2020;5\n", "--type d=date")
    assert months["d"] == ["2021-01-01", "2021-02-01", "2020-12-01"]
    assert answered("c,y\n1.1,1\n1.10,2\n1.2,3\n", "--type c=category")["c"] == ["1.1", "1.10", "1.2"]
    assert contents(read("c\n1.2021\n1.10\n2\n2.0\n").table)["c"] == [1.2021, 1.1, 2, 2]


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("N,100,1 S,250,2 E,400,7 W,50,3 UK,800,13", "NSEW"),
        ("UK,800,13 N,100,1 S,250,2 E,400,7 W,50,3", "NSEW"),
        ("N,103,1 S,250,2 E,400,7 W,50,3 UK,803,4", "NSEW"),
        ("All,35,6 a,10,1 b,20,2 c,5,3", "abc"),
        ("a,10,1 b,20,2 All,30,3", "ab"),
        ("a,20,100 b,30,200 c,40,300 TRAILER,3,600", "abc"),
        ("a,20,100 b,30,200 EOF,2,", "ab"),
    ],
)
def test_totals_and_trailers_are_asked_about(rows, kept, answered):
    assert answered("\n".join(["k,x,y", *rows.split()]), "--totals drop")["k"] == list(kept)


@pytest.mark.parametrize(
    "values", [(1, 2, 3), (1, 2, 3, 6), (10, 20, 30, 40, 100), (1, 1, 2, 4, 8, 16, 32, 64), (6, 3, 2, 1)]
)
def test_small_numbers_may_add_up_by_chance(values, read):
    assert len(read("k,x\n" + "".join(f"r{n},{x}\n" for n, x in enumerate(values))).table) == len(values)


def test_among_quoted_codes_a_bare_na_is_a_gap_and_a_quoted_one_a_place(read, contents):
    table = contents(read('"s","t"\n"NY","EU,NA,ZA"\nNA,NA\n"NA","a"\n').table)
    assert table == {"s": ["NY", None, "NA"], "t": ["EU,NA,ZA", None, "a"]}


@pytest.mark.parametrize("below", ["b,z\n10,20\n30,40\n", "Assumptions,\ninflation,0.03\n", "p,q,r\n1,2,3\n"])
def test_a_second_block_below_can_be_left_out(below, answered):
    assert answered("a,y\n1,2\n2,3\n3,4\n\n" + below, "--last-line 4") == {"a": [1, 2, 3], "y": [2, 3, 4]}


def test_a_second_block_beside_can_be_left_out(answered, read):
    text = "a,y,,name,value\n1,2,,i,0.03\n5,6,,d,0.02\n2,3,,,\n"
    assert answered(text, "--columns 1-2") == {"a": [1, 5, 2], "y": [2, 6, 3]}
    assert answered(text, "--columns 4-5") == {"name": ["i", "d"], "value": [0.03, 0.02]}
    assert "beyond an empty one (z)" in " ".join(read("a,y,,z\n1,2,,3\n5,6,,7\n").notes)


def test_a_thousands_comma_is_not_called_a_decimal_comma(read):
    notes = read("si\ty\n12,500\t1.5\n950\t2.5\n1,250\t3.25\n").notes
    assert notes == (
        "si: decimal point is assumed, as in y.",
        "si: “12,500” is read as 12500, and the rest likewise.",
    )


def test_an_end_of_file_mark_is_no_row(read, contents):
    assert contents(read(b"a,y\r\n1,2\r\n3,4\r\n\x1a", encoding="cp1252").table) == {"a": [1, 3], "y": [2, 4]}
