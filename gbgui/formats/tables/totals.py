"""Rows of totals, which would pass for one enormous observation."""

import re

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.labels import TOTAL_LABEL, is_value
from gbgui.document.table import Column, Kind
from gbgui.formats.tables.body import Grid
from gbgui.formats.tables.layout import quoted_row
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.formats.tables.trimming import lines_text

# These are labels in their own right too, so they count only when the numbers bear them out.
_SUMMARY_LABEL = re.compile(
    r"(sums?|all|overall|average|avg|mean|median|min|max|count|somme|suma|soma|mittelwert|moyenne)[:.]?",
    re.IGNORECASE,
)
_FOOT_ROWS = 6
_LONGEST_LABEL = 40


def labelled_totals(grid: Grid) -> list[int]:
    """Rows that call themselves a total. Among other labels, as in Partial and Total, the word is data."""
    rows: set[int] = set()
    for cells in grid.columns:
        named = np.array(
            [len(t) < _LONGEST_LABEL and bool(TOTAL_LABEL.fullmatch(t)) for t in cells.texts], bool
        )
        if not named.any():
            continue
        found = cells.rows_with(named).tolist()
        if (
            all(row == 0 or row >= len(grid.lines) - _FOOT_ROWS for row in found)
            and cells.counts[named].max() == 1
        ):
            rows.update(found)
        else:
            rows.update(row for row in found[:10_000] if _is_subtotal(grid, row, cells.text(row)))
    foot = range(max(len(grid.lines) - _FOOT_ROWS, 0), len(grid.lines))
    if rows.intersection(foot):
        rows.update(row for row in foot if any(map(_SUMMARY_LABEL.fullmatch, grid.row_texts(row)[:1])))
    return sorted(rows) if len(rows) < len(grid.lines) else []


def _is_subtotal(grid: Grid, row: int, label: str) -> bool:
    """It says so, or it leaves blank the other labels that the row above has."""
    pairs = zip(grid.row_texts(row - 1), grid.row_texts(row), strict=True)
    others = [text for above, text in pairs if above and not is_value(above) and text != label]
    return label.lower().startswith(("sub", "sous", "grand")) or (bool(others) and not any(others))


def summed_totals(grid: Grid, columns: list[Column]) -> list[int]:
    """The last row, if its numbers are the sums of those above and nothing suggests a coincidence."""
    last = len(grid.lines) - 1
    if last < 3:
        return []
    numeric = [c.values for c in columns if c.kind is Kind.NUMBER and not np.isnan(c.values[last])]
    labelled = any(map(_SUMMARY_LABEL.fullmatch, grid.row_texts(last)))
    sums = sum(_summarises(values, labelled) for values in numeric)
    if not sums:
        return []
    labels = [column.values for column in columns if column.kind is not Kind.NUMBER]
    has_own_label = any(not np.isnan(values[last]) for values in labels)
    has_gap = any(np.isnan(c.values[last]) and not np.isnan(c.values[:last]).any() for c in columns)
    return [last] if labelled or sums > 2 or (not has_own_label and (has_gap or sums > 1)) else []


def _summarises(values: Floats, or_mean: bool) -> bool:
    above, last = values[:-1], values[-1]
    if not or_mean and abs(last) <= abs(above[:100]).max():
        return False
    above = above[~np.isnan(above)]
    if np.count_nonzero(above) < 3:
        return False
    # The rows above may have been rounded after they were added up.
    is_sum = abs(above.sum() - last) <= 1e-3 * abs(last)
    return bool(is_sum or (or_mean and abs(above.mean() - last) <= 1e-2 * abs(last)))


def without_totals(grid: Grid, rows: list[int], options: ReadOptions, word: str, notes: list[str]) -> Grid:
    lines = grid.lines[rows].tolist()
    if options.totals is None:
        first = Row(lines[0], grid.row_texts(rows[0]))
        also = (
            f", as {'does' if len(lines) == 2 else 'do'} {lines_text(lines[1:], word)}" if lines[1:] else ""
        )
        raise Question(
            f"{word.capitalize()} {first.line}, {quoted_row(first)}, looks like a row of totals{also}.",
            [
                Answer("Leave the totals out", ReadOptions(totals="drop")),
                Answer("Keep them as data", ReadOptions(totals="keep")),
            ],
            first.line,
        )
    notes.append(f"Dropped the totals on {lines_text(lines, word)}.")
    return grid.take(~np.isin(grid.lines, lines))
