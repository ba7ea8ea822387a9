"""The loss along a direction, with the best step and the step taken marked on it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.curves import LossCurve
from gbgui.text.digits import equation, leaf_name, subscript
from gbgui.ui.plot.marks import (
    ABOVE,
    ABOVE_LEFT,
    ABOVE_RIGHT,
    ANY_SIDE,
    BELOW_LEFT,
    LEFT,
    RIGHT,
    Dots,
    Label,
    Mark,
    Polyline,
    Segments,
    Shape,
    Span,
)
from gbgui.ui.plot.picture import Axis, Picture, dot_key, line_key, span_of
from gbgui.ui.widgets.theme import Ink, Paint

_SAMPLES = 61
# Below this share of L(0), a dip is drawn as a change: the axis could not spell the losses apart.
_SHALLOW = 1e-4
# A leaf's least point this many times as far as its step is left outside the frame.
_FARTHEST = 5


@dataclass(frozen=True, eq=False)
class Curve:
    """A loss as a function of one number. `change` gives its rise from `at_zero`, free of cancellation."""

    change: Callable[[Floats], Floats]
    at_zero: float
    slope: float
    best: float | None
    kinks: Callable[[float, float], Floats] | None = None
    newton_curvature: float | None = None
    """Given when Newton's parabola is to be laid over the curve."""
    _rises: dict[float, float] = field(default_factory=dict, init=False)

    @classmethod
    def parabola(cls, loss: float, A: float, B: float) -> "Curve":
        return cls(lambda gamma: gamma * (gamma * B / 2 - A), loss, -A, A / B if B else None)

    def rise(self, gamma: float) -> float:
        if gamma not in self._rises:
            self._rises[gamma] = float(self.change(np.array([gamma]))[0])
        return self._rises[gamma]

    def trace(self, span: Span, samples: int = _SAMPLES) -> tuple[Floats, Floats]:
        x = _samples(span, self.kinks, samples)
        return x, self.change(x)


@dataclass(frozen=True)
class Stop:
    """A named point on a curve."""

    name: str
    gamma: float
    ink: Paint
    shape: Shape = Shape.DISC
    draggable: bool = False


def frame_steps(steps: Sequence[float]) -> Span:
    """Zero, the steps, and as far again beyond the first, where a parabola is back at its starting height."""
    first = steps[0] if steps and steps[0] else 1.0
    return span_of(0.0, 2 * first, np.array(steps), margin=0.055)


def line_search_picture(
    curve: Curve,
    stops: Sequence[Stop],
    caption: str = "",
    span: Span | None = None,
) -> Picture:
    """Draggable stops become the picture's handles, in order. The frame follows the first stop."""
    span = span or frame_steps([stop.gamma for stop in stops])
    x, rise = curve.trace(span)
    rises = [curve.rise(stop.gamma) for stop in stops]
    bottom, top = min([0.0, *rises]), max([0.0, *rises])
    if not bottom:
        bottom, top = min(0.0, float(rise.min())), max(top, 0.7 * float(rise.max()))
    relative = 0 < (-bottom or top) < _SHALLOW * abs(curve.at_zero)
    base = 0.0 if relative else curve.at_zero
    smallest = min((abs(value) for value in rises if value), default=0.0)
    digits = _digits_to_tell_apart(curve.at_zero, smallest)
    low, high = span_of(base + bottom, base + top, margin=0)
    # A steep side is cut off rather than let it flatten the dip.
    y_span = low - 0.2 * (high - low), high + 0.38 * (high - low)

    marks: list[Mark] = [Segments(0, base, np.inf, base, Ink.FAINT, dashed=True, alpha=0.7)]
    if curve.slope:
        reach = min(abs(1.12 * (high - low) / curve.slope), span[1] - span[0]) * -math.copysign(
            1, curve.slope
        )
        ends = np.array([-0.12 * reach, reach])
        marks.append(Polyline(ends, base + curve.slope * ends, Ink.MUTED, 1, dashed=True))
    marks.append(Polyline(x, base + rise, Ink.TEXT, 2.2))
    for stop, value in zip(stops, rises, strict=True):
        marks.append(Polyline([stop.gamma] * 2, [base + value, y_span[0]], stop.ink, 1.2, dashed=True))
    marks += [Dots(0, base, Ink.TEXT, 8), Label(0, base, equation("L(0)", curve.at_zero, digits), gap=5)]
    names: list[Mark] = []
    for number, (stop, value) in enumerate(zip(stops, rises, strict=True)):
        covered = any(math.isclose(stop.gamma, other.gamma) for other in stops[number + 1 :])
        marks.append(Dots(stop.gamma, base + value, stop.ink, 19 if covered else 13, stop.shape))
        text = f"{equation(stop.name, stop.gamma)}\n{equation('L', _snapped(curve.at_zero, value), digits)}"
        sides = (ABOVE,) if number == 0 else (ABOVE_RIGHT, RIGHT)
        # The first stop is in the open, so its label can best give way to the others.
        names.insert(0, Label(stop.gamma, base + value, text, stop.ink, sides, bold=True, gap=10))
    marks += names
    if curve.slope:
        marks.append(
            Label(
                0.86 * reach,
                base + 0.86 * reach * curve.slope,
                "slope −A",
                Ink.MUTED,
                (LEFT, BELOW_LEFT, RIGHT),
                optional=True,
            )
        )
    handles = [(stop.gamma, base + value) for stop, value in zip(stops, rises, strict=True) if stop.draggable]
    y_axis = Axis("L(γ) − L(0)" if relative else "L(γ)", y_span, first=-np.inf if relative else 0)
    return Picture(Axis("step size γ", span), y_axis, marks, caption=caption, handles=handles)


