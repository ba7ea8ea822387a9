"""Where the header is, and so where the table starts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from gbgui.core.errors import InputError
from gbgui.formats.tables.options import NO_HEADER, Answer, Question, ReadOptions, Row
from gbgui.text.labels import RULE, is_value, means_missing, one_line, shortened, tidy, unprotected
from gbgui.text.numbers import is_number

_MOST_TITLE_ROWS = 40
_YEAR = re.compile(r"(?:18|19|20|21)\d\d")


@dataclass(frozen=True)
class HeaderLayout:
    """`names` has an entry, perhaps empty, for each field of a row. The data follow `last_line`."""

    names: tuple[str, ...]
    header: Row | None
    last_line: int
    titles: tuple[Row, ...]

    @property
    def width(self) -> int:
        return len(self.names)


def find_layout(head: Sequence[Row], options: ReadOptions, line_word: str) -> HeaderLayout:
    """The header among a file's first rows. Raises `Question` where more than one could be it."""
    tidied = (
        Row(line, [tidy(cell) for cell in cells])
        for line, cells in head
        if line not in options.skip_lines and line <= (options.last_line or line)
    )
    rows = [row for row in tidied if any(row.cells) and not is_rule(row.cells)]
    if not rows:
        raise InputError(
            "There is no table here: the file is empty. Choose a file with a header and some rows."
        )
    if options.header == NO_HEADER:
        first = _HeaderFinder(rows).wide_rows[0]
        width = _usual_width([row for row in rows if row.line >= first.line], len(first.cells))
        names = tuple(f"column {number + 1}" for number in range(width))
        return HeaderLayout(names, None, first.line - 1, tuple(row for row in rows if row.line < first.line))
    if options.header is None:
        header = _HeaderFinder(rows).header(line_word, options.skip_lines)
        _check_no_table_above(rows[: rows.index(header)], header, line_word)
    elif (chosen := next((row for row in rows if row.line == options.header), None)) is None:
        raise InputError(f"There are no column names on {line_word} {options.header}. Choose another header.")
    else:
        header = chosen
    below = [row for row in rows if row.line > header.line]
    titles = tuple(row for row in rows if row.line < header.line)
    return HeaderLayout(_names(header, below, options), header, header.line, titles)


def is_rule(cells: Sequence[str | float]) -> bool:
    """A row that is only decoration, such as dashes under the header. A lone dash is a missing value."""
    if not all(isinstance(cell, str) and RULE.fullmatch(cell) for cell in cells):
        return False
    return len("".join("".join(map(str, cells)).split())) > 1


def quoted_row(row: Row) -> str:
    return f"“{shortened(', '.join(cell for cell in row.cells if cell), 60)}”"


def _usual_width(rows: Sequence[Row], preferred: int) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width == preferred, width), default=preferred)


def _names(header: Row, below: list[Row], options: ReadOptions) -> tuple[str, ...]:
    names = [one_line(unprotected(cell)) for cell in header.cells]
    width = _usual_width(below, len(names))
    rows = [row.cells for row in below if len(row.cells) == width]
    if width < len(names):
        if options.separator == "\t" and _filled(header) == width:
            return tuple(filter(None, names))
        return tuple(names if any(names[width:]) else names[:width])
    if width > len(names) and not options.row_names and not any(any(row[len(names) :]) for row in rows):
        return (*names, *[""] * (width - len(names)))
    if width == len(names) + 1 and (options.row_names or _has_row_names(rows, options.separator)):
        return ("", *names)
    return tuple(names)


def _has_row_names(rows: list[Sequence[str]], separator: str | None) -> bool:
    """R leaves the row names out of the header. An unquoted 57,1 in each row looks much the same."""
    labels = [row[0] for row in rows]
    counting = labels == [str(number + 1) for number in range(len(labels))]
    return len(set(labels)) == len(labels) and (separator != "," or (counting and len(labels) > 2))


