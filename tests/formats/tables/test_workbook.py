import io
import zipfile
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from gbgui.core.errors import InputError
from gbgui.document import limits
from gbgui.formats.tables import Question

ROWS = [["x", "y"], [1, 2.5], [2, 0.1 + 0.2], [4, 9]]


def workbook(change=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_cells_keep_their_types_and_text_is_read_as_in_a_csv(read, contents):
    rows = [
        ["n", "typed", "day", "flag", "zip", 2021],
        [1.234, "1.234,5 €", date(2020, 1, 2), True, "02134", "a"],
        ["#N/A", 7, datetime(2020, 3, 4, 5, 6), False, 90210, None],
        [1e-300, "n/a", "25/12/2020", None, None, 3],
    ]
    assert contents(read(workbook(Data=rows)).table) == {
        "n": [1.234, None, 1e-300],
        "typed": [1234.5, 7, None],
        "day": ["2020-01-02", "2020-03-04 05:06:00", "2020-12-25"],
        "flag": ["TRUE", "FALSE", None],
        "zip": ["02134", "90210", None],
        "2021": ["a", None, "3"],
    }


def test_a_table_away_from_the_corner_is_found_and_its_rows_keep_their_numbers(read, contents):
    rows = [[], [], [None, None, "Title"], [], *([None, None, *row] for row in ROWS), [None, None, "oops", 1]]
    with pytest.raises(Question, match="On row 9, in x, “oops”"):
        read(workbook(Data=rows))
    reading = read(workbook(Data=rows), skip_lines=(9,))
    assert (contents(reading.table)["x"], reading.options.header) == ([1, 2, 4], 5)


def test_a_label_merged_down_a_column_belongs_to_each_row(read, contents):
    rows = [[], [None, "zone", "y"], [None, "north", 1], [None, None, 5], [None, "south", 2], [None, None, 3]]
    data = workbook(lambda book: book["Data"].merge_cells("B3:B4"), Data=rows)
    assert contents(read(data).table)["zone"] == ["north", "north", "south", None]


def test_the_one_sheet_with_a_table_is_taken_and_among_several_the_user_chooses(read, contents):
    reading = read(workbook(Cover=[["About"]], Blank=[], Data=ROWS))
    assert (reading.options.sheet, reading.sheets) == ("Data", ("Cover", "Blank", "Data"))
    two = workbook(First=ROWS, Second=[["z"], [5], [6], [8]])
    with pytest.raises(Question, match="--sheet Second"):
        read(two)
    assert contents(read(two, sheet="second").table) == {"z": [5, 6, 8]}
    with pytest.raises(InputError, match="Its sheets are First, Second"):
        read(two, sheet="Third")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook(Data=[]), "empty"),
        (workbook(Data=ROWS[:1]), "header but no rows"),
        (workbook(Data=[*ROWS, [5, "=B2*2"]]), "Cell B5 holds a formula that was never calculated"),
        (workbook(lambda book: book["Data"].cell(1_048_576, 16_384, 1), Data=ROWS), "column 16,384"),
        (
            workbook(lambda book: book["Data"].cell(1_048_576, 1_000, 1), Data=ROWS),
            "cells, which is the limit",
        ),
        (workbook(Data=ROWS)[:-40], "damaged"),
        (
            workbook(
                lambda book: setattr(book["Data"]["A2"], "number_format", "d/m/yy"), Data=[["x"], [-1e300]]
            ),
            "damaged",
        ),
    ],
    ids=["empty", "header", "formula", "corner", "sparse", "cut", "date"],
)
def test_what_cannot_be_read_names_the_cause(data, cause, read):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with zipfile.ZipFile(file := io.BytesIO(workbook(Data=ROWS)), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", " " * 200_000)
    with pytest.raises(InputError, match="unpacks to"):
        read(file.getvalue())


def test_a_damaged_workbook_gives_a_table_or_a_message(read):
    source, messages = zipfile.ZipFile(io.BytesIO(workbook(Data=ROWS))), 0
    for damaged in (name for name in source.namelist() if name.startswith("xl/") and "theme" not in name):
        content = source.read(damaged)
        for at in range(0, len(content), len(content) // 12):
            with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
                for name in source.namelist():
                    archive.writestr(
                        name, content[:at] + content[at + 9 :] if name == damaged else source.read(name)
                    )
            try:
                assert len(read(file.getvalue()).table) > 0
            except InputError:
                messages += 1
    assert messages > 10


def test_error_cells_are_noted_and_keep_their_row(read, contents):
    reading = read(
        workbook(Data=[[], [None, "a", "y"], [None, 1, "#DIV/0!"], [None, "#N/A", "#N/A"], [None, 4, 5]])
    )
    assert contents(reading.table) == {"a": [1, None, 4], "y": [None, None, 5]}
    assert "y: “#DIV/0!”, “#N/A” are read as missing." in reading.notes


def test_years_merged_over_the_names_are_asked_about(read):
    def merge(book):
        for cells in ("A1:A2", "B1:C1", "D1:E1"):
            book["Data"].merge_cells(cells)

    rows = [["reg", 2020, None, 2021], [None, "e", "n", "e", "n"], *[["a", 1, 2, 3, 4]] * 3]
    with pytest.raises(Question, match="Both row 1 and row 2"):
        read(workbook(merge, Data=rows))
