"""The rows below the header, gathered into columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Bools, Ints
from gbgui.core.threads import share
from gbgui.document.cells import CellCollector, Cells
from gbgui.document.limits import check_size
from gbgui.document.table import Kind
from gbgui.formats.tables.layout import HeaderLayout, is_rule
from gbgui.formats.tables.options import ReadOptions
from gbgui.text.labels import tidy

_WORTH_THREADS = 100_000
# A worksheet's cell may already be a number.
SourceRow = tuple[int, Sequence[str | float]]


class BlockColumn(NamedTuple):
    """Numbers, or indices into `texts`."""

    values: NDArray[Any]
    texts: list[str] | None


@dataclass(frozen=True, eq=False)
class RawTable:
    """Named columns of cells, and the line that each row came from."""

    names: tuple[str, ...]
    columns: tuple[Cells, ...]
    lines: Ints

    def take(self, kept: Bools) -> "RawTable":
        return RawTable(self.names, tuple(cells.take(kept) for cells in self.columns), self.lines[kept])

    def row_texts(self, row: int) -> list[str]:
        return [cells.text(row) for cells in self.columns]


class Body:
    """Takes in rows, and keeps count of the ones that are not data.

    A row with the wrong number of fields is cut or padded to fit, and is listed in `ragged` for a decision.
    `kinds` are those chosen or expected, by name. Among `new_rows` to score, an empty one counts.
    """

    def __init__(
        self, layout: HeaderLayout, options: ReadOptions, kinds: Mapping[str, Kind], new_rows: bool
    ) -> None:
        self.layout, self.options, self.kinds, self.new_rows = layout, options, kinds, new_rows
        self._skipped = frozenset(options.skip_lines)
        self._last_line = options.last_line or math.inf
        self._header = list(layout.header.cells) if layout.header else []
        self.clear()

    def clear(self) -> None:
        self.row_count = 0
        self.empty_lines: list[int] = []
        self.comment_lines: list[int] = []
        self.header_lines: list[int] = []
        self.doubled_tabs: list[int] = []
        self._bare_lines: list[int] = []
        self.ragged: dict[int, int] = {}
        self.overfull: set[int] = set()
        self._lines: list[Ints] = [np.empty(0, np.int64)]
        self._collectors = [CellCollector() for _ in range(self.layout.width)]
        self.__dict__.pop("columns", None)

    @cached_property
    def columns(self) -> tuple[Cells, ...]:
        collectors, many = self._collectors, self.row_count > _WORTH_THREADS
        return tuple(share(len(collectors), lambda place: collectors[place].finish(), worthwhile=many))

    def grid(self) -> RawTable:
        grid = RawTable(self.layout.names, self.columns, np.concatenate(self._lines))
        if not self._bare_lines:
            return grid
        # Bare lines are no rows at the end of a file, or where they follow every line, header included.
        bare = np.isin(grid.lines, self._bare_lines)
        is_double_spaced = bare[::2].all() and bare[-1]
        return grid.take(~bare if is_double_spaced else np.logical_or.accumulate(~bare[::-1])[::-1])

    def add_rows(self, rows: Sequence[SourceRow]) -> None:
        kept = [(line, self._fitted(line, cells)) for line, cells in rows if self._is_data(line, cells)]
        if kept:
            lines, fitted = zip(*kept, strict=True)
            self._add_lines(np.array(lines))
            for collector, cells in zip(self._collectors, zip(*fitted, strict=True), strict=True):
                collector.add_mixed(cells)

    def add_block(self, first_line: int, columns: Sequence[BlockColumn]) -> bool:
        """Rows on consecutive lines. False, and nothing added, if one of them is to be left out."""
        lines = range(first_line, first_line + len(columns[0].values))
        if lines.stop - 1 > self._last_line or any(line in lines for line in self._skipped):
            return False
        self._add_lines(np.arange(lines.start, lines.stop))
        for collector, (values, texts) in zip(self._collectors, columns, strict=True):
            if texts is None:
                collector.add_numbers(values)
            else:
                collector.add_texts(texts, values)
        return True

    def _add_lines(self, lines: Ints) -> None:
        self.row_count += len(lines)
        check_size(self.row_count, self.layout.width - self.layout.names.count(""))
        self._lines.append(lines)

    def _is_data(self, line: int, cells: Sequence[str | float]) -> bool:
        if not self.layout.last_line < line <= self._last_line or line in self._skipped:
            return False
        full = len(cells) == self.layout.width
        if not cells and self.new_rows and self.layout.width == 1:  # how one column writes a gap
            self._bare_lines.append(line)
            return True
        if (all(map(_is_blank, cells)) or is_rule(cells)) and not (full and self.new_rows):
            self.empty_lines.append(line)
        elif not full and str(cells[0]).startswith("#") and len(cells) < max(2, self.layout.width / 2):
            self.comment_lines.append(line)
        elif self._repeats_header(cells):
            self.header_lines.append(line)
        else:
            return True
        return False

    def _repeats_header(self, cells: Sequence[str | float]) -> bool:
        """As when files are joined end to end."""
        return len(cells) == len(self._header) > 1 and all(
            isinstance(cell, str) and tidy(cell) == name
            for cell, name in zip(cells, self._header, strict=True)
        )

    def _fitted(self, line: int, cells: Sequence[str | float]) -> Sequence[str | float]:
        width = self.layout.width
        if len(cells) == width or not cells:
            return cells or [""]
        if self.options.separator == "\t" and len(filled := [c for c in cells if not _is_blank(c)]) == width:
            self.doubled_tabs.append(line)
            return filled
        self.ragged[line] = len(cells)
        if not all(map(_is_blank, cells[width:])):
            self.overfull.add(line)
        return [*cells[:width], *[""] * (width - len(cells))]


def _is_blank(cell: str | float) -> bool:
    return isinstance(cell, str) and not tidy(cell)
