"""The notes that tell the user what was converted in each column."""

from collections import defaultdict

import numpy as np

from gbgui.document.cells import Cells
from gbgui.document.survey import Survey
from gbgui.document.table import Column, Kind
from gbgui.document.values import cell_text
from gbgui.text.dates import FIRST_SHORT_YEAR, has_short_year
from gbgui.text.labels import is_value, label_key, shortened, unprotected
from gbgui.text.numbers import HOURS, is_code, is_plain_number
from gbgui.text.phrases import listed

_SAMPLE = 2_000


class ColumnNotes:
    """The same remark about several columns becomes one note."""

    def __init__(self) -> None:
        self._columns_by_remark: dict[str, list[str]] = defaultdict(list)

    def notes(self) -> list[str]:
        return [f"{listed(names, 4)}: {remark}." for remark, names in self._columns_by_remark.items()]

    def on_values(self, column: Column, found: Survey) -> None:
        texts = found.cells.texts
        self._on_gaps(column, found.cells)
        read = np.flatnonzero(found.readable)[:_SAMPLE].tolist()
        if column.kind is Kind.DATE:
            converted = [code for code in read if not (texts[code][:4].isdecimal() and texts[code][4] == "-")]
            if converted and has_short_year(texts[converted[0]]):
                first = column.spelling.first_year or FIRST_SHORT_YEAR
                self.add(column.name, f"two-digit years are read as {first} to {first + 99}")
        elif HOURS in column.spelling.units:
            self.add(column.name, "durations and clock times are read as numbers of hours")
            return
        else:
            converted = [code for code in read if not is_plain_number(texts[code], ".")]
            if converted and all(is_plain_number(texts[code], ",") for code in converted):
                value = column.values[_first_row(found.cells, converted[0])]
                if value == float(texts[converted[0]].replace(",", ".")):
                    self.add(column.name, "read with a decimal comma")
                    return
            converted = converted or [code for code in read if "." in texts[code]][:1]
        if converted:
            row = _first_row(found.cells, converted[0])
            written, shown = texts[converted[0]], cell_text(column, row)
            if shown and not (is_plain_number(written, ".") and float(written) == column.values[row]):
                self.add(column.name, f"“{shortened(written)}” is read as {shown}, and the rest likewise")

    def on_labels(self, column: Column, cells: Cells, chosen: bool) -> None:
        self._on_gaps(column, cells)
        levels, texts = column.levels[:_SAMPLE], cells.texts[:_SAMPLE]
        if "NA" in levels and "NA" in texts:
            self.add(column.name, "“NA” is kept as a label, since the other labels are codes like it")
        spellings: dict[str, str] = {}
        for level in levels:
            if (other := spellings.setdefault(level.casefold().rstrip(". "), level)) != level:
                pair = f"“{shortened(other)}” and “{shortened(level)}”"
                self.add(
                    column.name, f"{pair} differ only by case or a full stop, and are kept as two labels"
                )
                break
        if len({label_key(unprotected(text)) for text in texts}) < len(texts):
            self.add(column.name, "labels that differ only by spaces or Unicode form are read as one")
        words = [text for text in texts if text and not is_value(text)]
        if chosen or not (cells.number_count or any(map(is_value, texts))):
            return
        if code := next(filter(is_code, texts), None):
            self.add(column.name, f"codes such as “{shortened(code)}” are kept as typed")
        elif words:
            self.add(
                column.name,
                f"read as categories, as it mixes values with text such as “{shortened(words[0])}”",
            )

    def _on_gaps(self, column: Column, cells: Cells) -> None:
        values = column.values if cells.text_rows is None else column.values[cells.text_rows]
        used = np.flatnonzero(np.bincount(cells.codes[np.isnan(values)])).tolist()
        if words := [f"“{shortened(cells.texts[code], 20)}”" for code in used if cells.texts[code]]:
            self.add(column.name, f"{listed(words, 3)} {'is' if len(words) == 1 else 'are'} read as missing")

    def add(self, name: str, remark: str) -> None:
        self._columns_by_remark[remark].append(shortened(name))


def _first_row(cells: Cells, code: int) -> int:
    return int(cells.rows_with(np.arange(len(cells.texts)) == code)[0])
