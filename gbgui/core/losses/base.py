"""What every loss provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from gbgui.core.arrays import EPSILON, Bools, Floats, Ints, largest, total, weighted
from gbgui.core.losses.links import IDENTITY, Link
from gbgui.core.losses.solvers import solve_smooth
from gbgui.core.threads import in_blocks


@dataclass(frozen=True, eq=False)
class Line:
    """Rows whose scores move along score + γh. Weights, when given, are positive."""

    y: Floats
    score: Floats
    h: Floats
    w: Floats | None = None

    @classmethod
    def pooling(cls, a: Floats, b: Floats, h: Floats) -> "Line | None":
        """Rows that each stand for a group, from its sums of `Loss.pooled`; unless those have underflowed."""
        return cls(a / b, np.zeros(len(h)), h, b) if b.min() > 1e-200 else None

    def only(self, rows: Bools | Ints | slice) -> "Line":
        return Line(
            self.y[rows], self.score[..., rows], self.h[..., rows], None if self.w is None else self.w[rows]
        )


class Evaluation(NamedTuple):
    """One output's rows and their g, with any other terms that came cheaply along the way."""

    y: Floats
    score: Floats
    g: Floats
    curvature: Floats | None = None
    pooled: tuple[Floats, Floats] | None = None


Evaluator = Callable[[Floats], tuple[float, list[Evaluation]]]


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
    link: ClassVar[Link] = IDENTITY
    has_curvature: ClassVar[bool] = True
    """Whether Newton steps are offered."""
    has_kinks: ClassVar[bool] = False
    """Whether the slope jumps. Such a loss overrides `kinks` and `minimise`."""
    is_quadratic: ClassVar[bool] = False
    second_order_factor: ClassVar[float] = 1.0
    """What the second-order rule multiplies the curvature by."""
    mean_name: ClassVar[str] = "{weighted}mean loss"
    """What the mean of ℓ over the rows is usually called."""
    score_name: ClassVar[str] = "score"
    prediction_name: ClassVar[str] = "prediction"
    negative_label: ClassVar[str] = "0"
    """With classes, the `shown_target` of a row outside the positive one."""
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
        return self.negative_gradient(y, score), self.curvature(y, score)

    def prediction(self, score: Floats) -> Floats:
        return self.link.inverse(score)

    def shown_target(self, y: Floats) -> Floats:
        """y as this loss's formulas write it."""
        return y

    @property
    def exposure_power(self) -> float:
        """A row's exposure, raised to this, multiplies its weight."""
        return 0.0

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

    def minimise(self, line: Line, guess: float = 0.0) -> float:
        """The γ of least loss, of either sign, or ±inf when there is none. Some h must not be 0."""
        # A few rows nearly always settle this.
        if any(
            all(
                self.falls_for_ever(line.y[rows], sign * line.h[..., rows])
                for rows in (slice(64), slice(None))
            )
            for sign in (1, -1)
        ):
            return math.inf if self.falls_for_ever(line.y, line.h) else -math.inf
        size, unit = largest(line.h), self.score_unit()
        if (
            size < 1e-20 or 1e20 < size < math.inf
        ):  # As when the classes are all but separated: h² could underflow.
            return self.minimise(Line(line.y, line.score, line.h / size, line.w)) / size

        def derivatives(gamma: float) -> tuple[float, float]:
            slopes, curvatures = zip(
                *in_blocks(len(line.y), lambda rows: self.along(line.only(rows), gamma)), strict=True
            )
            return sum(slopes), sum(curvatures)

        precision = 4 * EPSILON * (unit + largest(line.score)) / size
        # On many rows, one more pass would be slow, and would mend only the twelfth digit.
        tolerance = 1e-6 if len(line.y) > 10_000 else 1e-10
        return solve_smooth(derivatives, guess, 4 * unit / size, precision, tolerance)

    def best_constant(self, y: Floats, offset: Floats, w: Floats | None) -> Floats:
        """The F of least loss for each output, if every row is to have the same."""
        return np.array([self.minimise(Line(y, offset, np.ones(len(y)), w))])

    @property
    def outputs(self) -> int:
        """How many scores a row has, and so how many trees a stage."""
        return 1

    @property
    def newton_share(self) -> float:
        """How much of its own Newton step each output takes, when all move at once."""
        return 1.0

    @property
    def output_loss(self) -> "Loss":
        """The loss as a function of one output's score, while any others stay as they are."""
        return self

    def output_target(self, y: Floats, output: int) -> Floats:
        """The y that `output_loss` sees."""
        return y

    def output_score(self, scores: Floats, output: int) -> Floats:
        """The score that `output_loss` sees. `scores` is output × row."""
        return np.asarray(scores[output])

    def score_unit(self) -> float:
        """A distance in score over which the loss changes appreciably."""
        return 1.0

    # The two inner loops of a fit. A loss may override them to share work between its formulas.

    def evaluator(self, y: Floats, w: Floats | None) -> Evaluator:
        """L and each output's g, for fixed rows, as a function of the scores: output × row."""
        return lambda scores: (
            total(self.pointwise(y, scores[0]), w),
            [Evaluation(y, scores[0], self.negative_gradient(y, scores[0]))],
        )

    def along(self, line: Line, gamma: float) -> tuple[float, float]:
        """L′(γ) and L″(γ)."""
        g, curvature = self.derivatives(line.y, line.score + gamma * line.h)
        wh = weighted(line.h, line.w)
        return -total(g, wh), total(curvature * line.h, wh)
