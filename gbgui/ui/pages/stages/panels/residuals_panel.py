"""Phase 1: the residuals, or whatever the loss's negative gradient is."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from gbgui.core.losses import TwoClassLoss
from gbgui.document.position import Phase
from gbgui.ui.charts.feature_scale import Scales
from gbgui.ui.charts.margin_losses import margin_losses_picture
from gbgui.ui.charts.residuals import Residuals, first_span, residuals_of, residuals_title, row_picture
from gbgui.ui.frame import Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.plot.marks import Points
from gbgui.ui.plot.picture import span_of
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, button
from gbgui.ui.widgets.symbols import defined

_BY_LEAF, _BY_ROW, _MARGINS = "leaf", "row", "margins"


class ResidualsPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Residual vectors", Phase.GRADIENT)
        self.residuals: Residuals | None = None
        self._scales = Scales()
        self.plot, self.row_plot = Plot("Residual vectors", zoomable=True), Plot("The selected row's loss")
        self.plot.clicked.connect(self._select)
        self.order = Choice("Order of the residuals", "quiet", widest=150)
        self.order.chosen.connect(self.refresh)
        state.loaded.connect(self._start_afresh)
        self.show_row = button("ℓ", "quiet", "Show the selected row on its own loss ℓ, with the tangent")
        self.show_row.setAccessibleName("Show the selected row's loss")
        self.show_row.setCheckable(True)
        self.show_row.clicked.connect(self.refresh)
        self._plots = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self._plots.addWidget(self.plot)
        self._plots.addWidget(self.row_plot)
        self._plots.setSizes([3000, 2000])
        self._was_quadratic = True
        self.card.define(defined("r", "g", "h", "γ*", "ν"))
        self.card.add_controls(self.show_row, self.order)
        self.card.add_bodies(self._plots)

    def draw(self, frame: Frame) -> None:
        columns = {column.id: column for column in frame.prepared.columns}
        along = [(f"along {column.name}", column.id) for column in columns.values()]
        margins = [("margin losses", _MARGINS)] if isinstance(frame.run.loss, TwoClassLoss) else []
        orders = [("grouped by leaf", _BY_LEAF), ("by row", _BY_ROW), *margins, *along]
        self.order.offer(orders, self.order.value)
        order = self.order.value
        if order == _MARGINS:
            self._draw_margins(frame)
            return
        self.residuals = replace(
            residuals_of(frame, self.state.selection),
            by_leaf=order == _BY_LEAF,
            scale=self._scales.of(columns[order], frame.run.problem.rows) if order in columns else None,
            hold=(frame.prepared.target, frame.run.loss.name, order),
        )
        self.card.title.setText(residuals_title(frame))
        picture = self.residuals.picture()
        if self.plot.picture is None or picture.hold != self.plot.picture.hold:
            # The axis starts from the first residuals, at whatever stage they are first seen.
            span = span_of(picture.y.span, first_span(frame), margin=0)
            self.plot.show_picture(replace(picture, y=replace(picture.y, span=span)))
        self.plot.show_picture(picture)
        self._draw_row(frame, self.residuals.selected)
        self.card.show_body(self._plots)

    def _draw_margins(self, frame: Frame) -> None:
        self.residuals = None
        self.card.title.setText("Margin losses")
        self.plot.show_picture(margin_losses_picture(frame, frame.index_of(self.state.selection.row)))
        self._draw_row(frame, None)
        self.card.show_body(self._plots)

    def _start_afresh(self) -> None:
        self._scales = Scales()
        self.order.setCurrentIndex(0)

    def _draw_row(self, frame: Frame, index: int | None) -> None:
        """Shown unasked for a selected row when g is not simply the residual."""
        quadratic = frame.run.loss.is_quadratic
        if quadratic != self._was_quadratic:
            self._was_quadratic = quadratic
            self.show_row.setChecked(not quadratic)
        self.show_row.setVisible(index is not None)
        self.row_plot.setVisible(index is not None and self.show_row.isChecked())
        if index is not None and self.show_row.isChecked():
            self.row_plot.show_picture(row_picture(frame, index))

    def _select(self, x: float, y: float) -> None:
        frame, shown = self.state.frame, self.residuals
        if frame is None or shown is None:
            return
        # The nearest point of each arrow, so that a click anywhere along it counts.
        along = np.clip(y, np.minimum(shown.before, 0), np.maximum(shown.before, 0))
        index = self.plot.nearest(Points(shown.places, along), x, y, within=18)
        if index is not None:
            self.state.select(row=frame.row_of(index))
        elif shown.grouped and frame.term:
            leaf = int(np.searchsorted(shown.leaf_edges[1:-1], x))
            self.state.select(node=frame.term.tree.leaf_nodes[leaf])
        else:
            self.state.select()
