"""One stage's step as the training rows and the held-out rows each see it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.best_scales import UpdateLines, step_taken
from gbgui.core.fit.curves import LossCurve
from gbgui.core.losses import Line, Loss
from gbgui.text.digits import equation, show_number
from gbgui.ui.charts.stage_search import asked_of_model
from gbgui.ui.frame import Frame
from gbgui.ui.plot.marks import ANY_SIDE, BELOW, Dots, Label, Mark, Polyline, Segments, Shape, Span
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.widgets.theme import Ink

_SAMPLES, _BATCHES = 49, 7
# A held-out least point this many times as far as the training one is left outside the frame.
_FARTHEST = 4


@dataclass(frozen=True, eq=False)
class Side:
    """The change in some rows' mean loss along F + t × update. `t` holds 0, 1 and any `best`."""

    t: Floats
    change: Floats
    best: float | None

    def at(self, t: float) -> float:
        return float(np.interp(t, self.t, self.change))


@dataclass(frozen=True, eq=False)
class StepComparison:
    training: Side
    held_out: Side
    span: Span


def has_comparison(frame: Frame) -> bool:
    stages, m = frame.run.stages, frame.position.stage
    return frame.run.held_out is not None and m > 0 and any(term.update.any() for term in stages[m - 1].terms)


def compare_step(frame: Frame, check: Callable[[], object] = lambda: None) -> StepComparison:
    """Along the run's own update, whatever ν is being tried. `check` is called often, and may raise."""
    run = frame.run
    lines = UpdateLines.of(run.training, run.stages[frame.position.stage - 1], frame.vectors.start)
    assert lines.held_out is not None
    best = lines.best(run.loss, run.recipe.nu)
    whole = 1 / run.recipe.nu
    reach = max(abs(best.training or whole), 1.0)
    unseen = float(np.clip(best.held_out or 0.0, -_FARTHEST * reach, _FARTHEST * reach))
    span = span_of(-0.15 * reach, 1.6 * reach, 1.6 * unseen, 1.0, margin=0.02)
    return StepComparison(
        _side(run.loss, lines.training, run.fitted_weight, best.training, span, check),
        _side(run.loss, lines.held_out, run.held_out_weight, best.held_out, span, check),
        span,
    )


def _side(
    loss: Loss, line: Line, weight: float, best: float | None, span: Span, check: Callable[[], object]
) -> Side:
    curve = LossCurve(loss, lambda: line, None, lambda: 0.0, 0.0)
    kinks = curve.kinks(*span) if len(line.y) <= 200 else np.zeros(0)
    t, changes = np.union1d(np.linspace(*span, _SAMPLES), [0.0, 1.0, best or 0.0, *kinks]), []
    for batch in np.array_split(t, _BATCHES):
        check()
        changes.append(curve.change(batch))
    return Side(t, np.concatenate(changes) / weight, best)


def comparison_picture(frame: Frame, both: StepComparison) -> Picture:
    """Its handle is at the step taken. The curves share their start, since the two means differ."""
    run, by_leaf = frame.run, frame.run.recipe.step.by_leaf
    unit, symbol = step_taken(run, frame.position.stage), "t" if by_leaf else "γ"
    taken = frame.vectors.nu / run.recipe.nu
    sides = (both.training, Ink.TEXT), (both.held_out, Ink.UNSEEN)
    shown = [side.at(t) for side, _ in sides for t in (taken, float(np.clip(side.best or 1.0, *both.span)))]
    low, high = span_of(0.0, shown, margin=0)
    y_span = low - 0.42 * (high - low), high + 0.45 * (high - low)
    marks: list[Mark] = [
        Segments(-np.inf, 0, np.inf, 0, Ink.FAINT),
        Segments(0, -np.inf, 0, np.inf, Ink.FAINT),
        Segments(taken * unit, -np.inf, taken * unit, np.inf, Ink.AFTER, 1.2, dashed=True),
    ]
    for side, ink in sides:
        marks.append(Polyline(side.t * unit, side.change, ink, 2.2, dashed=side is both.held_out))
    # The stage's own γ* is that of the drawn rows.
    whose = "all rows' " * (run.recipe.subsample < 1 and not by_leaf)
    marks += _least(both.training, unit, f"{whose}{symbol}*", Ink.ACCENT, Shape.DISC, both.span)
    marks += _least(both.held_out, unit, f"held-out {symbol}*", Ink.UNSEEN, Shape.DIAMOND, both.span)
    handle = taken * unit, both.training.at(taken)
    marks += [Dots(*handle, Ink.AFTER, 11), Label(*handle, equation(f"taken {symbol}", handle[0]), Ink.AFTER)]
    caption = verdict(both, taken, unit, symbol)
    if frame.library:
        best = both.training.best
        caption = f"{asked_of_model(frame, None if best is None else best * unit)} {caption}"
    per = "Σw" if run.problem.weights is not None else "n"
    return Picture(
        Axis(
            "scale t of the whole update" if by_leaf else "step size γ",
            span_of(np.array(both.span) * unit, margin=0),
        ),
        Axis(f"change in L/{per}", y_span),
        marks,
        [
            line_key("all training rows" if run.recipe.subsample < 1 else "training", Ink.TEXT),
            line_key("held out", Ink.UNSEEN, dashed=True),
        ],
        caption,
        handles=[handle],
    )


def _least(side: Side, unit: float, name: str, ink: Ink, shape: Shape, span: Span) -> Iterator[Mark]:
    if side.best is not None and span[0] <= side.best <= span[1]:
        at = side.best * unit, side.at(side.best)
        yield Dots(*at, ink, 15, shape)
        yield Label(*at, equation(name, at[0]), ink, (BELOW, *ANY_SIDE), bold=True, gap=9)


def verdict(both: StepComparison, taken: float, unit: float, symbol: str) -> str:
    """What the held-out rows make of a step of `taken` times the run's own."""
    best, asked, change = both.held_out.best, both.training.best, both.held_out.at(taken)
    effect = "helps" if change < 0 else "hurts" if change > 0 else "changes nothing"
    if best is None:
        return f"No {symbol} is best for the held-out rows, and this step {effect}."
    if best <= 0:
        return "Held-out rows ask for no step at all: this one overfits."
    if asked is not None and abs(best - asked) <= 0.2 * asked:
        return f"Held-out rows ask for about the same step. This one {effect}."
    if asked is not None and 0 < best < asked:
        share = show_number(100 * best / asked, 2)
        return f"Held-out rows ask for {share}% of the training step. This one {effect}."
    return f"Held-out rows ask for {equation(symbol, best * unit, 3)}, and this step {effect}."
