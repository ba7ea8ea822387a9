"""The algorithm, and its current phase worked with this table's numbers."""

from gbgui.document.edits import SetLab
from gbgui.document.position import Phase
from gbgui.document.presets import follows_islr
from gbgui.lessons.algorithm import pseudocode
from gbgui.lessons.lab import lab_for_stage, why_not_in_lab
from gbgui.lessons.stage import narrated_working
from gbgui.ui.frame import Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.session.state import State
from gbgui.ui.typeset.controls import WorkingControls
from gbgui.ui.typeset.pseudocode import CodeAndWorking
from gbgui.ui.widgets.controls import button


class WorkingPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Working")
        self._topic: Phase | None = None
        self._both = CodeAndWorking()
        self.code, self.view = self._both.code, self._both.view
        self.view.commanded.connect(self._change_leaf)
        self.controls = WorkingControls(self.view)
        self.controls.copied.connect(state.notify)
        self.to_lab = button("Open this stage in the lab", "link", "Explore this stage's r and h in the lab")
        self.to_lab.clicked.connect(self._open_in_lab)
        self.card.add_controls(self.to_lab, self.controls)
        self.card.add_bodies(self._both)

    def redraw(self) -> None:
        frame = self.state.frame
        self.to_lab.setVisible(frame is not None and not why_not_in_lab(frame.run, frame.position.stage))
        if frame is None:
            self.view.show_working(None)
        super().redraw()

    def draw(self, frame: Frame) -> None:
        selection = self.state.selection
        index, leaf = frame.index_of(selection.row), next(iter(frame.lit_leaves(selection)), None)
        working = narrated_working(
            frame.prepared,
            frame.run,
            frame.position,
            frame.vectors,
            index,
            leaf,
            follows_islr(frame.document),
        )
        topic = frame.position.phase if frame.term else None
        self.code.show_lines(pseudocode(frame.document, frame.prepared), topic)
        # From one stage to the next the reader keeps their place, so that one line can be watched.
        self.view.show_working(working, from_the_top=topic != self._topic)
        self._topic = topic
        hint = "select a row to work it" if topic in (Phase.GRADIENT, Phase.UPDATE) and index is None else ""
        if selection.row is not None and index is None:
            hint = f"row {selection.row + 1:,} is not in the fit"
        self.card.hint.set_text(" · ".join(filter(None, (working.title, hint))))
        self.card.show_body(self._both)

    def _change_leaf(self) -> None:
        self.state.leaf_edit_requested.emit()

    def _open_in_lab(self) -> None:
        if frame := self.state.frame:
            self.state.apply(SetLab(lab_for_stage(frame.run, frame.position.stage), "open stage in the lab"))
            self.state.page_requested.emit("Lab")
