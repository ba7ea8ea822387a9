"""`gbgui table`, and the flags that say how any command reads its file."""

import argparse
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from gbgui.document.table import Kind
from gbgui.formats.saved.document_file import is_document, load_document
from gbgui.formats.tables import ReadOptions, csv_lines, read_table
from gbgui.formats.tables.options import MARK_NAMES, NO_HEADER, SEPARATORS
from gbgui.text.dates import DATE_ORDERS, FIRST_YEARS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, or a saved .gbgui document")
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    if is_document(args.file):
        table = load_document(args.file)[0].table
    else:
        reading = read_table(args.file, reading_options(args))
        table = reading.table
        sys.stderr.writelines(f"{note}\n" for note in reading.notes)
    sys.stdout.writelines(csv_lines(table, guard_totals=False))
    return 0


def add_reading_flags(parser: argparse.ArgumentParser, prefix: str = "") -> None:
    """With a `prefix` they are for a second file, and are not listed again in the help."""
    group = (
        parser
        if prefix
        else parser.add_argument_group("reading the file", "Each is found from the file unless given.")
    )

    def flag(name: str, help: str, **details: Any) -> None:
        group.add_argument(f"--{prefix}{name}", help=argparse.SUPPRESS if prefix else help, **details)

    flag("encoding", metavar="NAME", help="such as utf-8, cp1252 or shift_jis")
    flag(
        "separator",
        type=_separator,
        metavar="CHAR",
        help=f"{', '.join(SEPARATORS.values())} or a character",
    )
    flag("decimal", type=_decimal, metavar="point|comma", help="the decimal mark")
    flag("header", type=_header, metavar="LINE|none", help="the line that holds the column names")
    flag("dates", choices=DATE_ORDERS, help="the order of day, month and year")
    flag("sheet", metavar="NAME", help="the sheet of a workbook, or the file in a ZIP archive")
    flag("ragged", choices=("skip", "pad"), help="leave out or pad rows with the wrong number of fields")
    flag("totals", choices=("drop", "keep"), help="rows of totals, and notes below the table")
    flag("last-line", type=_line, metavar="LINE", help="the last line of the table")
    flag("columns", type=_span, metavar="N-M", help="the first and last columns of the table, from 1")
    flag("dash-is-zero", action="store_true", help="among numbers, a lone dash is 0 and not a gap")
    flag("row-names", action="store_true", help="each row starts with a name that the header lacks")
    flag("skip-lines", type=_lines, action="extend", default=[], metavar="N,M", help="lines to leave out")
    repeated = partial(flag, action="append", default=[])
    repeated("missing", metavar="[COL=]TEXT", help="a text or number that means a gap; repeatable")
    repeated(
        "not-missing", metavar="NUMBER", help="a real value that looks like a code for a gap; repeatable"
    )
    repeated("percent", metavar="COL", help="a column in which a bare 15 means 15%%; repeatable")
    repeated(
        "first-year",
        type=_column_year,
        metavar="COL=YEAR",
        help="two-digit years fall in the hundred years from this one; repeatable",
    )
    repeated(
        "type",
        type=_column_kind,
        metavar="COL=TYPE",
        help="read a column as number, date or category; cells that do not fit become missing; repeatable",
    )


def reading_options(args: argparse.Namespace, prefix: str = "") -> ReadOptions:
    given = {
        field.name: getattr(args, prefix.replace("-", "_") + field.name.replace("types", "type"))
        for field in fields(ReadOptions)
    }
    lists: dict[str, Any] = {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    return ReadOptions(**given | lists)


def _separator(text: str) -> str:
    separator = ({name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}).get(text.lower(), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError(f"give {', '.join(SEPARATORS.values())} or one other character")
    return separator


def _decimal(text: str) -> str:
    for mark, name in MARK_NAMES.items():
        if text.lower() in (mark, name):
            return mark
    raise argparse.ArgumentTypeError("give point or comma")


def _header(text: str) -> int:
    if text.lower() == "none":
        return NO_HEADER
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a line number, counting from 1, or none")
    return int(text)


def _line(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("give a line number, counting from 1")
    return int(text)


def _span(text: str) -> range:
    first, _, last = text.partition("-")
    if not (first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last)):
        raise argparse.ArgumentTypeError("give the first and last columns, counting from 1, such as 1-4")
    return range(int(first), int(last) + 1)


def _lines(text: str) -> list[int]:
    if not all(part.strip().isdecimal() for part in text.split(",")):
        raise argparse.ArgumentTypeError("give line numbers, such as 2,15")
    return [int(part) for part in text.split(",")]


def _column_year(text: str) -> tuple[str, int]:
    name, _, year = text.rpartition("=")
    if not (name and year.isdecimal() and int(year) in FIRST_YEARS):
        raise argparse.ArgumentTypeError("give a column and a year of four digits, such as born=1930")
    return name, int(year)


def _column_kind(text: str) -> tuple[str, Kind]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in list(Kind):
        raise argparse.ArgumentTypeError("give a column and number, date or category, such as zip=category")
    return name, Kind(kind)
