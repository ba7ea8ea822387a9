"""Phase 3: the loss along the tree's direction."""

from dataclasses import replace

import numpy as np

from gbgui.core.curves import LossCurve, loss_along, loss_of_constant
from gbgui.core.line_search import Outcome
from gbgui.core.stage import Stage
from gbgui.core.step_rules import StepRule
from gbgui.document.digits import show_number
from gbgui.document.edits import SetSettings
from gbgui.document.position import Phase
from gbgui.ui.figures.axes import span_of
from gbgui.ui.figures.dots import Shape
from gbgui.ui.figures.line_search import (
    Curve,
    Stop,
    constant_picture,
    leaf_searches_picture,
    line_search_picture,
)
from gbgui.ui.figures.picture import Picture
from gbgui.ui.figures.plot import Plot
from gbgui.ui.frame import Frame
from gbgui.ui.panels.base import Panel
from gbgui.ui.state import State
from gbgui.ui.theme import Ink
from gbgui.ui.widgets import button

_MOST_CURVES = 8
_OUTCOMES = {
    Outcome.CAPPED: "Capped: the loss falls for ever this way, so no score moves by more than 2 before ν.",
    Outcome.ZERO_DIRECTION: "No direction: h is 0 in every row, so γ* is undefined and F stays.",
    Outcome.UPHILL: "Uphill: no positive step lowers the loss, so this direction is rejected and F stays.",
    Outcome.STALLED: "Stalled: the least loss is at γ = 0, on a kink, so F stays.",
    Outcome.DIVERGED: "Diverged: the step would overflow, so F stays and the run ends.",
}


class LineSearchPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Line search", Phase.LINE_SEARCH)
        self._whole_step = 0.0
        self.plot = Plot("The loss along the direction")
        self.plot.dragged.connect(self._try_nu)
        self.adopt = button("", "link", "Refit the whole run with the ν that you are trying")
        self.adopt.clicked.connect(self._adopt_nu)
        self.forget = button("Undo", "quiet", "Go back to the run's own ν")
        self.forget.clicked.connect(self._forget_nu)
        self.card.add_controls(self.adopt, self.forget)
        self.card.add_bodies(self.plot)

    def redraw(self) -> None:
        trial = self.state.trial_nu
        self.adopt.setText(f"Use ν = {show_number(trial or 0)} for the run")
        self.adopt.setVisible(trial is not None)
        self.forget.setVisible(trial is not None)
        super().redraw()

    def draw(self, frame: Frame) -> None:
        stage, by_leaf = frame.stage, frame.run.recipe.step.by_leaf
        if stage and not frame.reached(Phase.LINE_SEARCH):
            self.card.hint.set_text("")
            what = (
                "each leaf's loss against its own step γⱼ"
                if by_leaf
                else "the loss L(γ) along h, least at γ*"
            )
            self.card.show_message(f"Phase 3 asks how far to go.\nIt will show {what}.")
            return
        if stage is None:
            picture = _start_picture(frame)
        else:
            picture = self._leaves_picture(frame, stage) if by_leaf else self._tree_picture(frame, stage)
        trying = self.state.trial_nu is not None
        self.card.hint.set_text(
            "drag the orange point to try another ν" if picture.handles and not trying else ""
        )
        self.plot.show_picture(picture)
        self.card.show_body(self.plot)

    def _tree_picture(self, frame: Frame, stage: Stage) -> Picture:
        curve, nu = _curve(loss_along(frame.run, stage.number)), frame.run.recipe.nu
        fixed, stops = frame.run.recipe.step is StepRule.FIXED, []
        self._whole_step = stage.gamma or 0.0
        if stage.outcome is Outcome.ZERO_DIRECTION:
            curve = Curve.parabola(curve.at_zero, 0, 0)
        elif stage.outcome is Outcome.CAPPED:
            stops.append(Stop("capped γ", self._whole_step, Ink.ACCENT))
        elif stage.outcome.moves and not fixed:
            stops.append(Stop("γ*", self._whole_step, Ink.ACCENT))
        elif curve.best is not None and np.isfinite(curve.best):
            stops.append(Stop("γ*", curve.best, Ink.ACCENT, Shape.RING))
        if stage.outcome.moves:
            name = "ν × 1" if fixed else "νγ" if stage.outcome is Outcome.CAPPED else "νγ*"
            stops.append(Stop(name, nu * self._whole_step, Ink.AFTER, draggable=True))
        return line_search_picture(curve, stops, _caption(frame, stage))

    def _leaves_picture(self, frame: Frame, stage: Stage) -> Picture:
        """The leaves that move furthest, and the selected one."""
        ranked = np.argsort(
            -np.abs(stage.leaf_gamma * stage.h) * stage.tree.leaf_rows, kind="stable"
        ).tolist()
        node = frame.lit_node(self.state.selection)
        under = range(len(ranked)) if node is None else stage.tree.leaves_under(node)
        focus = next(leaf for leaf in ranked if leaf in under)
        newton = frame.run.recipe.step is StepRule.NEWTON
        curves = {
            leaf: _curve(loss_along(frame.run, stage.number, leaf), newton)
            for leaf in {focus, *ranked[:_MOST_CURVES]}
        }
        self._whole_step = float(stage.leaf_gamma[focus])
        return leaf_searches_picture(
            curves, stage.leaf_gamma, frame.run.recipe.nu, focus, _caption(frame, stage)
        )

    def _try_nu(self, handle: int, gamma: float, loss: float) -> None:
        if self._whole_step:
            self.state.try_nu(min(max(round(gamma / self._whole_step, 2), 0.01), 1.0))

    def _adopt_nu(self) -> None:
        if (nu := self.state.trial_nu) is not None:
            self.state.apply(SetSettings(replace(self.state.document.settings, nu=nu)))

    def _forget_nu(self) -> None:
        self.state.try_nu(None)


