"""Leaving out what is not data: titles, footnotes, side tables, empty columns, and empty or ragged rows."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from gbgui.core.arrays import Bools
from gbgui.core.errors import InputError
from gbgui.document.cells import Cells
from gbgui.formats.tables.body import Body, RawTable
from gbgui.formats.tables.layout import quoted_row
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.text.labels import is_value, means_missing, shortened
from gbgui.text.phrases import counted, listed

_MOST_FOOTNOTES = 30
_MOST_GAPS = 200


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
        grid = _chosen_columns(_without_footnotes(grid, body, word, notes), body.options.columns, notes)
    _check_one_block(grid, body, word)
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


def _chosen_columns(grid: RawTable, span: range | None, notes: list[str]) -> RawTable:
    """The columns in `span`, counted from 1. Blocks that stand apart and end on different rows need one."""
    if span is not None:
        return _within(grid, span, notes)
    is_used = [bool(name) or not cells.is_empty for name, cells in zip(grid.names, grid.columns, strict=True)]
    runs = (list(run) for used, run in groupby(range(len(is_used)), is_used.__getitem__) if used)
    blocks = [range(run[0] + 1, run[-1] + 2) for run in runs]
    if len(blocks) < 2:
        return grid
    names = [
        listed([shortened(grid.names[at - 1], 16) or f"column {at}" for at in block], 3) for block in blocks
    ]
    ends = {np.flatnonzero(_filled(grid.columns[b.start - 1 : b.stop - 1]))[-1:].sum() for b in blocks}
    if len(ends) == 1:
        notes.append(f"The columns beyond an empty one ({names[1]}) are read as part of the table.")
        return grid
    answers = [Answer(f"Only {n}", ReadOptions(columns=b)) for n, b in zip(names, blocks, strict=True)]
    raise Question(
        f"An empty column parts {names[0]} from {names[1]}, and the blocks differ in length. "
        "Which is the table?",
        [*answers[:4], Answer("They are one table", ReadOptions(columns=range(1, len(is_used) + 1)))],
    )


def _within(grid: RawTable, span: range, notes: list[str]) -> RawTable:
    part = slice(span.start - 1, span.stop - 1)
    kept = RawTable(grid.names[part], grid.columns[part], grid.lines)
    if not kept.columns:
        raise InputError(f"There is no column {span.start}: the last is {len(grid.columns)}. Choose others.")
    if len(kept.columns) == len(grid.columns):
        return grid
    notes.append(f"Read only columns {span.start} to {span.start + len(kept.columns) - 1}.")
    return kept.take(_filled(kept.columns))


def _filled(columns: tuple[Cells, ...]) -> Bools:
    filled = np.zeros(len(columns[0]), bool)
    for cells in columns:
        filled |= ~np.isnan(cells.spread(np.array([0 if text else np.nan for text in cells.texts], float)))
    return filled


def _check_one_block(grid: RawTable, body: Body, word: str) -> None:
    """Words after an empty row, where the rows above had values, are the heading of something else."""
    if body.options.last_line is not None:
        return
    empty = set(body.empty_lines)
    for row in np.unique(np.searchsorted(grid.lines, body.empty_lines[:_MOST_GAPS])).tolist():
        # In a double-spaced file every row is set apart.
        if not 1 < row < len(grid.lines) - 1 or grid.lines[row - 1] - 1 in empty:
            continue
        above, heading = grid.row_texts(row - 1), Row(int(grid.lines[row]), grid.row_texts(row))
        words = [not means_missing(text) for text in heading.cells]
        is_title = words[0] and not any(heading.cells[1:]) and sum(map(bool, above)) > 1
        over_values = any(is_word and is_value(text) for is_word, text in zip(words, above, strict=True))
        if (over_values or is_title) and any(map(is_value, above)) and not any(map(is_value, heading.cells)):
            end, line = int(grid.lines[row - 1]), heading.line
            raise Question(
                f"After an empty {word}, {word} {line}, {quoted_row(heading)}, seems to start another table.",
                [
                    Answer(f"The table ends on {word} {end}", ReadOptions(last_line=end)),
                    Answer(f"Leave out only {word} {line}", ReadOptions(skip_lines=(line,))),
                    Answer("It is all data", ReadOptions(last_line=int(grid.lines[-1]))),
                ],
                line,
            )
