"""What kind of column some cells make, and the values they hold.

A number may be written with either decimal mark, and a date in any order. Every text is read under every
such convention. The conventions that read the whole column survive, and if they disagree, we ask.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, compress

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.errors import InputError
from gbgui.document.cells import Cells
from gbgui.document.limits import MAX_MAGNITUDE
from gbgui.document.table import Kind, Spelling
from gbgui.text.dates import DATE_ORDERS, date_in_words, date_or_serial_readings, date_readings
from gbgui.text.labels import GAPS, in_order, label_key, means_missing, shortened, unprotected
from gbgui.text.numbers import DECIMAL_MARKS, is_code, number_readings, number_text

CONVENTIONS = {Kind.NUMBER: DECIMAL_MARKS, Kind.DATE: DATE_ORDERS}
_READERS: dict[Kind, Callable[[str], tuple[float, ...]]] = {
    Kind.NUMBER: number_readings,
    Kind.DATE: date_readings,
}
_SAMPLE = 500
_USUAL = Spelling()


class UnreadableCell(InputError):
    """`rows` are the cells that cannot be read; the message is about the first."""

    def __init__(self, message: str, rows: Ints, readable_otherwise: bool = False) -> None:
        super().__init__(message)
        self.rows, self.readable_otherwise = rows, readable_otherwise


class AmbiguousCell(InputError):
    """`meanings` gives the cell's value, as text, under each convention that fits its column."""

    def __init__(self, text: str, row: int, meanings: dict[str, str]) -> None:
        super().__init__(f"“{text}” could be {' or '.join(dict.fromkeys(meanings.values()))}")
        self.row, self.meanings = row, meanings


@dataclass(frozen=True, eq=False)
class Survey:
    """Cells read as numbers or as dates. `readings` has a row a text, and a column a convention."""

    cells: Cells
    kind: Kind
    readings: Floats
    missing: Bools

    @cached_property
    def readable(self) -> Bools:
        return np.asarray(~np.isnan(self.readings).all(axis=1))

    @cached_property
    def stray(self) -> Bools:
        return ~self.readable & ~self.missing

    @cached_property
    def value_count(self) -> int:
        given = self.cells.number_count if self.kind is Kind.NUMBER else 0
        return given + int(self.cells.counts[self.readable].sum())

    @cached_property
    def fitting(self) -> frozenset[str]:
        """The conventions under which every value can be read."""
        fits = [not np.isnan(values).any() for values in self.readings[self.readable].T]
        return frozenset(name for name, fit in zip(CONVENTIONS[self.kind], fits, strict=True) if fit)

    @cached_property
    def disputed(self) -> Bools:
        """The texts whose value depends on which of the `fitting` conventions is taken."""
        fits = [self.under(name) for name in self.fitting] or [np.zeros(len(self.readings))]
        return np.asarray(np.max(fits, axis=0) > np.min(fits, axis=0))

    def under(self, convention: str) -> Floats:
        return self.readings[:, CONVENTIONS[self.kind].index(convention)]

    @cached_property
    def texts(self) -> list[str]:
        """Those that are values."""
        return list(compress(self.cells.texts, self.readable.tolist()))

    @property
    def is_convincing(self) -> bool:
        """Whether the column is of this kind, so that any other text in it is a slip."""
        values, words = self.value_count, int(self.cells.counts[self.stray].sum())
        if words == 0 or values < 3:
            return words == 0 and values > 0
        varied = self.readable.sum() + self.cells.number_count > 10
        return values >= 4 * words or bool(self.stray.sum() <= 3 and (values > words or varied))

    def values(self, likely: Collection[str], given: str | None = None, forgiving: bool = False) -> Floats:
        """The column's values. `given` imposes a convention, and `likely` ones settle what is left open.

        With `forgiving`, each cell is read in the one way it can be, and is missing if there is none.
        """
        names = CONVENTIONS[self.kind]
        allowed = {given} if given else (self.fitting & set(likely) or self.fitting or self._commonest())
        by_text = self._agreed([name for name in names if name in allowed])
        if forgiving:
            by_text = np.where(np.isnan(by_text), np.fmax.reduce(self.readings, axis=1), by_text)
        values = self.cells.spread(by_text)
        unread = np.isnan(by_text) & ~self.missing
        if unread.any() and not forgiving:
            rows = self.cells.rows_with(unread)
            readable = bool(self.readable[self.cells.code_at(rows[0])])
            alike = f" written {'as chosen' if given else 'like the others'}" if readable else ""
            raise UnreadableCell(
                f"“{self._shown(rows[0])}” is not a {self.kind.value}{alike}", rows, readable
            )
        return self._bounded(values, forgiving)

    def _commonest(self) -> set[str]:
        """In a column that no convention fits, those that read the most cells."""
        read = self.cells.counts @ ~np.isnan(self.readings)
        return {name for name, count in zip(CONVENTIONS[self.kind], read, strict=True) if count == read.max()}

    def _agreed(self, names: list[str]) -> Floats:
        chosen = self.readings[:, [CONVENTIONS[self.kind].index(name) for name in names]]
        disputed = np.fmax.reduce(chosen, axis=1) > np.fmin.reduce(chosen, axis=1)
        if disputed.any():
            row = int(self.cells.rows_with(disputed)[0])
            show = date_in_words if self.kind is Kind.DATE else number_text
            meanings = zip(names, chosen[self.cells.code_at(row)], strict=True)
            raise AmbiguousCell(self._shown(row), row, {n: show(v) for n, v in meanings if not np.isnan(v)})
        return chosen[:, 0]

    def _bounded(self, values: Floats, forgiving: bool) -> Floats:
        if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) <= MAX_MAGNITUDE:
            return values
        rows = np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)
        if forgiving:
            return np.where(np.abs(values) > MAX_MAGNITUDE, np.nan, values)
        cause = f"so large that sums of its square overflow (the limit is {MAX_MAGNITUDE:g})"
        raise UnreadableCell(
            f"“{self._shown(rows[0])}” is {'infinite' if np.isinf(values[rows[0]]) else cause}", rows
        )

    def _shown(self, row: int) -> str:
        return shortened(self.cells.text(row))


