"""Seeded random tables, dialects and bytes."""

import csv
import io
import math
import random
from datetime import date, timedelta

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.document.table import Column, Kind, Table
from gbgui.document.values import parse_cells
from gbgui.formats.tables import Question, block_text, delimited, read_block, read_table, write_csv

WORDS = [
    "low",
    "None",
    "José Muñoz",
    "a, b",
    "x;y",
    'say "hi"',
    "'t Hart",
    "#1",
    "<15.75",
    "two\nlines",
    "a|b",
]
HOSTILE = [
    *WORDS,
    "=1+1",
    "+44 20",
    "-x",
    "@SUM(A1)",
    "'=2",
    "NA",
    "EU",
    "#N/A",
    "?",
    "-",
    "007",
    "7",
    "1,5",
    "-3",
]
HOSTILE += [
    "2020-01-01",
    "Total",
    "TRUE",
    "inf",
    "a b",
    "c\td",
    "x;=1",
    "'7",
    '="7"',
    "--",
    "```",
    "sep=;",
    "# x",
]


def random_dialect_file(rng, rows):
    """The bytes, and the table in them. The last row leaves no doubt about the decimal mark or date order."""
    separator, mark = rng.choice(",;\t|"), rng.choice(".,")
    group = rng.choice(["", "", "." if mark == "," else ",", "\u00a0", "'"])
    dress = rng.choice(["{}", "{}", "{} €", "EUR {}", " {} "])
    gap = rng.choice(["", "NA", "#N/A", "NULL"])
    date_form = rng.choice(
        ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%B %d, %Y", "%Y/%m/%d"]
    )

    def money(value):
        text = f"{abs(value):_.2f}".replace(".", mark).replace("_", group)
        return dress.format(rng.choice(["-{}", "({})"]).format(text) if value < 0 else text)

    makers = {
        "label": (lambda: rng.choice(WORDS), str),
        "count": (lambda: rng.randrange(1000), str),
        "exact": (lambda: rng.gauss(0, 1) * 10 ** rng.randint(-30, 12), lambda v: repr(v).replace(".", mark)),
        "money": (lambda: round(rng.uniform(-1e6, 1e7), 2), money),
        "code": (lambda: f"0{rng.randrange(99)}", str),
        "day": (
            lambda: str(date(2020, 1, 25) + timedelta(rng.randrange(999) if len(lines) < rows else 0)),
            lambda text: date.fromisoformat(text).strftime(date_form),
        ),
    }
    names = rng.sample(["count", *rng.sample(sorted(makers.keys() - {"count"}), rng.randint(1, 5))], k=2)
    names += [name for name in makers if name not in names and rng.random() < 0.6]
    lines, table = [names], {name: [] for name in names}
    for row in range(rows):
        for name in names:
            table[name].append(
                None if name != names[0] and 0 < row < rows - 1 and rng.random() < 0.1 else makers[name][0]()
            )
        lines.append([gap if table[name][-1] is None else makers[name][1](table[name][-1]) for name in names])
    if rng.random() < 0.3:
        lines.insert(rng.randrange(2, len(lines) + 1), rng.choice([[], [""] * len(names)]))
    if rng.random() < 0.3:
        lines[:0] = [["Extract, 2023"] + [""] * rng.choice([0, len(names) - 1])] + [[]] * rng.randrange(2)
    text = io.StringIO()
    quoting, line_end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end).writerows(lines)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])), table


@pytest.mark.parametrize("seed", range(4))
def test_a_table_saved_in_any_dialect_reads_back(seed, read, contents):
    rng = random.Random(seed)
    for _ in range(40):
        data, table = random_dialect_file(rng, rng.randint(3, 30))
        assert contents(read(data).table) == table, data


@pytest.fixture
def small_blocks(monkeypatch):
    """Sends small files the way that large ones go. The list gains True for each block that pandas read."""
    plain, read_plain = [], delimited.read_plain
    monkeypatch.setattr(delimited, "HEAD_CHARACTERS", 200)
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 3000)

    def spy(block, **settings):
        plain.append((columns := read_plain(block, **settings)) is not None)
        return columns

    monkeypatch.setattr(delimited, "read_plain", spy)
    return plain


