"""Files as people save them, and the table or the question that each must give."""

from pathlib import Path

import pytest

from gbgui.core.errors import InputError
from gbgui.document import limits
from gbgui.document.table import Kind
from gbgui.document.values import cell_text
from gbgui.formats.tables import Pasted, Question, ReadOptions, read_table
from gbgui.formats.tables.dialect import find_dialect

FILES = Path(__file__).parent / "files"
XY = {"x": [1, 2, 4, 8], "y": [2.5, 3.5, 9, 1]}
ROWS = "1,2.5\n2,3.5\n4,9\n8,1\n"
PEOPLE = "name,age,weight\nAl,54,57.1\nBo,59,55.6\nCy,42,95.7\nDi,46,98.1\n"


@pytest.mark.parametrize("clean", sorted(FILES.glob("*.clean.csv")), ids=lambda path: path.name)
def test_a_sample_gives_its_clean_table(clean, contents):
    expected = contents(read_table(clean).table)
    found = contents(read_table(clean.with_name(clean.name.replace(".clean", ""))).table)
    assert list(found) == list(expected)
    for name, values in expected.items():
        # The clean percentages were divided by 100 in floating point, which can be a last digit out.
        assert found[name] == (
            pytest.approx(values, rel=3e-16)
            if (clean.name, name) == ("percent.clean.csv", "weight")
            else values
        )


def test_a_clean_sample_is_read_as_written_with_nothing_to_note(contents):
    reading = read_table(FILES / "excel-de.clean.csv")
    first_row = [values[0] for values in contents(reading.table).values()]
    assert first_row == ["José Muñoz", 54, "male", "medium", 57.1, "2021-05-18", 8364]
    assert reading.table.columns[5].kind is Kind.DATE
    assert reading.notes == ()


