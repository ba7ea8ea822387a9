"""Phase 3: the loss along the tree's direction."""

from dataclasses import replace

from gbgui.document.edits import SetSettings
from gbgui.document.position import Phase
from gbgui.text.digits import show_number
from gbgui.ui.charts.stage_search import search_picture
from gbgui.ui.frame import Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import button
from gbgui.ui.widgets.symbols import defined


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
        self.card.define(defined("L", "A", "B", "γ*", "γⱼ", "ν"))
        self.card.add_controls(self.adopt, self.forget)
        self.card.add_bodies(self.plot)

    def redraw(self) -> None:
        trial = self.state.trial_nu
        self.adopt.setText(f"Use ν = {show_number(trial or 0)} for the run")
        self.adopt.setVisible(trial is not None)
        self.forget.setVisible(trial is not None)
        super().redraw()

    def draw(self, frame: Frame) -> None:
        term, by_leaf = frame.term, frame.run.recipe.step.by_leaf
        if term and not frame.reached(Phase.LINE_SEARCH):
            self.card.hint.set_text("")
            what = (
                "each leaf's loss against its own step γⱼ"
                if by_leaf
                else "the loss L(γ) along h, least at γ*"
            )
            self.card.show_message(f"Phase 3 asks how far to go.\nIt will show {what}.")
            return
        picture = search_picture(frame, self.state.selection)
        self._whole_step = picture.handles[0][0] / frame.vectors.nu if picture.handles else 0.0
        trying = self.state.trial_nu is not None
        self.card.hint.set_text("drag the orange point to try a ν" if picture.handles and not trying else "")
        self.plot.show_picture(picture)
        self.card.show_body(self.plot)

    def _try_nu(self, handle: int, gamma: float, loss: float) -> None:
        if self._whole_step:
            self.state.try_nu(min(max(round(gamma / self._whole_step, 2), 0.01), 1.0))

    def _adopt_nu(self) -> None:
        if (nu := self.state.trial_nu) is not None:
            self.state.apply(SetSettings(replace(self.state.document.settings, nu=nu)))

    def _forget_nu(self) -> None:
        self.state.try_nu(None)
