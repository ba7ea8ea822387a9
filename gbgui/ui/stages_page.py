"""The Stages page: its panels, and where they stand."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gbgui.ui.panels.base import Panel
from gbgui.ui.panels.data import DataPanel
from gbgui.ui.panels.fit import FitPanel
from gbgui.ui.panels.line_search import LineSearchPanel
from gbgui.ui.panels.loss import LossPanel
from gbgui.ui.panels.residuals import ResidualsPanel
from gbgui.ui.panels.tree import TreePanel
from gbgui.ui.panels.working import WorkingPanel
from gbgui.ui.state import State
from gbgui.ui.widgets import row, split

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
