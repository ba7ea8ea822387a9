"""The rows as they are shown: their order, and what sets each apart."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.document.document import Document
from gbgui.document.fitting import exclusions
from gbgui.document.position import Phase
from gbgui.document.table import Column, Kind
from gbgui.document.values import cell_text
from gbgui.text.labels import in_order
from gbgui.ui.frame import Frame, Selection
from gbgui.ui.widgets.theme import Ink

_BLOCK = 16


class RowBadge(Enum):
    HELD_OUT = "◇", "held out", Ink.UNSEEN
    DRAWN = "●", "drawn", Ink.TEXT
    NOT_DRAWN = "○", "not drawn", Ink.FAINT

    def __init__(self, symbol: str, meaning: str, ink: Ink) -> None:
        self.symbol, self.meaning, self.ink = symbol, meaning, ink


@dataclass(frozen=True)
class SheetRow:
    """`index` is the row's place in the run's vectors, and `excluded` says why it has none."""

    row: int
    name: str
    excluded: str
    index: int | None
    mark: RowBadge | None
    lit_leaf: int | None


class SheetRows:
    """A line is a place on screen, and a row a place in the table. They differ once the view is sorted."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.frame: Frame | None = None
        self.selection = Selection()
        self._sorted_ids: Ints | None = None
        self._order: Ints | None = None
        self._blocks: dict[int, list[SheetRow]] = {}

    def __len__(self) -> int:
        return len(self.document.table)

    def __getitem__(self, line: int) -> SheetRow:
        block = line // _BLOCK
        if block not in self._blocks:
            # Only the last few are kept, or scrolling through a long table would build a copy of it.
            self._blocks = {**dict(list(self._blocks.items())[-15:]), block: self._lines(block * _BLOCK)}
        return self._blocks[block][line % _BLOCK]

    def follow(self, document: Document, frame: Frame | None, selection: Selection) -> None:
        moved = document.table.row_ids is not self.document.table.row_ids
        # A frame from before rows came or went would put its numbers beside the wrong rows.
        lines_up = frame is not None and frame.document.table.row_ids is document.table.row_ids
        self.document, self.frame, self.selection = document, frame if lines_up else None, selection
        self._blocks = {}
        if moved and self._sorted_ids is not None:
            self._order = _order_like(self._sorted_ids, document.table.row_ids)

    def sort(self, order: Ints | None) -> None:
        """As in a spreadsheet, the order then stays through edits. New rows go to the end."""
        self._order = order
        self._sorted_ids = None if order is None else self.document.table.row_ids[order]
        self._blocks = {}

    def rows_at(self, lines: Ints) -> Ints:
        """Lines past the end stand for rows yet to be added."""
        if self._order is None:
            return lines
        rows, inside = lines.copy(), lines < len(self._order)
        rows[inside] = self._order[lines[inside]]
        return rows

    def line_of(self, row: int) -> int:
        return row if self._order is None else int(np.argmax(self._order == row))

    def name_of(self, row: int) -> str:
        """Empty unless it says more than the row's number."""
        labels = self.document.table.row_labels
        name = cell_text(labels, row) if labels else ""
        return "" if name == str(row + 1) else name

    def _lines(self, first: int) -> list[SheetRow]:
        rows = self.rows_at(np.arange(first, min(first + _BLOCK, len(self))))
        reasons, frame = exclusions(self.document, rows), self.frame
        lit = frame.lit_leaves(self.selection) if frame else range(0)
        lines = []
        for place, row in enumerate(rows.tolist()):
            excluded = next((reason for reason, applies in reasons.items() if applies[place]), "")
            index = frame.index_of(row) if frame and not excluded else None
            mark = lit_leaf = None
            if frame and index is not None:
                mark = _mark(frame, index)
                lit_leaf = leaf if lit and (leaf := int(frame.vectors.leaf[index])) in lit else None
            lines.append(SheetRow(row, self.name_of(row), excluded, index, mark, lit_leaf))
        return lines


def sorted_rows(column: Column, descending: bool) -> Ints:
    """Equal values keep the table's order, and missing ones come last."""
    keys = column.values
    if column.kind is Kind.CATEGORY:
        rank_of = {level: rank for rank, level in enumerate(in_order(sorted(column.levels)))}
        ranks = [rank_of[level] for level in column.levels]
        keys = np.append(ranks, np.nan)[np.nan_to_num(keys, nan=-1).astype(np.intp)]
    return np.argsort(-keys if descending else keys, kind="stable")


def _order_like(sorted_ids: Ints, row_ids: Ints) -> Ints:
    row_of_id = np.full(max(sorted_ids.max(initial=0), row_ids.max(initial=0)) + 1, -1)
    row_of_id[row_ids] = np.arange(len(row_ids))
    known = row_of_id[sorted_ids]
    known = known[known >= 0]
    is_new = np.ones(len(row_ids), bool)
    is_new[known] = False
    return np.concatenate([known, np.flatnonzero(is_new)])


def _mark(frame: Frame, index: int) -> RowBadge | None:
    held_out, drawn = frame.run.held_out, frame.vectors.drawn
    if held_out is not None and held_out[index]:
        return RowBadge.HELD_OUT
    if drawn is None or frame.run.recipe.subsample == 1 or not frame.reached(Phase.GRADIENT):
        return None
    return RowBadge.DRAWN if drawn[index] else RowBadge.NOT_DRAWN
