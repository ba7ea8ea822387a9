"""Tables of results, made from named arrays."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gbgui.document.table import Column, Kind, Table


class Entries(NamedTuple):
    """A column of results. With `levels`, the values are indices into them."""

    name: str
    values: ArrayLike
    levels: Sequence[str] | None = None
    dates: bool = False

    @classmethod
    def of_texts(cls, name: str, texts: Sequence[str]) -> "Entries":
        """An empty text is a gap."""
        codes = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
        return cls(name, [codes.get(text, np.nan) for text in texts], list(codes))

    @classmethod
    def like(cls, column: Column, values: ArrayLike) -> "Entries":
        levels = column.levels if column.kind is Kind.CATEGORY else None
        return cls(column.name, values, levels, column.kind is Kind.DATE)


def results_table(entries: Sequence[Entries]) -> Table:
    """A name that an earlier column has gets a number."""
    columns: dict[str, Column] = {}
    for name, values, levels, dates in entries:
        name = unused_name(name, columns)
        kind = Kind.CATEGORY if levels is not None else Kind.DATE if dates else Kind.NUMBER
        columns[name] = Column(
            len(columns), name, kind, np.asarray(values, float).view(), tuple(levels or ())
        )
    return Table(tuple(columns.values()), np.arange(np.size(entries[0].values)))


def unused_name(name: str, taken: Collection[str]) -> str:
    return name if name not in taken else next(new for n in count(2) if (new := f"{name} {n}") not in taken)
