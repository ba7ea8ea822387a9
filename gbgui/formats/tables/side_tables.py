"""A second block of cells beside or below the table, such as a list of assumptions."""

from itertools import groupby

import numpy as np

from gbgui.core.arrays import Bools
from gbgui.core.errors import InputError
from gbgui.document.cells import Cells
from gbgui.formats.tables.body import Body, RawTable
from gbgui.formats.tables.layout import quoted_row
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.text.labels import is_value, means_missing, shortened
from gbgui.text.phrases import listed

_MOST_GAPS = 200


def chosen_columns(grid: RawTable, span: range | None, notes: list[str]) -> RawTable:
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


def check_one_block(grid: RawTable, body: Body, word: str) -> None:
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
