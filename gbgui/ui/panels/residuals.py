"""Phase 1: the residuals, or whatever the loss's negative gradient is."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from gbgui.document.position import Phase
from gbgui.ui.figures.feature_scale import Scales
from gbgui.ui.figures.plot import Plot
from gbgui.ui.figures.residuals import Residuals
from gbgui.ui.figures.row_loss import row_loss_picture
from gbgui.ui.frame import Frame
from gbgui.ui.panels.base import Panel
from gbgui.ui.state import State
from gbgui.ui.widgets import Choice, button

_BY_LEAF, _BY_ROW = "leaf", "row"


class ResidualsPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Residual vectors", Phase.GRADIENT)
        self.residuals: Residuals | None = None
        self._scales = Scales()
        self.plot, self.row_plot = Plot("Residual vectors", zoomable=True), Plot("The selected row's loss")
        self.plot.clicked.connect(self._select)
        self.order = Choice("Order of the residuals", "quiet", widest=150)
        self.order.chosen.connect(self.refresh)
        self.show_row = button("ℓ", "quiet", "Show the selected row on its own loss ℓ, with the tangent")
        self.show_row.setAccessibleName("Show the selected row's loss")
        self.show_row.setCheckable(True)
        self.show_row.clicked.connect(self.refresh)
        self._plots = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self._plots.addWidget(self.plot)
        self._plots.addWidget(self.row_plot)
        self._plots.setSizes([3000, 2000])
        self._was_quadratic = True
        self.card.add_controls(self.show_row, self.order)
        self.card.add_bodies(self._plots)

    def draw(self, frame: Frame) -> None:
        run, vectors, stage, selection = frame.run, frame.vectors, frame.stage, self.state.selection
        columns = {column.id: column for column in frame.prepared.columns}
        along = [(f"along {column.name}", column.id) for column in columns.values()]
        self.order.offer([("grouped by leaf", _BY_LEAF), ("by row", _BY_ROW), *along], self.order.value)
        order, tree = self.order.value, stage if frame.reached(Phase.TREE) else None
        quadratic, every_row = run.loss.is_quadratic, vectors.drawn is None
        self.residuals = Residuals(
            vectors.g,
            tree.h if tree else None,
            vectors.leaf if tree else None,
            frame.gradient_after if frame.reached(Phase.UPDATE) else None,
            run.problem.rows,
            by_leaf=order == _BY_LEAF,
            leaf_rows=tree.tree.leaf_rows if tree and every_row else None,
            scale=self._scales.of(columns[order], run.problem.rows) if order in columns else None,
            standing=frame.standing,
            names=_names(frame),
            selected=frame.index_of(selection.row),
            lit_leaves=frame.lit_leaves(selection),
            caption="" if quadratic else _difference(frame),
            hold=(self.state.history, frame.prepared.target.id, run.loss.name, order),
        )
        self.card.title.setText("Residual vectors" if quadratic else "Pseudo-residuals")
        self.plot.show_picture(self.residuals.picture())
        self._draw_row(frame, self.residuals.selected)
        self.card.show_body(self._plots)

    def _draw_row(self, frame: Frame, index: int | None) -> None:
        """Shown unasked for a selected row when g is not simply the residual."""
        loss, problem = frame.run.loss, frame.run.problem
        if loss.is_quadratic != self._was_quadratic:
            self._was_quadratic = loss.is_quadratic
            self.show_row.setChecked(not loss.is_quadratic)
        self.show_row.setVisible(index is not None)
        self.row_plot.setVisible(index is not None and self.show_row.isChecked())
        if index is not None and self.show_row.isChecked():
            offset = 0.0 if problem.offset is None else float(problem.offset[index])
            y, F = float(problem.y[index]), float(frame.vectors.before[index])
            spread = float(np.ptp(problem.y[:1000]))
            self.row_plot.show_picture(row_loss_picture(loss, y, F, offset, spread, frame.row_of(index)))

    def _select(self, x: float, y: float) -> None:
        frame, shown = self.state.frame, self.residuals
        if frame is None or shown is None:
            return
        # The nearest point of each arrow, so that a click anywhere along it counts.
        along = np.clip(y, np.minimum(shown.before, 0), np.maximum(shown.before, 0))
        index = self.plot.nearest(shown.places, along, x, y, within=18)
        if index is not None:
            self.state.select(row=frame.row_of(index))
        elif shown.grouped and frame.stage:
            leaf = int(np.searchsorted(shown.leaf_edges[1:-1], x))
            self.state.select(node=frame.stage.tree.leaf_nodes[leaf])
        else:
            self.state.select()


def _names(frame: Frame) -> tuple[str, str, str]:
    stage, quadratic = frame.stage, frame.run.loss.is_quadratic
    h = "h, as changed" if stage and stage.edited else "h, the leaf mean"
    if stage is None:
        return "r = y − F₀" if quadratic else "g at F₀", h, ""
    if not frame.position.finished:
        return "r = y − F" if quadratic else "g", h, ""
    return ("r before", h, f"r − {frame.update_name} after") if quadratic else ("g before", h, "g after")


def _difference(frame: Frame) -> str:
    return f"The tree is fitted to g = {frame.run.loss.gradient_text}, not to y − F."