class _HeaderFinder:
    """Tells titles, names and data apart, by how full a row is and by words that stand above numbers."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        lower = rows[(len(rows) + 1) // 2 :] or rows
        self._width = _usual_width([row for row in lower if _filled(row) > 1] or lower, len(rows[0].cells))
        sample = [row.cells for row in lower if len(row.cells) == self._width][-20:]
        columns = [
            [cell for cell in column if not means_missing(cell)] for column in zip(*sample, strict=True)
        ]
        self._used = [position for position, column in enumerate(columns) if column]
        self._typed = [at for at in self._used if 2 * sum(map(is_value, columns[at])) > len(columns[at])]
        self._amounts = {at for at in self._typed if not all(map(_may_be_period, columns[at]))}
        self.wide_rows = [row for row in rows if self._is_wide(row)] or rows

    def header(self, line_word: str, skipped: Sequence[int]) -> Row:
        rows = self.wide_rows[:_MOST_TITLE_ROWS]
        worded = (index for index, row in enumerate(rows) if self._is_worded(row))
        first = next(
            (at for at in worded if all(self._is_title(r, rows[at], skipped) for r in rows[:at])), None
        )
        if first is None:
            if self._typed or self._recurs(rows[0]):
                raise _no_header(rows[0], line_word)
            return rows[0]
        header = rows[first]
        for row in rows[first + 1 :]:
            if self._is_title(header, row, skipped) and self._is_worded(row):
                # Names with a gap among them, over a row with a slip in it, would look the same.
                if (row.line, len(row.cells)) == (header.line + 1, len(header.cells)) and not _is_comment(
                    header
                ):
                    raise _two_headers(header, row, line_word)
                header = row
            elif self._is_worded(row) and list(row.cells) != list(header.cells):
                # With one column of numbers, a word below the name is as likely to be a slip.
                if len(self._typed) > 1 or len(self._used) == 1 or _filled(row) < len(self._used):
                    raise _two_headers(header, row, line_word)
                break
            elif row.line > header.line + 1 or _filled(row) >= _filled(header):
                break
        above = self._rows[max(self._rows.index(header) - 1, 0)]
        if _heads_groups(above, header):
            raise _two_headers(above, header, line_word)
        return header

    def _is_wide(self, row: Row) -> bool:
        if row.cells[0].startswith("#") and len(row.cells) != self._width:
            return False
        has_last = bool(self._used) and len(row.cells) > self._used[-1] and bool(row.cells[self._used[-1]])
        short_header = len(row.cells) == self._width - 1 and all(row.cells) and self._width > 2
        return 2 * _filled(row) > len(self._used) or has_last or short_header or self._is_lone_name(row)

    def _is_lone_name(self, row: Row) -> bool:
        """One name over R's row names and one column."""
        is_first = self._width == 2 and bool(self._typed) and row is self._rows[0]
        return is_first and not any(map(self._is_worded, self._rows[1:]))

    def _is_worded(self, row: Row) -> bool:
        """Whether it has words where the rows below have values, or dates or years where they have others."""
        shift = 1 if len(row.cells) == self._width - 1 and self._used[-1:] == [self._width - 1] else 0
        cells = {at: row.cells[at - shift] for at in self._typed if 0 <= at - shift < len(row.cells)}
        values = {at: cell for at, cell in cells.items() if is_value(cell)}
        words = sum(not means_missing(cell) for cell in cells.values()) - len(values)
        return words > len(values) or (self._amounts >= values.keys() and _are_periods([*values.values()]))

    def _is_title(self, row: Row, header: Row, skipped: Sequence[int]) -> bool:
        """Whether a row above `header` is something less than it, or is set apart from it."""
        if (_is_comment(row) and len(self._used) > 1) or _filled(row) < _filled(header):
            return True
        if is_value(row.cells[0]):
            return False
        above = self._rows[self._rows.index(header) - 1].line
        return any(line not in skipped for line in range(above + 1, header.line)) and self._is_compact(header)

    def _is_compact(self, header: Row) -> bool:
        """Whether the rows from here follow line after line, so that an empty line above means something."""
        below = self._rows[self._rows.index(header) :][:2]
        return len(below) == 2 and below[1].line == header.line + 1

    def _recurs(self, row: Row) -> bool:
        below = [
            other.cells
            for other in self._rows
            if other.line > row.line and len(other.cells) == len(row.cells)
        ]
        again = sum(
            bool(cell) and any(cells[at] == cell for cells in below) for at, cell in enumerate(row.cells)
        )
        return 2 * again >= _filled(row)


def _may_be_period(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell)) or (is_value(cell) and not is_number(cell))


def _are_periods(cells: list[str]) -> bool:
    """Dates, or years that follow one another or keep a step, as head the columns of a wide table."""
    if len(cells) < 2 or not all(map(_may_be_period, cells)):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(cells) if a.isdecimal() and b.isdecimal()]
    return not steps or 1 in map(abs, steps) or (0 not in steps and len(set(steps)) < len(steps))


def _check_no_table_above(titles: list[Row], header: Row, word: str) -> None:
    """Three rows on end with three cells each, or two names over values, are more than a title."""
    rows = enumerate(row for row in titles if _filled(row) > 1 and not row.cells[0].startswith("#"))
    for _, run in groupby(rows, lambda pair: (pair[1].line - pair[0], len(pair[1].cells))):
        first, *below = (row for _, row in run)
        has_values = all(any(map(is_value, row.cells)) for row in below)
        if len(below) > 1 and not any(map(is_value, first.cells)) and (_filled(first) > 2 or has_values):
            upper = ReadOptions(header=first.line, last_line=below[-1].line)
            raise Question(
                f"One table starts on {word} {first.line}, {quoted_row(first)}, and another on {word} "
                f"{header.line}, {quoted_row(header)}. Which do you want?",
                [
                    Answer(f"The table on {word} {header.line}", ReadOptions(header=header.line)),
                    Answer(f"The table on {word} {first.line}", upper),
                ],
                header.line,
            )


def _heads_groups(upper: Row, header: Row) -> bool:
    """Whether the names need the row above, as exp, clm, exp, clm need the years merged over them."""
    if (upper.line + 1, len(upper.cells)) != (header.line, len(header.cells)) or _is_comment(upper):
        return False
    names = [name for name in header.cells if name]
    shares = any(over and name in ("", over) for over, name in zip(upper.cells, header.cells, strict=True))
    return _filled(upper) > 1 and (shares or len(set(names)) < len(names))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("# ", "##"))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _no_header(row: Row, word: str) -> Question:
    return Question(
        f"The table seems to have no header: {word} {row.line}, {quoted_row(row)}, looks like data.",
        [
            Answer("It is data: number the columns", ReadOptions(header=NO_HEADER)),
            Answer("It holds the column names", ReadOptions(header=row.line)),
        ],
        row.line,
    )


def _two_headers(upper: Row, lower: Row, word: str) -> Question:
    return Question(
        f"Both {word} {upper.line} and {word} {lower.line}, {quoted_row(lower)}, look like a header.",
        [
            Answer(
                f"Names on {word} {upper.line}; leave out {word} {lower.line}",
                ReadOptions(header=upper.line, skip_lines=(lower.line,)),
            ),
            Answer(f"Names on {word} {lower.line}", ReadOptions(header=lower.line)),
            Answer(
                f"Names on {word} {upper.line}; {word} {lower.line} is data", ReadOptions(header=upper.line)
            ),
        ],
        lower.line,
    )
