"""A look inside a workbook before it is loaded.

Loading sets aside memory for every cell between a sheet's corners, and cannot be stopped, so a small file
with one far-off cell could end the program.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from gbgui.core.errors import InputError
from gbgui.document.limits import MAX_COLUMNS, check_bytes, check_size
from gbgui.formats.progress import Progress
from gbgui.formats.tables.file_kinds import FileKind, damage_reported
from gbgui.text.labels import GAPS

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^>/]*>""")
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_FORMULA_WITHOUT_VALUE = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_ERROR_CELL = re.compile(
    rb"""<(?:\w+:)?c(?=[^>]*\st=["']e["'])[^>]*\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^>/]*>"""
    rb"\s*(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>)?\s*)?<(?:\w+:)?v>([^<]*)<"
)
_CHUNK = 1 << 20


@dataclass
class SheetScan:
    name: str
    visible: bool
    has_values: bool = False
    last_row: int = 0
    last_column: int = 0
    uncalculated: str | None = None
    # Such as #DIV/0!, by row and column from 0. The library that loads the cells gives these as empty.
    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    # The corners of merged cells, where the library does not give them.
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)

    @property
    def may_hold_a_table(self) -> bool:
        """A cover sheet has only a line or two. Cells that do not say where they are tell nothing."""
        return self.last_row == 0 or self.last_row > 3 or min(self.last_row, self.last_column) > 1

    def check(self) -> None:
        try:
            check_size(
                self.last_row,
                self.last_column if self.last_column > MAX_COLUMNS + 1 else self.last_column - 1,
            )
        except InputError as error:
            reach = (
                f"“{self.name}” has cells as far as row {self.last_row:,} and column {self.last_column:,}."
            )
            raise InputError(f"The sheet {reach} {error}") from None
        if self.uncalculated:
            raise InputError(
                f"Cell {self.uncalculated} holds a formula that was never calculated. "
                "Open the workbook in a spreadsheet and save it, so that the values are stored."
            )

    def add(self, xml: bytes) -> None:
        self.has_values = self.has_values or _VALUE.search(xml) is not None
        if places := _FILLED_CELL.findall(xml):
            columns, rows = map(set, zip(*places, strict=True))
            self.last_column = max(self.last_column, *map(_column_number, columns))
            self.last_row = max(self.last_row, *map(int, rows))
        if b"<f" in xml and not self.uncalculated and (formula := _FORMULA_WITHOUT_VALUE.search(xml)):
            self.uncalculated = formula[1].decode()
        if b">#" in xml:
            for column, row, error in _ERROR_CELL.findall(xml):
                text = error.decode(errors="replace")
                in_row = self.errors.setdefault(int(row) - 1, {})
                in_row[_column_number(column) - 1] = text if text in GAPS else "#ERROR!"


def scan_sheets(data: bytes, progress: Progress) -> list[SheetScan]:
    with damage_reported(FileKind.XLSX, progress) as report, zipfile.ZipFile(io.BytesIO(data)) as archive:
        chunks = unpacked_chunks(archive, report)
        scans, tails = _sheets_by_member(archive), dict[str, bytes]()
        for member, chunk in chunks:
            if scan := scans.get(member.lower()):
                scan.add(tails.get(member, b"") + chunk)
                tails[member] = chunk[-1000:]
    return list(scans.values())


def unpacked_chunks(archive: zipfile.ZipFile, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Of every member, since one that understates its size is caught only by its checksum."""
    size = sum(member.file_size for member in archive.infolist())
    check_bytes(size, "The workbook unpacks to")

    def chunks() -> Iterator[tuple[str, bytes]]:
        done = 0
        for member in archive.infolist():
            with archive.open(member) as file:
                while chunk := file.read(_CHUNK):
                    yield member.filename, chunk
                    done += len(chunk)
                    progress(done / size)

    return chunks()


def _sheets_by_member(archive: zipfile.ZipFile) -> dict[str, SheetScan]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/worksheet")
    }
    scans = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link_id = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if link_id in targets:
            member = "xl/" + targets[link_id].lstrip("/").removeprefix("xl/")
            scans[member.lower()] = SheetScan(
                sheet.attrib["name"], sheet.get("state", "visible") == "visible"
            )
    return scans


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
