"""What every loss provides."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from gbgui.core.arrays import EPSILON, Bools, Floats, total, weighted
from gbgui.core.line_search import solve_smooth


@dataclass(frozen=True, eq=False)
class Line:
    """Rows whose scores move along score + γh. Weights, when given, are positive."""

    y: Floats
    score: Floats
    h: Floats
    w: Floats | None = None

    def only(self, rows: "Bools | slice | np.typing.NDArray[np.intp]") -> "Line":
        return Line(self.y[rows], self.score[rows], self.h[rows], None if self.w is None else self.w[rows])


@dataclass(frozen=True)
class Loss(ABC):
    """A convex loss ℓ(y, score), where score = F + offset. Methods work row by row, on arrays."""

    name: ClassVar[str]
    title: ClassVar[str]
    formula_latex: ClassVar[str]
    gradient_latex: ClassVar[str]
    gradient_text: ClassVar[str]
    curvature_latex: ClassVar[str] = ""
    parameters: ClassVar[tuple[str, ...]] = ()
    """The constructor's arguments, named as the settings are."""
    link: ClassVar[Literal["identity", "logit", "log"]] = "identity"
    has_curvature: ClassVar[bool] = True
    """Whether Newton steps are offered."""
    is_quadratic: ClassVar[bool] = False
    score_name: ClassVar[str] = "score"
    prediction_name: ClassVar[str] = "prediction"
    range_text: ClassVar[str] = "any number"
    no_start_text: ClassVar[str] = ""
    """What is wrong with a target that no finite constant fits best."""

    @abstractmethod
    def pointwise(self, y: Floats, score: Floats) -> Floats:
        """ℓ."""

    @abstractmethod
    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        """g = −∂ℓ/∂F."""

    @abstractmethod
    def curvature(self, y: Floats, score: Floats) -> Floats:
        """∂²ℓ/∂F², away from any kink."""

    @abstractmethod
    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        """ℓ(y, score + step) − ℓ(y, score), accurate however small the step."""

    def derivatives(self, y: Floats, score: Floats) -> tuple[Floats, Floats]:
        """g and the curvature, for a loss that can share work between them."""
        return self.negative_gradient(y, score), self.curvature(y, score)

    def prediction(self, score: Floats) -> Floats:
        return score

    def out_of_range(self, y: Floats) -> Bools:
        return ~np.isfinite(y)

    def settled(self, y: Floats, w: Floats | None) -> Self:
        """This loss with whatever depends on the training targets filled in."""
        return self

    def kinks(self, line: Line) -> Floats:
        """The values of γ at which the slope of the loss jumps."""
        return np.empty(0)

    def pooled(self, y: Floats, score: Floats) -> tuple[Floats, Floats] | None:
        """Terms (a, b), if rows that move together act as one row of target Σa/Σb, weight Σb and score 0."""
        return None

    def falls_for_ever(self, y: Floats, h: Floats) -> bool:
        """Whether no row's loss ever rises along h, so that there is no finite minimum."""
        return False

    def minimise(self, line: Line) -> float:
        """The γ of least loss, of either sign, or ±inf when there is none. Some h must not be 0."""
        for sign in (1, -1):
            if self.falls_for_ever(line.y, sign * line.h):
                return sign * math.inf
        # Scaled, so that h² cannot underflow when the classes are all but separated.
        size = float(np.abs(line.h).max())
        h = line.h / size
        wh = weighted(h, line.w)
        whh = wh * h

        def derivatives(gamma: float) -> tuple[float, float]:
            g, curvature = self.derivatives(line.y, line.score + gamma * h if gamma else line.score)
            return -total(g, wh), total(curvature, whh)

        unit = self.score_unit(line)
        precision = 4 * EPSILON * (unit + float(np.abs(line.score).max()))
        return solve_smooth(derivatives, 4 * unit, precision) / size

    def score_unit(self, line: Line) -> float:
        """A distance in score over which the loss changes appreciably."""
        return 1.0