def test_a_large_table_in_any_dialect_reads_back(small_blocks, read, contents):
    rng = random.Random(9)
    for _ in range(14):
        data, table = random_dialect_file(rng, 260)
        assert contents(read(data).table) == table, data
    assert small_blocks.count(True) > 10 < small_blocks.count(False)


LATE = [
    "007",
    " 007",
    '"007"',
    "TRUE",
    "n/a",
    "?",
    "word",
    "1.234",
    "1,5",
    '"1,5"',
    "1e999",
    "inf",
    "−4",
    "5%",
    "0x1F",
]
LATE += [
    "1_000",
    "12345678901234567891",
    "1;2",
    "",
    '"a\nb"',
    "1.5e3",
    "1d3",
    "+5",
    "5 ",
    "nan",
    "1\n",
    "1\n;;",
    '5"',
]


@pytest.mark.parametrize("separator", ",;")
def test_a_surprise_far_down_is_read_as_it_would_be_at_the_top(
    separator, small_blocks, read, contents, monkeypatch
):
    def outcome(text):
        try:
            return contents(read(text).table)
        except InputError as error:
            return str(error)

    rows = "".join(f"{'ab'[n % 2]},{n % 7},{n % 11}\n" for n in range(500))
    texts = [f"k,m,n\n{rows}a,2,".replace(",", separator) + f"{late}\n" for late in LATE]
    texts += [
        f"k,m,n\n{rows}{last}\n".replace(",", separator)
        for last in ("a,1", "k,m,n", "Total,9,9", "-,-,-", " , , ", "a,1\na,1,2,3")
    ]
    quick = list(map(outcome, texts))
    assert True in small_blocks
    monkeypatch.setattr(delimited, "read_plain", lambda block, **settings: None)
    for text, found in zip(texts, quick, strict=True):
        assert found == outcome(text), text[-30:]


def test_floats_are_read_to_the_last_digit(small_blocks, read):
    rng = np.random.default_rng(0)
    values = rng.normal(size=3000) * 10.0 ** rng.integers(-300, 140, 3000)
    lines = "".join(f"{value!r},{value:.25e}\n" for value in values.tolist())
    for column in read("a,b\n" + lines).table.columns:
        assert np.array_equal(column.values, values)
    assert all(small_blocks)


def random_table(rng):
    rows, columns = rng.choice([1, 2, 3, 5, 12]), []
    for id, name in enumerate(
        rng.sample([*HOSTILE[:9], "=A1", "2020", "x", "y", "my age", "NA", "# x"], rng.randint(1, 4))
    ):
        kind, levels = rng.choice(list(Kind)), ()
        if kind is Kind.CATEGORY:
            levels = tuple(rng.sample(HOSTILE, rng.randint(1, 4)))
            values = [rng.randrange(len(levels)) for _ in range(rows)]
        elif kind is Kind.DATE:
            values = [
                rng.choice([rng.randrange(-9999, 30000), rng.randrange(2 * 10**12) / 86_400_000])
                for _ in range(rows)
            ]
        else:
            values = [
                rng.choice([rng.gauss(0, 1e-9), rng.randrange(9999) / 1000, 2.0**53 + 2, -1e150])
                for _ in range(rows)
            ]
        values = [math.nan if row and rng.random() < 0.2 else value for row, value in enumerate(values)]
        columns.append(Column(id, name, kind, np.array(values, float), levels))
    return Table(tuple(columns), np.arange(rows))


