"""The rows of a CSV, TSV or other delimited text."""

import codecs
import csv
import io
import locale
import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice

from gbgui.core.errors import InputError
from gbgui.document.limits import check_size
from gbgui.formats.progress import Progress
from gbgui.formats.tables.body import BlockColumn, Body
from gbgui.formats.tables.dialect import declared_separator, find_dialect, quotes_its_codes, with_gaps_marked
from gbgui.formats.tables.options import Answer, Question, ReadOptions, Row
from gbgui.formats.tables.plain import PlainColumns, read_plain
from gbgui.text.labels import shortened

HEAD_CHARACTERS = 1 << 16
BLOCK_CHARACTERS = 6_000_000
_END_OF_FILE = "\x1a"
_LONGEST_LINE = 2_000_000
_CELLS_A_BATCH = 40_000
_THREADS = min(os.cpu_count() or 1, 4)
_CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
_UNICODE = ["ascii", "utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be"))]
# A second single-byte page would garble small files: café could as well be Cyrillic.
_EAST_ASIAN = ("cp932", "cp949", "gb18030")
_ENCODINGS = [*_UNICODE, *_EAST_ASIAN, _CODE_PAGE]
# A lone Ibáñez is as good Chinese as Spanish, and then chardet's confidence is below this.
_DOUBTFUL = 0.03
DETECTED_BYTES = 16_000_000
_ARFF = re.compile(
    r"^[ \t]*@(relation|attribute)[ \t].*\n\s*(%|@attribute|@data)", re.IGNORECASE | re.MULTILINE
)


def _encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=DETECTED_BYTES, include_encodings=_ENCODINGS, no_match_encoding=_CODE_PAGE
    )
    if not found["encoding"]:
        raise InputError(
            "This is not a table that gbgui reads: it is binary. Save the table as CSV or, "
            "if it is text with control characters in it, name its encoding (--encoding)."
        )
    encoding = codecs.lookup(found["encoding"]).name
    if encoding in _EAST_ASIAN and encoding != _CODE_PAGE and found["confidence"] < _DOUBTFUL:
        raise Question(
            "The file has too few letters outside ASCII to tell its encoding by. Which was it saved in?",
            [Answer(f"Read it as {page}", ReadOptions(encoding=page)) for page in (_CODE_PAGE, encoding)],
        )
    return "utf-8" if encoding == "ascii" else encoding


class _Text:
    """Decoded text, taken a block or a line at a time. Every kind of line end becomes \\n.

    `gaps_between` is the separator of a file in which a bare NA is always a gap.
    """

    def __init__(self, data: bytes, encoding: str, gaps_between: str | None = None) -> None:
        self._gaps_between = gaps_between
        self._bytes, self._size = io.BytesIO(data), len(data)
        try:
            self._stream = io.TextIOWrapper(self._bytes, encoding)
        except LookupError:
            raise InputError(f"There is no encoding called “{encoding}”. Try utf-8 or cp1252.") from None
        self.lines_taken = 0

    @property
    def share_done(self) -> float:
        return self._bytes.tell() / self._size

    def block(self, characters: int) -> str:
        """About that many characters, in whole lines."""
        try:
            text = self._stream.read(characters) + (rest := self._stream.readline(_LONGEST_LINE))
        except UnicodeError:
            pages = [page for page in (_CODE_PAGE, "latin-1") if page != self._stream.encoding]
            raise Question(
                f"Some of the file is not {self._stream.encoding} text. Which encoding was it saved in? "
                "Any can be named, such as shift_jis, gbk, euc_kr or cp1251.",
                [Answer(f"Read it as {page}", ReadOptions(encoding=page)) for page in pages],
            ) from None
        if "\0" in text:
            line = shortened(text[: text.index("\0")].rpartition("\n")[2])
            raise InputError(
                f"The file has a NUL character after “{line}”: it is binary or damaged. Save it as CSV."
            )
        if len(rest) == _LONGEST_LINE:
            raise InputError(f"This is not a table: it has a line of over {_LONGEST_LINE:,} characters.")
        text = text.removesuffix(_END_OF_FILE)
        if self._gaps_between:
            text = with_gaps_marked(text, self._gaps_between)
        return text if text.endswith("\n") or not text else text + "\n"


