"""Text that would pass for labels or numbers, but is probably something else."""

import re
from dataclasses import replace

from gbgui.document.cells import Cells
from gbgui.document.labels import is_value, means_missing, shortened
from gbgui.document.table import Kind
from gbgui.formats.tables.body import Grid
from gbgui.formats.tables.options import Answer, Question, ReadOptions

_MEASUREMENT = re.compile(r"(.*\d) ?((?:[^\W\d_]|°)[^\d ]{0,11})")
# With fewer values, such as 36 months and 60 months, categories serve as well as numbers.
_FEWEST_MEASUREMENTS = 6
_SAMPLE = 200


def as_categories(name: str) -> Answer:
    return Answer(f"Read {shortened(name, 24)} as categories", ReadOptions(types=((name, Kind.CATEGORY),)))


def without_unit(name: str, cells: Cells, kind: Kind | None) -> tuple[Cells, str]:
    """For a column such as 57 kg, 60 kg: the bare numbers and their unit, if numbers were asked for."""
    written = [text for text in cells.texts[:_SAMPLE] if not means_missing(text)]
    parts = _MEASUREMENT.fullmatch(written[0]) if written and kind in (None, Kind.NUMBER) else None
    if parts is None or is_value(written[0]):
        return cells, ""
    unit = parts[2]
    if not all(is_value(text.removesuffix(unit)) for text in written):
        return cells, ""
    if kind is Kind.NUMBER:
        return replace(cells, texts=[text.removesuffix(unit) for text in cells.texts]), unit
    if sum(text.endswith(unit) for text in written) >= _FEWEST_MEASUREMENTS:
        as_numbers = Answer(
            f"Read them as numbers, without “{unit}”", ReadOptions(types=((name, Kind.NUMBER),))
        )
        text = f"{shortened(name)} holds numbers with a unit, such as “{shortened(written[0])}”."
        raise Question(text, [as_numbers, as_categories(name)])
    return cells, ""


def check_split(grid: Grid, options: ReadOptions) -> None:
    """A lone column with the same mark all down it, header included, is a table that was not split."""
    if len(grid.columns) > 1 or options.types:
        return
    name, texts = grid.names[0], [text for text in grid.columns[0].texts[:_SAMPLE] if text]
    for mark in ",;|:~^":
        if texts and mark in name and all(text.count(mark) == name.count(mark) for text in texts):
            text = f"There is one column, but its name and each value have “{mark}” in them."
            answers = [Answer("It is one column of categories", as_categories(name).changes)]
            if all(map(is_value, texts)):
                answers.append(
                    Answer("It is one column of numbers", ReadOptions(types=((name, Kind.NUMBER),)))
                )
            if mark in ":~^":
                answers.insert(0, Answer(f"Split it at “{mark}”", ReadOptions(separator=mark)))
            else:
                text += " If a spreadsheet saved whole lines in single cells, use its Text to Columns first."
            raise Question(text, answers)
