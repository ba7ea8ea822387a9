"""Values to text and back, for cells that are shown, typed or pasted. Files pass through the same readers."""

import math
from collections.abc import Sequence

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.document.cells import cells_of
from gbgui.document.dates import date_text
from gbgui.document.labels import shortened
from gbgui.document.numbers import number_text
from gbgui.document.survey import (
    AmbiguousCell,
    Survey,
    UnreadableCell,
    categories,
    survey,
    survey_as,
)
from gbgui.document.table import Column, Kind

_EXAMPLES = {Kind.NUMBER: "1234.5", Kind.DATE: "2024-12-31"}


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
    value = float(_typed_values(survey_as(cells_of([text]), Kind.NUMBER), "")[0])
    if math.isnan(value):
        problem = f"“{shortened(text)}” is not a number" if text.strip() else "A number is needed"
        raise InputError(f"{problem}. Write it like {_EXAMPLES[Kind.NUMBER]}.")
    return value


def parse_cells(column: Column, texts: Sequence[str]) -> tuple[Floats, tuple[str, ...]]:
    """Typed or pasted entries as values of `column`, and its levels with any new labels added."""
    cells = cells_of(texts)
    if column.kind is Kind.CATEGORY:
        return categories(cells, column.levels)
    return _typed_values(survey_as(cells, column.kind), column.name), ()


def column_from_text(id: int, name: str, texts: Sequence[str], kind: Kind | None = None) -> Column:
    """A new column, of the kind that its entries suggest unless one is given."""
    cells = cells_of(texts)
    found = survey(cells, kind)
    if found is None:
        return Column(id, name, Kind.CATEGORY, *categories(cells))
    return Column(id, name, found.kind, _typed_values(found, name))


def _typed_values(found: Survey, name: str) -> Floats:
    # The window shows decimal points, so a typed 1.234 is a decimal. A typed 1,234 could be either.
    has_comma = any("," in text for text in found.cells.texts)
    try:
        return found.values(likely=() if has_comma else ".")
    except (AmbiguousCell, UnreadableCell) as error:
        place = f"In {name}, " if name else ""
        raise InputError(f"{place}{error}. Write it like {_EXAMPLES[found.kind]}.") from None