def constant_picture(curve: LossCurve, start: float, span: Span, caption: str) -> Picture:
    """Stage 0: the loss of giving every row one score."""
    x = _samples(span, curve.kinks, _SAMPLES)
    y, loss = curve(x), float(curve(np.array([start]))[0])
    low, high = span_of(y, loss, margin=0)
    marks: list[Mark] = [
        Polyline(x, y, Ink.TEXT, 2.2),
        Segments(start, loss, start, -np.inf, Ink.ACCENT, 1.2, dashed=True),
        Dots(start, loss, Ink.ACCENT, 13),
        Label(
            start,
            loss,
            f"{equation('F₀', start)}\n{equation('L', loss)}",
            Ink.ACCENT,
            (ABOVE, *ANY_SIDE),
            True,
            gap=10,
        ),
    ]
    y_axis = Axis("L(c)", (low - 0.2 * (high - low), high + 0.05 * (high - low)), first=0)
    return Picture(Axis("a constant score c", span), y_axis, marks, caption=caption)


def leaf_searches_picture(
    curves: dict[int, Curve], steps: Floats, nu: float, focus: int, caption: str
) -> Picture:
    """Each leaf's own curve and step γⱼ. Only the focus leaf has νγⱼ, so that no label can be mistaken."""
    spans = {leaf: frame_steps([float(steps[leaf]) or float(np.abs(steps).max())]) for leaf in curves}
    if (best := curves[focus].best) is not None and abs(best) <= _FARTHEST * abs(steps[focus]):
        spans[focus] = span_of(spans[focus], 1.25 * best, margin=0)
    marks: list[Mark] = [
        Segments(-np.inf, 0, np.inf, 0, Ink.FAINT),
        Segments(0, -np.inf, 0, np.inf, Ink.FAINT),
    ]
    depths = [0.0]
    for leaf in sorted(curves, key=lambda leaf: leaf == focus):
        curve, step = curves[leaf], float(steps[leaf])
        x, rise = curve.trace(spans[leaf], _SAMPLES if leaf == focus else 25)
        marks += _leaf_marks(curve, leaf, step, nu, x, rise, leaf == focus)
        depths += [curve.rise(step), float(np.nanmin(rise, initial=0)) if leaf == focus else 0.0]
        if curve.newton_curvature is not None and leaf == focus:
            # With several classes the step stops short of the parabola's foot, which is still to be seen.
            foot = -curve.slope / curve.newton_curvature if curve.newton_curvature else step
            depths.append(curve.slope * (foot if abs(foot) <= 2 * abs(step) else step) / 2)
    low, high = span_of(np.array(depths), margin=0)
    legend = [dot_key("step γⱼ", Ink.ACCENT), dot_key("taken νγⱼ", Ink.AFTER)]
    if curves[focus].newton_curvature is not None:
        legend.append(line_key("Newton's parabola", Ink.MUTED, dashed=True))
    taken = nu * float(steps[focus])
    return Picture(
        Axis("step γ within the leaf", span_of(spans[focus], span_of(steps[list(curves)]), margin=0.01)),
        Axis("change in loss", (low - 0.15 * (high - low), high + 0.3 * (high - low))),
        marks,
        legend,
        caption,
        handles=[(taken, curves[focus].rise(taken))] if taken else [],
    )


def _leaf_marks(
    curve: Curve, leaf: int, step: float, nu: float, x: Floats, rise: Floats, focus: bool
) -> Iterator[Mark]:
    yield Polyline(x, rise, leaf, 2.4 if focus else 1.3, alpha=1 if focus else 0.65)
    if focus and curve.newton_curvature is not None:
        yield Polyline(x, x * (curve.slope + x * curve.newton_curvature / 2), Ink.MUTED, 1.4, dashed=True)
    at_step = curve.rise(step)
    name = "γ" + subscript(leaf + 1)
    if focus:
        at_taken = curve.rise(nu * step)
        yield Dots(step, at_step, Ink.ACCENT, 18 if nu == 1 else 12)
        yield Dots(nu * step, at_taken, Ink.AFTER, 12)
        yield Label(step, at_step, f"{leaf_name(leaf)}: {equation(name, step)}", Ink.ACCENT, bold=True)
        yield Label(
            nu * step,
            at_taken,
            equation("ν" + name, nu * step),
            Ink.AFTER,
            (ABOVE_RIGHT, ABOVE_LEFT, *ANY_SIDE),
            bold=True,
        )
    else:
        yield Dots(step, at_step, leaf, 6)
        yield Label(step, at_step, leaf_name(leaf), leaf, optional=True, gap=4)


def _samples(span: Span, kinks: Callable[[float, float], Floats] | None, count: int) -> Floats:
    """Evenly spaced, with every kink unless there are too many to see."""
    corners = kinks(*span) if kinks else np.zeros(0)
    return np.union1d(np.linspace(*span, count), corners if len(corners) <= 200 else [])


def _digits_to_tell_apart(loss: float, change: float) -> int:
    if not change or not loss:
        return 4
    return min(max(math.ceil(math.log10(abs(loss)) - math.log10(change)) + 1, 4), 13)


def _snapped(loss: float, change: float) -> float:
    """A perfect fit leaves only rounding error, which could even be negative."""
    return 0.0 if abs(loss + change) < 1e-14 * abs(loss) else loss + change
