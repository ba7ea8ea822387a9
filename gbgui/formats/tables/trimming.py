"""Leaving out what is not data: titles, footnotes, empty rows and columns, and rows that do not fit."""

from collections.abc import Sequence

import numpy as np

from gbgui.core.errors import InputError
from gbgui.formats.tables.body import Body, RawTable
from gbgui.formats.tables.layout import quoted_row
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.formats.tables.side_tables import check_one_block, chosen_columns
from gbgui.text.labels import is_value
from gbgui.text.phrases import counted

_MOST_FOOTNOTES = 30


def lines_text(lines: Sequence[int], word: str) -> str:
    """Such as "line 4", or "lines 4, 9, 12 and 5 more"."""
    shown = ", ".join(str(line) for line in lines[:3])
    return f"{word}{'s' * (len(lines) > 1)} {shown}" + (
        f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
    )


def trimmed(body: Body, word: str, notes: list[str]) -> RawTable:
    """The data in `body`. `word` is what the source calls a line."""
    grid = body.grid()
    if titles := body.layout.titles:
        notes.append(f"Dropped {counted(len(titles), word)} above the table: {quoted_row(titles[0])}.")
    last_line = grid.lines[-1] if len(grid.lines) else 0
    for lines, what in (
        ([line for line in body.empty_lines if line < last_line], "empty row"),
        (body.comment_lines, "comment"),
        (body.doubled_tabs, "spare tab"),
        (body.header_lines, "repeated header"),
        (sorted(set(body.options.skip_lines)), "chosen row"),
    ):
        if lines:
            notes.append(f"Dropped {counted(len(lines), what)}: {lines_text(lines, word)}.")
    if body.options.last_line is not None:
        notes.append(f"Read as far as {word} {body.options.last_line}.")
    if len(grid.lines):
        grid = chosen_columns(_without_footnotes(grid, body, word, notes), body.options.columns, notes)
    check_one_block(grid, body, word)
    grid = _without_ragged_rows(grid, body, notes)
    if len(grid.lines) == 0:
        raise InputError("The table has a header but no rows. Add some rows below the column names.")
    return _without_empty_columns(grid, notes)


def _without_footnotes(grid: RawTable, body: Body, word: str, notes: list[str]) -> RawTable:
    """Rows at the foot with words in their first cell and nothing else."""
    count = len(grid.lines)
    start = count
    while start > max(count - _MOST_FOOTNOTES, 1) and _is_lone_text(grid, start - 1):
        start -= 1
    if start == count or body.options.totals == "keep" or sum(map(bool, grid.names)) < 2:
        return grid
    empty_lines = set(body.empty_lines)
    set_apart = [row for row in range(start, count) if grid.lines[row] - 1 in empty_lines]
    # In a double-spaced file every row is set apart.
    if set_apart and grid.lines[start - 1] - 1 not in empty_lines:
        start = set_apart[0]
    elif body.options.totals is None:
        row = Row(int(grid.lines[start]), grid.row_texts(start))
        if " " not in "".join(row.cells) or sum(map(bool, grid.names)) == 2:
            return grid
        raise Question(
            f"{word.capitalize()} {row.line}, {quoted_row(row)}, looks like a note below the table.",
            [
                Answer("Leave it out", ReadOptions(totals="drop")),
                Answer("It is data", ReadOptions(totals="keep")),
            ],
            row.line,
        )
    first = Row(0, grid.row_texts(start))
    notes.append(f"Dropped {counted(count - start, word)} below the table: {quoted_row(first)}.")
    return grid.take(np.arange(count) < start)


def _is_lone_text(grid: RawTable, row: int) -> bool:
    first, *others = [cells.text(row) for cells in grid.columns if not cells.is_empty] or [""]
    return bool(first and others) and not any(others) and not is_value(first)


def _without_ragged_rows(grid: RawTable, body: Body, notes: list[str]) -> RawTable:
    choice = body.options.ragged
    lines = [line for line in body.ragged if len(grid.lines) and line <= grid.lines[-1]]
    unsettled = [line for line in lines if choice is None or (choice == "pad" and line in body.overfull)]
    if unsettled:
        raise _ragged_question(unsettled, body, len(grid.lines))
    if not lines:
        return grid
    done = "Dropped" if choice == "skip" else "Padded"
    notes.append(
        f"{done} {counted(len(lines), 'row')} with the wrong number of fields: {lines_text(lines, 'line')}."
    )
    return grid.take(~np.isin(grid.lines, lines)) if choice == "skip" else grid


def _ragged_question(lines: list[int], body: Body, rows: int) -> Question:
    line, width = lines[0], body.layout.width
    fields, many = body.ragged[line], len(lines) > 1
    text = f"Line {line} has {counted(fields, 'field')} where the table has {counted(width, 'column')}"
    text += f", and {counted(len(lines) - 1, 'more line does', 'more lines do')} not fit." if many else "."
    if line in body.overfull:
        text += " A value with the separator in it needs quotes."
    answers = [Answer(f"Leave out {'those rows' if many else 'that row'}", ReadOptions(ragged="skip"))]
    if line not in body.overfull:
        answers.append(Answer("Keep the fields in order from the left", ReadOptions(ragged="pad")))
    if fields == width + 1 and len(lines) == rows and not body.options.row_names:
        answers[0] = Answer("The first field is a row name", ReadOptions(row_names=True))
    return Question(text, answers, line)


def _without_empty_columns(grid: RawTable, notes: list[str]) -> RawTable:
    """A column with a name stays, even with nothing in it."""
    kept = [at for at, cells in enumerate(grid.columns) if grid.names[at] or not cells.is_empty]
    if dropped := len(grid.columns) - len(kept):
        notes.append(f"Dropped {counted(dropped, 'empty column')}.")
    return RawTable(tuple(grid.names[at] for at in kept), tuple(grid.columns[at] for at in kept), grid.lines)
