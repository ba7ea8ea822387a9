"""`gbgui table`, and the flags that say how any command reads its file."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from gbgui.core.errors import InputError
from gbgui.formats.saved.document_file import is_document, load_document
from gbgui.formats.tables import ReadOptions, csv_lines, read_table
from gbgui.formats.tables.options import SEPARATORS
from gbgui.scripting.reading_choices import (
    parse_column_kind,
    parse_column_year,
    parse_decimal,
    parse_header,
    parse_line,
    parse_lines,
    parse_separator,
    parse_span,
)
from gbgui.text.dates import DATE_ORDERS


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

    def flag(name: str, help: str, parse: Callable[[str], object] | None = None, **details: Any) -> None:
        if parse:
            details["type"] = partial(_parsed, parse)
        group.add_argument(f"--{prefix}{name}", help=argparse.SUPPRESS if prefix else help, **details)

    flag("encoding", metavar="NAME", help="such as utf-8, cp1252 or shift_jis")
    flag(
        "separator",
        parse=parse_separator,
        metavar="CHAR",
        help=f"{', '.join(SEPARATORS.values())} or a character",
    )
    flag("decimal", parse=parse_decimal, metavar="point|comma", help="the decimal mark")
    flag("header", parse=parse_header, metavar="LINE|none", help="the line that holds the column names")
    flag("dates", choices=DATE_ORDERS, help="the order of day, month and year")
    flag("sheet", metavar="NAME", help="the sheet of a workbook, or the file in a ZIP archive")
    flag("ragged", choices=("skip", "pad"), help="leave out or pad rows with the wrong number of fields")
    flag("totals", choices=("drop", "keep"), help="rows of totals, and notes below the table")
    flag("last-line", parse=parse_line, metavar="LINE", help="the last line of the table")
    flag("columns", parse=parse_span, metavar="N-M", help="the first and last columns of the table, from 1")
    flag("dash-is-zero", action="store_true", help="among numbers, a lone dash is 0 and not a gap")
    flag("row-names", action="store_true", help="each row starts with a name that the header lacks")
    flag(
        "skip-lines", parse=parse_lines, action="extend", default=[], metavar="N,M", help="lines to leave out"
    )
    repeated = partial(flag, action="append", default=[])
    repeated("missing", metavar="[COL=]TEXT", help="a text or number that means a gap; repeatable")
    repeated(
        "not-missing", metavar="NUMBER", help="a real value that looks like a code for a gap; repeatable"
    )
    repeated("percent", metavar="COL", help="a column in which a bare 15 means 15%%; repeatable")
    repeated(
        "first-year",
        parse=parse_column_year,
        metavar="COL=YEAR",
        help="two-digit years fall in the hundred years from this one; repeatable",
    )
    repeated(
        "type",
        parse=parse_column_kind,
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


def _parsed(parse: Callable[[str], object], text: str) -> object:
    try:
        return parse(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
