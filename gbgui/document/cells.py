"""A column before it is understood: what stood in each cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.text.labels import tidy
from gbgui.text.numbers import number_text


@dataclass(frozen=True, eq=False)
class Cells:
    """`codes` has an index into the distinct `texts` for each cell of text.

    Where some are numbers already, `numbers` has a place for every cell, and `text_rows` lists the others.
    """

    texts: list[str]
    codes: Ints
    numbers: Floats | None = None
    text_rows: Ints | None = None

    def __len__(self) -> int:
        return len(self.codes if self.numbers is None else self.numbers)

    @cached_property
    def counts(self) -> Ints:
        """How many cells hold each text."""
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def number_count(self) -> int:
        if self.numbers is None:
            return 0
        absent = np.isnan(self.numbers)
        absent[self.text_rows] = True
        return len(absent) - int(np.count_nonzero(absent))

    @property
    def is_empty(self) -> bool:
        return not any(self.texts) and not self.number_count

    def code_at(self, row: int) -> int | None:
        if self.text_rows is None:
            return int(self.codes[row])
        place = np.searchsorted(self.text_rows, row)
        return int(self.codes[place]) if place < len(self.codes) and self.text_rows[place] == row else None

    def text(self, row: int) -> str:
        if (code := self.code_at(row)) is not None:
            return self.texts[code]
        return "" if self.numbers is None or np.isnan(self.numbers[row]) else number_text(self.numbers[row])

    def spread(self, by_text: Floats) -> Floats:
        """A value for each cell, given one for each text."""
        if self.numbers is None:
            return by_text[self.codes]
        # Their places are spare, and a copy of every column would double the memory needed.
        self.numbers[self.text_rows] = by_text[self.codes]
        return self.numbers.view()

    def rows_with(self, chosen_texts: Bools) -> Ints:
        places = np.flatnonzero(chosen_texts[self.codes])
        return places if self.text_rows is None else self.text_rows[places]

    def take(self, kept: Bools) -> "Cells":
        """Those cells, and only the texts that they hold."""
        codes = self.codes[kept if self.text_rows is None else kept[self.text_rows]]
        used = Cells(self.texts, codes).counts > 0
        texts = [self.texts[code] for code in np.flatnonzero(used).tolist()]
        codes = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        if self.numbers is None or self.text_rows is None:
            return Cells(texts, codes)
        return Cells(
            texts, codes, self.numbers[kept], (np.cumsum(kept) - 1)[self.text_rows[kept[self.text_rows]]]
        )

    def as_text(self) -> "Cells":
        return self if self.numbers is None else cells_of(map(self.text, range(len(self))))


class CellCollector:
    """Builds `Cells` from batches, so that a large file is never held as one string a cell."""

    def __init__(self) -> None:
        self._codes_by_text: dict[str, int] = {}
        self._codes: list[Ints] = [np.empty(0, np.int32)]
        # For each batch: its numbers, if it has any, and the places of its texts.
        self._batches: list[tuple[Floats | None, Ints | range]] = []

    def add_texts(self, texts: Iterable[str], picks: Ints | None = None) -> None:
        """With `picks`, the cells are texts[picks]."""
        codes = self._encoded(texts)
        self._codes.append(codes if picks is None else codes[picks])
        self._batches.append((None, range(len(self._codes[-1]))))

    def add_numbers(self, numbers: Floats) -> None:
        self._batches.append((numbers, range(0)))

    def add_mixed(self, cells: Sequence[str | float]) -> None:
        """As a worksheet holds them."""
        texts = [cell for cell in cells if isinstance(cell, str)]
        if len(texts) == len(cells):
            self.add_texts(texts)
            return
        self._codes.append(self._encoded(texts))
        numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
        self._batches.append((numbers, np.flatnonzero([isinstance(cell, str) for cell in cells])))

    def finish(self) -> Cells:
        """The collector is spent afterwards: its batches are let go."""
        texts, codes, batches = list(self._codes_by_text), np.concatenate(self._codes), self._batches
        self._codes, self._batches = [], []
        if all(numbers is None for numbers, _ in batches):
            return Cells(texts, codes)
        parts = [np.full(len(places), np.nan) if numbers is None else numbers for numbers, places in batches]
        starts = np.cumsum([0, *map(len, parts[:-1])])
        rows = [start + np.asarray(places, int) for start, (_, places) in zip(starts, batches, strict=True)]
        return Cells(texts, codes, np.concatenate(parts), np.concatenate(rows))

    def _encoded(self, texts: Iterable[str]) -> Ints:
        known = self._codes_by_text
        return np.array([known.setdefault(tidy(text), len(known)) for text in texts], np.int32)


def cells_of(texts: Iterable[str]) -> Cells:
    collector = CellCollector()
    collector.add_texts(texts)
    return collector.finish()
