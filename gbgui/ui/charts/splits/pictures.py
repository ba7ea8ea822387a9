"""The squared error that each candidate split would leave."""

from collections.abc import Sequence

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.split_search import FeatureCandidates
from gbgui.document.table import Kind
from gbgui.text.bidi import isolated
from gbgui.ui.charts.splits.options import Options
from gbgui.ui.plot.marks import (
    ABOVE,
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
)
from gbgui.ui.plot.picture import Axis, Key, Picture, dot_key, line_key, span_of
from gbgui.ui.widgets.theme import Ink

_MOST_DOTS, _MOST_POINTS = 40, 500
_BENEATH = BELOW, BELOW_RIGHT, BELOW_LEFT, RIGHT, LEFT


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
    return _picture(Axis("", (-0.5, len(shown) - 0.5), names), shown, marks)


def feature_picture(options: Options, each: FeatureCandidates) -> Picture:
    column = options.columns[each.feature]
    if each.levels is None:
        finite = each.thresholds[np.isfinite(each.thresholds)]
        # Present against missing has no threshold, and stands beyond them all.
        x = np.minimum(each.thresholds, span_of(finite, margin=0.1)[1])
        axis = Axis(f"threshold on {isolated(column.name)}", span_of(x), dates=column.kind is Kind.DATE)
    else:
        x = each.counts.astype(float)
        axis = Axis(
            f"levels of {isolated(column.name)} sent left, in order of their means",
            (0.5, float(x[-1]) + 0.5),
            whole=True,
        )
    marks = _curve(options, each, x)
    if each.winner is None:
        best = options.best(each)
        marks.append(Label(x[best.place], best.error, best.question, Ink.MUTED, _BENEATH))
    return _picture(axis, [each], marks)


def _picture(x: Axis, shown: Sequence[FeatureCandidates], marks: list[Mark]) -> Picture:
    before = shown[0].error_before
    low, high = span_of(before, *(each.errors.min() for each in shown), margin=0)
    y = Axis("sum of squares", (low - 0.3 * (high - low), high + 0.2 * (high - low)))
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
    errors, ties = each.errors, list(each.ties)
    marks: list[Mark] = []
    for left, ink in ((True, Ink.MUTED), (False, Ink.TEXT)):
        places = _thinned(np.flatnonzero(each.missing_left == left), errors)
        marks.append(Polyline(x[places], errors[places], ink, 1.2, dashed=left))
        if 0 < len(places) <= _MOST_DOTS:
            marks.append(Dots(x[places], errors[places], ink, 5))
    if ties:
        marks.append(Dots(x[ties], errors[ties], Ink.ACCENT, 10, Shape.DIAMOND))
    if each.winner is not None:
        at = float(x[each.winner]), float(errors[each.winner])
        question = options.best(each).question
        marks += [Dots(*at, Ink.ACCENT, 11), Label(*at, question, Ink.ACCENT, _BENEATH, bold=True)]
    return marks


def _thinned(places: Ints, errors: Floats) -> Ints:
    """The lowest of each stretch, so that no dip is lost."""
    if len(places) <= _MOST_POINTS:
        return places
    return np.array([part[errors[part].argmin()] for part in np.array_split(places, _MOST_POINTS)])