def survey_as(cells: Cells, kind: Kind, spelling: Spelling = _USUAL, imposed: bool = True) -> Survey:
    """Reads every text as `kind`. Where a date is `imposed`, 20240131 and a count of days are dates too."""
    read, missing_words = _READERS[kind], spelling.missing
    if kind is Kind.DATE:
        cells = cells.as_text() if cells.number_count else cells
        dates = date_or_serial_readings if imposed else date_readings
        read = partial(dates, first_year=spelling.first_year) if spelling.first_year else dates
    unread = (np.nan,) * len(CONVENTIONS[kind])
    each = (unread if text in missing_words else read(text) for text in cells.texts)
    readings = np.fromiter(chain.from_iterable(each), float).reshape(-1, len(unread))
    missing = np.zeros(len(cells.texts), bool)
    for code in np.flatnonzero(np.isnan(readings).all(axis=1)).tolist():
        missing[code] = cells.texts[code] in missing_words or means_missing(cells.texts[code])
    return Survey(cells, kind, readings, missing)


def survey(cells: Cells, kind: Kind | None = None, spelling: Spelling = _USUAL) -> Survey | None:
    """The cells as numbers or dates: as `kind`, or whichever they are. None means that they are labels."""
    if kind is not None:
        return None if kind is Kind.CATEGORY else survey_as(cells, kind, spelling)
    if cells.is_empty:
        return survey_as(cells, Kind.NUMBER)
    sample = cells.texts[:: len(cells.texts) // _SAMPLE + 1]
    for guess, read in _READERS.items():
        given = guess is Kind.NUMBER and cells.number_count
        if given or not np.isnan([read(text) for text in sample]).all():
            found = survey_as(cells, guess, spelling, imposed=False)
            if found.is_convincing:
                return None if guess is Kind.NUMBER and _are_codes(found) else found
    return survey_as(cells, Kind.NUMBER) if GAPS.issuperset(cells.texts) else None


def _are_codes(found: Survey) -> bool:
    return any(map(is_code, found.texts)) and all(map(str.isdecimal, found.texts))


def gaps_among_labels(texts: Collection[str]) -> frozenset[str]:
    """The texts that mean missing in a column of labels. Beside EU or ZA, NA is a place."""
    others = [text for text in texts if text not in GAPS]
    if any(re.fullmatch("[A-Z]{2}", text) for text in others[:_SAMPLE]) and all(map(str.isupper, others)):
        return GAPS - {"NA"}
    return GAPS


def categories(
    cells: Cells, known: tuple[str, ...] = (), missing_words: Collection[str] = ()
) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's index into the levels, and the levels: those `known`, then the new ones."""
    cells = cells.as_text()
    gaps = gaps_among_labels(cells.texts).difference(known).union(missing_words)
    labels = ["" if text in gaps else unprotected(text) for text in cells.texts]
    keys = [label_key(label) for label in labels]
    index = {label_key(level): position for position, level in enumerate(known)}
    spellings: dict[str, str] = {}
    for key, label in zip(keys, labels, strict=True):
        if (
            key
            and key not in index
            and (key not in spellings or len(label.encode()) < len(spellings[key].encode()))
        ):
            spellings[key] = label
    new = in_order(spellings.values())
    for position, level in enumerate(new, len(known)):
        index[label_key(level)] = position
    return cells.spread(np.array([index[key] if key else np.nan for key in keys], float)), known + new
