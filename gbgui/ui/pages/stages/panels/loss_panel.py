"""The loss at every stage, with the loss on unseen rows and on pinned runs."""

from gbgui.document.document import Pin
from gbgui.document.edits import SetPins
from gbgui.document.pins import with_pin
from gbgui.document.position import Position
from gbgui.ui.charts.loss_by_stage import LossCurves, loss_curves, losses_picture, pin_of
from gbgui.ui.charts.steps_by_stage import steps_picture
from gbgui.ui.frame import Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.plot.picture import Picture
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.held_out_steps import ScaleFinder
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, button
from gbgui.ui.widgets.symbols import defined
from gbgui.ui.widgets.theme import Ink


class LossPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Loss by stage", None, state.run_changed)
        self.curves: LossCurves | None = None
        self._drawn_pins: tuple[Pin, ...] = ()
        self.plot = Plot("Loss by stage")
        self.plot.clicked.connect(self._jump)
        self.best = button(
            "Go to best", "link", "Go to the stage with the least loss on rows that the fit did not see"
        )
        self.best.clicked.connect(self._go_to_best)
        self.pin = button("Pin", "quiet", "Keep this run's curves, to compare with those of other settings")
        self.pin.clicked.connect(self._pin)
        self.unpin = button("Unpin", "quiet", "Remove the pinned curves on show, or else the hidden ones")
        self.unpin.clicked.connect(self._unpin)
        self.view = Choice("What is plotted by stage", "quiet", widest=110)
        self.view.offer([("loss", False), ("best step", True)], False)
        self.view.chosen.connect(self.refresh)
        self._scales = ScaleFinder(state.tasks, self.refresh)
        state.loaded.connect(self._scales.forget)
        self.view.hide()
        self.best.hide()
        self.unpin.hide()
        self.card.define(defined("L", "ℓ", "n", "w", "γ*", "t"))
        # Pin comes last, so that it stays under the pointer when Unpin appears.
        self.card.add_controls(self.best, self.view, self.unpin, self.pin)
        self.card.add_bodies(self.plot)
        state.document_changed.connect(self._follow_pins)

    def draw(self, frame: Frame) -> None:
        self._drawn_pins = pins = self.state.document.pins
        self.curves = loss_curves(frame, self.state.last_stage)
        shows_steps = frame.run.held_out is not None and self.view.value
        if shows_steps:
            self.plot.show_picture(self._steps_picture(frame))
        else:
            self._scales.forget()
            self.plot.show_picture(losses_picture(frame, self.curves, pins, self.state.last_stage))
        self.view.setVisible(frame.run.held_out is not None)
        self.pin.setVisible(not shows_steps)
        self.best.setVisible(self.curves.best_stage is not None)
        self.unpin.setVisible(bool(pins) and not shows_steps)
        warning = frame.warning(self.state.last_stage)
        self.card.hint.set_text(warning or "click to jump", Ink.ERROR if warning else Ink.MUTED)
        self.card.show_body(self.plot)

    def _steps_picture(self, frame: Frame) -> Picture:
        """The search waits for the fit, which it would slow."""
        last = self.state.last_stage
        stages = min(last, len(frame.run.stages))
        return steps_picture(frame, self._scales.of(frame.run, stages, self.state.fitter.growing), last)

    def _jump(self, stage: float, loss: float) -> None:
        self.state.go(Position(min(max(round(stage), 0), self.state.last_stage)))

    def _go_to_best(self) -> None:
        if self.curves and self.curves.best_stage is not None:
            self._jump(self.curves.best_stage, 0)

    def _follow_pins(self) -> None:
        if self.state.document.pins != self._drawn_pins:
            self.refresh()

    def _pin(self) -> None:
        if self.curves and (frame := self.state.frame):
            pins, displaced = with_pin(self.state.document.pins, pin_of(frame, self.curves))
            self.state.apply(SetPins(pins))
            if displaced:
                self.state.notify("The oldest pinned run made room for this one. Undo brings it back.")

    def _unpin(self) -> None:
        if self.curves and (frame := self.state.frame):
            pins, measure = self.state.document.pins, pin_of(frame, self.curves).measure
            hidden = tuple(pin for pin in pins if pin.measure != measure)
            self.state.apply(SetPins(() if hidden == pins else hidden, "unpin runs"))
