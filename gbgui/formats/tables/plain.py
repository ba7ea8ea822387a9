"""The quick way through a large text: blocks of regular lines, with pandas parsing the plain numbers.

Whatever might be read differently from row by row makes a block irregular, and it is handed back.
"""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.document.cells import cells_of
from gbgui.document.labels import DASHES, GAPS, MISSING_WORDS, RULE, means_missing, tidy
from gbgui.document.limits import MAX_MAGNITUDE
from gbgui.document.numbers import WHOLE_LIMIT, is_code, is_plain_number
from gbgui.document.survey import survey_as
from gbgui.document.table import Kind
from gbgui.formats.tables.body import BlockColumn, Body
from gbgui.formats.tables.dialect import Dialect
from gbgui.formats.tables.options import Row

if TYPE_CHECKING:
    from pandas import DataFrame

_USUAL_GAPS = ["", "NA", "<NA>"]
# A dash may stand for zero, so it must be seen.
_ALL_GAPS = sorted(
    GAPS | {case(word) for word in MISSING_WORDS - DASHES for case in (str.lower, str.upper, str.title)}
)
_NO_MARK = "\x1f"
_NEWLINE, _SPACE, _QUOTE, _ZERO, _NINE = b'\n "09'


@dataclass(frozen=True)
class PlainColumns:
    """The positions of the columns that hold bare numbers. With no known `mark` they must be whole."""

    positions: frozenset[int]
    width: int
    mark: str | None
    missing: tuple[str, ...]

    @classmethod
    def among(cls, head: Sequence[Row], body: Body, dialect: Dialect) -> "PlainColumns":
        layout, options = body.layout, body.options
        rows = [
            row.cells for row in head[:-1] if row.line > layout.last_line and len(row.cells) == layout.width
        ]
        columns = [cells_of(column) for column in zip(*rows, strict=True)]
        mark = options.decimal or ("." if dialect.separator in ", " else None)
        if mark is None:
            fitting = (survey_as(cells, Kind.NUMBER) for cells in columns)
            marks = {found.fitting for found in fitting if found.is_convincing and len(found.fitting) == 1}
            mark = min(marks.pop()) if len(marks) == 1 else None
        plain = cls(frozenset(), layout.width, mark, options.missing)
        positions = (
            position
            for position, cells in enumerate(columns)
            if body.kinds.get(layout.names[position], Kind.NUMBER) is Kind.NUMBER
            and plain._holds(cells.texts)
            and DASHES.intersection(cells.texts).issubset(options.missing)
        )
        return replace(plain, positions=frozenset(positions))

    def surprising(self, body: Body) -> list[int]:
        """Those that turned out to hold something else further down, and must be read again as text."""
        columns = ((position, body.columns[position]) for position in self.positions)
        return [at for at, cells in columns if cells.numbers is not None and not self._holds(cells.texts)]

    def without(self, positions: Collection[int]) -> "PlainColumns":
        return replace(self, positions=self.positions.difference(positions))

    def _holds(self, texts: list[str]) -> bool:
        return all(
            (is_plain_number(text, self.mark or ".") and not is_code(text) and (self.mark or "." not in text))
            or means_missing(text)
            or text in self.missing
            for text in texts
        )


def read_plain(block: str, dialect: Dialect, plain: PlainColumns) -> list[BlockColumn] | None:
    """The block's columns, or None if it is irregular."""
    if not plain.positions or dialect != Dialect(dialect.separator) or not dialect.separator.isascii():
        return None
    data = block.encode()
    characters = np.frombuffer(data, np.uint8)
    ends = _field_ends(characters, ord(dialect.separator), plain.width, quoted=b'"' in data)
    if ends is None:
        return None
    # pandas takes longer to prepare the full list than to parse with the short one.
    frame = _parsed(data, dialect, plain, _USUAL_GAPS)
    frame = _parsed(data, dialect, plain, _ALL_GAPS) if frame is None else frame
    if frame is None or frame.shape != ends.shape:
        return None
    columns, no_number = [], np.ones(len(frame), bool)
    for position, (_, series) in enumerate(frame.items()):
        if position not in plain.positions:
            codes, texts = series.factorize()
            columns.append(BlockColumn(codes, np.asarray(texts).tolist()))
            continue
        values = series.to_numpy()
        if _may_be_text(values, characters, ends, position):
            return None
        no_number &= np.isnan(values)
        columns.append(BlockColumn(values, None))
    # A row with no number in it may be empty, or a rule.
    for row in np.flatnonzero(no_number).tolist():
        if all(texts is None or RULE.fullmatch(tidy(texts[values[row]])) for values, texts in columns):
            return None
    return columns


def _parsed(data: bytes, dialect: Dialect, plain: PlainColumns, gaps: list[str]) -> "DataFrame | None":
    import pandas as pd

    try:
        return pd.read_csv(
            io.BytesIO(data),
            sep=dialect.separator,
            decimal=plain.mark or _NO_MARK,
            header=None,
            names=list(map(str, range(plain.width))),
            # As "category", pandas would make 7 of 007.
            dtype={str(at): float if at in plain.positions else object for at in range(plain.width)},
            keep_default_na=False,
            na_values={str(at): [*gaps, *plain.missing] for at in plain.positions},
            skipinitialspace=b" " in data,
            low_memory=False,
        )
    except ValueError:
        return None


def _field_ends(characters: Ints, separator: int, width: int, quoted: bool) -> Ints | None:
    """Where each field of each line ends, if every line is one full row. pandas would pad a short one."""
    is_end = characters == _NEWLINE
    lines = np.count_nonzero(is_end)
    is_end |= characters == separator
    if quoted:
        is_end &= ~np.logical_xor.accumulate(characters == _QUOTE)
    if np.count_nonzero(is_end) != lines * width:
        return None
    ends = np.flatnonzero(is_end).reshape(-1, width)
    return ends if (characters[ends[:, -1]] == _NEWLINE).all() else None


def _may_be_text(values: Floats, characters: Ints, ends: Ints, position: int) -> bool:
    """Whether pandas may have made a number of a code such as 007, or of a word such as TRUE or inf."""
    size = np.fmax.reduce(np.abs(values))
    if size > MAX_MAGNITUDE or (values > np.floor(values)).any():
        return bool(size > MAX_MAGNITUDE)
    starts = ends[:, position - 1] + 1 if position else np.append(0, ends[:-1, -1] + 1)
    starts = starts[~np.isnan(values)]
    while (padding := (characters[starts] == _SPACE) | (characters[starts] == _QUOTE)).any():
        starts = starts + padding
    first, second = characters[starts], characters[starts + 1]
    suspect = (first > _NINE) | ((first == _ZERO) & (second >= _ZERO) & (second <= _NINE))
    return bool(suspect.any() or size >= WHOLE_LIMIT)
