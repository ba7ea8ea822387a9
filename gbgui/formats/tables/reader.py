"""Reading a table, from bytes to typed columns."""

import os
from collections import deque
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from gbgui.core.errors import InputError
from gbgui.document.cells import Cells
from gbgui.document.limits import check_bytes, check_size
from gbgui.document.survey import categories
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.atomic import open_to_read
from gbgui.formats.progress import Progress, part_of, unreported
from gbgui.formats.tables.body import Body, RawTable
from gbgui.formats.tables.columns import typed_columns
from gbgui.formats.tables.delimited import DelimitedText
from gbgui.formats.tables.file_kinds import FileKind, kind_of
from gbgui.formats.tables.frames import read_frame
from gbgui.formats.tables.layout import find_layout
from gbgui.formats.tables.names import check_chosen_names, distinct, respelled
from gbgui.formats.tables.options import NO_HEADER, Pasted, Question, Reading, ReadOptions, Row
from gbgui.formats.tables.packed import gunzipped, unzipped
from gbgui.formats.tables.totals import labelled_totals, summed_totals, without_totals
from gbgui.formats.tables.trimming import trimmed
from gbgui.formats.tables.typed_files import READERS, frame_in
from gbgui.formats.tables.workbook import Worksheet

Source = DelimitedText | Worksheet
_FURTHEST_EXCERPT = 100_000


def read_table(
    path: Path | Pasted,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
    progress: Progress | None = None,
    like: Table | None = None,
) -> Reading:
    """The table in a file or in pasted text. Raises `Question` where it can be read in more than one way.

    With `like`, these are new rows for a model that uses those columns. Their namesakes take their kinds,
    labels and spelling, other columns raise no question, and a row is kept even if empty or like a total.
    """
    if like is not None:
        options = replace(options, totals=options.totals or "keep")
    progress = progress or unreported
    if isinstance(path, Pasted):
        data, options = path.text.encode(errors="replace"), replace(options, encoding="utf-8")
    else:
        with open_to_read(Path(path)) as file:
            check_bytes(os.fstat(file.fileno()).st_size)
            data = file.read()
    kind = kind_of(data)
    if kind is FileKind.GZIP:
        data, progress = gunzipped(data, part_of(progress, 0, 0.2)), part_of(progress, 0.2, 1)
    try:
        return (_read_archive if kind is FileKind.ZIP else _read_unpacked)(data, options, progress, like)
    except Question as asked:
        if like is None:
            raise
        raise asked.for_rows_like(like) from None


def _read_archive(data: bytes, options: ReadOptions, progress: Progress, like: Table | None) -> Reading:
    """`options.sheet` names a file in the archive or, if its one table is a workbook, a sheet of that."""
    name, data = unzipped(data, options.sheet, part_of(progress, 0, 0.2))
    is_chosen = options.sheet == name
    try:
        inner = replace(options, sheet=None) if is_chosen else options
        reading = _read_unpacked(data, inner, part_of(progress, 0.2, 1), like)
    except Question as question:
        if is_chosen and question.answers[0].changes.sheet:
            raise InputError(f"“{name}” has several sheets with data. Unpack it first.") from None
        raise
    if is_chosen:
        return replace(reading, options=replace(reading.options, sheet=name))
    return replace(reading, notes=(f"Read “{name}” from the archive.", *reading.notes))


def _read_unpacked(data: bytes, options: ReadOptions, progress: Progress, like: Table | None) -> Reading:
    kind = kind_of(data)
    if kind in (FileKind.GZIP, FileKind.ZIP):
        raise InputError("This is an archive within an archive. Unpack it first.")
    if kind in READERS:
        frame = frame_in(data, kind, options.encoding, part_of(progress, 0, 0.5))
        return read_frame(frame, options, part_of(progress, 0.5, 1), like, doubts_codes=True)
    source: Source
    if kind is FileKind.TEXT:
        source = DelimitedText(data, options)
    else:
        source = Worksheet(data, kind, options, part_of(progress, 0, 0.2))
    try:
        return _read(source, part_of(progress, 0.2, 1), like)
    except Question as asked:
        asked.excerpt, asked.sheets = _excerpt(source, asked.line or 1), source.sheets
        raise


def _read(source: Source, progress: Progress, like: Table | None) -> Reading:
    options, word, notes = source.found, source.line_word, list(source.notes)
    layout = find_layout(source.head, options, word)
    known = {column.name: column for column in like.columns} if like is not None else {}
    layout = replace(layout, names=distinct(respelled(layout.names, known), notes))
    kinds = {name: column.kind for name, column in known.items()} | dict(options.types)
    body = Body(layout, options, kinds, new_rows=like is not None)
    source.fill(body, part_of(progress, 0, 0.8))
    grid = trimmed(body, word, notes)
    seeks_totals = options.totals != "keep"
    if seeks_totals and (rows := labelled_totals(grid)):
        grid = without_totals(grid, rows, options, word, notes)
    typed = typed_columns(_data_of(grid, options), options, like, word, part_of(progress, 0.8, 1))
    if seeks_totals and (rows := summed_totals(grid, typed.columns)):
        grid = without_totals(grid, rows, options, word, notes)
        typed = typed_columns(_data_of(grid, options), options, like, word, unreported)
    check_size(len(grid.lines), len(typed.columns))
    labels = None
    if _has_row_names(grid):
        labels = _row_labels(grid.columns[0])
        notes.append("The first column has no name, so it is taken to label the rows, and is no feature.")
    table = Table(tuple(typed.columns), np.arange(len(grid.lines)), labels)
    found = replace(typed.options, header=layout.header.line if layout.header else NO_HEADER)
    return Reading(table, (*notes, *typed.notes), found, source.sheets)


def _has_row_names(grid: RawTable) -> bool:
    return not grid.names[0] and len(grid.names) > 1


def _data_of(grid: RawTable, options: ReadOptions) -> RawTable:
    """Without the row names, and with a name for each column."""
    first = int(_has_row_names(grid))
    names = tuple(name or f"unnamed {number}" for number, name in enumerate(grid.names[first:], 1))
    check_chosen_names(names, options)
    return RawTable(distinct(names, []), grid.columns[first:], grid.lines)


def _row_labels(cells: Cells) -> Column | None:
    """None when they only count the rows, which the window does anyway."""
    numbers = cells.spread(np.array([float(t) if t.isdecimal() else np.nan for t in cells.texts], float))
    if numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
        return None
    if cells.numbers is not None and not np.isnan(numbers).any():
        return Column(-1, "", Kind.NUMBER, numbers)
    return Column(-1, "", Kind.CATEGORY, *categories(cells))


def _excerpt(source: Source, line: int) -> tuple[Row, ...]:
    """The first rows, and those around `line` unless it is too far down to look for."""
    rows = (row for row in source.rows() if any(row.cells))
    shown: list[Row] = []
    try:
        shown += islice(rows, 5 if 12 < line <= _FURTHEST_EXCERPT else 20)
        if 12 < line <= _FURTHEST_EXCERPT:
            near: deque[Row] = deque(maxlen=7)
            for row in rows:
                near.append(row)
                if row.line >= line + 3:
                    break
            shown += near
    except InputError:  # a fault further on can wait its turn
        pass
    return tuple(shown)
