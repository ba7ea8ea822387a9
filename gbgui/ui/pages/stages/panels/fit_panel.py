"""Phase 4: the model beside the data."""

import math

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.document.edits import SetCell
from gbgui.document.position import Phase
from gbgui.document.table import Kind
from gbgui.ui.charts.feature_scale import Scales
from gbgui.ui.charts.fit.predictions import fitted, forget_views
from gbgui.ui.charts.fit.scatter import Fitted
from gbgui.ui.charts.fit.views import Way, fit_picture, leading_features, usual_way
from gbgui.ui.frame import Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice
from gbgui.ui.widgets.symbols import defined

# In a thicker crowd only the selected point can be dragged, so that a pan cannot edit the table.
_MOST_HANDLES = 150


class FitPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Fit", Phase.UPDATE)
        self._scales = Scales()
        self._chosen_for: object = None
        self._handles: Ints = np.zeros(0, np.intp)
        self._drag: tuple[int, object] | None = None
        self.plot = Plot("Fit", zoomable=True)
        self.plot.clicked.connect(self._select)
        self.plot.dragged.connect(self._move_point)
        self.plot.dropped.connect(self._drop_point)
        self.way = Choice("What the fit plot shows", "quiet", widest=210)
        self.across = Choice("Feature along the bottom", "quiet", widest=130)
        self.up = Choice("Feature up the side", "quiet", widest=130)
        for choice in (self.way, self.across, self.up):
            choice.chosen.connect(self.refresh)
        state.loaded.connect(forget_views)
        self.card.define(defined("y", "F", "p", "μ"))
        self.card.add_controls(self.way, self.across, self.up)
        self.card.add_bodies(self.plot)

    def draw(self, frame: Frame) -> None:
        self._offer_choices(frame)
        way, across, up = self.way.value, self.across.value, self.up.value
        columns, rows = {column.id: column for column in frame.prepared.columns}, frame.run.problem.rows
        along = [columns[chosen] for chosen in (across, up)[: way.features]]
        hold = self._chosen_for, frame.prepared.target, tuple(along), way.features == 2 or way
        fit = fitted(frame, self.state.selection, hold)
        self._handles = _draggable(frame, fit)
        scales = [self._scales.of(column, rows) for column in along]
        picture = fit_picture(frame, fit, way, scales, self._handles)
        self.plot.show_picture(picture)
        self.plot.setToolTip("Drag a point up or down to change it in the table." if picture.handles else "")
        self.card.show_body(self.plot)

    def _offer_choices(self, frame: Frame) -> None:
        """Keeps the user's choices until the table, the target or the kind of prediction changes."""
        columns, link = frame.prepared.columns, frame.run.loss.link
        way, across, up = self.way.value, self.across.value, self.up.value
        subject = self.state.history, frame.prepared.target.id, link, bool(columns)
        if subject != self._chosen_for:
            self._chosen_for, way, (across, up) = subject, usual_way(frame), leading_features(frame)
        self.way.offer([(each.title, each) for each in Way if each.suits(frame)], way)
        self.across.offer([(column.name, column.id) for column in columns], across)
        self.up.offer([(column.name, column.id) for column in columns if column.id != self.across.value], up)
        self.across.setVisible(self.way.value.features > 0)
        self.up.setVisible(self.way.value.features > 1)

    def _select(self, x: float, y: float) -> None:
        if self.state.frame and self.plot.picture and self.plot.picture.rows:
            index = self.plot.nearest(self.plot.picture.rows, x, y)
            self.state.select(row=None if index is None else self.state.frame.row_of(index))

    def _move_point(self, handle: int, x: float, y: float) -> None:
        frame = self.state.frame
        # A picture that trails an edit of the rows would name the wrong one.
        if frame is None or frame.document.table.row_ids is not self.state.document.table.row_ids:
            return
        self._drag = self._drag or (int(self._handles[handle]), object())
        index, gesture = self._drag
        view, run = self.plot.view, frame.run
        places = -math.floor(math.log10(2 * (view.y[1] - view.y[0]) / view.area.height()))
        if run.problem.offset is not None:
            y *= math.exp(run.problem.offset[index])
        counts = run.loss.link.takes_exposure and not (run.problem.y[:1000] % 1).any()
        value, row = round(y, 0 if counts else places) + 0.0, frame.row_of(index)
        target = self.state.document.table.column(frame.prepared.target.id)
        if value != target.values[row] and not run.loss.out_of_range(np.array([value]))[0]:
            self.state.select(row=row)
            self.state.apply(SetCell(row, target.id, value), merge=gesture)

    def _drop_point(self) -> None:
        self._drag = None


def _draggable(frame: Frame, fit: Fitted) -> Ints:
    if frame.run.loss.link.gives_probability or frame.prepared.target.kind is not Kind.NUMBER:
        return np.zeros(0, np.intp)
    if len(fit.observed) <= _MOST_HANDLES:
        return np.arange(len(fit.observed))
    return np.array([] if fit.selected is None else [fit.selected], np.intp)
