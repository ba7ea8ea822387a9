"""Words, dashes and codes such as -999 that may stand for a missing value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.survey import Survey, UnreadableCell
from gbgui.document.table import Kind
from gbgui.formats.tables.options import Answer, Question, ReadOptions
from gbgui.formats.tables.raw_column import RawColumn
from gbgui.text.labels import DASHES, is_value, shortened
from gbgui.text.numbers import DECIMAL_MARKS, number_readings, number_text
from gbgui.text.phrases import counted, listed

_SAMPLE, _MOST_WORDS = 200, 3
# With cents, a thousands mark, brackets or a currency.
_AMOUNT = re.compile(r".*\d[.,]\d\d|.*\d[,' ]\d{3}|-?\d+|.*[^\d.,%eE+-].*")
_NINES = re.compile(r"-9|-?9\.?9[9.]*[78]?|9[78]")
_ROUND = re.compile(r"-1|-?[1-9]00+|-?(77+|88+)")


def stray_cells_question(
    raw: RawColumn, found: Survey, error: UnreadableCell, surveys: Mapping[RawColumn, Survey | None]
) -> Question:
    """A few words are settled for every column at once, but for those in which they are labels."""
    row, others = int(error.rows[0]), len(error.rows) - 1
    more = f" The same goes for {counted(others, 'more cell')} in that column." if others else ""
    label, words = (
        f"Treat {'them' if others else 'it'} as missing",
        list(compress(found.cells.texts, found.stray)),
    )
    first = raw.read_as(
        found.kind, "Read each in the way that fits it" if error.readable_otherwise else label
    )
    if found.cells.text(row) in words and len(words) <= _MOST_WORDS:
        holders = [other for other in surveys if not set(words).isdisjoint(other.cells.texts)]
        names = [o.name for o in holders if surveys[o] or any(map(is_value, o.cells.texts[:_SAMPLE]))]
        more += f" It is also in {counted(len(names) - 1, 'other column')}." if len(names) > 1 else ""
        first = _as_missing(label, words, names if len(names) < len(holders) else [])
    skip = [] if others else [raw.leave_out(row)]
    return raw.question(row, f"{error}.{more}", first, *skip, raw.read_as(Kind.CATEGORY))


def _as_missing(label: str, words: Sequence[str], only_in: Sequence[str]) -> Answer:
    return Answer(label, ReadOptions(missing=tuple([f"{n}={w}" for n in only_in for w in words] or words)))


def with_dashes_settled(raw: RawColumn, found: Survey) -> Survey:
    """Accounts write a dash for zero. So in amounts that have no other zero, it may not be a gap."""
    dashes = DASHES.intersection(found.cells.texts).difference(raw.spelling.missing)
    if found.kind is not Kind.NUMBER or not dashes:
        return found
    if raw.spelling.dash_is_zero:
        is_dash = np.array([text in dashes for text in found.cells.texts])
        readings = np.where(is_dash[:, None], 0.0, found.readings)
        return replace(found, readings=readings, missing=found.missing & ~is_dash)
    amounts = found.texts[:_SAMPLE]
    is_formatted = not all(text.lstrip("-").isdecimal() or ":" in text for text in amounts)
    if is_formatted and all(map(_AMOUNT.fullmatch, amounts)) and not (found.readings == 0).any():
        raise raw.question(
            raw.row_of(min(dashes)),
            f"“{min(dashes)}” is among amounts such as “{shortened(amounts[0])}”. It may mean zero.",
            Answer("A dash is zero", ReadOptions(dash_is_zero=True)),
            _as_missing("A dash is a missing value", sorted(dashes), []),
        )
    return found


def without_codes(values: Floats, words: Sequence[str], mark: str) -> Floats:
    """A code matches by value, so that -999 is also -999.0."""
    is_code = np.isin(values, _codes(words, mark)) if words else np.False_
    return np.where(is_code, np.nan, values) if is_code.any() else values


def _codes(words: Sequence[str], mark: str = ".") -> list[float]:
    at = DECIMAL_MARKS.index(mark)
    return [both[1 - at] if np.isnan(both[at]) else both[at] for both in map(number_readings, words)]


def check_no_codes(columns: Mapping[RawColumn, Floats], options: ReadOptions) -> None:
    """Asks once about a code, for all the columns in which it stands out."""
    suspects: dict[float, list[RawColumn]] = {}
    for raw, values in columns.items():
        ends = [np.fmin.reduce(values), np.fmax.reduce(values)]
        # A sample rules out most columns, and spares sorting them.
        if _far_codes(np.append(values[:: len(values) // 1000 + 1], ends * 2)):
            for code in _far_codes(values):
                if code not in _codes(options.not_missing) and not (raw.like and code in raw.like.values):
                    suspects.setdefault(code, []).append(raw)
    for code, (raw, *others) in suspects.items():
        text, names = number_text(code), [each.name for each in (raw, *others)]
        is_elsewhere = any(code in values for other, values in columns.items() if other.name not in names)
        rows = np.flatnonzero(columns[raw] == code)
        also = f" The same goes for {listed([shortened(name) for name in names[1:]], 3)}." if others else ""
        raise raw.question(
            int(rows[0]),
            f"{text} lies far outside the other values, {len(rows):,} times.{also} Is it a code for a gap?",
            _as_missing(f"{text} means missing", [text], names if is_elsewhere else []),
            Answer(f"{text} is a real value", ReadOptions(not_missing=(text,))),
        )


def _far_codes(values: Floats) -> list[float]:
    """Repeated nines or round numbers, far beyond the others' range, or -99 where none is negative."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    ends = {at: number_text(distinct[at]) for at in (*range(len(distinct))[:3], *range(len(distinct))[-3:])}
    nines = {at for at, text in ends.items() if _NINES.fullmatch(text)}
    codes = nines | {at for at, text in ends.items() if _ROUND.fullmatch(text)}
    far = []
    for at in sorted(codes):
        code = float(distinct[at])
        usual = np.delete(
            distinct, [other for other in codes if other in (at, *nines) or distinct[other] < 0]
        )
        # Limits and deductibles are round too, and have few values.
        is_limit = code > 0 and at not in nines
        if counts[at] > 1 and len(usual) >= (10 if is_limit else 2):
            low, high = usual[0], usual[-1]
            ranges = 10 if is_limit else 0 if at in nines and code < -9 and low >= 0 else 3
            if max(low - code, code - high) > ranges * (high - low):
                far.append(code)
    return far
