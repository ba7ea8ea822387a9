"""A column on its way to being typed: its cells, what has been said of it, and how to ask about it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Bools, Ints
from gbgui.document.cells import Cells
from gbgui.document.table import Column, Kind, Spelling
from gbgui.formats.tables.options import Answer, Question, ReadOptions
from gbgui.text.labels import shortened


@dataclass(frozen=True, eq=False)
class RawColumn:
    """`like` is the fitted column that these are new rows for. `word` is what the source calls a line."""

    name: str
    cells: Cells
    like: Column | None
    options: ReadOptions
    lines: Ints
    word: str

    @cached_property
    def chosen(self) -> Kind | None:
        return dict(self.options.types).get(self.name)

    @property
    def kind(self) -> Kind | None:
        return self.chosen or (self.like.kind if self.like else None)

    @cached_property
    def spelling(self) -> Spelling:
        """The fitted column's, with the choices made for this file."""
        known, options = self.like.spelling if self.like else Spelling(), self.options
        missing = (text.removeprefix(f"{self.name}=") for text in options.missing)
        return replace(
            known,
            first_year=dict(options.first_year).get(self.name, known.first_year),
            missing=tuple(dict.fromkeys((*known.missing, *missing))),
            dash_is_zero=options.dash_is_zero or known.dash_is_zero,
        )

    def read_as(self, kind: Kind, label: str = "") -> Answer:
        label = label or f"Read {shortened(self.name, 24)} as categories"
        return Answer(label, ReadOptions(types=((self.name, kind),)))

    def leave_out(self, row: int) -> Answer:
        line = int(self.lines[row])
        return Answer(f"Leave out {self.word} {line}", ReadOptions(skip_lines=(line,)))

    def row_of(self, texts: str | Bools) -> int:
        """The first with that text, or with any of those marked."""
        marked = np.array([text == texts for text in self.cells.texts]) if isinstance(texts, str) else texts
        return int(self.cells.rows_with(marked)[0])

    def quoted(self, row: int) -> str:
        return f"“{shortened(self.cells.text(row))}”"

    def question(self, row: int, text: str, *answers: Answer) -> Question:
        line = int(self.lines[row])
        return Question(f"On {self.word} {line}, in {shortened(self.name)}, {text}", answers, line)
