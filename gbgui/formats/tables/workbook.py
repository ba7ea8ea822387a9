"""The rows of one sheet of an .xlsx workbook."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from itertools import islice

from gbgui.core.errors import InputError
from gbgui.formats.progress import Progress
from gbgui.formats.tables.body import Body
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.formats.tables.workbook_scan import DAMAGED, SheetScan, scan_sheets
from gbgui.text.numbers import number_text
from gbgui.text.phrases import listed

_BATCH = 2_000


class Worksheet:
    """A source of rows, like `DelimitedText`."""

    line_word = "row"

    def __init__(self, data: bytes, options: ReadOptions, progress: Progress) -> None:
        scans = scan_sheets(data, progress)
        self.sheets = tuple(scan.name for scan in scans)
        scan = _chosen(scans, options.sheet)
        scan.check()
        self._errors = scan.errors
        self.found = replace(options, sheet=scan.name, separator=None, encoding=None)
        self.notes = [f"Read the sheet “{scan.name}”."] if len(scans) > 1 and not options.sheet else []
        from python_calamine import CalamineWorkbook

        with _damage_reported():
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            self._sheet = book.get_sheet_by_name(scan.name, load_merged_cells=True)
        # A label merged down a column belongs to each of its rows.
        merged = self._sheet.merged_cell_ranges or []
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
        with _damage_reported():
            yield from self._sheet.iter_rows()


@contextmanager
def _damage_reported() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except BaseException as error:
        # A panic in the library's Rust, as on a date far beyond the calendar, has no class to import.
        if isinstance(error, CalamineError | OverflowError) or type(error).__name__ == "PanicException":
            raise InputError(DAMAGED) from error
        raise


def _converted(cell: object) -> str | float:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return float(cell)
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
