"""Blocks of cells as spreadsheets put them on the clipboard: tabs between cells, and a line for each row."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from gbgui.core.arrays import Ints
from gbgui.document.limits import check_size
from gbgui.document.table import Column
from gbgui.formats.progress import Progress, unreported
from gbgui.formats.tables.writer import in_quotes, text_rows
from gbgui.text.labels import protected

_NEEDS_QUOTES = re.compile(r'[\t\r\n]|^"')
_CHARACTERS_A_PIECE, _ROWS_A_BATCH = 200_000, 2_000


def read_block(text: str) -> list[list[str]]:
    """Columns of equal length. An empty row is kept."""
    try:
        return _columns(csv.reader(_lines(text), delimiter="\t", strict=True))
    except csv.Error:  # Excel does not quote a cell that merely starts with a quote
        return _columns(line.removesuffix("\n").split("\t") for line in _lines(text))


def _columns(rows: Iterator[list[str]]) -> list[list[str]]:
    """A batch at a time: the garbage collector would stop every thread to visit a million rows."""
    columns: list[list[str]] = [[]]
    while batch := list(islice(rows, _ROWS_A_BATCH)):
        height, width = len(columns[0]), max(len(columns), *map(len, batch))
        check_size(height + len(batch), width)
        columns += [[""] * height for _ in range(width - len(columns))]
        for place, column in enumerate(columns):
            column += [row[place] if place < len(row) else "" for row in batch]
    return columns


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since no other thread can run while a piece is prepared."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_A_PIECE) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline=None)
        start = end


def block_text(
    columns: Sequence[Column], rows: Ints, names: bool = False, progress: Progress = unreported
) -> str:
    """Those rows of the columns, at full precision, under their names if asked."""
    lines = ["\t".join(_quoted(protected(column.name)) for column in columns) + "\n"] if names else []
    for batch in text_rows(columns, rows, _quoted, progress):
        lines.append("".join("\t".join(row) + "\n" for row in batch))
    return "".join(lines)


def _quoted(text: str) -> str:
    return in_quotes(text) if _NEEDS_QUOTES.search(text) else text
