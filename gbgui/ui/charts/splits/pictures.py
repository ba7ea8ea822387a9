"""The squared error that each candidate split would leave or, under the second-order rule, its gain."""

from collections.abc import Sequence

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.split_search import FeatureCandidates
from gbgui.document.table import Kind
from gbgui.text.bidi import isolated
from gbgui.ui.charts.splits.options import Options
from gbgui.ui.plot.marks import (
    ABOVE,
    ABOVE_LEFT,
    ABOVE_RIGHT,
    BELOW,
    BELOW_LEFT,
    BELOW_RIGHT,
    EVERYWHERE,
    LEFT,
    RIGHT,
    Box,
    Dots,
    Label,
    Mark,
    Polyline,
    Segments,
    Shape,
    Side,
)
from gbgui.ui.plot.picture import Axis, Key, Picture, dot_key, line_key, span_of
from gbgui.ui.widgets.theme import Ink

_MOST_DOTS, _MOST_POINTS = 40, 500
_BENEATH = BELOW, BELOW_RIGHT, BELOW_LEFT, RIGHT, LEFT
_OVER = ABOVE, ABOVE_RIGHT, ABOVE_LEFT, RIGHT, LEFT


def features_picture(options: Options, most: int) -> Picture:
    """The best `most` features side by side, each with its candidates in order."""
    shown = options.ranked[:most]
    marks: list[Mark] = [
        Box((band - 0.5, band + 0.5), EVERYWHERE, Ink.MUTED, 0.06) for band in range(1, len(shown), 2)
    ]
    for band, each in enumerate(shown):
        low, high = span_of(each.counts, margin=0.1)
        marks += _curve(options, each, band - 0.5 + (each.counts - low) / (high - low))
    names = [options.columns[each.feature].name for each in shown]
    return _picture(options, Axis("", (-0.5, len(shown) - 0.5), names), shown, marks)


def feature_picture(options: Options, each: FeatureCandidates) -> Picture:
    column = options.columns[each.feature]
    if each.levels is None:
        finite = each.thresholds[np.isfinite(each.thresholds)]
        # Present against missing has no threshold, and stands beyond them all.
        x = np.minimum(each.thresholds, span_of(finite, margin=0.1)[1])
        axis = Axis(f"threshold on {isolated(column.name)}", span_of(x), dates=column.kind is Kind.DATE)
    else:
        x = each.counts.astype(float)
        order = "G/H" if options.penalties else "their means"
        axis = Axis(
            f"levels of {isolated(column.name)} sent left, in order of {order}",
            (0.5, float(x[-1]) + 0.5),
            whole=True,
        )
    marks = _curve(options, each, x)
    if each.winner is None:
        best = options.best(each)
        height = _heights(options, each)[best.place]
        marks.append(Label(x[best.place], height, best.question, Ink.MUTED, _clear_sides(options)))
    return _picture(options, axis, [each], marks)


def _heights(options: Options, each: FeatureCandidates) -> Floats:
    return each.gains if options.penalties else each.errors


def _clear_sides(options: Options) -> tuple[Side, ...]:
    return _OVER if options.penalties else _BENEATH


def _picture(options: Options, x: Axis, shown: Sequence[FeatureCandidates], marks: list[Mark]) -> Picture:
    before, least = (0.0, options.penalties.min_gain) if options.penalties else (shown[0].error_before, 0.0)
    ends = [_heights(options, each)[[each.gains.argmin(), each.gains.argmax()]] for each in shown]
    low, high = span_of(before, least or before, *ends, margin=0)
    below, above = (0.15, 0.3) if options.penalties else (0.3, 0.2)
    y = Axis(
        "gain" if options.penalties else options.squares,
        (low - below * (high - low), high + above * (high - low)),
    )
    if least:
        marks += [
            Segments(-np.inf, least, np.inf, least, Ink.AFTER, dashed=True),
            Label(np.inf, least, "least gain", Ink.AFTER, (ABOVE, BELOW), gap=0),
        ]
    unsplit = Segments(-np.inf, before, np.inf, before, Ink.FAINT, dashed=True)
    legend: list[Key] = []
    if any(each.ties for each in shown):
        legend += [dot_key("tie", Ink.ACCENT, Shape.DIAMOND)]
    if any(each.has_missing for each in shown):
        legend += [
            line_key("missing go right", Ink.TEXT),
            line_key("missing go left", Ink.MUTED, dashed=True),
        ]
    named = Label(np.inf, before, "no split", Ink.MUTED, (ABOVE,), gap=0)
    return Picture(x, y, [unsplit, *marks, named], legend)


def _curve(options: Options, each: FeatureCandidates, x: Floats) -> list[Mark]:
    heights, ties = _heights(options, each), list(each.ties)
    marks: list[Mark] = []
    for left, ink in ((True, Ink.MUTED), (False, Ink.TEXT)):
        places = _thinned(np.flatnonzero(each.missing_left == left), each.gains)
        marks.append(Polyline(x[places], heights[places], ink, 1.2, dashed=left))
        if 0 < len(places) <= _MOST_DOTS:
            marks.append(Dots(x[places], heights[places], ink, 5))
    if ties:
        marks.append(Dots(x[ties], heights[ties], Ink.ACCENT, 10, Shape.DIAMOND))
    if each.winner is not None:
        at = float(x[each.winner]), float(heights[each.winner])
        question = options.best(each).question
        marks += [
            Dots(*at, Ink.ACCENT, 11),
            Label(*at, question, Ink.ACCENT, _clear_sides(options), bold=True),
        ]
    return marks


def _thinned(places: Ints, gains: Floats) -> Ints:
    """The best of each stretch, so that no peak is lost."""
    if len(places) <= _MOST_POINTS:
        return places
    return np.array([part[gains[part].argmax()] for part in np.array_split(places, _MOST_POINTS)])
