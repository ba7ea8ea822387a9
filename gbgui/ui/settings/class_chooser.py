"""Choosing whose tree and gradients are shown, when a stage has a tree for each class."""

from dataclasses import replace

from gbgui.document.document import with_loss
from gbgui.document.edits import SetSettings
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, tooltip


class ClassChooser(Choice):
    """A class is a view, and changes no document. The last entry fits that class against the rest."""

    def __init__(self, state: State, widest: int) -> None:
        super().__init__("Class on show", widest=widest)
        self._state = state
        self.setObjectName("shown_class")
        self.setToolTip(tooltip("Each stage has a tree for every class. Choose whose is shown"))
        self.chosen.connect(self._take)

    def display(self) -> None:
        frame = self._state.frame
        if frame is None or (shown := frame.class_name) is None:
            self.offer([("…", "")], "")
            return
        options: list[tuple[str, str | None]] = [(name, name) for name in frame.prepared.classes]
        self.offer(options if frame.library else [*options, (f"Fit {shown} against the rest", None)], shown)

    def _take(self, name: str | None) -> None:
        state = self._state
        if name:
            state.show_class(name)
        elif state.frame and state.frame.class_name:
            settings = with_loss(state.document.settings, "logistic")
            settings = replace(settings, positive=state.frame.class_name)
            state.apply(SetSettings(settings, "fit one class against the rest"))