@pytest.mark.parametrize("seed", range(3))
def test_our_own_export_reads_back_as_the_same_table(seed, tmp_path, contents):
    rng, path, asked = random.Random(seed), tmp_path / "out.csv", 0
    for _ in range(100):
        table = random_table(rng)
        write_csv(table, path)
        for line in csv.reader(io.StringIO(path.read_text("utf-8-sig"))):
            assert not any(f[:1] in "=+-@" and len(f) > 1 and not f[1].isdigit() for f in line if f)
        try:
            again = read_table(path).table
        except Question as question:  # rows of data can look like a total or a note by chance
            again, asked = read_table(path, question.answers[-1].changes).table, asked + 1
        assert contents(again) == contents(table), path.read_text()
        assert [column.kind for column in again.columns] == [column.kind for column in table.columns]
    assert asked <= 3


def test_a_copied_block_pastes_back_as_the_same_cells():
    rng = random.Random(0)
    for _ in range(200):
        table = random_table(rng)
        block = read_block(block_text(table.columns, np.arange(len(table))))
        for column, texts in zip(table.columns, block, strict=True):
            values, levels = parse_cells(column, texts, ".")
            assert np.array_equal(values, column.values, equal_nan=True), texts
            assert levels == column.levels


def test_blocks_as_spreadsheets_copy_them():
    assert read_block('1\t"two\r\nlines"\r\n\r\n3\r\n') == [["1", "", "3"], ["two\nlines", "", ""]]
    assert read_block('"big" deal\t1,5') == [['"big" deal'], ["1,5"]]
    assert read_block("1\n" * 5000 + "2\t3") == [["1"] * 5000 + ["2"], [""] * 5000 + ["3"]]
    names = Column(0, "=cmd", Kind.CATEGORY, np.array([0.0, 1]), ("=1+1", "-2"))
    assert block_text([names], np.arange(2), names=True) == "'=cmd\n'=1+1\n-2\n"


@pytest.mark.parametrize("seed", range(3))
def test_arbitrary_bytes_give_a_table_or_a_message(seed, read):
    rng, tables = random.Random(seed), 0
    pieces = [
        *",,,;\t| \"'\n\n\n\r0123456789.-e%$#=\\",
        "NA",
        "a",
        "é",
        "sep=",
        "Total",
        "1/2/2020",
        "٣",
        "²",
        "\ufeff",
    ]
    for turn in range(200):
        if turn % 4 == 0:
            data = rng.randbytes(rng.randrange(60))
        elif turn % 4 == 1:
            data = bytearray(random_dialect_file(rng, 5)[0])
            for _ in range(rng.randint(1, 4)):
                at = rng.randrange(len(data))
                data[at : at + rng.randrange(9)] = rng.randbytes(rng.randrange(3))
        else:
            data = "".join(rng.choices(pieces, k=rng.randrange(40))).encode()
        options = {}
        for _ in range(4):
            try:
                table = read(bytes(data), **options).table
            except Question as question:
                options |= rng.choice(question.answers).changes.made()
            except InputError as error:
                assert str(error).endswith(".")
                break
            else:
                assert table.columns
                assert all(len(column.values) == len(table) > 0 for column in table.columns)
                tables += 1
                break
    assert tables > 20


@pytest.mark.parametrize("late", [("007", "7", "07"), ("TRUE", "true", "False"), ("1.50", "1.5", "2")])
def test_a_column_of_words_keeps_its_texts_where_the_words_run_out(late, small_blocks, read):
    labels = ["north", "south"] * 400 + [*late] * 600
    data = "x,label\n" + "".join(f"{row}.5,{label}\n" for row, label in enumerate(labels))
    column = read(data.encode(), types=(("label", Kind.CATEGORY),)).table.columns[1]
    assert [column.levels[int(code)] for code in column.values] == labels
    assert all(small_blocks) and len(small_blocks) > 4


@pytest.mark.parametrize(
    ("values", "asked"),
    [(("11.2020", "12.2020", "01.2021"), "seems to hold months"), (("1.1", "1.2", "1.10"), "two codes")],
)
def test_months_and_codes_are_asked_about_however_late_they_show(values, asked, read):
    rows = (f"{row},{value}\n" for value in values for row in range(20_000))
    with pytest.raises(Question, match=asked):
        read("x,period\n" + "".join(rows))
