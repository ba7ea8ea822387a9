"""How the sets of rows are told apart in every picture."""

from collections.abc import Mapping
from dataclasses import replace

from gbgui.core.judging.row_sets import TRAINING
from gbgui.core.judging.scored import Scored
from gbgui.ui.plot.marks import Shape
from gbgui.ui.plot.picture import Picture, span_of
from gbgui.ui.widgets.theme import Ink

Sets = Mapping[str, Scored]


def ink_of(name: str) -> Ink:
    return Ink.TEXT if name == TRAINING else Ink.UNSEEN


def shape_of(name: str) -> Shape:
    return Shape.DISC if name == TRAINING else Shape.DIAMOND


def on_one_scale(pictures: list[Picture]) -> list[Picture]:
    x, y = (span_of(*(getattr(each, axis).span for each in pictures), margin=0) for axis in "xy")
    return [replace(each, x=replace(each.x, span=x), y=replace(each.y, span=y)) for each in pictures]
