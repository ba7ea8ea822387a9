"""The loss of a run, stage by stage, beside that of any pinned runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.run import Run
from gbgui.core.fit.validation import folds_to_fit
from gbgui.document.document import Pin
from gbgui.document.pins import run_names
from gbgui.text.digits import equation, show_number
from gbgui.text.phrases import counted
from gbgui.ui.frame import Frame
from gbgui.ui.plot.marks import ABOVE, ANY_SIDE, Dots, Label, Mark, Polyline, Shape
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.widgets.theme import Ink


@dataclass(frozen=True, eq=False)
class LossCurves:
    """Losses from stage 0 on. `unseen` is on rows that the fit did not see, and may be empty."""

    training: Floats
    unseen: Floats
    unseen_name: str
    name: str = ""

    @property
    def best_stage(self) -> int | None:
        return (
            int(np.nanargmin(self.unseen)) if len(self.unseen) and not np.isnan(self.unseen).all() else None
        )


def loss_picture(
    curves: LossCurves,
    pinned: Sequence[LossCurves],
    stage: int,
    loss: float,
    last_stage: int,
    unit: str,
    axis_title: str,
) -> Picture:
    """The marker is at (`stage`, `loss`), and is labelled "`unit` = `loss`"."""
    losses = [part for each in (curves, *pinned) for part in (each.training, each.unseen)]
    low, high = span_of(0.0, loss, *losses, margin=0)
    # A loss that is mostly noise, as for claims, would look flat on an axis from zero.
    least = span_of(loss, *losses, margin=0)[0]
    low = least if least > 0.6 * high else low
    span = low - 0.04 * (high - low), high + 0.07 * (high - low)
    lines, legend = [], []
    for number, pin in enumerate(pinned, start=1):
        lines += [_line(pin.training, number, 1.3), _line(pin.unseen, number, 1.3, dashed=True)]
        legend.append(line_key(pin.name, number))
    lines += [_line(curves.unseen, Ink.UNSEEN, 2, dashed=True), _line(curves.training, Ink.TEXT, 2)]
    marks: list[Mark] = [
        Polyline([stage, stage], span, Ink.ACCENT, 1, dashed=True),
        Dots(stage, loss, Ink.ACCENT, 11),
    ]
    marks.append(Label(stage, loss, equation(unit, loss), Ink.ACCENT, bold=True))
    inks: list[Ink | int] = [Ink.UNSEEN, *range(1, len(pinned) + 1)]
    for each, ink in zip((curves, *pinned), inks, strict=True):
        if (best := each.best_stage) is not None:
            text = f"best: {show_number(each.unseen[best])} at stage {best:,}"
            marks.append(Dots(best, each.unseen[best], ink, 12, Shape.DIAMOND))
            marks.append(
                Label(best, each.unseen[best], text, ink, (ABOVE, *ANY_SIDE), optional=each is not curves)
            )
    if curves.unseen_name or pinned:
        unseen = [line_key(curves.unseen_name, Ink.UNSEEN, dashed=True)] if curves.unseen_name else []
        legend = [line_key(curves.name or "training", Ink.TEXT), *unseen, *legend]
    last = max(last_stage, *(len(pin.training) - 1 for pin in pinned), 1)
    return Picture(
        Axis("stage", (-0.02 * last, 1.02 * last), whole=True, first=0),
        Axis(axis_title, span, first=0),
        [*lines, *marks],
        legend,
    )


def _line(losses: Floats, ink: Ink | int, width: float, dashed: bool = False) -> Polyline:
    return Polyline(np.arange(len(losses)), losses, ink, width, dashed)


def losses_picture(frame: Frame, curves: LossCurves, pins: Sequence[Pin], last_stage: int) -> Picture:
    """A lone curve shows the sum L, as the other panels do. Several show its mean, so that they compare."""
    run, stage, now = frame.run, frame.finished_stages, pin_of(frame, curves)
    loss = frame.vectors.stages[stage - 1].loss if stage else run.loss0
    shown = [pin for pin in pins if pin.measure == now.measure]
    if curves.unseen_name or shown:
        weighted = run.problem.weights is not None
        mean = run.loss.mean_name.format(weighted="weighted " * weighted)
        unit = f"{'L/Σw' if weighted else 'L/n'} = {mean}"
        # A weighted mean's name is too long for the axis of a short plot.
        title = "L/Σw" if weighted else mean
        curves, *pinned = _named(curves, now, shown)
        picture = loss_picture(curves, pinned, stage, loss / run.fitted_weight, last_stage, unit, title)
    else:
        summed = replace(curves, training=curves.training * run.fitted_weight)
        picture = loss_picture(summed, (), stage, loss, last_stage, "L", "L")
    return replace(picture, caption=_waiting([pin for pin in pins if pin not in shown], now))


def pin_of(frame: Frame, curves: LossCurves) -> Pin:
    settings = replace(frame.document.settings, positive=frame.prepared.positive)
    return Pin(settings, frame.document.roles, curves.training, curves.unseen, frame.library)


def run_curves(run: Run, last_stage: int) -> LossCurves:
    """With no cross-validation."""
    stages = run.stages[:last_stage]
    training = np.array([run.loss0, *(stage.loss for stage in stages)]) / run.fitted_weight
    if run.held_out is not None:
        losses = np.array([run.held_out_loss0, *(stage.held_out_loss for stage in stages)], float)
        return LossCurves(training, losses / run.held_out_weight, "held out")
    return LossCurves(training, np.zeros(0), "")


def loss_curves(frame: Frame, last_stage: int) -> LossCurves:
    fit, curves = frame.fit, run_curves(frame.run, last_stage)
    if not fit.validated or fit.why_no_folds:
        return curves
    unseen = fit.folds.losses[: last_stage + 1] if fit.folds else np.zeros(0)
    return LossCurves(
        curves.training, unseen, "cross-validated" if folds_to_fit(fit.run) > 1 else "one held-out fold"
    )


def _named(curves: LossCurves, now: Pin, pins: Sequence[Pin]) -> list[LossCurves]:
    """The current run's curves and then each pin's, under names that tell them apart."""
    if not pins:
        return [curves]
    current, *names = run_names([now, *pins])
    current = f"now: {current}" if current else "now"
    named = [replace(curves, name=current + " (training)" * bool(curves.unseen_name))]
    for number, (pin, name) in enumerate(zip(pins, names, strict=True), start=1):
        prefix = f"pin {number}" if names.count(name) > 1 else "pinned"
        named.append(LossCurves(pin.training, pin.unseen, "", f"{prefix}: {name}" if name else prefix))
    return named


def _waiting(hidden: Sequence[Pin], now: Pin) -> str:
    """Says why some pinned runs are not drawn."""
    causes = dict.fromkeys(
        next(part for part, value in pin.measure.items() if value != now.measure[part]) for pin in hidden
    )
    return (
        f"Hidden: {counted(len(hidden), 'pinned run')} with another {' or '.join(causes)}." if hidden else ""
    )
