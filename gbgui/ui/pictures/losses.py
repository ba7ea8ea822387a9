"""A frame's whole run, as its loss at each stage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gbgui.document.digits import counted
from gbgui.document.document import Pin
from gbgui.document.pins import run_names
from gbgui.ui.figures.loss_by_stage import LossCurves, loss_picture
from gbgui.ui.frame import Frame
from gbgui.ui.plot.picture import Picture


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
    return Pin(settings, frame.document.roles, curves.training, curves.unseen)


def loss_curves(frame: Frame, last_stage: int) -> LossCurves:
    run = frame.run
    stages = run.stages[:last_stage]
    training = np.array([run.loss0, *(stage.loss for stage in stages)]) / run.fitted_weight
    if run.held_out is not None:
        losses = np.array([run.held_out_loss0, *(stage.held_out_loss for stage in stages)], float)
        return LossCurves(training, losses / run.held_out_weight, "held out")
    unseen = np.array(frame.fit.validation[: last_stage + 1])
    return LossCurves(training, unseen, "cross-validated" if frame.fit.validated else "")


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