@pytest.mark.parametrize(
    ("name", "line", "flag", "column", "third"),
    [
        ("ambiguous-date-uk", 2, "--dates dmy", "start_date", "2023-05-07"),
        ("ambiguous-date-uk", 2, "--dates mdy", "start_date", "2023-07-05"),
        ("ambiguous-thousands", 2, "--decimal comma", "premium", 1034),
        ("ambiguous-thousands", 2, "--decimal point", "premium", 1.034),
        ("no-header", 1, "--header none", "column 1", "Carol"),
        ("short-row", 4, "--ragged skip", "name", "David"),
        ("unquoted-comma-row", 4, "--ragged skip", "name", "David"),
    ],
)
def test_an_ambiguous_sample_asks_and_the_answer_settles_it(name, line, flag, column, third, contents):
    path = FILES / f"ask-{name}.csv"
    with pytest.raises(Question, match=flag) as asked:
        read_table(path)
    assert asked.value.line == line
    assert line in [row.line for row in asked.value.excerpt]
    answer = next(answer for answer in asked.value.answers if answer.flags == flag)
    assert contents(read_table(path, answer.changes).table)[column][2] == third


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + ROWS.rstrip(),
        ("x,y\n" + ROWS).replace("\n", "\r"),
        ("x,y\n" + ROWS).replace("\n", "\r\r\n"),
        ("x,y\n" + ROWS).replace(",", " , "),
        ("x,y\n" + ROWS).replace(",", " "),
        ("x,y\n" + ROWS).replace(",", "     ").replace("\n", " \n  "),
        ("x,y\n" + ROWS).replace("\n", ",\n"),
        "x,y\n" + ROWS.replace("\n", ",\n"),
        "x,y,,\n" + ROWS,
        ",x,,y\n,1,,2.5\n,2,,3.5\n,4,,9\n,8,,1\n",
        "sep=:\n" + ("x,y\n" + ROWS).replace(",", ":"),
        "\ufeffsep=;\n" + ("x,y\n" + ROWS).replace(",", ";"),
        "\n\nResults\n\nx,y\n" + ROWS,
        "Results,\nx,y\n" + ROWS,
        "Results, first round\n\nx,y\n" + ROWS,
        "Exported,2024-01-31\nBy,Jo\n\nx,y\n" + ROWS,
        "# made on Monday, by a script\n# units: m\nx,y\n" + ROWS,
        "x,y\n1,2.5\n# a pause\n2,3.5\n\n4,9\n , \n8,1\n",
        "x,y\n" + ROWS + "\nSource: the survey\nAll figures rounded\n",
        "x,y\n1,2.5\n2,3.5\nx,y\n4,9\n8,1\n",
        "x,y\n-,-\n" + ROWS,
        "```csv\nx,y\n" + ROWS + "```\n",
        "| x | y |\n|--:|:--|\n| 1 | 2.5 |\n| 2 | 3.5 |\n| 4 | 9 |\n| 8 | 1 |\n",
        '"x", "y"\n"1", "2.5"\n"2", "3.5"\n"4", "9"\n"8", "1"\n',
        "'x','y'\n'1','2.5'\n'2','3.5'\n'4','9'\n'8','1'\n",
        ",x,y\n0,1,2.5\n1,2,3.5\n2,4,9\n3,8,1\n",
        '"x" "y"\n"1" 1 2.5\n"2" 2 3.5\n"3" 4 9\n"4" 8 1\n',
        '"x","y"\n"1",1,2.5\n"2",2,3.5\n"3",4,9\n"4",8,1\n',
        ("x,y\n" + ROWS).encode("utf-16-be"),
        ("x,y\n" + ROWS).encode("utf-32"),
    ],
)
def test_layouts_that_hold_the_same_table(text, read, contents):
    assert contents(read(text).table) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y\n57,1\n55,6\n3\n", {"y": [57.1, 55.6, 3]}),
        ("y\n1.234\n5.678\n", {"y": [1.234, 5.678]}),
        ("body mass\n1 234\n5 678\n", {"body mass": [1234, 5678]}),
        ("home town\nNew York\nSan Diego\n", {"home town": ["New York", "San Diego"]}),
        ("a;b\n8.364;1,5\n1.464;2\n", {"a": [8364, 1464], "b": [1.5, 2]}),
        ("a;b\n8.364;1.5\n1.464;2\n", {"a": [8.364, 1.464], "b": [1.5, 2]}),
        ('a,b\n"8,364",1.5\n950,2\n', {"a": [8364, 950], "b": [1.5, 2]}),
        ('a,b\n"$8,364",1\n$950,2\n', {"a": [8364, 950], "b": [1, 2]}),
        ("a,b\n1/2/2020,25/3/2020\n", {"a": ["2020-02-01"], "b": ["2020-03-25"]}),
        ("zip,n\n02134,1\n90210,2\n", {"zip": ["02134", "90210"], "n": [1, 2]}),
        ('zip,n\n="90210",1\n="10001",2\n', {"zip": ["90210", "10001"], "n": [1, 2]}),
        ("card,n\n12345678901234567891,1\n", {"card": ["12345678901234567891"], "n": [1]}),
        ("sex,n\nMALE,1\nNA,2\nNone,3\n", {"sex": ["MALE", None, "None"], "n": [1, 2, 3]}),
        ("zone,n\nEU,1\nNA,2\nAPAC,3\n", {"zone": ["EU", "NA", "APAC"], "n": [1, 2, 3]}),
        ("a,a,,a\n1,2,3,4\n", {"a": [1], "a (2)": [2], "unnamed 3": [3], "a (3)": [4]}),
        ("a,b\n,1\n,2\n", {"a": [None, None], "b": [1, 2]}),
        ("a,b\nyes,no\nno,no\n", {"a": ["yes", "no"], "b": ["no", "no"]}),
        ("size,n\n5'10\",1\n6'1\",2\n", {"size": ["5'10\"", "6'1\""], "n": [1, 2]}),
        ('"a" "b"\n"1" "say \\"hi\\" now" 2\n"2" "x" 3\n', {"a": ['say "hi" now', "x"], "b": [2, 3]}),
        ('a,b\n"one\n\ntwo, ""three""",1\nx,2\n', {"a": ['one\n\ntwo, "three"', "x"], "b": [1, 2]}),
        ("a,b\n1,x\n2,y\nword,z\n", {"a": ["1", "2", "word"], "b": ["x", "y", "z"]}),
        ("x,y\n1,1\n2,2\n3,4\n4,7\n", {"x": [1, 2, 3, 4], "y": [1, 2, 4, 7]}),
        ("loss,n\nTotal,1\nPart,2\nTotal,3\n", {"loss": ["Total", "Part", "Total"], "n": [1, 2, 3]}),
        (
            "mark,n\nGood,1\nPoor,2\nFine,9\nAverage,3\n",
            {"mark": ["Good", "Poor", "Fine", "Average"], "n": [1, 2, 9, 3]},
        ),
        (",Size,\nname,w,h\nAl,1,2\nBo,3,4\n", {"name": ["Al", "Bo"], "w": [1, 3], "h": [2, 4]}),
        ("#,y\n1,5\n2,6\n", {"#": [1, 2], "y": [5, 6]}),
        ("tags;n\na,b,c;1\nd,e,f;2\n", {"tags": ["a,b,c", "d,e,f"], "n": [1, 2]}),
        ("tags,n\na|b|c,1\nd|e|f,2\n", {"tags": ["a|b|c", "d|e|f"], "n": [1, 2]}),
        ("Name, first;w\nAl, B;1,5\nCy, D;2,5\n", {"Name, first": ["Al, B", "Cy, D"], "w": [1.5, 2.5]}),
        ("w, kg\th, m\n1,5\t2,5\n3,5\t4,5\n", {"w, kg": [1.5, 3.5], "h, m": [2.5, 4.5]}),
        ("Extract, 2023\nday\tn\nMay 1, 2020\t1\n", {"day": ["2020-05-01"], "n": [1]}),
        ("Answers\na\tb\nyes\tno\nno\tno\n", {"a": ["yes", "no"], "b": ["no", "no"]}),
        ("x y\n1,5 2,5\n3,5 4,5\n", {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("first name,age\nJo Ann,5\nAl Lee,6\n", {"first name": ["Jo Ann", "Al Lee"], "age": [5, 6]}),
        ("car age,n\n1 year,5\n2 years,6\n", {"car age": ["1 year", "2 years"], "n": [5, 6]}),
        ("car age,n\nup to 1,5\nup to 2,6\n", {"car age": ["up to 1", "up to 2"], "n": [5, 6]}),
        (
            "a,b\n0.1000000000000000055,2.2250738585072014e-308\n",
            {"a": [0.1], "b": [2.2250738585072014e-308]},
        ),
    ],
)
def test_forms_with_one_right_reading(text, expected, read, contents):
    assert contents(read(text).table) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause", "flag"),
    [
        (PEOPLE + "Total,201,306.5\n", 6, "totals", "--totals drop"),
        (PEOPLE + "\nGRAND TOTAL:,,306.5\nAverage,50,76.6\n", 7, "totals", "--totals drop"),
        (PEOPLE + ",201,306.5\n", 6, "totals", "--totals drop"),
        (PEOPLE + "Mean,50.25,76.6\n", 6, "totals", "--totals drop"),
        (PEOPLE.replace("Cy", "Subtotal,113,112.7\nCy"), 4, "totals", "--totals drop"),
        (PEOPLE + "Source: a survey,,\n", 6, "a note", "--totals drop"),
        (PEOPLE + "Ed,19\n", 6, "2 fields", "--ragged skip"),
        (PEOPLE.replace("Al", "Ed,19,89,0\nAl"), 2, "4 fields", "--ragged skip"),
        (PEOPLE + "Ed,old,89\n", 6, "“old” is not a number", "--skip-lines 6"),
        (PEOPLE + "Ed,-Inf,89\n", 6, "infinite", "--skip-lines 6"),
        (PEOPLE + "Ed,1e160,89\n", 6, "square overflow", "--skip-lines 6"),
        (PEOPLE + 'Ed,19,"89,5"\n', 6, "written like the others", "--skip-lines 6"),
        (PEOPLE.replace("\n", "\n,years,kg\n", 1), 2, "look like a header", "--header 1 --skip-lines 2"),
    ],
)
def test_a_doubtful_row_is_named_and_can_be_left_out(text, line, cause, flag, read, contents):
    with pytest.raises(Question, match=cause) as asked:
        read(text)
    assert asked.value.line == line
    answer = next(answer for answer in asked.value.answers if answer.flags == flag)
    reading = read(text, **answer.changes.made())
    assert contents(reading.table) == contents(read(PEOPLE).table)
    assert any("Dropped" in note for note in reading.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS, "no header"),
        ("1\n2\n3\n", "no header"),
        ("1;2,5\n2;3,5\n", "no header"),
        ("a,x\nb,x\na,y\n", "no header"),
        ("id,2020,1975\n1,5,6\n2,7,8\n", "no header"),
        ("x,y\n" + ROWS + "15,16\n", "totals"),
        ("a\tb\n8.364\t1\n1.464\t2\n", "8.364 or 8364"),
        ('a,b\n"8,364",1\n950,2\n', "8364 or 8.364"),
        ("name,w\nAl,57,1\nBo,55,6\nCy,95,7\n", "needs quotes"),
        ("a,b\n01.02.2020,1\n03.04.2020,2\n", "day or the month"),
        ("a,b\n25/02/2020,1\n26/02/2020,1\n02/27/2020,2\n", "not a date written like the others"),
        ("a,b\n2020-01-31,1\n2020-02-30,2\n2020-03-01,3\n2020-03-02,3\n", "“2020-02-30” is not a date"),
        ("a,b\n$5,1\n€6,2\n", "not in the units"),
        ("name,w,\nAl,?x,a\nBo,3,b\nCy,5,c\n", "look like a header"),
        ('"x,y"\n"1,2"\n"3,4"\n', "Text to Columns"),
        ("x:y\n1:2\n3:4\n", '--separator ":"'),
        ("w,n\n" + "".join(f"{n} kg,1\n" for n in range(6)), "a number with a unit"),
        ("a,b\n5%,1\n7,2\n", "not in the units"),
        ("kids,y\n0,1\n1,2\n2,3\n3+,4\n3+,5\n", "“3\\+” is not a number"),
    ],
)
def test_an_ambiguous_file_asks_and_every_answer_moves_on(text, cause, read):
    with pytest.raises(Question, match=cause) as asked:
        read(text)
    for answer in asked.value.answers:
        assert len(read(text, **answer.changes.made()).table) > 0


