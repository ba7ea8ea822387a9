"""The labels of new rows, against those that the model was fitted to."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.document.table import Column
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted, listed

UNSEEN = -1
_NUMBER = re.compile(r"[+-]?\d+(\.\d*|,0{1,2})?", re.ASCII)


@dataclass(frozen=True)
class LabelNote:
    """`is_grave` when the model knows none of a column's labels, so that the column tells it nothing."""

    text: str
    is_grave: bool = False


def level_codes(new: Column, trained: Column) -> Ints:
    """The trained level for each new one: itself, or else the only one that is the same but for spelling."""
    codes = {level: code for code, level in enumerate(trained.levels)}
    alike: dict[str | Decimal, list[int]] = defaultdict(list)
    if not all(level in codes for level in new.levels):
        for level, code in codes.items():
            alike[_meaning(level)].append(code)
    only = {meaning: found[0] for meaning, found in alike.items() if len(found) == 1}
    return np.array(
        [codes[level] if level in codes else only.get(_meaning(level), UNSEEN) for level in new.levels], int
    )


def label_notes(new: Column, trained: Column, fitted_rows: Ints | None) -> list[LabelNote]:
    """Which labels were taken for others, and how many rows have one that no fitted row has.

    A trained model has no `fitted_rows` here, and knows all the levels.
    """
    counts, codes, name = _counts(new, slice(None)), level_codes(new, trained), shortened(new.name)
    is_seen = codes != UNSEEN
    if fitted_rows is not None:
        is_seen = np.append(_counts(trained, fitted_rows) > 0, False)[codes]
    pairs = ((new.levels[at], trained.levels[codes[at]]) for at in np.flatnonzero(is_seen & (counts > 0)))
    notes = []
    if taken := [f"“{shortened(a)}” as “{shortened(b)}”" for a, b in pairs if a != b]:
        notes.append(LabelNote(f"{name}: read {listed(taken, 3)}, to match the fitted table."))
    if unseen := int(counts[~is_seen].sum()):
        labels = [f"“{shortened(new.levels[at])}”" for at in np.flatnonzero(~is_seen & (counts > 0))]
        text = f"{name}: {counted(unseen, 'row has', 'rows have')} a label that the model has not seen"
        text += f" ({listed(labels, 4)})."
        if is_grave := unseen == counts.sum():
            known = [f"“{shortened(level)}”" for level in trained.levels]
            text += f" None of its labels is known, so {name} does not tell these rows apart."
            text += f" The fitted table has {listed(known, 4) or 'no labels'}."
        notes.append(LabelNote(text, bool(is_grave)))
    return notes


def _counts(column: Column, rows: Ints | slice) -> Ints:
    values = column.values[rows]
    return np.bincount(values[~np.isnan(values)].astype(np.intp), minlength=len(column.levels))


def _meaning(label: str) -> str | Decimal:
    """A spreadsheet makes 1 of 01, and pandas makes 10.0 of 10. A Decimal keeps long codes apart."""
    return Decimal(label.replace(",", ".")) if _NUMBER.fullmatch(label) else label.casefold()