def _curve(curve: LossCurve, newton: bool = False) -> Curve:
    at_zero = float(curve(np.zeros(1))[0])
    return Curve(
        curve.change, at_zero, curve.slope, curve.best, curve.kinks, curve.curvature if newton else None
    )


def _start_picture(frame: Frame) -> Picture:
    run, curve = frame.run, loss_of_constant(frame.run)
    reach = float(np.std(run.problem.y[:100_000])) if run.loss.link == "identity" else 1.0
    best = curve.best if curve.best is not None and np.isfinite(curve.best) else run.f0
    reach = max(reach, abs(run.f0 - best), 1e-6 * abs(best)) or 1.0
    least = "the mean" if run.loss.is_quadratic else "the best constant"
    caption = f"Stage 0 gives every row one score. The loss is least at {least}, so that is F₀."
    if run.recipe.start is not None:
        caption = f"F₀ is as you set it. The loss would be least at {least}, {show_number(best)}."
    return constant_picture(curve, run.f0, span_of(best - reach, best + reach, margin=0.1), caption)


def _caption(frame: Frame, stage: Stage) -> str:
    rule = frame.run.recipe.step
    if stage.outcome in _OUTCOMES:
        return _OUTCOMES[stage.outcome]
    if stage.loss > stage.loss_before * (1 + 1e-12):
        return "This step raises the loss on the training rows as a whole."
    if frame.vectors.drawn is not None and frame.run.recipe.subsample < 1:
        return "L here is the loss of the drawn rows alone."
    if rule is StepRule.FIXED:
        return "The fixed rule takes γ = 1. A search would have found γ*."
    if rule.by_leaf:
        return "Select a leaf to label its curve."
    if stage.edited:
        return "With a changed leaf value, A need not equal B, so γ* can leave 1."
    return "γ* is 1 because leaf means already fit r best, so A = B." if frame.run.loss.is_quadratic else ""
