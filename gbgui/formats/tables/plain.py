"""The quick way through a large text: blocks of regular lines, with pandas parsing the plain numbers.

Whatever might be read differently from row by row makes a block irregular, and it is handed back.
"""

import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.document.cells import Cells, cells_of
from gbgui.document.limits import MAX_MAGNITUDE
from gbgui.document.survey import survey_as
from gbgui.document.table import Kind
from gbgui.formats.tables.ambiguous_columns import may_be_codes
from gbgui.formats.tables.body import BlockColumn, Body
from gbgui.formats.tables.dialect import Dialect
from gbgui.formats.tables.options import Row
from gbgui.text.labels import DASHES, GAPS, MISSING_WORDS, RULE, means_missing, tidy
from gbgui.text.numbers import WHOLE_LIMIT, is_code, is_plain_number

if TYPE_CHECKING:
    from pandas import DataFrame

_USUAL_GAPS = ["", "NA", "<NA>"]
# A dash may stand for zero, so it must be seen.
_ALL_GAPS = sorted(
    GAPS | {case(word) for word in MISSING_WORDS - DASHES for case in (str.lower, str.upper, str.title)}
)
_WORD = re.compile(r"[^\W\d]{2}|^[^\W\d]$")
_NO_MARK = "\x1f"
_NEWLINE, _SPACE, _QUOTE, _ZERO, _NINE = b'\n "09'


@dataclass(frozen=True)
class PlainColumns:
    """The positions of the columns that hold bare numbers. With no known `mark` they must be whole.

    `labels` are those that seem to repeat a few words, which pandas reads fastest as categories.
    """

    positions: frozenset[int]
    width: int
    mark: str | None
    missing: tuple[str, ...]
    labels: frozenset[int] = frozenset()

    @classmethod
    def among(cls, head: Sequence[Row], body: Body, dialect: Dialect) -> "PlainColumns":
        layout, options = body.layout, body.options
        rows = [
            row.cells for row in head[:-1] if row.line > layout.last_line and len(row.cells) == layout.width
        ]
        columns = [cells_of(column) for column in zip(*rows, strict=True)]
        mark = options.decimal or ("." if dialect.separator in ", " else None)
        if mark is None:
            heard = (c for c, name in zip(columns, layout.names, strict=False) if name in body.kinds)
            fitting = (survey_as(cells, Kind.NUMBER) for cells in (heard if body.new_rows else columns))
            marks = {found.fitting for found in fitting if found.is_convincing and len(found.fitting) == 1}
            mark = min(marks.pop()) if len(marks) == 1 else None
        plain = cls(frozenset(), layout.width, mark, options.missing)
        positions = (
            position
            for position, cells in enumerate(columns)
            if body.kinds.get(layout.names[position], Kind.NUMBER) is Kind.NUMBER
            and plain._holds(cells.texts)
            and not may_be_codes(cells)
            and DASHES.intersection(cells.texts).issubset(options.missing)
        )
        numbers = frozenset(positions)
        labels = frozenset(at for at, cells in enumerate(columns) if _repeats_words(cells)) - numbers
        return replace(plain, positions=numbers, labels=labels)

    def surprising(self, body: Body) -> list[int]:
        """Those that turned out to hold something else further down, and must be read again as text."""
        columns = ((position, body.columns[position]) for position in self.positions)
        parsed = ((at, cells) for at, cells in columns if cells.numbers is not None)
        return [at for at, cells in parsed if not self._holds(cells.texts) or _may_hide_thousands(cells)]

    def without(self, positions: Collection[int]) -> "PlainColumns":
        return replace(self, positions=self.positions.difference(positions))

    def _holds(self, texts: list[str]) -> bool:
        return all(
            (is_plain_number(text, self.mark or ".") and not is_code(text) and (self.mark or "." not in text))
            or means_missing(text)
            or text in self.missing
            for text in texts
        )