def test_columns_with_different_marks_are_asked_about_in_turn(read, contents):
    text = 'a,b\n8.364,"1,5"\n1.464,2\n'
    with pytest.raises(Question, match=r"8\.364 or 8364"):
        read(text)
    with pytest.raises(Question, match="“1,5” is not a number written as chosen") as asked:
        read(text, decimal=".")
    table = read(text, decimal=".", **asked.value.answers[0].changes.made()).table
    assert contents(table) == {"a": [8.364, 1.464], "b": [1.5, 2]}


def test_a_stray_word_never_turns_numbers_into_categories_unasked(read, contents):
    text = PEOPLE + "Ed,old,89\n"
    assert contents(read(text, types=(("age", Kind.NUMBER),)).table)["age"] == [54, 59, 42, 46, None]
    assert contents(read(text, missing=("old", "59")).table)["age"] == [54, None, 42, 46, None]
    assert contents(read(text, types=(("age", Kind.CATEGORY),)).table)["age"][3:] == ["46", "old"]


def test_a_unit_is_dropped_once_numbers_are_asked_for(read, contents):
    reading = read("w;n\n57,5 kg;1\n60kg;2\nn/a;3\n", types=(("w", Kind.NUMBER),))
    assert contents(reading.table)["w"] == [57.5, 60, None]
    assert "w: read as numbers, without “kg”." in reading.notes


