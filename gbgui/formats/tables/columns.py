"""From a grid of cells to typed columns."""

from dataclasses import dataclass, replace

import numpy as np

from gbgui.document.survey import AmbiguousCell, Survey, UnreadableCell, categories, survey
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.progress import Progress, part_of
from gbgui.formats.tables.ambiguous_columns import check_dates, check_not_codes, check_split
from gbgui.formats.tables.body import RawTable
from gbgui.formats.tables.conventions import Conventions
from gbgui.formats.tables.gaps import check_no_codes, stray_cells_question, with_dashes_settled, without_codes
from gbgui.formats.tables.import_notes import ColumnNotes
from gbgui.formats.tables.options import Question, ReadOptions
from gbgui.formats.tables.raw_column import RawColumn
from gbgui.formats.tables.units import checked_sign, with_percent_signs, without_suffixes
from gbgui.text.phrases import listed


@dataclass(frozen=True)
class TypedColumns:
    """`options` have the decimal mark and date order filled in, where the table showed them."""

    columns: list[Column]
    notes: list[str]
    options: ReadOptions


def typed_columns(
    grid: RawTable, options: ReadOptions, like: Table | None, word: str, progress: Progress
) -> TypedColumns:
    """With `like`, a column that it lacks only comes along: it has no say, and is text if it is in doubt."""
    known = {column.name: column for column in like.columns} if like is not None else {}
    raws = [
        RawColumn(name, cells, known.get(name), options, grid.lines, word)
        for name, cells in zip(grid.names, grid.columns, strict=True)
    ]
    if len(raws) == 1 and not raws[0].kind:
        check_split(raws[0])
    used = [raw for raw in raws if like is None or raw.like]
    share = len(used) / len(raws)
    reader = _ColumnReader(used, options, part_of(progress, 0, share), asks=True)
    unused = _ColumnReader(
        [raw for raw in raws if raw not in used], options, part_of(progress, share, 1), asks=False
    )
    by_name = reader.columns | unused.columns
    found = replace(
        options, decimal=reader.conventions.shown(Kind.NUMBER), dates=reader.conventions.shown(Kind.DATE)
    )
    decimal = found.decimal if found.decimal == "," or any(map(_has_fractions, by_name.values())) else None
    columns = [replace(by_name[name], id=place, decimal=decimal) for place, name in enumerate(grid.names)]
    return TypedColumns(columns, reader.remarks.notes(), found)


def _has_fractions(column: Column) -> bool:
    """Whole numbers between commas are read as if with decimal points, but are no sign of them."""
    head = column.values[:1000]
    return column.kind is Kind.NUMBER and bool((head > np.floor(head)).any())


class _ColumnReader:
    """Types columns that may settle one another. Unless it `asks`, one that is in doubt stays text."""

    def __init__(self, raws: list[RawColumn], options: ReadOptions, progress: Progress, asks: bool) -> None:
        self.remarks, self.columns = ColumnNotes(), dict[str, Column]()
        self._suffixes: dict[str, tuple[str, ...]] = {}
        self._surveys: dict[RawColumn, Survey | None] = {}
        for done, raw in enumerate(raws):
            try:
                self._survey(raw)
            except Question:
                if asks:
                    raise
                self._surveys[raw] = None
            progress(done / len(raws) / 2)
        self.conventions = Conventions({raw: found for raw, found in self._surveys.items() if found}, options)
        if asks:
            self.conventions.check_one_mark()
        for done, (raw, found) in enumerate(self._surveys.items(), len(raws)):
            try:
                self.columns[raw.name] = self._values(raw, found) if found else self._labels(raw)
            except Question:
                if asks:
                    raise
                self.columns[raw.name] = self._labels(raw)
            progress(done / len(raws) / 2)
        if asks:
            typed = ((raw, self.columns[raw.name]) for raw in self._surveys)
            check_no_codes({raw: c.values for raw, c in typed if c.kind is Kind.NUMBER}, options)

    def _survey(self, raw: RawColumn) -> None:
        raw = with_percent_signs(raw)
        found = survey(raw.cells, raw.kind, raw.spelling)
        raw, suffixes = without_suffixes(raw, found)
        if suffixes:
            found, self._suffixes[raw.name] = survey(raw.cells, raw.kind, raw.spelling), suffixes
            self.remarks.add(raw.name, f"read as numbers, without {listed([f'“{s}”' for s in suffixes], 3)}")
        if found and found.kind is Kind.NUMBER and not raw.kind:
            check_not_codes(raw, found)
        if found and found.cells is not raw.cells:  # a worksheet's numbers among dates have become text
            raw = replace(raw, cells=found.cells)
        self._surveys[raw] = found and with_dashes_settled(raw, found)

    def _labels(self, raw: RawColumn) -> Column:
        values, levels = categories(raw.cells, raw.like.levels if raw.like else (), raw.spelling.missing)
        column = Column(0, raw.name, Kind.CATEGORY, values, levels, spelling=raw.spelling)
        self.remarks.on_labels(column, raw.cells, chosen=raw.chosen is not None)
        return column

    def _values(self, raw: RawColumn, found: Survey) -> Column:
        allowed = self.conventions.settle(raw, found, self.remarks)
        try:
            values = found.values(allowed, self.conventions.given[found.kind], raw.chosen is not None)
        except AmbiguousCell as error:
            raise self.conventions.question(raw, found, error) from None
        except UnreadableCell as error:
            raise stray_cells_question(raw, found, error, self._surveys) from None
        if found.kind is Kind.DATE:
            check_dates(raw, found, values)
            spelling = replace(raw.spelling, dates=min(allowed) if len(allowed) == 1 else None)
        else:
            values = without_codes(values, raw.spelling.missing, max(allowed, default="."))
            units = checked_sign(raw, found, values) + self._suffixes.get(raw.name, ())
            spelling = replace(raw.spelling, units=units)
        column = Column(0, raw.name, found.kind, values, spelling=spelling)
        self.remarks.on_values(column, found)
        return column
