"""Reading a table, from bytes to typed columns."""

import os
from collections import deque
from collections.abc import Collection
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np

from gbgui.core.errors import InputError
from gbgui.document.cells import Cells
from gbgui.document.limits import check_bytes, check_size
from gbgui.document.survey import categories
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.archives import ZIP_SIGNATURE
from gbgui.formats.atomic import open_to_read
from gbgui.formats.progress import Progress, part_of, unreported
from gbgui.formats.tables.body import Body, RawTable
from gbgui.formats.tables.columns import typed_columns
from gbgui.formats.tables.delimited import DelimitedText
from gbgui.formats.tables.layout import find_layout
from gbgui.formats.tables.options import NO_HEADER, Pasted, Question, Reading, ReadOptions, Row
from gbgui.formats.tables.totals import labelled_totals, summed_totals, without_totals
from gbgui.formats.tables.trimming import trimmed
from gbgui.formats.tables.workbook import Worksheet
from gbgui.text.phrases import listed

Source = DelimitedText | Worksheet
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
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
    source = _source(path, options, progress)
    try:
        return _read(source, part_of(progress, 0.2, 1), like)
    except Question as asked:
        question = asked if like is None else _keeping_kinds(asked, like)
        question.excerpt, question.sheets = _excerpt(source, question.line or 1), source.sheets
        raise question from None


def _keeping_kinds(question: Question, like: Table) -> Question:
    """Without the answers that would give a column another kind than the model needs."""
    kinds = {column.name: column.kind for column in like.columns}
    answers = [a for a in question.answers if all(kinds.get(n, kind) is kind for n, kind in a.changes.types)]
    return Question(question.text, answers or question.answers, question.line)


def _source(path: Path | Pasted, options: ReadOptions, progress: Progress) -> Source:
    if isinstance(path, Pasted):
        data, options = path.text.encode(errors="replace"), replace(options, encoding="utf-8")
    else:
        with open_to_read(Path(path)) as file:
            check_bytes(os.fstat(file.fileno()).st_size)
            data = file.read()
    if not data:
        raise InputError(
            "There is no table here: the file is empty. Choose a file with a header and some rows."
        )
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            "This is an old .xls workbook, or one with a password. Save it as plain .xlsx or as CSV."
        )
    if data.startswith(ZIP_SIGNATURE):
        return Worksheet(data, options, part_of(progress, 0, 0.2))
    return DelimitedText(data, options)


def _read(source: Source, progress: Progress, like: Table | None) -> Reading:
    options, word, notes = source.found, source.line_word, list(source.notes)
    layout = find_layout(source.head, options, word)
    known = {column.name: column for column in like.columns} if like is not None else {}
    layout = replace(layout, names=_distinct(_respelled(layout.names, known), notes))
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


def _respelled(names: tuple[str, ...], known: Collection[str]) -> tuple[str, ...]:
    """AGE stands for a known column called age."""
    absent = {name.casefold(): name for name in known if name not in names}
    return tuple(name if name in known else absent.get(name.casefold(), name) for name in names)


def _distinct(names: tuple[str, ...], notes: list[str]) -> tuple[str, ...]:
    distinct: list[str] = []
    taken = set(names)
    for name in names:
        if name and name in distinct:
            new = next(new for number in count(2) if (new := f"{name} ({number})") not in taken)
            notes.append(f"Another column called “{name}” is renamed “{new}”.")
            taken.add(name := new)
        distinct.append(name)
    return tuple(distinct)


def _has_row_names(grid: RawTable) -> bool:
    return not grid.names[0] and len(grid.names) > 1


def _data_of(grid: RawTable, options: ReadOptions) -> RawTable:
    """Without the row names, and with a name for each column."""
    first = int(_has_row_names(grid))
    names = tuple(name or f"unnamed {number}" for number, name in enumerate(grid.names[first:], 1))
    for name, _ in options.types:
        if name not in names:
            raise InputError(
                f"There is no column called “{name}”. The columns are {listed(list(names), 20)}."
            )
    return RawTable(_distinct(names, []), grid.columns[first:], grid.lines)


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
