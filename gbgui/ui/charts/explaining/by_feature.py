"""One row's score as a waterfall of its Shapley values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.losses import Loss
from gbgui.core.model.ensemble import Ensemble
from gbgui.core.model.shapley import explain
from gbgui.document.results import Entries
from gbgui.document.table import Column
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number, subscript
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted
from gbgui.ui.charts.explaining.reading import (
    brief_value,
    converts,
    score_axis,
    signed,
    unlinked,
    unlinked_name,
    whole_value,
)
from gbgui.ui.plot.marks import LEFT, RIGHT, Box, Dots, Label, Mark, Segments
from gbgui.ui.plot.picture import Axis, Picture, span_of
from gbgui.ui.widgets.theme import Ink

# Within a line of height 1: the writing, and the bar under it.
_WRITING, _BAR, _HALF_BAR = 0.2, -0.24, 0.13


@dataclass(frozen=True, eq=False)
class RowShares:
    """`row` holds each feature's value as the trees read it, and `values` its Shapley value."""

    columns: Sequence[Column]
    row: Sequence[float]
    loss: Loss
    stages: int
    base: float
    values: Floats
    score: float

    @property
    def order(self) -> list[int]:
        """Largest first."""
        order: list[int] = np.argsort(-np.abs(self.values), kind="stable").tolist()
        return order


def measure_row(
    model: Ensemble, loss: Loss, columns: Sequence[Column], row: Sequence[float], output: int
) -> RowShares:
    found = explain(model, list(np.array(row, float)[:, None]), output, rows=1)
    score = np.cumsum([model.f0[output], *model.contributions(row, output)[1]])[-1]
    return RowShares(columns, row, loss, len(model.stages), found.base, found.values[:, 0], float(score))


def _listed(shares: RowShares, lines: int) -> list[int]:
    """Those that have a line of their own, between the base and the result."""
    room = max(lines - 2, 2)
    return shares.order if len(shares.values) <= room else shares.order[: room - 1]


def by_feature_picture(shares: RowShares, lines: int, letters: int, caption: str = "") -> Picture:
    """In at most so many lines of so many letters. Line k stands at y = −k, and the base is line 0."""
    loss, listed = shares.loss, _listed(shares, lines)
    steps, rest = shares.values[listed], np.delete(shares.values, listed)
    steps = np.append(steps, rest.sum()) if len(rest) else steps
    scores, last = shares.base + np.cumsum([0, *steps]), len(steps) + 1
    # A few lines are stretched to fill the plot, but their bars stay slim.
    places, half = np.arange(last), _HALF_BAR * min(1.4 * (last + 1) / max(lines, 1), 1)
    span, rules = span_of(scores, margin=0.08), -0.5 - np.arange(last + 1)
    marks: list[Mark] = [
        Segments(span[0], rules, span[1], rules, Ink.BORDER),
        Segments(scores, _BAR - places, scores, _BAR - places - 1, Ink.FAINT),
    ]
    marks += [
        Box((scores[k], scores[k + 1]), (y - half, y + half), Ink.AFTER, 1 if step > 0 else 0.15, 1)
        for k, (step, y) in enumerate(zip(steps, _BAR - places[1:], strict=True))
    ]
    marks.append(Dots([shares.base, shares.score], [_BAR, _BAR - last], Ink.TEXT, 8))
    name = unlinked_name(loss) if converts(loss) else "F" + subscript(shares.stages)
    texts = [(f"base {name}" if converts(loss) else "base", show_number(unlinked(loss, shares.base)))]
    for k, step in enumerate(steps):
        effect = _effect(loss, step, scores[k + 1])
        others = counted(len(rest), "other feature")
        texts.append(
            (_entry(shares, listed[k], letters - len(effect)) if k < len(listed) else others, effect)
        )
    texts.append((name, show_number(unlinked(loss, shares.score))))
    for line, (left, right) in enumerate(texts):
        ink, bold = Ink.AFTER if 0 < line < last else Ink.TEXT, line == last
        marks.append(Label(np.inf, _WRITING - line, right, ink, (LEFT,), bold, gap=0, fixed=True))
        marks.append(Label(-np.inf, _WRITING - line, left, Ink.TEXT, (RIGHT,), bold, gap=0, fixed=True))
    return Picture(
        score_axis(loss, span),
        Axis("", (-last - 0.55, 0.55), ()),
        marks,
        caption=caption,
        numbers=lambda: _numbers(shares),
    )


def _effect(loss: Loss, step: float, after: float) -> str:
    if loss.link.takes_exposure:
        return f"× {show_number(unlinked(loss, step))}"
    return f"{signed(step, 3)} → {show_number(unlinked(loss, after), 3)}" if converts(loss) else signed(step)


def _entry(shares: RowShares, feature: int, letters: int) -> str:
    column, value = shares.columns[feature], shares.row[feature]
    text = shortened(brief_value(column, value), max(letters // 2, 10))
    return f"{isolated(shortened(column.name, max(letters - len(text) - 2, 6)))}: {isolated(text)}"


def _numbers(shares: RowShares) -> list[Entries]:
    order, loss = shares.order, shares.loss
    steps = np.array([shares.base, *shares.values[order]])
    entries = [
        Entries.of_texts("feature", ["base", *(shares.columns[each].name for each in order)]),
        Entries.of_texts(
            "value", ["", *(whole_value(shares.columns[each], shares.row[each]) for each in order)]
        ),
        Entries("Shapley value", steps),
        Entries("F so far", np.cumsum(steps)),
    ]
    if loss.link.takes_exposure:
        entries.append(Entries("factor", loss.link.inverse(steps)))
    if converts(loss):
        entries.append(Entries(f"{unlinked_name(loss)} so far", loss.link.inverse(np.cumsum(steps))))
    return entries
