"""Which columns make poor features."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.table import Column, Kind

_IDENTIFIER_WORDS = {"id", "uuid", "guid", "identifier", "rowname", "rownames", "rowid", "idpol", "unnamed"}
# These name an identifier only when no value repeats: "claim number" may be a count, and "index" a price.
_SERIAL_WORDS = {"no", "nr", "number", "key", "index", "idx", "row", "obs", "serial", "ref"}
_MEASURES = {"of", "per", "price", "mass"}

# Headers ask on every repaint, and a column never changes.
_reasons: WeakKeyDictionary[Column, str | None] = WeakKeyDictionary()


def why_not_a_feature(column: Column) -> str | None:
    """Why the column is no feature by default: "empty", "constant" or "identifier". None when it is one."""
    if column not in _reasons:
        _reasons[column] = _reason(column)
    return _reasons[column]


def _reason(column: Column) -> str | None:
    gaps = np.isnan(column.values)
    present = column.values[~gaps] if gaps.any() else column.values
    if len(present) == 0:
        return "empty"
    # One value beside gaps still tells two groups of rows apart.
    if present.min() == present.max() and not gaps.any():
        return "constant"
    if column.kind is Kind.CATEGORY:
        rows, levels = len(present), np.count_nonzero(np.bincount(present.astype(np.intp)))
        return "identifier" if (rows >= 10 and levels == rows) or (rows >= 50 and rows < 3 * levels) else None
    return "identifier" if column.kind is Kind.NUMBER and _is_numbering(column.name, present) else None


def _is_numbering(name: str, values: Floats) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", name)]
    if name.strip() == "#" or "".join(words) in _IDENTIFIER_WORDS:
        words = ["id"]
    if not words or not {words[0], words[-1]} & _IDENTIFIER_WORDS | {words[-1]} & _SERIAL_WORDS:
        return False
    if (values != np.floor(values)).any():
        return False
    if {words[0], words[-1]} & _IDENTIFIER_WORDS:
        return True
    return not _MEASURES.intersection(words) and len(np.unique(values)) == len(values)
