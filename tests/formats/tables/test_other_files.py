"""The typed.* files were written by pyarrow, ReadStat, xlwt and odfpy, and Fisher's irises by SAS."""

import bz2
import gzip
import io
import lzma
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from arro3.core import Array, Table
from arro3.io import write_parquet

from gbgui.core.errors import InputError
from gbgui.document import limits
from gbgui.formats.tables import Question, read_table

FILES = Path(__file__).parent / "files"
CSV = "x;y\n1,5;é\n2,5;b\n".encode()
TABLE = {"x": [1.5, 2.5], "y": ["é", "b"]}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def parquet(**columns):
    table = Table.from_pydict({name: Array.from_numpy(np.array(v)) for name, v in columns.items()})
    write_parquet(table, file := io.BytesIO())
    return file.getvalue()


def stata(version=118):
    frame = pd.DataFrame(
        {
            "x": np.array([5.1, np.nan], np.float32),
            "day": pd.to_datetime(["2021-05-18", None]),
            "size": np.array([2, 1], np.int8),
        }
    )
    frame.to_stata(
        file := io.BytesIO(),
        write_index=False,
        version=version,
        convert_dates={"day": "td"},
        value_labels={"size": {1: "small", 2: "large"}},
    )
    return file.getvalue()


def test_parquet_columns_arrive_as_they_are(contents):
    reading = read_table(FILES / "typed.parquet")
    assert contents(reading.table) == {
        "x": [0.1 + 0.2, None, -1e-300],
        "count": [1, None, 3],
        "id": [str(2**62 + 1), str(2**62 + 2), "5"],
        "size": ["low", None, "high"],
        "band": ["10", "2", "10"],
        "country": ["NA", None, "Zürich"],
        "flag": ["True", None, "False"],
        "day": ["1500-01-02", None, "2021-05-18"],
        "at": ["2021-05-18 00:00:00.250", None, "2021-01-01"],
        "month": ["2021-05-01", None, "1969-12-01"],
        "wait": [1.5, None, 26],
        "clock": [13.75, None, 0.5],
        "price": [1234567.891234567891, None, 0.1],
        "home.rooms": [3, None, 1],
        "nothing": [None, None, None],
    }
    assert reading.table.columns[3].levels == ("low", "mid", "high")
    assert reading.table.row_labels.levels == ("a", "b", "c")
    assert "tags: left out, as a cell holds several values." in reading.notes


@pytest.mark.parametrize("version", [114, 118])
def test_stata_keeps_its_labels_dates_and_digits(version, read, contents):
    table = read(stata(version)).table
    assert contents(table) == {"x": [5.1, None], "day": ["2021-05-18", None], "size": ["large", "small"]}
    assert table.columns[2].levels == ("small", "large")


def test_sas_gives_the_published_means_of_the_irises():
    *sizes, species = read_table(FILES / "iris.sas7bdat.gz").table.columns
    assert [round(column.values.mean(), 3) for column in sizes] == [5.843, 3.057, 3.758, 1.199]
    assert np.bincount(species.values.astype(int)).tolist() == [50, 50, 50]


def test_a_sas_transport_file_keeps_its_zeros_dates_and_last_row(contents):
    assert contents(read_table(FILES / "typed.xpt").table) == {
        "x": [0, None, 2.5],
        "day": ["2021-05-18", None, "1959-12-31"],
        "name": ["Zürich", "b", None],
    }


@pytest.mark.parametrize("name", ["typed.xls", "typed.ods"])
def test_other_workbooks_are_read_as_xlsx_is(name, contents):
    reading = read_table(FILES / name)
    assert reading.sheets == ("Cover", "Data")
    assert contents(reading.table) == {
        "group": ["a", "a", "b"],
        "x": [0.1 + 0.2, 2, None],
        "day": ["2021-05-18", "2020-01-02", None],
        "flag": ["TRUE", "FALSE", None],
    }


def test_a_code_for_a_gap_is_asked_about_as_in_a_csv(read, contents):
    data = parquet(a=[1, 2, -999, 3, -999])
    with pytest.raises(Question, match="-999 lies far outside") as asked:
        read(data)
    assert [row.cells[0] for row in asked.value.excerpt] == ["a", "1", "2", "-999", "3", "-999"]
    assert contents(read(data, missing=("-999",)).table) == {"a": [1, 2, None, 3, None]}


def test_a_packed_table_is_read_as_it_would_be_unpacked(read, contents):
    litter = {"__MACOSX/._a.csv": "x", "README.txt": "x", "notes.pdf": "x"}
    for data in gzip.compress(CSV), zipped({"a.txt": CSV}), zipped({"d/a.csv": CSV} | litter):
        assert contents(read(data).table) == TABLE


def test_which_table_of_an_archive_is_asked(read, contents):
    data = zipped({"test.csv": "x\n1\n", "train.csv": CSV})
    with pytest.raises(Question, match=r'--sheet "train\.csv"'):
        read(data)
    assert contents(read(data, sheet="train.csv").table) == TABLE


def test_a_small_file_that_holds_too_much_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "ANY_PACKING_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "MAX_ROWS", 5_000)
    with zipfile.ZipFile(FILES / "typed.ods") as book:
        ods = {name: book.read(name) for name in book.namelist()}
    ods["content.xml"] = ods["content.xml"].replace(
        b"<table:table-row>", b'<table:table-row table:number-rows-repeated="999999999">'
    )
    for data, cause in (
        (gzip.compress(b"0\n" * 3_000_000), "500 times its size"),
        (zipped({"a.csv": b"0\n" * 3_000_000}), "500 times its size"),
        (parquet(a=np.zeros(10_000)), "5,000 rows"),
        (zipped(ods), "5,000 rows"),
    ):
        with pytest.raises(InputError, match=cause):
            read(data)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (pickle.dumps([1]), "a Python pickle"),
        (bz2.compress(CSV), "a bzip2 file"),
        (lzma.compress(CSV), "an xz file"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "an R data file"),
        (b"$FL2@(#) IBM SPSS", "an SPSS file"),
        (b"ARROW1\0\0", "Feather"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "xlsb"),
        (gzip.compress(gzip.compress(CSV)), "archive within an archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(data, name, read):
    with pytest.raises(InputError, match=name):
        read(data)


@pytest.mark.parametrize("name", ["PAR1", "PARENT", "ORC", "FEA1", "X", "BZh"])
def test_a_column_name_is_not_taken_for_a_signature(name, read, contents):
    assert contents(read(f"{name}\n1\n2\n").table) == {name: [1, 2]}


@pytest.mark.parametrize("name", ["typed.parquet", "typed.xls", "typed.ods", "typed.xpt", "iris.sas7bdat.gz"])
def test_a_file_cut_short_is_refused(name, read):
    data = (FILES / name).read_bytes()
    for size in random.Random(0).sample(range(100, len(data) * 2 // 3), 8):
        with pytest.raises(InputError, match="cut short"):
            read(data[:size])


def test_cancelling_is_not_taken_for_damage():
    def cancel(share):
        raise LookupError

    for name in "typed.parquet", "typed.ods", "iris.sas7bdat.gz":
        with pytest.raises(LookupError):
            read_table(FILES / name, progress=cancel)
