"""A look inside an .ods workbook before it is loaded: one cell can say that it repeats a billion times."""

import io
import zipfile
from xml.parsers import expat

from gbgui.document.limits import check_size
from gbgui.formats.progress import Progress
from gbgui.formats.tables.file_kinds import FileKind, damage_reported
from gbgui.formats.tables.workbook_scan import SheetScan, unpacked_chunks


class _Scanner:
    """`_row` and `_column` count those that have begun, with their repeats."""

    def __init__(self) -> None:
        self.scans: list[SheetScan] = []
        self._row = self._column = 0
        self._style = ""
        self._hiding_styles: set[str] = set()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "table:table-row":
            self._row, self._column = self._row + abs(int(attributes.get("table:number-rows-repeated", 1))), 0
        elif tag == "table:table":
            is_visible = attributes.get("table:style-name") not in self._hiding_styles
            self.scans.append(SheetScan(attributes.get("table:name", ""), is_visible))
            self._row = 0
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hiding_styles.add(self._style)

    def _cell(self, attributes: dict[str, str]) -> None:
        self._column += abs(int(attributes.get("table:number-columns-repeated", 1)))
        if not any(name.startswith("office:") for name in attributes):
            return
        scan, row, column = self.scans[-1], self._row - 1, self._column - 1
        scan.has_values, scan.last_row, scan.last_column = True, row + 1, max(scan.last_column, column + 1)
        if attributes.get("calcext:value-type") == "error":
            scan.errors.setdefault(row, {})[column] = "#ERROR!"
        if "table:number-rows-spanned" in attributes:
            rows, columns = (int(attributes.get(f"table:number-{n}-spanned", 1)) for n in ("rows", "columns"))
            scan.merged.append(((row, column), (row + rows - 1, column + columns - 1)))


def scan_ods(data: bytes, progress: Progress) -> list[SheetScan]:
    scanner, parser = _Scanner(), expat.ParserCreate()
    parser.StartElementHandler = scanner.start
    with damage_reported(FileKind.ODS, progress) as report, zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member, chunk in unpacked_chunks(archive, report):
            if member == "content.xml":
                parser.Parse(chunk)
        parser.Parse(b"", True)
    # Every sheet is loaded, whichever is chosen.
    for scan in scanner.scans:
        scan.check()
    cells = sum(scan.last_row * scan.last_column for scan in scanner.scans)
    check_size(cells // 1000, 1000)
    return scanner.scans
