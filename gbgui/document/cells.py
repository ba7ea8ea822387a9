"""A column before it is understood: what stood in each cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.document.labels import tidy
from gbgui.document.numbers import number_text

NUMBER = -1


@dataclass(frozen=True, eq=False)
class Cells:
    """`codes` index the distinct `texts`. A cell with the code `NUMBER` is already in `numbers`."""

    texts: list[str]
    codes: Ints
    numbers: Floats | None = None

    @cached_property
    def counts(self) -> Ints:
        """How many cells hold each text."""
        codes = self.codes if self.numbers is None else self.codes[self.codes != NUMBER]
        return np.bincount(codes, minlength=len(self.texts))

    @cached_property
    def number_count(self) -> int:
        return (
            0 if self.numbers is None else len(self.numbers) - int(np.count_nonzero(np.isnan(self.numbers)))
        )

    @property
    def is_empty(self) -> bool:
        return not self.number_count and not any(self.texts)

    def text(self, row: int) -> str:
        if self.numbers is None or self.codes[row] != NUMBER:
            return self.texts[int(self.codes[row])]
        return "" if np.isnan(self.numbers[row]) else number_text(self.numbers[row])

    def spread(self, by_text: Floats) -> Floats:
        """A value for each cell, given one for each text."""
        if self.numbers is None:
            return by_text[self.codes]
        values = self.numbers.copy()
        written = np.flatnonzero(self.codes != NUMBER)
        values[written] = by_text[self.codes[written]]
        return values

    def rows_with(self, chosen_texts: Bools) -> Ints:
        return np.flatnonzero(np.append(chosen_texts, False)[self.codes])

    def take(self, rows: Ints | Bools) -> "Cells":
        codes = self.codes[rows]
        used = np.flatnonzero(Cells(self.texts, codes[codes != NUMBER]).counts)
        renumbered = np.full(len(self.texts) + 1, NUMBER, np.int32)
        renumbered[used] = np.arange(len(used))
        numbers = None if self.numbers is None else self.numbers[rows]
        return Cells([self.texts[code] for code in used.tolist()], renumbered[codes], numbers)

    def as_text(self) -> "Cells":
        return self if self.numbers is None else cells_of(map(self.text, range(len(self.codes))))


class CellCollector:
    """Builds `Cells` from batches, so that a large file is never held as one string a cell."""

    def __init__(self) -> None:
        self._codes_by_text: dict[str, int] = {}
        self._codes: list[Ints] = []
        self._numbers: list[Floats | None] = []

    def add_texts(self, texts: Iterable[str], picks: Ints | None = None) -> None:
        """With `picks`, the cells are texts[picks]."""
        known = self._codes_by_text
        codes = np.array([known.setdefault(tidy(text), len(known)) for text in texts], np.int32)
        self._codes.append(codes if picks is None else codes[picks])
        self._numbers.append(None)

    def add_numbers(self, numbers: Floats) -> None:
        self._codes.append(np.broadcast_to(np.int32(NUMBER), len(numbers)))
        self._numbers.append(numbers)

    def add_mixed(self, cells: Sequence[str | float]) -> None:
        """As a worksheet holds them."""
        texts = [cell for cell in cells if isinstance(cell, str)]
        self.add_texts(texts)
        if len(texts) < len(cells):
            entries = np.array(cells, object)
            is_text = np.array([isinstance(cell, str) for cell in cells])
            codes = np.full(len(entries), NUMBER, np.int32)
            codes[is_text] = self._codes[-1]
            self._codes[-1], self._numbers[-1] = codes, np.where(is_text, np.nan, entries).astype(float)

    def finish(self) -> Cells:
        """The collector is spent afterwards: its batches are let go."""
        numbers = None
        if any(batch is not None for batch in self._numbers):
            batches = zip(self._codes, self._numbers, strict=True)
            numbers = np.concatenate([np.full(len(c), np.nan) if n is None else n for c, n in batches])
        codes = np.concatenate([np.empty(0, np.int32), *self._codes])
        self._codes, self._numbers = [], []
        return Cells(list(self._codes_by_text), codes, numbers)


def cells_of(texts: Iterable[str]) -> Cells:
    collector = CellCollector()
    collector.add_texts(texts)
    return collector.finish()
