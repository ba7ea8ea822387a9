"""Which columns make poor features, and which numbers are only codes."""

import re
from collections.abc import Collection
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.table import Column, Kind, Table
from gbgui.text.numbers import number_text

_IDENTIFIER_WORDS = {"id", "uuid", "guid", "identifier", "rowname", "rownames", "rowid", "idpol", "unnamed"}
# These name an identifier only when values do not repeat: "claim number" may be a count, and "index" a price.
_SERIAL_WORDS = {"no", "nr", "number", "key", "index", "idx", "row", "obs", "serial", "ref"}
# These are so often a count or a rank that only many different values make them an identifier.
_WEAK_SERIAL_WORDS = {"num", "nbr", "order", "seq", "seqn", "sequence", "rownum"}
_MEASURES = {"of", "per", "price", "mass", "total", "avg", "mean", "min", "max", "first", "last", "since"}
# A table may have several rows for each of these, and their numbers still say nothing about a new one.
_OWNERS = "policy|pol|contract|customer|cust|client|account|acct|member|patient|person|subject|user|student"
_THINGS = "case|claim|order|invoice|record|rec|loan|item|sample|employee|emp|trans|transaction|ticket|obs"
_JOINED = re.compile(rf"({_OWNERS}|{_THINGS})(id|no|nr|nbr|num|number|key|ref)|([ceipstu])(id)")
_MANY_VALUES, _MOST_CODES = 20, 100

# Headers ask on every repaint, and a column never changes.
_reasons: WeakKeyDictionary[Column, str | None] = WeakKeyDictionary()


def why_not_a_feature(column: Column) -> str | None:
    """Why the column is no feature by default: "empty", "constant" or "identifier". None when it is one."""
    if column not in _reasons:
        _reasons[column] = _reason(column)
    return _reasons[column]


def with_codes_as_categories(table: Table, typed: Collection[str]) -> Table:
    """A `region_id` of 1, 2 and 3 names three regions, in no order. Columns named in `typed` stay as read."""
    columns = tuple(
        as_category(column) if column.name not in typed and _is_code(column) else column
        for column in table.columns
    )
    return table if columns == table.columns else replace(table, columns=columns)


def as_category(column: Column) -> Column:
    codes = np.unique(_present(column))
    values = np.where(np.isnan(column.values), np.nan, np.searchsorted(codes, column.values))
    return replace(column, kind=Kind.CATEGORY, values=values, levels=tuple(map(number_text, codes.tolist())))


def _reason(column: Column) -> str | None:
    present = _present(column)
    if len(present) == 0:
        return "empty"
    # One value beside gaps still tells two groups of rows apart.
    if present.min() == present.max() and len(present) == len(column.values):
        return "constant"
    if column.kind is Kind.CATEGORY:
        levels = int(np.count_nonzero(np.bincount(present.astype(np.intp))))
        return "identifier" if _too_many_labels(len(present), levels) else None
    is_identifier = column.kind is Kind.NUMBER and _is_numbering(column.name, present)
    return "identifier" if is_identifier and not _is_code(column) else None


def _too_many_labels(rows: int, levels: int) -> bool:
    return (rows >= 10 and levels == rows) or (rows >= 50 and rows < 3 * levels)


def _is_code(column: Column) -> bool:
    words = _words(column.name)
    if column.kind is not Kind.NUMBER or len(words) < 2 or "id" not in (words[0], words[-1]):
        return False
    rows, codes = len(present := _present(column)), np.unique(present)
    few = 0 < len(codes) <= min(_MOST_CODES, rows / 2) and not _too_many_labels(rows, len(codes))
    return few and _are_whole(codes) and not _names_an_owner(words)


def _is_numbering(name: str, values: Floats) -> bool:
    words = _words(name)
    if not words:
        return False
    if {words[0], words[-1]} & _IDENTIFIER_WORDS:
        return _are_whole(values)
    if words[-1] not in _SERIAL_WORDS | _WEAK_SERIAL_WORDS or _MEASURES.intersection(words):
        return False
    distinct = np.unique(values)
    if not _are_whole(distinct):
        return False
    if len(distinct) < _MANY_VALUES:
        return len(distinct) == len(values) and words[-1] in _SERIAL_WORDS
    return len(distinct) >= 0.95 * len(values) or (_names_an_owner(words) and words[-1] != "order")


def _words(name: str) -> list[str]:
    """Of PolicyNum, policy_num and POLICYNUM alike."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", name)]
    if name.strip() == "#" or "".join(words) in _IDENTIFIER_WORDS:
        return ["id"]
    if words and (joined := _JOINED.fullmatch(words[-1])):
        words[-1:] = filter(None, joined.groups())
    return [*words, "no"] if name.rstrip().endswith("#") else words


def _names_an_owner(words: list[str]) -> bool:
    return len(words) == 2 and any(re.fullmatch(_OWNERS, word) for word in words)


def _are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _present(column: Column) -> Floats:
    gaps = np.isnan(column.values)
    return column.values[~gaps] if gaps.any() else column.values
