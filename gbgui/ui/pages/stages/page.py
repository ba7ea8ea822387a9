"""The Stages page: its panels, and where they stand."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.pages.stages.panels.data_panel import DataPanel
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.pages.stages.panels.working_panel import WorkingPanel
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import row, split

Rows = tuple[tuple[int, tuple[Callable[[State], Panel], ...]], ...]
# Columns of rows of panels, each column and row with its share of the room.
PANELS: tuple[tuple[int, Rows], ...] = (
    (34, ((58, (DataPanel,)), (42, (LossPanel,)))),
    (66, ((39, (ResidualsPanel, TreePanel)), (39, (LineSearchPanel, FitPanel)), (22, (WorkingPanel,)))),
)
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class StagesPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        columns = []
        for x, (width, rows) in enumerate(PANELS):
            strips = [
                (height, split(f"row {x}.{y}", _ACROSS, [(1, panel(state)) for panel in panels]))
                for y, (height, panels) in enumerate(rows)
            ]
            columns.append((width, split(f"column {x}", _DOWN, strips)))
        self.setLayout(row(split("stages", _ACROSS, columns), margins=(8, 8, 8, 0)))
