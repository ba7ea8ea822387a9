"""The loss at every stage, with the loss on unseen rows and on pinned runs."""

from gbgui.document.pins import Pin, with_pin
from gbgui.document.position import Position
from gbgui.ui.figures.loss_by_stage import LossCurves
from gbgui.ui.figures.plot import Plot
from gbgui.ui.frame import Frame
from gbgui.ui.panels.base import Panel
from gbgui.ui.pictures.losses import loss_curves, losses_picture, pin_of
from gbgui.ui.state import State
from gbgui.ui.symbols import defined
from gbgui.ui.widgets import button


class LossPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Loss by stage", None, state.run_changed)
        self.curves: LossCurves | None = None
        self.pinned: tuple[Pin, ...] = ()
        self.plot = Plot("Loss by stage")
        self.plot.clicked.connect(self._jump)
        self.best = button(
            "Go to best", "link", "Go to the stage with the least loss on rows that the fit did not see"
        )
        self.best.clicked.connect(self._go_to_best)
        self.pin = button("Pin", "quiet", "Keep this run's curves, to compare with those of other settings")
        self.pin.clicked.connect(self._pin)
        self.unpin = button("Unpin", "quiet", "Remove the pinned curves")
        self.unpin.clicked.connect(self._unpin)
        self.best.hide()
        self.unpin.hide()
        self.card.define(defined("L", "ℓ", "n", "w"))
        self.card.add_controls(self.best, self.pin, self.unpin)
        self.card.add_bodies(self.plot)
        state.loaded.connect(self._unpin)

    def draw(self, frame: Frame) -> None:
        self.curves = loss_curves(frame, self.state.last_stage)
        self.plot.show_picture(losses_picture(frame, self.curves, self.pinned, self.state.last_stage))
        self.best.setVisible(self.curves.best_stage is not None)
        self.unpin.setVisible(bool(self.pinned))
        self.card.hint.set_text("click to jump")
        self.card.show_body(self.plot)

    def _jump(self, stage: float, loss: float) -> None:
        self.state.go(Position(min(max(round(stage), 0), self.state.last_stage)))

    def _go_to_best(self) -> None:
        if self.curves and self.curves.best_stage is not None:
            self._jump(self.curves.best_stage, 0)

    def _pin(self) -> None:
        if self.curves and (frame := self.state.frame):
            self.pinned, _ = with_pin(self.pinned, pin_of(frame, self.curves))
            self.refresh()

    def _unpin(self) -> None:
        self.pinned = ()
        self.refresh()
