"""A column's decimal mark or date order, where its own cells leave that open.

The other columns, the separator and the fitted table may settle it, but only if none speaks against the rest.
"""

from collections.abc import Mapping

import numpy as np

from gbgui.document.survey import CONVENTIONS, AmbiguousCell, Survey
from gbgui.document.table import Kind
from gbgui.formats.tables.import_notes import ColumnNotes
from gbgui.formats.tables.options import MARK_NAMES, ORDER_NAMES, Answer, Question, ReadOptions
from gbgui.formats.tables.raw_column import RawColumn
from gbgui.text.labels import shortened

_NAMES = {mark: f"decimal {name}" for mark, name in MARK_NAMES.items()} | ORDER_NAMES


class Conventions:
    def __init__(self, surveys: Mapping[RawColumn, Survey], options: ReadOptions) -> None:
        self.given = {Kind.NUMBER: options.decimal, Kind.DATE: options.dates}
        self._separator = options.separator
        self._evidence = {
            raw: found
            for raw, found in surveys.items()
            if 0 < len(found.fitting) < len(CONVENTIONS[found.kind])
        }
        # A file with commas or spaces between its fields has decimal points, unless a number has a comma.
        numbers = (found for found in surveys.values() if found.kind is Kind.NUMBER)
        self._has_points = options.separator in (",", " ") and not any(map(_has_comma, numbers))

    def shown(self, kind: Kind) -> str | None:
        """The file's, if it has just one."""
        fitting = (found.fitting for found in self._evidence.values() if found.kind is kind)
        left = frozenset(self._possible(kind)).intersection(*fitting)
        return self.given[kind] or (min(left) if len(left) == 1 else None)

    def settle(self, raw: RawColumn, found: Survey, remarks: ColumnNotes) -> frozenset[str]:
        """Those to read the column by. If they disagree about a cell, that is a question."""
        if given := self.given[found.kind]:
            return frozenset([given])
        # A column that is written as it was in the fitted table says nothing new.
        others = {
            other.name: shown.fitting
            for other, shown in self._evidence.items()
            if shown.kind is found.kind and _fitted(other) not in shown.fitting
        }
        fitted = _fitted(raw)
        left = found.fitting.intersection(self._possible(found.kind), *others.values())
        left = left & {fitted} if fitted else left
        if not found.disputed.any():
            return left or found.fitting
        if not left or (found.kind is Kind.NUMBER and left != {self._own_mark(raw, found) or min(left)}):
            return found.fitting
        witness = next((name for name, fitting in others.items() if not found.fitting <= fitting), None)
        if witness and not fitted and not (found.kind is Kind.NUMBER and self._has_points):
            remarks.add(raw.name, f"{_NAMES[min(left)]} is assumed, as in {shortened(witness)}")
        return left

    def question(self, raw: RawColumn, found: Survey, error: AmbiguousCell) -> Question:
        is_date = found.kind is Kind.DATE
        likeliest = (not is_date and self._own_mark(raw, found)) or _fitted(raw)
        answers = (
            Answer(
                f"{value} ({_NAMES[key]})", ReadOptions(dates=key) if is_date else ReadOptions(decimal=key)
            )
            for key, value in sorted(error.meanings.items(), key=lambda item: item[0] != likeliest)
        )
        if is_date:
            return raw.question(
                error.row, f"the date {error}. Does the day or the month come first?", *answers
            )
        text = f"{error}. Which is the decimal mark, and which groups the thousands?"
        return raw.question(error.row, text, *answers)

    def check_one_mark(self) -> None:
        """Beside decimal points, 1,3 is more likely a list. Beside decimal commas, 1.2 may be a version."""
        points, commas = (
            [raw for raw, found in self._evidence.items() if found.fitting == {mark} and not raw.chosen]
            for mark in MARK_NAMES
        )
        if not points or not commas or self.given[Kind.NUMBER]:
            return
        has_points = self._separator == "," or (len(points), self._separator != ";") > (len(commas), False)
        (usual, *_), odd, mark = (points, commas, ".") if has_points else (commas, points, ",")
        row = odd[0].row_of(self._evidence[odd[0]].readable & np.isnan(self._evidence[odd[0]].under(mark)))
        raise odd[0].question(
            row,
            f"{odd[0].quoted(row)} does not fit the {_NAMES[mark]} of {shortened(usual.name)}: "
            "the columns disagree. It may be a list or a code.",
            odd[0].read_as(Kind.CATEGORY),
            Answer("It is a number", ReadOptions(types=tuple((raw.name, Kind.NUMBER) for raw in odd))),
        )

    def _possible(self, kind: Kind) -> tuple[str, ...]:
        return (".",) if kind is Kind.NUMBER and self._has_points else CONVENTIONS[kind]

    def _own_mark(self, raw: RawColumn, found: Survey) -> str | None:
        """The mark that the column itself speaks for. It can raise a doubt, but not settle one."""
        if not found.disputed.any():
            return None
        sizes = {mark: np.abs(found.under(mark)[found.disputed]) for mark in MARK_NAMES}
        if raw.like is not None:
            known = np.abs(raw.like.values)
            low, high = np.fmin.reduce(known, initial=np.inf), np.fmax.reduce(known, initial=0)
            within = [mark for mark, size in sizes.items() if low <= np.median(size) <= high]
            if len(within) == 1:
                return within[0]
        # 950 is of a size with 12.500 as thousands, and whoever pads decimals would have written 950.000.
        as_decimals, as_thousands = sorted(sizes, key=lambda mark: sizes[mark][0])
        whole = np.abs(found.under(".")[found.readable & ~found.disputed]).max(initial=0)
        is_padded = (sizes[as_thousands] % 10 == 0).any()
        if whole < 1000 and (whole > 30 * np.median(sizes[as_decimals]) or (whole >= 100 and is_padded)):
            return as_thousands
        return "." if self._separator == "," and not _has_comma(found) else None


def _has_comma(found: Survey) -> bool:
    return "," in "".join(found.texts)


def _fitted(raw: RawColumn) -> str | None:
    return raw.like.decimal if raw.like and raw.kind is Kind.NUMBER else raw.spelling.dates
