"""A row's score, stage by stage, from F₀."""

import math

import numpy as np

from gbgui.lessons.model.trace import Trace
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation
from gbgui.text.labels import shortened
from gbgui.ui.charts.explaining.reading import signed
from gbgui.ui.plot.marks import (
    ABOVE,
    ANY_SIDE,
    BELOW,
    EVERYWHERE,
    RIGHT,
    Box,
    Dots,
    Label,
    Mark,
    Polyline,
    Segments,
)
from gbgui.ui.plot.picture import Axis, Picture, span_of
from gbgui.ui.widgets.theme import Ink

_MOST_LABELS, _MOST_BARS, _MOST_RIVALS = 5, 120, 7


def waterfall_picture(trace: Trace, lit: int) -> Picture:
    scores, count, loss = trace.scores, trace.stages, trace.run.loss
    marks: list[Mark] = [Box((lit - 0.5, lit + 0.5), EVERYWHERE, least=3)]
    marks += _bars(trace) if count <= _MOST_BARS else [Polyline(np.arange(count + 1), scores, Ink.AFTER)]
    room = max(0.06 * count, 0.7)
    end = count + 0.75 * room + 0.2
    marks += [Dots(0, scores[0], Ink.TEXT)]
    for stage in range(1, count + 1) if count <= _MOST_LABELS else ():
        update = trace.updates[stage - 1]
        side = ABOVE if update > 0 else BELOW
        marks.append(Label(stage, scores[stage], signed(update), Ink.AFTER, (side,), optional=True, gap=2))
    if count:
        rising = trace.score >= scores[count - count // 6 - 1]
        sides = (ABOVE, BELOW) if rising else (BELOW, ABOVE)
        marks += [
            Segments(count, trace.score, end, trace.score, Ink.FAINT),
            Dots(end, trace.score, Ink.TEXT),
            Label(end, trace.score, equation(trace.score_symbol, trace.score), sides=sides, bold=True),
        ]
    behind = BELOW if count and scores[min(count, 3)] > scores[0] else ABOVE
    marks.append(Label(0, scores[0], equation("F₀", scores[0]), sides=(behind,), bold=not count))
    others = [k for k in np.argsort(-trace.all_scores[:, -1]).tolist() if k != trace.output][:_MOST_RIVALS]
    for k in others:
        rival, name = trace.all_scores[k], isolated(shortened(trace.prepared.classes[k], 16))
        marks.insert(1, Polyline(np.arange(count + 1), rival, Ink.FAINT, 1.3))
        marks.append(Label(count, rival[-1], name, Ink.MUTED, (RIGHT, *ANY_SIDE), optional=True))
    whose = f" of {isolated(trace.prepared.classes[trace.output])}" if others else ""
    observed = _observed(trace)
    if not math.isnan(observed):
        marks += [
            Segments(-np.inf, observed, np.inf, observed, Ink.MUTED, dashed=True),
            Label(-np.inf, observed, equation("observed y", observed), Ink.MUTED, (ABOVE, BELOW), gap=1),
        ]
    return Picture(
        Axis("stage", (-room, end + room), whole=True, last=count),
        Axis(
            f"{loss.score_name} F{whose}", span_of(scores, *trace.all_scores[others], observed, margin=0.25)
        ),
        marks,
    )


def _bars(trace: Trace) -> list[Mark]:
    """A bar runs from the score before its stage to the score after. One that falls is hollow."""
    scores, stages = trace.scores, np.arange(trace.stages + 1)
    marks: list[Mark] = [Segments(stages[:-1], scores[:-1], stages[1:], scores[:-1], Ink.FAINT)]
    for stage in stages[1:].tolist():
        before, after = scores[stage - 1], scores[stage]
        marks.append(
            Box(
                (stage - 0.36, stage + 0.36),
                (before, after),
                Ink.AFTER,
                1 if after > before else 0.15,
                outline=1,
            )
        )
    return marks


def _observed(trace: Trace) -> float:
    """y, for a row of the table, when F is on the same scale."""
    row = trace.row.table_row
    comparable = row is not None and trace.run.loss.link.is_identity
    return float(trace.prepared.target.values[row]) if comparable else math.nan
