"""The rows of one sheet of an .xlsx, .xls or .ods workbook."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING

from gbgui.core.errors import InputError
from gbgui.formats.progress import Progress
from gbgui.formats.tables.body import Body
from gbgui.formats.tables.file_kinds import FileKind, damage_reported
from gbgui.formats.tables.ods_scan import scan_ods
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.formats.tables.workbook_scan import SheetScan, scan_sheets
from gbgui.text.labels import GAPS
from gbgui.text.numbers import number_text
from gbgui.text.phrases import listed

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_BATCH = 2_000


class Worksheet:
    """A source of rows, like `DelimitedText`."""

    line_word = "row"

    def __init__(self, data: bytes, kind: FileKind, options: ReadOptions, progress: Progress) -> None:
        self._kind = kind
        book = None
        if kind is FileKind.XLS:  # its sheets are too small to need a look before loading
            with damage_reported(kind):
                scans = _sheets_of(book := _opened(data))
        else:
            scans = (scan_ods if kind is FileKind.ODS else scan_sheets)(data, progress)
        self.sheets = tuple(scan.name for scan in scans)
        scan = _chosen(scans, options.sheet)
        scan.check()
        self._errors = scan.errors
        self.found = replace(options, sheet=scan.name, separator=None, encoding=None)
        self.notes = [f"Read the sheet “{scan.name}”."] if len(scans) > 1 and not options.sheet else []
        is_ods = kind is FileKind.ODS
        with damage_reported(kind):
            self._sheet = (book or _opened(data)).get_sheet_by_name(scan.name, load_merged_cells=not is_ods)
        # A label merged down a column belongs to each of its rows.
        merged = scan.merged if is_ods else self._sheet.merged_cell_ranges or []
        self._merged = [(top, bottom, left) for (top, left), (bottom, right) in merged if left == right]
        self.head = list(islice(self.rows(), 200))

    def rows(self) -> Iterator[Row]:
        for line, cells in self._cells():
            yield Row(line, [cell if isinstance(cell, str) else number_text(cell) for cell in cells])

    def fill(self, body: Body, progress: Progress) -> None:
        rows = self._cells()
        while batch := list(islice(rows, _BATCH)):
            body.add_rows(batch)
            progress(batch[-1][0] / (self._sheet.total_height + 1))

    def _cells(self) -> Iterator[tuple[int, list[str | float]]]:
        if self._sheet.start is None:
            return
        first_column = self._sheet.start[1]
        starting: dict[int, list[tuple[int, int]]] = {}
        for top, bottom, left in self._merged:
            starting.setdefault(top, []).append((left - first_column, bottom))
        carried: list[tuple[int, int, str | float]] = []
        for index, row in enumerate(self._stored_rows()):
            cells = [cell if type(cell) is float or type(cell) is str else _converted(cell) for cell in row]
            for column, error in self._errors.get(index, {}).items():
                if 0 <= column - first_column < len(cells):
                    cells[column - first_column] = error
            carried = [merge for merge in carried if merge[1] >= index]
            carried += [(at, last, cells[at]) for at, last in starting.get(index, ()) if 0 <= at < len(cells)]
            for at, _, cell in carried:
                cells[at] = cell
            yield index + 1, cells

    def _stored_rows(self) -> Iterator[Sequence[object]]:
        with damage_reported(self._kind):
            yield from self._sheet.iter_rows(preserve_errors=self._kind is FileKind.XLS)


def _opened(data: bytes) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _sheets_of(book: "CalamineWorkbook") -> list[SheetScan]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    scans = []
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            row, column = book.get_sheet_by_name(sheet.name, load_merged_cells=False).end or (-1, -1)
            scans.append(
                SheetScan(
                    sheet.name, sheet.visible == SheetVisibleEnum.Visible, row >= 0, row + 1, column + 1
                )
            )
    return scans


def _converted(cell: object) -> str | float:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return float(cell)
    if isinstance(error := getattr(cell, "value", None), str):
        return error if error in GAPS else "#ERROR!"
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _chosen(scans: list[SheetScan], name: str | None) -> SheetScan:
    names = tuple(scan.name for scan in scans)
    if name is not None:
        for scan in scans:
            if scan.name.strip().casefold() == name.strip().casefold():
                return scan
        raise InputError(
            f"The workbook has no sheet called “{name}”. Its sheets are {listed(list(names), 20)}."
        )
    filled = [scan for scan in scans if scan.has_values]
    visible = [scan for scan in filled if scan.visible] or filled
    tables = [scan for scan in visible if scan.may_hold_a_table] or visible
    if not tables:
        raise InputError(
            "There is no table here: the workbook is empty. Choose one with a header and some rows."
        )
    if len(tables) > 1:
        question = Question(
            f"The workbook has {len(tables)} sheets with data. Which holds the table?",
            [Answer(scan.name, ReadOptions(sheet=scan.name)) for scan in tables],
        )
        question.sheets = names
        raise question
    return tables[0]