class DelimitedText:
    """A source of rows. `head` is enough of them to see the layout, and `found` is what was detected."""

    line_word = "line"
    sheets: tuple[str, ...] = ()

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._encoding = options.encoding or _encoding_of(data)
        start = _Text(data, self._encoding).block(HEAD_CHARACTERS).lstrip("\ufeff")
        if options.header is None and _ARFF.search(start):
            raise InputError("This is an ARFF file, which gbgui does not read. Save it as CSV, as Weka can.")
        self._declares_separator = declared_separator(start.partition("\n")[0]) is not None
        self.dialect = find_dialect(start, options.separator)
        separator = self.dialect.separator
        self._text = partial(
            _Text, data, self._encoding, separator if quotes_its_codes(start, separator) else None
        )
        self.found = replace(options, encoding=self._encoding, separator=separator)
        self.notes = ["Dropped the sep= line."] * self._declares_separator
        if not options.encoding and self._encoding not in _UNICODE:
            self.notes.append(
                f"Read the text as {self._encoding}. If accents look wrong, choose its encoding."
            )
        self.head = list(islice(self.rows(), 200))

    def rows(self) -> Iterator[Row]:
        text = self._text()
        while block := text.block(HEAD_CHARACTERS):
            yield from self._split(block, text)

    def fill(self, body: Body, progress: Progress) -> None:
        """Regular blocks go through pandas. The head, and any block with a surprise in it, go row by row."""
        plain = PlainColumns.among(self.head, body, self.dialect)
        self._fill(body, plain, progress)
        if surprising := plain.surprising(body):
            body.clear()
            self._fill(body, plain.without(surprising), progress)

    def _fill(self, body: Body, plain: PlainColumns, progress: Progress) -> None:
        text = self._text()
        while not body.row_count and (block := text.block(HEAD_CHARACTERS)):
            self._add_row_by_row(block, text, body, progress)
        read = partial(read_plain, dialect=self.dialect, plain=plain)
        with ThreadPoolExecutor(_THREADS) as pool:
            ahead: deque[tuple[str, Future[list[BlockColumn] | None]]] = deque()
            while True:
                # Later blocks are parsed while this thread decodes one and files another.
                while len(ahead) < 2 * _THREADS and (block := text.block(BLOCK_CHARACTERS)):
                    ahead.append((block, pool.submit(read, block)))
                if not ahead:
                    return
                columns = ahead[0][1].result()
                if columns is not None and body.add_block(text.lines_taken + 1, columns):
                    text.lines_taken += len(columns[0].values)
                    ahead.popleft()
                else:
                    # After an irregular block, the next may start in the middle of a quoted field.
                    self._add_row_by_row("".join(block for block, _ in ahead), text, body, progress)
                    ahead.clear()
                progress(text.share_done)

    def _add_row_by_row(self, block: str, text: _Text, body: Body, progress: Progress) -> None:
        rows = self._split(block, text)
        while batch := list(islice(rows, _CELLS_A_BATCH // body.layout.width + 1)):
            body.add_rows(batch)
            progress(text.share_done)

    def _split(self, block: str, text: _Text) -> Iterator[Row]:
        """The block's rows. A quoted field that runs past its end draws more lines from `text`."""
        waiting = deque(block.removeprefix("\ufeff")[:-1].split("\n"))
        taken: list[str] = []
        if text.lines_taken == 0 and self._declares_separator:
            waiting[0] = ""

        def lines() -> Iterator[str]:
            while line := (waiting.popleft() + "\n" if waiting else text.block(0)):
                taken.append(line)
                yield line
            taken.append("")

        reader = self.dialect.split(lines())
        while waiting:
            line = text.lines_taken + 1
            try:
                cells = next(reader)
            except csv.Error:
                cells = None
            # Left unchecked, one stray quote would swallow the rows after it.
            if cells is None or (len(taken) > 1 and not self.dialect.fits(taken)):
                raise InputError(
                    f"Line {line:,} opens a quote that does not close at the end of a field, or has a field "
                    f"of over {csv.field_size_limit():,} characters. Put that line right and try again."
                )
            check_size(0, len(cells) - 1)
            text.lines_taken += len(taken)
            taken.clear()
            yield Row(line, cells)
