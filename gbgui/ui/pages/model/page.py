"""The Model page: the finished stages as one model, and a new row's way through it."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gbgui.document.position import Position
from gbgui.lessons.model.equation import model_working
from gbgui.lessons.model.new_row import FieldError, NewRow
from gbgui.lessons.model.trace import Trace, trace_row
from gbgui.text.bidi import isolated
from gbgui.text.phrases import counted
from gbgui.ui.frame import Fit, Frame
from gbgui.ui.pages.model.effects import Effects
from gbgui.ui.pages.model.form import RowForm
from gbgui.ui.pages.model.path import PathCard
from gbgui.ui.pages.model.result import Result
from gbgui.ui.pages.model.scoring import Scoring
from gbgui.ui.pages.model.strip import TreeStrip
from gbgui.ui.pages.model.waterfall_card import WaterfallCard
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task
from gbgui.ui.session.view import View
from gbgui.ui.typeset.controls import WorkingControls
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import button, row, split
from gbgui.ui.widgets.symbols import defined
from gbgui.ui.widgets.theme import scaled

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_TRACE = "trace"
# The least: three lines of working over the strip of trees.
_MODEL_HEIGHT = 220


class ModelPage(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.frame_changed, state.selection_changed)
        self.trace: Trace | None = None
        self.stage = 0
        """The one whose tree is on show."""
        self._row: NewRow | None = None
        self._followed: int | None = None
        self._fit: Fit | None = None
        self.form, self.result, self.scoring = RowForm(), Result(), Scoring(self, state)
        self.score_button = button(
            "Score a file of rows…", tip="Predict every row of a CSV file or a workbook"
        )
        self.working, self.strip = WorkingView(text_size=14), TreeStrip()
        self.controls = WorkingControls(self.working)
        self.path, self.waterfall = PathCard(), WaterfallCard(state.tasks)
        self.effects = Effects(state.tasks, self)
        self._model_card, self._form_card = Card("Model"), Card("Predict a new row")
        self._bodies: dict[Card, QWidget] = {
            self._model_card: _column(self.working, self.strip, margin=0),
            self._form_card: _column(
                self.result, self.form, self.score_button, self.scoring.extent, margin=10
            ),
        }
        self._arrange()
        self.form.changed.connect(self._change_row)
        self.score_button.clicked.connect(self.scoring.choose_file)
        self.controls.copied.connect(state.notify)
        self.controls.digits.chosen.connect(self.refresh)
        self.strip.picked.connect(self._pick)
        self.strip.doubleClicked.connect(self._open_stage)
        self.waterfall.by_stage.clicked.connect(self._pick)
        self.effects.influence_card.row_picked.connect(lambda row: state.select(row=row))
        self.path.opener.clicked.connect(self._open_stage)
        state.loaded.connect(self._start_afresh)
        state.document_changed.connect(self.scoring.show_extent)

    def refresh(self) -> None:
        """A hidden page must not keep a replaced run in memory, or go on working for it."""
        frame = self.state.frame
        if self._fit and not self.isVisible() and (frame is None or frame.fit is not self._fit):
            self._stand_in("")
        super().refresh()

    def redraw(self) -> None:
        frame, selected = self.state.frame, self.state.selection.row
        self._model_card.setMinimumHeight(scaled(_MODEL_HEIGHT))
        if frame is None:
            self._stand_in(self.state.fitter.refusal or "Fitting…")
            return
        if selected is not None and selected != self._followed:
            self._row = NewRow(selected)
        self._row = self._row or NewRow(frame.row_of(0))
        self._followed, self._row = selected, self._row.within(frame.document.table)
        self._fit = frame.fit
        self.form.show_row(frame.prepared, self._row)
        follow = partial(_follow, frame, self._row, self.trace.row if self.trace else NewRow(None))
        self.state.tasks.start("", follow, self._take_trace, key=_TRACE)
        self.effects.show_frame(frame)
        self.effects.influence_card.select(self._row.table_row)
        self.scoring.show_extent()

    def _arrange(self) -> None:
        for card, body in self._bodies.items():
            card.add_bodies(body)
        self._model_card.add_controls(self.controls)
        self._model_card.define(defined("F", "ν", "γ*", "γⱼ", "h"))
        self._form_card.define("Type over any field. A blank is a missing value, and a new level is allowed.")
        below = split("row", _ACROSS, [(58, self.path), (42, self.waterfall)])
        model = split("trees", _DOWN, [(36, self._model_card), (64, below)])
        effects = split(
            "effects", _DOWN, [(1, self.effects.influence_card), (1, self.effects.dependence_card)]
        )
        columns = split("columns", _ACROSS, [(20, self._form_card), (56, model), (24, effects)])
        self.setLayout(row(columns, margins=(8, 8, 8, 0)))

    def _stand_in(self, text: str) -> None:
        self.trace = self._fit = None
        self.state.tasks.drop(_TRACE)
        self.strip.clear()
        self.form.let_go()
        self.waterfall.let_go()
        self.effects.show_message(text)
        self._model_card.hint.set_text("")
        for card in (*self._bodies, self.path, self.waterfall):
            card.show_message(text)

    def _start_afresh(self) -> None:
        self._row = self._followed = None
        self.effects.forget()

    def _change_row(self, new_row: NewRow) -> None:
        moved, self._row = self._row is None or new_row.start != self._row.start, new_row
        if moved and not self.state.updating:
            self._followed = new_row.start
            self.state.select(row=new_row.start)
        self.refresh()

    def _take_trace(self, outcome: tuple[Trace, FieldError | None]) -> None:
        trace, error = outcome
        if self.trace is None or trace.stages != self.trace.stages:
            self.stage = trace.stages
        self.trace = trace
        self.form.mark_error(error.column_id if error else None)
        self.result.show_trace(trace, self.working.digits)
        if error:
            self.result.show_error(str(error))
        classes = trace.prepared.classes
        whose = f" for {isolated(classes[trace.output])}, one of {len(classes)} classes" if classes else ""
        trees = len(trace.run.ensemble(trace.stages).terms(trace.output))
        self._model_card.hint.set_text(f"F₀ and {counted(trees, 'tree')}{whose}")
        self.waterfall.show_trace(trace, "of the last good row" if error else "")
        self.working.show_working(model_working(trace))
        self._pick(self.stage)
        for card, body in self._bodies.items():
            card.show_body(body)

    def _pick(self, stage: float) -> None:
        if self.trace:
            self.stage = min(max(round(stage), 0), self.trace.stages)
            self.strip.show_trace(self.trace, self.stage)
            self.path.show_trace(self.trace, self.stage)
            self.waterfall.light(self.stage)

    def _open_stage(self) -> None:
        stage = self.stage
        self.state.page_requested.emit("Stages")
        self.state.go(Position(stage))


def _follow(frame: Frame, new_row: NewRow, last_good: NewRow, task: Task) -> tuple[Trace, FieldError | None]:
    """While a field cannot be read, the pictures keep to the last row that could."""
    trace = partial(
        trace_row,
        frame.prepared,
        frame.run,
        frame.finished_stages,
        output=frame.vectors.output,
        part=frame.vectors.part,
    )
    try:
        return trace(new_row), None
    except FieldError as error:
        with suppress(FieldError):
            return trace(last_good.within(frame.document.table)), error
        return trace(NewRow(None)), error


def _column(*parts: QWidget, margin: int) -> QWidget:
    """The part that can use spare room takes it."""
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(margin, 0, margin, margin // 2)
    layout.setSpacing(margin)
    for part in parts:
        layout.addWidget(part, isinstance(part, WorkingView | RowForm))
    return column
