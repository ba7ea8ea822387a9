"""AdaBoost's rows as points: the area of each is its weight, and the misclassified ones are ringed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats
from gbgui.core.fit.adaboost import misclassified, row_weights
from gbgui.core.fit.step_rules import StepRule
from gbgui.document.position import Phase
from gbgui.text.digits import subscript
from gbgui.ui.frame import Frame
from gbgui.ui.plot.marks import MOST_MARKS, Dots, Shape
from gbgui.ui.plot.picture import Key, dot_key
from gbgui.ui.widgets.theme import Ink

_SMALLEST, _LARGEST, _FEW = 3, 30, 60


@dataclass(frozen=True, eq=False)
class Weighting:
    """`shares` is each row's weight over the mean weight. `wrong` is None until there is a tree."""

    shares: Floats
    name: str
    wrong: Bools | None

    @staticmethod
    def suits(frame: Frame) -> bool:
        """Not under any other rule, nor where the rows are drawn as a cloud."""
        return frame.run.recipe.step is StepRule.ADABOOST and len(frame.vectors.y) <= MOST_MARKS

    @classmethod
    def of(cls, frame: Frame) -> "Weighting | None":
        if not cls.suits(frame):
            return None
        shares = row_weights(frame.vectors, after=frame.position.finished) * frame.run.fitted_rows
        wrong = (
            misclassified(frame.vectors) & frame.run.training.trains if frame.reached(Phase.TREE) else None
        )
        return cls(np.nan_to_num(shares, nan=1.0), "D" + subscript(frame.finished_stages), wrong)

    def sizes(self, usual: float) -> Floats:
        """Diameters, in steps of a fifth in area, so that the points fall into a few marks."""
        areas = 1.2 ** np.round(np.log(np.maximum(self.shares, 1e-9)) / np.log(1.2))
        return np.asarray(
            np.clip(
                np.round(usual * np.sqrt(areas) * (1.3 if len(areas) <= _FEW else 0.9)), _SMALLEST, _LARGEST
            )
        )

    def keys(self) -> Iterator[Key]:
        yield Key(f"area: weight {self.name}", [Dots(0.1, 0.5, Ink.MUTED, 4), Dots(0.7, 0.5, Ink.MUTED, 10)])
        if self.wrong is not None:
            yield dot_key("tree wrong", Ink.ERROR, Shape.HALO)