def test_row_names_label_the_rows_and_are_no_column(read, contents):
    for table in (
        read(",mpg\nMazda,21\nFiat,32\n").table,
        read("mpg\nMazda,21\nFiat,32\n", row_names=True).table,
    ):
        assert contents(table) == {"mpg": [21, 32]}
        assert cell_text(table.row_labels, 1) == "Fiat"


def test_labels_that_differ_by_spaces_or_form_are_one_and_by_case_are_pointed_out(read):
    reading = read("a,n\nNew York,1\n New\u00a0 York ,2\nＮew York,3\nJosé,4\nJose\u0301,5\njosé,6\n")
    assert reading.table.columns[0].levels == ("José", "josé", "New York")
    assert any("“José” and “josé” differ only by case" in note for note in reading.notes)


def test_what_was_dropped_or_converted_is_listed(read):
    notes = read("sep=;\nTitle;;\na;b;\n1,5;18.05.21;\n;;\n?;19.05.21;\n").notes
    expected = [
        "sep=",
        "“Title”",
        "empty row: line 5",
        "empty column",
        "“?”",
        "decimal comma",
        "1950",
        "2021-05-18",
    ]
    assert [part in note for part, note in zip(expected, notes, strict=True)] == [True] * len(expected)


def test_new_rows_take_the_kinds_and_names_of_the_table_they_are_for(read, contents):
    like = read("code,day,n\nA,2020-01-01,1\n7,2020-01-02,2\n").table
    table = read("CODE,day,n\n7,44334,\n,,\n", like=like).table
    assert contents(table) == {"code": ["7", None], "day": ["2021-05-18", None], "n": [None, None]}
    zones = read("zone,n\nEU,1\nNA,2\n").table
    assert contents(read("zone,n\nNA,1\nTotal,\n", like=zones).table)["zone"] == ["NA", "Total"]
    with pytest.raises(Question, match="“many” is not a number"):
        read("n\nmany\n", like=like)


