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
from gbgui.formats.tables.lookalikes import (
    as_categories,
    check_not_codes,
    check_split,
    with_dashes_settled,
    without_unit,
)
from gbgui.formats.tables.options import MARK_NAMES, ORDER_NAMES, Answer, Question, ReadOptions
from gbgui.formats.tables.remarks import Remarks


@dataclass(frozen=True)
class TypedColumns:
    """`options` have the decimal mark and date order filled in, where the table showed them."""

    columns: list[Column]
    notes: list[str]
    options: ReadOptions


def expected_kinds(options: ReadOptions, known: Mapping[str, Column]) -> dict[str, Kind]:
    return {name: column.kind for name, column in known.items()} | dict(options.types)


def typed_columns(
    grid: Grid, options: ReadOptions, known: Mapping[str, Column], word: str, progress: Progress
) -> TypedColumns:
    """A column takes the kind and the labels of its namesake in `known`."""
    kinds = expected_kinds(options, known)
    check_split(grid, options)
    surveys, remarks = [], Remarks()
    for position, (name, cells) in enumerate(zip(grid.names, grid.columns, strict=True)):
        cells, unit = without_unit(name, cells, kinds.get(name))
        if unit:
            remarks.on_unit(name, unit)
        found = survey(cells, kinds.get(name), options.missing)
        if found and name not in kinds and options.decimal != ",":
            check_not_codes(name, found)
        surveys.append(found and with_dashes_settled(name, found, options))
        progress(position / len(grid.columns) / 2)
    # New rows for a table that had decimal commas may have them too, whatever their separator.
    expects_points = options.separator in (",", " ") and all(c.decimal != "," for c in known.values())
    typist = _Typist(grid, options, word, [found for found in surveys if found], remarks, expects_points)
    columns = []
    for position, (cells, found) in enumerate(zip(grid.columns, surveys, strict=True)):
        columns.append(typist.column(position, cells, found, known.get(grid.names[position])))
        progress((1 + position / len(grid.columns)) / 2)
    found_options = replace(options, decimal=typist.settled(Kind.NUMBER), dates=typist.settled(Kind.DATE))
    if found_options.decimal == "," or any(map(_has_fractions, columns)):
        columns = [replace(column, decimal=found_options.decimal) for column in columns]
    return TypedColumns(columns, remarks.notes(), found_options)


def _has_fractions(column: Column) -> bool:
    """Whole numbers between commas are read as if with decimal points, but are no sign of them."""
    head = column.values[:1000]
    return column.kind is Kind.NUMBER and bool((head > np.floor(head)).any())


class _Typist:
    def __init__(
        self,
        grid: Grid,
        options: ReadOptions,
        word: str,
        surveys: list[Survey],
        remarks: Remarks,
        expects_points: bool,
    ) -> None:
        self._grid, self._options, self._word, self._remarks = grid, options, word, remarks
        self._given = {Kind.NUMBER: options.decimal, Kind.DATE: options.dates}
        self._likely = {
            kind: frozenset(names).intersection(*(s.fitting for s in surveys if s.kind is kind and s.fitting))
            for kind, names in CONVENTIONS.items()
        }
        if expects_points:
            self._likely[Kind.NUMBER] = self._likely_among_commas(surveys)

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

    def column(self, position: int, cells: Cells, found: Survey | None, like: Column | None) -> Column:
        name = self._grid.names[position]
        if found is None:
            column = Column(
                position,
                name,
                Kind.CATEGORY,
                *categories(cells, like.levels if like else (), self._options.missing),
            )
            self._remarks.on_labels(column, cells, chosen=name in dict(self._options.types))
            return column
        column = Column(position, name, found.kind, self._values(name, found))
        self._remarks.on_values(column, found)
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
        more = f" The same goes for {counted(others, 'more cell')} in that column." if others else ""
        mixed = error.readable_otherwise
        label = (
            "Read each in the way that fits it" if mixed else f"Treat {'them' if others else 'it'} as missing"
        )
        answers = [Answer(label, ReadOptions(types=((name, found.kind),)))]
        if not others:
            answers.append(Answer(f"Leave out {self._word} {line}", ReadOptions(skip_lines=(line,))))
        return Question(f"{place} {error}.{more}", [*answers, as_categories(name)], line)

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
                f"{place} “{texts[0]}” is not in the units of “{texts[1]}”.",
                [*answers, as_categories(name)],
                line,
            )
