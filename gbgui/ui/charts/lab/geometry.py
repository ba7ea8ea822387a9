"""The plane that r and h span. Its lengths and angles are exact, however many rows there are."""

import math
from collections.abc import Iterator

import numpy as np

from gbgui.lessons.line_search import LineSearch
from gbgui.text.digits import equation
from gbgui.ui.charts.search_curves import Stop
from gbgui.ui.plot.marks import (
    ABOVE,
    ABOVE_LEFT,
    ANY_SIDE,
    BELOW,
    BELOW_LEFT,
    BELOW_RIGHT,
    LEFT,
    RIGHT,
    Dots,
    Label,
    Mark,
    Polyline,
    Segments,
    Shape,
)
from gbgui.ui.plot.picture import Axis, Key, Picture, span_of
from gbgui.ui.widgets.theme import Ink, Paint

_UNDER = BELOW, BELOW_RIGHT, BELOW_LEFT
_TURN = np.linspace(0, 2 * np.pi, 97)


def plane_of(search: LineSearch) -> tuple[float, float, float]:
    """With h along the first axis: the length of h, and the two coordinates of r."""
    squared_length = 2 * search.loss_before
    if not search.B:
        return 0.0, 0.0, math.sqrt(squared_length)
    length = math.sqrt(search.B)
    return length, search.A / length, math.sqrt(squared_length - search.A * search.A / search.B)


def geometry_picture(search: LineSearch, trial: Stop | None) -> Picture:
    length, along, across = plane_of(search)
    taken = float(search.step) * length
    tried = [trial.gamma * length] if trial and length else []
    size = max(math.hypot(along, across), length) or 1.0
    marks: list[Mark] = []
    if length:
        marks.append(Segments(-np.inf, 0, np.inf, 0, Ink.FAINT))
    if trial and tried:
        marks.append(Polyline([tried[0], along], [0, across], trial.ink, 1.2, dashed=True))
    if search.moves:
        marks += _circle(along, across)
        marks += _step(along, across, taken, search)
    if length and across:
        marks += _perpendicular(along, across, min(0.055 * size, across / 2.5), search)
    marks += _arrow((0, 0), (along, across), Ink.TEXT, 2.4)
    marks += _arrow((0, 0), (length, 0), 0, 2.6)
    marks += [
        Dots(0, 0, Ink.TEXT, 6),
        Label(along, across, "r" if along or across else "r = 0", Ink.TEXT, (ABOVE, *ANY_SIDE), bold=True),
    ]
    if search.gamma != 1:
        marks.append(Label(length, 0, "h" if length else "h = 0", 0, _UNDER, bold=True, gap=9))
    if trial and tried:
        marks.append(Dots(tried[0], 0, trial.ink, 13, trial.shape))
        marks.append(Label(tried[0], 0, "γh", trial.ink, _UNDER, bold=True, optional=True, gap=9))
    return Picture(
        Axis(
            "", span_of(0.0, length, along, along + 0.3 * size, np.array(tried), 0.01 * size, margin=0.07), ()
        ),
        Axis("", (-0.16 * size, across + 0.14 * size), ()),
        sorted(marks, key=lambda mark: isinstance(mark, Dots)),
        [Key("points with the same loss as γ*h", [Dots(0.5, 0.5, Ink.ACCENT, 12, Shape.HALO, 0.3)])]
        if search.moves and across
        else [],
        caption=_caption(search, along, across),
        handles=[(x, 0.0) for x in (*tried, *([taken] if search.moves else []))],
        square=True,
    )


def _circle(along: float, across: float) -> Iterator[Mark]:
    """A circle round r joins points of equal loss. The smallest to reach the line touches it at γ*h."""
    x, y = along + across * np.cos(_TURN), across + across * np.sin(_TURN)
    yield Polyline(x, y, Ink.ACCENT, 1, alpha=0.3)


def _step(along: float, across: float, taken: float, search: LineSearch) -> Iterator[Mark]:
    yield Segments(0, 0, along, 0, Ink.ACCENT, 9, alpha=0.2)
    yield Dots(along, 0, Ink.ACCENT, 13)
    yield Label(along, 0, "γ*h = h" if search.gamma == 1 else "γ*h", Ink.ACCENT, _UNDER, bold=True, gap=9)
    if search.nu != 1:
        yield from _arrow((taken, 0), (along, across), Ink.AFTER, 1.8)
        yield Dots(taken, 0, Ink.AFTER, 13)
        yield Label(taken, 0, "νγ*h", Ink.AFTER, _UNDER, bold=True, gap=9)
        yield Label(
            (taken + along) / 2,
            across / 2,
            "r − νγ*h",
            Ink.AFTER,
            (BELOW_RIGHT, ABOVE_LEFT),
            optional=True,
            gap=3,
        )


def _perpendicular(along: float, across: float, corner: float, search: LineSearch) -> Iterator[Mark]:
    inner = along - math.copysign(corner, along)
    ink = Ink.MUTED if not search.moves else Ink.AFTER if search.nu == 1 else Ink.ACCENT
    yield Polyline([inner, inner, along], [0, corner, corner], ink, 1.2)
    if search.moves:
        yield from _arrow((along, 0), (along, across), ink, 1.8)
        yield Label(along, across / 2, "r − γ*h", ink, (RIGHT, LEFT), bold=True)
    else:
        yield Polyline([along, along], [0, across], ink, 1.2, dashed=True)


def _arrow(tail: tuple[float, float], tip: tuple[float, float], ink: Paint, width: float) -> Iterator[Mark]:
    # Labels keep clear of lines, and not of segments.
    yield Polyline([tail[0], tip[0]], [tail[1], tip[1]], ink, alpha=0)
    yield Segments(*tail, *tip, ink, width, head=4.4 * width)


def _caption(search: LineSearch, along: float, across: float) -> str:
    if not search.B:
        return "h has no length, so there is no line to project r on."
    if not search.loss_before:
        return "r = 0: the fit is perfect already, and any step spoils it."
    angle = equation("θ", math.degrees(math.atan2(across, along)), 3) + "°"
    if not search.moves:
        return f"The angle from h to r is {angle}. Only below 90° does a step along h come nearer to r."
    if not across:
        return "r lies along h, so the step γ*h reaches it and leaves no loss."
    share = equation("cos²θ", float(100 - 100 * search.least_loss / search.loss_before), 3)
    return f"The angle from h to r is {angle}, so γ*h removes {share}% of the loss."
