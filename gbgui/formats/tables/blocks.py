"""Blocks of cells as spreadsheets put them on the clipboard: tabs between cells, and a line for each row."""

import csv
import io
import re
from collections.abc import Sequence

from gbgui.core.arrays import Ints
from gbgui.document.labels import protected
from gbgui.document.limits import check_size
from gbgui.document.table import Column
from gbgui.formats.progress import Progress, unreported
from gbgui.formats.tables.writer import in_quotes, text_rows

_NEEDS_QUOTES = re.compile(r'[\t\r\n]|^"')


def read_block(text: str) -> list[list[str]]:
    """Rows of equal length, for `parse_cells` to read a column at a time. An empty row is kept."""
    lines = io.StringIO(text, newline=None)
    try:
        rows = [row for row in csv.reader(lines, delimiter="\t", strict=True)]  # noqa: C416 (lets other threads run)
    except csv.Error:  # Excel does not quote a cell that merely starts with a quote
        lines.seek(0)
        rows = [line.removesuffix("\n").split("\t") for line in lines]
    width = max([1, *map(len, rows)])
    check_size(len(rows), width)
    return [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]


def block_text(
    columns: Sequence[Column], rows: Ints, names: bool = False, progress: Progress | None = None
) -> str:
    """Those rows of the columns, at full precision, under their names if asked."""
    lines = ["\t".join(_quoted(protected(column.name)) for column in columns) + "\n"] if names else []
    for batch in text_rows(columns, rows, _quoted, progress or unreported):
        lines.append("".join("\t".join(row) + "\n" for row in batch))
    return "".join(lines)


def _quoted(text: str) -> str:
    return in_quotes(text) if _NEEDS_QUOTES.search(text) else text
