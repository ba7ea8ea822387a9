"""Phase 4: the model beside the data."""

import math
from enum import Enum

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.document.edits import SetCell
from gbgui.document.position import Phase
from gbgui.document.table import Kind
from gbgui.ui import fit_views
from gbgui.ui.figures.feature_scale import Scales
from gbgui.ui.figures.fit import Fitted, diagonal_picture, feature_picture
from gbgui.ui.figures.plot import Plot
from gbgui.ui.frame import Frame
from gbgui.ui.panels.base import Panel
from gbgui.ui.state import State
from gbgui.ui.widgets import Choice

# In a thicker crowd only the selected point can be dragged, so that a pan cannot edit the table.
_MOST_HANDLES = 150


class Way(Enum):
    ALONG = "y and F against"
    BANDS = "actual and expected by"
    REGIONS = "leaf regions over"
    MODEL = "model over"
    DIAGONAL = "fitted against observed"


class FitPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Fit", Phase.UPDATE)
        self._scales = Scales()
        self._chosen_for: object = None
        self._points: tuple[Floats, Floats] | None = None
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
        state.loaded.connect(fit_views.forget_views)
        self.card.add_controls(self.way, self.across, self.up)
        self.card.add_bodies(self.plot)

    def draw(self, frame: Frame) -> None:
        self._offer_choices(frame)
        way, stage = self.way.value, frame.stage
        if way is Way.REGIONS and not frame.reached(Phase.TREE):
            way = Way.MODEL
        hold = self._chosen_for, way in (Way.REGIONS, Way.MODEL) or way, self.across.value, self.up.value
        fit = fit_views.fitted(frame, self.state.selection, hold)
        columns, rows = {column.id: column for column in frame.prepared.columns}, frame.run.problem.rows
        self._points = None
        if way is Way.DIAGONAL:
            picture, self._points = diagonal_picture(fit), (fit.observed, fit.latest)
        else:
            across = self._scales.of(columns[self.across.value], rows)
            if way is Way.BANDS:
                picture = fit_views.actual_against_expected(frame, fit, across)
            elif way is Way.ALONG:
                self._points, self._handles = (across.places, fit.observed), _draggable(frame, fit)
                stairs = fit_views.staircase(frame, across) if len(columns) == 1 else None
                picture = feature_picture(fit, across, stairs, self._handles)
            else:
                up = self._scales.of(columns[self.up.value], rows)
                self._points = across.places, up.places
                if way is Way.REGIONS and stage:
                    picture = fit_views.regions_map(frame, stage, fit, across, up)
                else:
                    picture = fit_views.model_map(frame, fit, across, up)
        self.plot.show_picture(picture)
        self.plot.setToolTip("Drag a point up or down to change it in the table." if picture.handles else "")
        self.card.show_body(self.plot)

    def _offer_choices(self, frame: Frame) -> None:
        """Keeps the user's choices until the table, the target or the kind of prediction changes."""
        columns, link = frame.prepared.columns, frame.run.loss.link
        way, across, up = self.way.value, self.across.value, self.up.value
        subject = self.state.history, frame.prepared.target.id, link, bool(columns)
        if subject != self._chosen_for:
            self._chosen_for, way, (across, up) = subject, _usual_way(frame), _leading_features(frame)
        needs = {Way.ALONG: 1, Way.BANDS: 1, Way.REGIONS: 2, Way.MODEL: 2, Way.DIAGONAL: 0}
        self.way.offer([(each.value, each) for each in Way if len(columns) >= needs[each]], way)
        self.across.offer([(column.name, column.id) for column in columns], across)
        self.up.offer([(column.name, column.id) for column in columns if column.id != self.across.value], up)
        self.across.setVisible(needs[self.way.value] > 0)
        self.up.setVisible(needs[self.way.value] > 1)

    def _select(self, x: float, y: float) -> None:
        if self.state.frame and self._points:
            index = self.plot.nearest(*self._points, x, y)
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
        counts = run.loss.link == "log" and not (run.problem.y[:1000] % 1).any()
        value, row = round(y, 0 if counts else places) + 0.0, frame.row_of(index)
        target = self.state.document.table.column(frame.prepared.target.id)
        if value != target.values[row] and not run.loss.out_of_range(np.array([value]))[0]:
            self.state.select(row=row)
            self.state.apply(SetCell(row, target.id, value), merge=gesture)

    def _drop_point(self) -> None:
        self._drag = None


def _draggable(frame: Frame, fit: Fitted) -> Ints:
    if frame.run.loss.link == "logit" or frame.prepared.target.kind is not Kind.NUMBER:
        return np.zeros(0, np.intp)
    if len(fit.observed) <= _MOST_HANDLES:
        return np.arange(len(fit.observed))
    return np.array([] if fit.selected is None else [fit.selected], np.intp)


def _usual_way(frame: Frame) -> Way:
    columns, link = frame.prepared.columns, frame.run.loss.link
    numbers = sum(column.kind is not Kind.CATEGORY for column in columns)
    if len(columns) == numbers == 2 and link != "log" and (link == "logit" or frame.run.fitted_rows > 30):
        return Way.MODEL
    return Way.ALONG if link == "identity" or frame.run.fitted_rows <= 30 else Way.BANDS


def _leading_features(frame: Frame) -> tuple[int | None, int | None]:
    """The features that the first tree leans on, numbers before categories. Two stay in table order."""
    columns = frame.prepared.columns
    nodes = frame.run.stages[0].tree.nodes if frame.run.stages and len(columns) > 2 else ()
    used = [columns[node.split.feature] for node in nodes if node.split]
    ranked = sorted(dict.fromkeys([*used, *columns]), key=lambda column: column.kind is Kind.CATEGORY)
    first, second, *_ = [*(column.id for column in ranked), None, None]
    return first, second
