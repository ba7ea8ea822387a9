"""Phase 3: the loss along the tree's direction."""

from dataclasses import replace

from gbgui.document.edits import SetSettings
from gbgui.document.position import Phase
from gbgui.document.presets import follows_islr
from gbgui.text.digits import equation, show_number
from gbgui.ui.charts.held_out_curve import comparison_picture, has_comparison
from gbgui.ui.charts.penalised_search import PENALTY_HANDLE, l2_for_step, leaf_in_focus
from gbgui.ui.charts.stage_search import search_picture
from gbgui.ui.frame import Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.held_out_steps import Comparer
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, button
from gbgui.ui.widgets.penalty_slider import PenaltySlider
from gbgui.ui.widgets.symbols import defined

_LONGEST_TRIAL = 10.0
"""A trained model's γ* is often well past its whole step."""


class LineSearchPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Line search", Phase.LINE_SEARCH)
        self._whole_step, self._compares = 0.0, False
        self.plot = Plot("The loss along the direction")
        self.plot.dragged.connect(self._drag)
        self.penalty = PenaltySlider()
        self.penalty.tried.connect(state.try_l2)
        self.adopt = button("", "link", "Refit the whole run with what you are trying")
        self.adopt.clicked.connect(self._adopt)
        self.forget = button("Undo", "quiet", "Go back to the run's own settings")
        self.forget.clicked.connect(self._forget)
        self.rows = Choice("Whose loss is drawn", "quiet", widest=110)
        self.rows.offer([("with held out", True), ("training only", False)], True)
        self.rows.chosen.connect(self.refresh)
        self._comparer = Comparer(state.tasks, self.refresh)
        state.loaded.connect(self._comparer.forget)
        self.card.add_controls(self.adopt, self.forget, self.penalty, self.rows)
        self.card.add_bodies(self.plot)

    def redraw(self) -> None:
        frame, nu, l2 = self.state.frame, self.state.trial_nu, self.state.trial_l2
        penalties = frame and frame.run.recipe.shape.penalties
        symbols = ("G", "H", "λ", "γⱼ", "ν") if penalties else ("L", "A", "B", "γ*", "γⱼ", "ν")
        searched = frame and frame.reached(Phase.LINE_SEARCH) and not follows_islr(frame.document)
        holds_out = bool(frame and searched and has_comparison(frame))
        self._compares = holds_out and self.rows.value and l2 is None
        if not self._compares:
            self._comparer.forget()
        self.rows.setVisible(holds_out and nu is None and l2 is None)
        self.card.define(defined(*symbols, *("t", "n") * holds_out))
        # Beside the slider, which says what λ is, there is room for few words.
        self.adopt.setText("Refit" if penalties else f"Use ν = {show_number(nu or 0)} for the run")
        self.forget.setVisible(nu is not None or l2 is not None)
        self.adopt.setVisible(not self.forget.isHidden() and self.state.document.model is None)
        self.penalty.setVisible(
            bool(frame and penalties and frame.reached(Phase.LINE_SEARCH)) and not self._compares
        )
        super().redraw()

    def draw(self, frame: Frame) -> None:
        term, by_leaf = frame.term, frame.run.recipe.step.by_leaf
        if follows_islr(frame.document):
            self.card.hint.set_text("skipped")
            self.card.show_message(
                "ISLR's algorithm has no line search.\nEach tree is shrunk by λ and added as it is."
            )
            return
        if term and not frame.reached(Phase.LINE_SEARCH):
            self.card.hint.set_text("")
            what = (
                "each leaf's loss against its own step γⱼ"
                if by_leaf
                else "the loss L(γ) along h, least at γ*"
            )
            self.card.show_message(f"Phase 3 asks how far to go.\nIt will show {what}.")
            return
        # Until the held-out curve of a large table arrives, the training rows' own stands in.
        both = self._comparer.of(frame) if self._compares else None
        picture = comparison_picture(frame, both) if both else search_picture(frame, self.state.selection)
        self._whole_step = picture.handles[0][0] / frame.vectors.nu if picture.handles else 0.0
        hint = "drag to try a ν" if has_comparison(frame) else "drag the orange point to try a ν"
        hint *= bool(picture.handles) and self.state.trial_nu is None
        if term and (penalties := frame.run.recipe.shape.penalties):
            *_, H = leaf_in_focus(frame, self.state.selection)
            self.penalty.show_l2(frame.vectors.l2, penalties.l2, H)
            hint = equation("ν", self.state.trial_nu) if self.state.trial_nu else ""
        if term and by_leaf and not hint and not both and frame.lit_node(self.state.selection) is None:
            hint = "select a leaf" + " ·" * self.penalty.isVisible()
        self.card.hint.set_text(hint)
        self.plot.show_picture(picture)
        self.card.show_body(self.plot)

    def _drag(self, handle: int, gamma: float, loss: float) -> None:
        if handle == PENALTY_HANDLE and (frame := self.state.frame):
            _, G, H = leaf_in_focus(frame, self.state.selection)
            self.state.try_l2(l2_for_step(G, H, gamma))
        elif self._whole_step:
            most = _LONGEST_TRIAL if self.state.document.model else 1.0
            self.state.try_nu(min(max(round(gamma / self._whole_step, 2), 0.01), most))

    def _adopt(self) -> None:
        settings, nu, l2 = self.state.document.settings, self.state.trial_nu, self.state.trial_l2
        changed = replace(settings, nu=nu or settings.nu, l2=settings.l2 if l2 is None else l2)
        if changed != settings:
            self.state.apply(SetSettings(changed))

    def _forget(self) -> None:
        self.state.try_nu(None)
        self.state.try_l2(None)