def _may_hide_thousands(cells: Cells) -> bool:
    """Whether whole hundreds at the top are followed by fractions, which may have been written 1.250."""
    texts = [text for text in cells.texts if not means_missing(text)]
    if cells.numbers is None or not all(map(str.isdecimal, texts)) or max(map(len, texts), default=0) != 3:
        return False
    return bool((cells.numbers > np.floor(cells.numbers)).any())


def _repeats_words(cells: Cells) -> bool:
    words = (text for text in cells.texts if text.casefold() not in ("true", "false"))
    return 2 * len(cells.texts) <= len(cells) and any(map(_WORD.search, words))


def read_plain(block: str, dialect: Dialect, plain: PlainColumns) -> list[BlockColumn] | None:
    """The block's columns, or None if it is irregular."""
    if not plain.positions or dialect != Dialect(dialect.separator) or not dialect.separator.isascii():
        return None
    data = block.encode()
    characters = np.frombuffer(data, np.uint8)
    ends = _field_ends(characters, ord(dialect.separator), plain.width, quoted=b'"' in data)
    if ends is None:
        return None
    padded = b" " in data and (
        data[0] == _SPACE or bool((characters[1:].take(ends, mode="clip") == _SPACE).any())
    )
    # pandas takes longer to prepare the full list than to parse with the short one.
    frame = _parsed(data, dialect, plain, _USUAL_GAPS, padded)
    frame = _parsed(data, dialect, plain, _ALL_GAPS, padded) if frame is None else frame
    if frame is None or frame.shape != ends.shape:
        return None
    columns, no_number = [], np.ones(len(frame), bool)
    for position, (_, series) in enumerate(frame.items()):
        if position not in plain.positions:
            is_labels = series.dtype == "category"
            codes, texts = (
                (series.cat.codes.to_numpy(), series.cat.categories) if is_labels else series.factorize()
            )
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


def _parsed(
    data: bytes, dialect: Dialect, plain: PlainColumns, gaps: list[str], padded: bool
) -> "DataFrame | None":
    import pandas as pd

    kinds = dict.fromkeys(plain.labels, "category") | dict.fromkeys(plain.positions, "float64")
    # Before 3.1 the default may be off in the last digit. From then on it is exact, and the option warns.
    is_exact = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
    exactly: dict[str, Any] = {} if is_exact else {"float_precision": "round_trip"}
    try:
        frame: DataFrame = pd.read_csv(
            io.BytesIO(data),
            sep=dialect.separator,
            decimal=plain.mark or _NO_MARK,
            header=None,
            names=list(map(str, range(plain.width))),
            dtype={str(at): kinds.get(at, "object") for at in range(plain.width)},
            keep_default_na=False,
            na_values={str(at): [*gaps, *plain.missing] for at in plain.positions},
            skipinitialspace=padded,
            low_memory=False,
            **exactly,
        )
    except ValueError:
        return None
    # Where a block has no word in such a column, pandas makes 7 of 007.
    if any(frame[str(at)].cat.categories.inferred_type != "string" for at in plain.labels):
        return _parsed(data, dialect, replace(plain, labels=frozenset()), gaps, padded)
    return frame


def _field_ends(characters: Ints, separator: int, width: int, quoted: bool) -> Ints | None:
    """Where each field of each line ends, if every line is one full row. pandas would pad a short one."""
    is_end = characters == _NEWLINE
    lines = np.count_nonzero(is_end)
    is_end |= characters == separator
    if quoted:
        # Each stretch from one quote to the next is in turn outside a quoted field and inside it.
        stretches = np.diff(np.flatnonzero(characters == _QUOTE), prepend=0, append=len(characters))
        is_end &= np.repeat(np.arange(len(stretches)) % 2 == 0, stretches)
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
    while (padding := ((first := characters.take(starts)) == _SPACE) | (first == _QUOTE)).any():
        starts = starts + padding
    after_zero = characters.take(starts[first == _ZERO] + 1)
    has_leading_zero = (after_zero >= _ZERO) & (after_zero <= _NINE)
    return bool((first > _NINE).any() or has_leading_zero.any() or size >= WHOLE_LIMIT)