def test_a_chosen_encoding_is_used(read, contents):
    assert contents(read("город,n\nТверь,1\n".encode("cp1251"), encoding="cp1251").table)["город"] == [
        "Тверь"
    ]
    with pytest.raises(Question, match="--encoding"):
        read(b"a,n\n\xe9t\xe9,1\n", encoding="utf-8")


def test_pasted_text_is_read_like_a_file(contents):
    assert contents(read_table(Pasted("x\ty\r\n1\t2,5\r\n2\t3,5\r\n4\t9\r\n8\t1\r\n")).table) == XY


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (b"a,b\n", {}, "header but no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "a picture"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), {}, ".xls workbook is damaged"),
        (b"name,b\n" + b"Al,2\n" * 50 + b"Bo\0,3\n", {}, "NUL character after “Bo”"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b'a,b\n1,"open\n2,x\n3,y\n', {}, "Line 2 opens a quote"),
        (b'a,b\n1,"5 inch\n2,x\n3,"6 inch\n', {}, "Line 2 opens a quote"),
        (b"a,b\n1,2\n", {"header": 9}, "no column names on line 9"),
        (b"a,b\n1,2\n", {"encoding": "klingon"}, "no encoding called"),
        (b"a,b\n1,2\n", {"types": (("c", Kind.DATE),)}, "no column called “c”"),
        (b"a," * 2001 + b"\n" + b"1," * 2001, {}, "more than 2,000 columns"),
    ],
)
def test_what_cannot_be_read_names_the_cause(content, options, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


def test_a_file_that_is_one_endless_line_is_refused(read):
    with pytest.raises(InputError, match="a line of over 2,000,000 characters"):
        read("a," * 1_100_000)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match=path.name):
            read_table(path, ReadOptions())


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_ROWS", "3 rows"), ("MAX_CELLS", "3 cells"), ("MAX_BYTES", "GB")]
)
def test_limits_are_enforced(limit, cause, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=cause):
        read(PEOPLE)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("tags,y\na|b,1\nc,2\na|b|c,3\nb|c,4\nsource: none\n", ","),
        ("k\tname\nLee, K\tx\nLee, K\tred\nSmith, J\tred\nNote; a, b\n", "\t"),
        ("a;b;c\n1,5;2,5;3,5\n4,5;5,5;6,5\n7,5;8,5\n", ";"),
        ("a;b|c|d\nx;y|1|2\nz;w|3|4\n", "|"),
    ],
)
def test_of_two_marks_the_one_that_parts_the_lines_best_is_the_separator(text, separator):
    assert find_dialect(text, None).separator == separator
