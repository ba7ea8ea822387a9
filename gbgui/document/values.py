"""Values to text and back, for cells that are shown, typed or pasted. Files pass through the same readers."""

import math
from collections.abc import Iterable, Sequence

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.document.cells import Cells, cells_of
from gbgui.document.survey import (
    AmbiguousCell,
    Survey,
    UnreadableCell,
    categories,
    survey,
    survey_as,
)
from gbgui.document.table import Column, Kind
from gbgui.text.dates import date_text
from gbgui.text.labels import shortened
from gbgui.text.numbers import DECIMAL_MARKS, number_text

_EXAMPLES = {Kind.NUMBER: "1234.5", Kind.DATE: "2024-12-31"}
_EITHER_MARK = "".join(DECIMAL_MARKS)


class AmbiguousNumber(InputError):
    """An entry such as 14.000. `meanings` gives its value, as text, under each decimal mark."""

    def __init__(self, text: str, meanings: dict[str, str]) -> None:
        # A fourth decimal place shows that the mark does not group thousands.
        plain = (f"{value}0" if len(value.partition(".")[2]) == 3 else value for value in meanings.values())
        super().__init__(f"{text} Write it like {' or '.join(plain)}.")
        self.text, self.meanings = text, meanings


def value_text(column: Column, value: float) -> str:
    """At full precision, with ISO dates. A missing value is empty."""
    if math.isnan(value):
        return ""
    if column.kind is Kind.CATEGORY:
        return column.levels[int(value)]
    return date_text(value) if column.kind is Kind.DATE else number_text(value)


def cell_text(column: Column, row: int) -> str:
    return value_text(column, column.values[row])


def parse_number(text: str) -> float:
    """One finite number. Unlike a cell, it cannot be missing."""
    cells = cells_of([text])
    value = float(_typed_values(survey_as(cells, Kind.NUMBER), "", _likely_mark(cells, None))[0])
    if math.isnan(value):
        problem = f"“{shortened(text)}” is not a number" if text.strip() else "A number is needed"
        raise InputError(f"{problem}. Write it like {_EXAMPLES[Kind.NUMBER]}.")
    return value


def parse_cells(
    column: Column, texts: Sequence[str], decimal: str | None = None
) -> tuple[Floats, tuple[str, ...]]:
    """Typed or pasted entries as values of `column`, and its levels with any new labels added.

    `decimal` is the mark that the entries use, if that is known.
    """
    cells = cells_of(texts)
    if column.kind is Kind.CATEGORY:
        return categories(cells, column.levels)
    likely = decimal or _likely_mark(cells, column.decimal)
    return _typed_values(survey_as(cells, column.kind), column.name, likely), ()


def column_from_text(
    id: int,
    name: str,
    texts: Sequence[str],
    kind: Kind | None = None,
    decimal: str | None = None,
    usual: str | None = ".",
) -> Column:
    """A new column, of the kind that its entries suggest unless one is given. `usual` is its table's mark."""
    cells = cells_of(texts)
    found = survey(cells, kind)
    if found is None:
        return Column(id, name, Kind.CATEGORY, *categories(cells))
    return Column(id, name, found.kind, _typed_values(found, name, decimal or _likely_mark(cells, usual)))


def shown_mark(columns: Iterable[Sequence[str]]) -> str | None:
    """The decimal mark that some columns of entries show between them, as a file's columns would."""
    surveys = (survey(cells_of(texts)) for texts in columns)
    fitting = (found.fitting for found in surveys if found and found.kind is Kind.NUMBER and found.fitting)
    marks = frozenset(DECIMAL_MARKS).intersection(*fitting)
    return min(marks) if len(marks) == 1 else None


def _likely_mark(cells: Cells, usual: str | None) -> str:
    """The window shows decimal points, so a lone 1.234 is a decimal unless the file had decimal commas."""
    mark = usual or ("." if len(cells) == 1 else None)
    other = "," if mark == "." else "."
    return mark if mark and not any(other in text for text in cells.texts) else _EITHER_MARK


def _typed_values(found: Survey, name: str, likely: str) -> Floats:
    place = f"In {name}, " if name else ""
    try:
        return found.values(likely)
    except (AmbiguousCell, UnreadableCell) as error:
        if isinstance(error, AmbiguousCell) and found.kind is Kind.NUMBER:
            raise AmbiguousNumber(f"{place}{error}.", error.meanings) from None
        raise InputError(f"{place}{error}. Write it like {_EXAMPLES[found.kind]}.") from None
