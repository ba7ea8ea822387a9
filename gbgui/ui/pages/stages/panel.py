"""What the panels of the Stages page share."""

from PySide6.QtCore import SignalInstance

from gbgui.document.position import Phase
from gbgui.ui.frame import Frame
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import row


class Panel(View):
    """A card that follows the frame and the selection. One with a phase is numbered, and lit during it."""

    def __init__(self, state: State, title: str, phase: Phase | None = None, *also: SignalInstance) -> None:
        super().__init__(state, state.frame_changed, state.selection_changed, *also)
        self._phase = phase
        self.card = Card(title, phase)
        self.card.shows_a_stage = True
        self.setLayout(row(self.card))

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        frame = self.state.frame
        self.card.set_lit(bool(frame and frame.position.stage and frame.position.phase is self._phase))
        self.card.show_controls(frame is not None)
        if frame:
            self.draw(frame)
        else:
            self.card.hint.set_text("")
            doing = "Replaying…" if self.state.document.model else "Fitting…"
            self.card.show_message(self.state.fitter.refusal or doing)
