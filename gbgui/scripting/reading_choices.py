"""The choices of how to read a table, from their text."""

from gbgui.core.errors import InputError
from gbgui.document.table import Kind
from gbgui.formats.tables.options import MARK_NAMES, NO_HEADER, SEPARATORS
from gbgui.text.dates import FIRST_YEARS


def parse_separator(text: str) -> str:
    separator = ({name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}).get(text.lower(), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"give {', '.join(SEPARATORS.values())} or one other character")
    return separator


def parse_decimal(text: str) -> str:
    for mark, name in MARK_NAMES.items():
        if text.lower() in (mark, name):
            return mark
    raise InputError("give point or comma")


def parse_header(text: str) -> int:
    if text.lower() == "none":
        return NO_HEADER
    if not text.isdecimal():
        raise InputError("give a line number, counting from 1, or none")
    return int(text)


def parse_line(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise InputError("give a line number, counting from 1")
    return int(text)


def parse_span(text: str) -> range:
    first, _, last = text.partition("-")
    if not (first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last)):
        raise InputError("give the first and last columns, counting from 1, such as 1-4")
    return range(int(first), int(last) + 1)


def parse_lines(text: str) -> list[int]:
    if not all(part.strip().isdecimal() for part in text.split(",")):
        raise InputError("give line numbers, such as 2,15")
    return [int(part) for part in text.split(",")]


def parse_column_year(text: str) -> tuple[str, int]:
    name, _, year = text.rpartition("=")
    if not (name and year.isdecimal() and int(year) in FIRST_YEARS):
        raise InputError("give a column and a year of four digits, such as born=1930")
    return name, int(year)


def parse_column_kind(text: str) -> tuple[str, Kind]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in list(Kind):
        raise InputError("give a column and number, date or category, such as zip=category")
    return name, Kind(kind)
