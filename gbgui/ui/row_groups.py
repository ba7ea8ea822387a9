"""Rows sorted into the groups that share a colour."""

from collections.abc import Iterator
from dataclasses import dataclass

from gbgui.core.arrays import Bools, Ints
from gbgui.ui.widgets.theme import LEAF_COLOURS, Ink, Paint


@dataclass(frozen=True, eq=False)
class RowGroups:
    """Which rows had a say in a stage."""

    fitted: Bools
    held_out: Bools | None
    undrawn: Bools | None

    @classmethod
    def of(cls, held_out: Bools | None, drawn: Bools | None) -> "RowGroups | None":
        """None when every row was fitted."""
        if drawn is None:
            return None if held_out is None else cls(~held_out, held_out, None)
        undrawn = ~drawn if held_out is None else ~(drawn | held_out)
        return cls(drawn, held_out, undrawn if undrawn.any() else None)

    def inks(self) -> list[tuple[Bools, Paint]]:
        groups = (self.undrawn, Ink.FAINT), (self.fitted, Ink.TEXT), (self.held_out, Ink.UNSEEN)
        return [(rows, ink) for rows, ink in groups if rows is not None]

    def exceptions(self) -> list[tuple[Bools, str, Ink]]:
        groups = (self.undrawn, "not drawn", Ink.FAINT), (self.held_out, "held out", Ink.UNSEEN)
        return [(rows, text, ink) for rows, text, ink in groups if rows is not None]


def by_leaf_colour(leaf: Ints) -> Iterator[tuple[Bools, Paint]]:
    shade = leaf % LEAF_COLOURS
    for ink in range(min(int(leaf.max(initial=0)) + 1, LEAF_COLOURS)):
        yield shade == ink, ink
