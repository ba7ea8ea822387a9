"""Rows of totals, which would pass for one enormous observation."""

import math
import re

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.table import Column, Kind
from gbgui.formats.tables.body import RawTable
from gbgui.formats.tables.layout import quoted_row
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.formats.tables.trimming import lines_text
from gbgui.text.labels import TOTAL_LABEL, TRAILER_LABEL, is_value
from gbgui.text.numbers import WHOLE_LIMIT

# These are labels in their own right too, so they count only when the numbers bear them out.
_SUMMARY_LABEL = re.compile(
    r"(sums?|all|overall|average|avg|mean|median|min|max|count|end|combined|somme|suma|soma|mittelwert|moyenne)[:.]?",
    re.IGNORECASE,
)
# Every `TOTAL_LABEL` holds one of these, and a column is far quicker to search whole.
_TOTAL_STEM = re.compile("tota|summe|gesamt|合")
_FOOT_ROWS = 6
_LONGEST_LABEL = 40


def labelled_totals(grid: RawTable) -> list[int]:
    """Rows that call themselves a total. Among other labels, as in Partial and Total, the word is data."""
    rows: set[int] = set()
    for cells in grid.columns:
        if not _TOTAL_STEM.search("".join(cells.texts).lower()):
            continue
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
    first, last = grid.columns[0], len(grid.lines) - 1
    if TRAILER_LABEL.fullmatch(first.text(last)) and first.counts[first.code_at(last)] == 1:
        rows.add(last)
    foot = range(max(len(grid.lines) - _FOOT_ROWS, 0), len(grid.lines))
    if rows.intersection(foot):
        rows.update(row for row in foot if any(map(_SUMMARY_LABEL.fullmatch, grid.row_texts(row)[:1])))
    return sorted(rows) if len(rows) < len(grid.lines) else []


def _is_subtotal(grid: RawTable, row: int, label: str) -> bool:
    """It says so, or it leaves blank the other labels that the row above has."""
    pairs = zip(grid.row_texts(row - 1), grid.row_texts(row), strict=True)
    others = [text for above, text in pairs if above and not is_value(above) and text != label]
    return label.lower().startswith(("sub", "sous", "grand")) or (bool(others) and not any(others))


def summed_totals(grid: RawTable, columns: list[Column]) -> list[int]:
    """The first or last row, if its numbers are the sums of the others and nothing suggests a coincidence."""
    last = len(grid.lines) - 1
    ends = ((0, slice(None, None, -1)), (last, slice(None)))
    return [row for row, order in ends if last > 1 and _ends_in_totals(columns, order, grid.row_texts(row))]


def _ends_in_totals(columns: list[Column], order: slice, texts: list[str]) -> bool:
    ordered = [(column.kind, column.values[order]) for column in columns]
    numeric = [values for kind, values in ordered if kind is Kind.NUMBER and not np.isnan(values[-1])]
    labelled = any(map(_SUMMARY_LABEL.fullmatch, texts))
    sums = [values for values in numeric if _summarises(values, labelled)]
    if not sums:
        return False
    has_own_label = any(kind is not Kind.NUMBER and not np.isnan(values[-1]) for kind, values in ordered)
    has_gap = any(np.isnan(values[-1]) and not np.isnan(values[:-1]).any() for _, values in ordered)
    if labelled or len(sums) > 2 or (not has_own_label and (has_gap or len(sums) > 1)):
        return True
    return any(_is_beyond_chance(values, len(sums)) for values in sums)


def _is_beyond_chance(values: Floats, sums: int) -> bool:
    """Small or round numbers add up by chance, as 10, 20, 30, 60 do, and so does a series that doubles."""
    above = values[:-1][~np.isnan(values[:-1])]
    if not math.isclose(above.sum(), values[-1], rel_tol=1e-9) or values[-1] == 2 * above[-1]:
        return False
    is_whole = (above == np.floor(above)).all() and abs(values[-1]) < WHOLE_LIMIT
    steps = abs(values[-1]) / np.gcd.reduce(above.astype(np.int64)) if is_whole else math.inf
    return bool(steps >= (10 if sums > 1 else 30) and len(above) + sums > 4)


def _summarises(values: Floats, labelled: bool) -> bool:
    above, last = values[:-1], values[-1]
    if not labelled and abs(last) <= abs(above[:100]).max():
        return False
    above = above[~np.isnan(above)]
    terms = np.count_nonzero(above)
    if terms < (2 if labelled else 3):
        return False
    # The rows above may have been rounded after they were added up.
    is_sum = abs(above.sum() - last) <= 1e-3 * abs(last)
    return bool(is_sum or (labelled and terms > 2 and abs(above.mean() - last) <= 1e-2 * abs(last)))


def without_totals(
    grid: RawTable, rows: list[int], options: ReadOptions, word: str, notes: list[str]
) -> RawTable:
    """Drops `rows` and adds to `notes`, or raises `Question` if the user has not yet agreed."""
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
