"""From a grid of cells to typed columns. What one column leaves open, the others may settle."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.cells import Cells
from gbgui.document.digits import counted
from gbgui.document.labels import shortened
from gbgui.document.numbers import unit_of
from gbgui.document.survey import (
    CONVENTIONS,
    AmbiguousCell,
    Survey,
    UnreadableCell,
    categories,
    survey,
)
from gbgui.document.table import Column, Kind
from gbgui.formats.progress import Progress
from gbgui.formats.tables.body import Grid
from gbgui.formats.tables.options import MARK_NAMES, ORDER_NAMES, Answer, Question, ReadOptions
from gbgui.formats.tables.remarks import Remarks


@dataclass(frozen=True)
class TypedColumns:
    """`options` have the decimal mark and date order filled in, where the table showed them."""

    columns: list[Column]
    notes: list[str]
    options: ReadOptions


def typed_columns(
    grid: Grid, options: ReadOptions, kinds: Mapping[str, Kind], word: str, progress: Progress
) -> TypedColumns:
    surveys = []
    for position, (name, cells) in enumerate(zip(grid.names, grid.columns, strict=True)):
        surveys.append(survey(cells, kinds.get(name), options.missing))
        progress(position / len(grid.columns) / 2)
    typist = _Typist(grid, options, word, [found for found in surveys if found])
    columns = []
    for position, (cells, found) in enumerate(zip(grid.columns, surveys, strict=True)):
        columns.append(typist.column(position, cells, found))
        progress((1 + position / len(grid.columns)) / 2)
    found_options = replace(options, decimal=typist.settled(Kind.NUMBER), dates=typist.settled(Kind.DATE))
    return TypedColumns(columns, typist.remarks.notes(), found_options)


class _Typist:
    def __init__(self, grid: Grid, options: ReadOptions, word: str, surveys: list[Survey]) -> None:
        self._grid, self._options, self._word = grid, options, word
        self._given = {Kind.NUMBER: options.decimal, Kind.DATE: options.dates}
        self._likely = {
            kind: frozenset(names).intersection(*(s.fitting for s in surveys if s.kind is kind and s.fitting))
            for kind, names in CONVENTIONS.items()
        }
        if options.separator in (",", " "):
            self._likely[Kind.NUMBER] = self._likely_among_commas(surveys)
        self.remarks = Remarks()

    def _likely_among_commas(self, surveys: list[Survey]) -> frozenset[str]:
        """Such a file has decimal points, unless one of its numbers has a comma in it."""
        numbers = (
            s.cells.texts[code]
            for s in surveys
            if s.kind is Kind.NUMBER
            for code in np.flatnonzero(s.readable)
        )
        return self._likely[Kind.NUMBER] if any("," in text for text in numbers) else frozenset(".")

    def settled(self, kind: Kind) -> str | None:
        return self._given[kind] or (min(self._likely[kind]) if len(self._likely[kind]) == 1 else None)

    def column(self, position: int, cells: Cells, found: Survey | None) -> Column:
        name = self._grid.names[position]
        if found is None:
            column = Column(position, name, Kind.CATEGORY, *categories(cells, (), self._options.missing))
            self.remarks.on_labels(column, cells, chosen=name in dict(self._options.types))
            return column
        column = Column(position, name, found.kind, self._values(name, found))
        self.remarks.on_values(column, found)
        return column

    def _values(self, name: str, found: Survey) -> Floats:
        forgiving = name in dict(self._options.types)
        likely = self._likely[found.kind]
        if found.kind is Kind.NUMBER and self._options.separator == "," and "." not in likely:
            # A decimal comma elsewhere in a comma-separated file is too odd to overrule an unquoted 8.364.
            likely = likely if any("," in text for text in found.cells.texts) else frozenset()
        try:
            values = found.values(likely, self._given[found.kind], forgiving)
        except AmbiguousCell as error:
            raise self._which_convention(name, found.kind, error) from None
        except UnreadableCell as error:
            raise self._what_of_strays(name, found, error) from None
        if found.kind is Kind.NUMBER and not forgiving:
            self._check_units(name, found, values)
        return values

    def _place(self, name: str, row: int) -> tuple[str, int]:
        line = int(self._grid.lines[row])
        return f"On {self._word} {line}, in {shortened(name)},", line

    def _which_convention(self, name: str, kind: Kind, error: AmbiguousCell) -> Question:
        place, line = self._place(name, error.row)
        if kind is Kind.DATE:
            answers = [
                Answer(f"{v} ({ORDER_NAMES[k]})", ReadOptions(dates=k)) for k, v in error.meanings.items()
            ]
            return Question(f"{place} the date {error}. Does the day or the month come first?", answers, line)
        answers = [
            Answer(f"{v} (decimal {MARK_NAMES[k]})", ReadOptions(decimal=k))
            for k, v in error.meanings.items()
        ]
        return Question(
            f"{place} {error}. Which is the decimal mark, and which groups the thousands?", answers, line
        )

    def _what_of_strays(self, name: str, found: Survey, error: UnreadableCell) -> Question:
        place, line = self._place(name, int(error.rows[0]))
        others = len(error.rows) - 1
        more = f" So it is with {counted(others, 'more cell')} there." if others else ""
        mixed = error.readable_otherwise
        label = (
            "Read each in the way that fits it" if mixed else f"Treat {'them' if others else 'it'} as missing"
        )
        answers = [Answer(label, ReadOptions(types=((name, found.kind),)))]
        if not others:
            answers.append(Answer(f"Leave out {self._word} {line}", ReadOptions(skip_lines=(line,))))
        return Question(f"{place} {error}.{more}", [*answers, _as_text(name)], line)

    def _check_units(self, name: str, found: Survey, values: Floats) -> None:
        """$5 cannot be compared with €5, and 7 among percentages may or may not be 7%."""
        joined = "".join(found.cells.texts[code] for code in np.flatnonzero(found.readable).tolist())
        if not joined.strip("0123456789+-.,eE "):
            return
        units = np.array([unit_of(text) for text in found.cells.texts], object)
        marked = found.readable & (units != "")
        rows = found.cells.rows_with(marked)
        if len(rows) == 0:
            return
        first_unit = units[found.cells.code_at(rows[0])]
        odd = found.cells.rows_with(marked & (units != first_unit))
        if len(odd) == 0 and first_unit == "%":
            odd = np.setdiff1d(np.flatnonzero(np.abs(values) > 1), rows)
        if len(odd):
            place, line = self._place(name, int(odd[0]))
            texts = [shortened(found.cells.text(int(row))) for row in (odd[0], rows[0])]
            answers = [Answer("Take each number as it stands", ReadOptions(types=((name, Kind.NUMBER),)))]
            raise Question(
                f"{place} “{texts[0]}” is not in the units of “{texts[1]}”.", [*answers, _as_text(name)], line
            )


def _as_text(name: str) -> Answer:
    return Answer(f"Read {shortened(name, 24)} as categories", ReadOptions(types=((name, Kind.CATEGORY),)))
