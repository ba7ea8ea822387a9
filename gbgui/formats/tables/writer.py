"""Writing tables as text that no spreadsheet will run, and that reads back as the same table."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.document.cells import Cells
from gbgui.document.survey import gaps_among_labels, survey
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.atomic import write_atomically
from gbgui.formats.progress import Progress, unreported
from gbgui.text.dates import date_text
from gbgui.text.labels import RULE, TOTAL_LABEL, marks_a_row, protected
from gbgui.text.numbers import number_text

# Other separators are quoted too: a spreadsheet that split a label at one could find a formula after it.
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^#|^sep=', re.IGNORECASE)
_CELLS_A_BATCH = _SAMPLE = 20_000


def write_csv(table: Table, path: Path, progress: Progress = unreported) -> None:
    """UTF-8, with the byte-order mark that Excel needs if there is more than ASCII to read."""
    texts = (text for column in _written_columns(table) for text in (column.name, *column.levels))
    with write_atomically(path) as file:
        if not all(text.isascii() for text in texts):
            file.write("\ufeff".encode())
        for lines in csv_lines(table, progress):
            file.write(lines.encode())


def csv_lines(table: Table, progress: Progress = unreported, guard_totals: bool = True) -> Iterator[str]:
    """The table as CSV, a batch of whole lines at a time. `guard_totals` marks a label like Total as data."""
    columns = _written_columns(table)
    # Alone on a line, words with spaces between them could pass for fields.
    quote = _quoted if len(columns) > 1 else lambda text: _quoted(text, always=" " in text)
    yield (
        ",".join(
            quote(protected(column.name, always=not TOTAL_LABEL.fullmatch(column.name))) for column in columns
        )
        + "\n"
    )
    for rows in text_rows(columns, np.arange(len(table)), quote, progress, guard_totals):
        # A reader drops an empty row, and keeps one that says NaN.
        yield "".join(",".join(row) + ("\n" if any(row) else "NaN\n") for row in rows)


def text_rows(
    columns: Sequence[Column],
    rows: Ints,
    quote: Callable[[str], str],
    progress: Progress,
    guard_totals: bool = True,
) -> Iterator[list[tuple[str, ...]]]:
    """Batches of rows of fields."""
    writers = [_writer(column, quote, guard_totals) for column in columns]
    size = _CELLS_A_BATCH // max(len(columns), 1) + 1
    for start in range(0, len(rows), size):
        batch = rows[start : start + size]
        fields = (write(column.values[batch]) for write, column in zip(writers, columns, strict=True))
        yield list(zip(*fields, strict=True))
        progress(start / len(rows))


def _written_columns(table: Table) -> tuple[Column, ...]:
    return table.columns if table.row_labels is None else (table.row_labels, *table.columns)


def _writer(column: Column, quote: Callable[[str], str], guard_totals: bool) -> Callable[[Floats], list[str]]:
    if column.kind is Kind.CATEGORY:
        fields = [quote(label) for label in _safe_labels(column, guard_totals)]
        return lambda values: [fields[int(value)] if value == value else "" for value in values.tolist()]
    text: Callable[[float], str] = date_text if column.kind is Kind.DATE else number_text
    # Most real columns repeat their values, and looking a text up is several times quicker than making it.
    sample = column.values[:: len(column.values) // _SAMPLE + 1]
    if 2 * len(np.unique(sample)) < len(sample):
        text = lru_cache(_SAMPLE // 2)(text)
    return lambda values: [text(value) if value == value else "" for value in values.tolist()]


def _safe_labels(column: Column, guard_totals: bool) -> list[str]:
    """With an apostrophe on each label that would be taken for a formula, a gap, a total or a value."""
    codes = column.values[~np.isnan(column.values)].astype(np.int32)
    cells = Cells(list(column.levels), codes).take(np.ones(len(codes), bool))
    mistaken = bool(column.name) and survey(cells) is not None
    gaps = gaps_among_labels(cells.texts)
    marks = marks_a_row if guard_totals else RULE.fullmatch
    return [
        protected(label, always=mistaken or label in gaps or bool(marks(label))) for label in column.levels
    ]


def _quoted(text: str, always: bool = False) -> str:
    return in_quotes(text) if always or _NEEDS_QUOTES.search(text) else text


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
