"""Why this split: every candidate of a node, as a plot or, when they are few, a table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QSizePolicy,
    QStackedLayout,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gbgui.core.fit.split_search import FeatureCandidates
from gbgui.ui.charts.splits.options import Options
from gbgui.ui.charts.splits.pictures import feature_picture, features_picture
from gbgui.ui.charts.splits.table import cells, headings
from gbgui.ui.plot.plot import Plot
from gbgui.ui.widgets.controls import Choice, Hint, Tabs, label, row, tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, scaled
from gbgui.ui.widgets.whole_numbers import WholeNumbers

_PLOT, _TABLE = range(2)
_FEW, _MOST_LISTED = 12, 100


class SplitFigure(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._options: Options | None = None
        self._tab_chosen = False
        self.features, self.tabs = Choice("Feature whose splits are shown", "quiet"), Tabs(["Plot", "Table"])
        self.region, self.summary = Hint(align=Qt.AlignmentFlag.AlignLeft), label(role="muted", wrap=True)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary.setContentsMargins(10, 2, 8, 0)
        self.plot, self.table = Plot("The candidate splits"), _table()
        self._stack = QStackedLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row(self.region, self.features, self.tabs, spacing=2, margins=(10, 0, 8, 0)))
        layout.addLayout(self._stack, 1)
        self._stack.addWidget(self.plot)
        self._stack.addWidget(self.table)
        layout.addWidget(self.summary)
        self.features.chosen.connect(self._draw)
        self.tabs.switched.connect(self._choose_tab)
        self.plot.clicked.connect(self._open_band)

    def show_splits(self, options: Options, region: str) -> None:
        """`region` is the rule of their node."""
        self._options, columns = options, options.columns
        _name_columns(self.table, headings(options))
        self.region.set_text(f"Splitting {region}")
        each = [(columns[each.feature].name, each.feature) for each in options.ranked]
        self.features.offer([("All features", None), *each], self.features.value)
        self.features.setVisible(len(each) > 1)
        self.tabs.setVisible(bool(each))
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        options = self._options
        if options is None:
            return
        if not options.ranked:
            self.table.clear()
            self._stack.setCurrentIndex(_TABLE)
            self.summary.setText(options.summary)
            return
        only = options.ranked[0] if len(options.ranked) == 1 else None
        only = only if self.features.value is None else options.found[self.features.value]
        if not self._tab_chosen:
            self.tabs.buttons[_TABLE if options.count(only) <= _FEW else _PLOT].setChecked(True)
        self._stack.setCurrentIndex(self.tabs.index)
        bands, cut = max(self.width() // scaled(72), 2), ""
        crowded = self.tabs.index == _PLOT and len(options.ranked) > bands
        self.features.setItemText(0, f"Best {bands} features" if crowded else "All features")
        self.features.updateGeometry()
        if self.tabs.index == _TABLE:
            self._fill_table(options, only)
            cut = f" The best {_MOST_LISTED} are listed." if options.count(only) > _MOST_LISTED else ""
        elif only:
            self.plot.show_picture(feature_picture(options, only))
        else:
            self.plot.show_picture(features_picture(options, bands))
        self.summary.setText(options.summary + cut)

    def _fill_table(self, options: Options, only: FeatureCandidates | None) -> None:
        self.table.clear()
        for option in options.listed(only, _MOST_LISTED):
            item = QTreeWidgetItem(self.table)
            for column, (text, tip) in enumerate(cells(options, option)):
                item.setText(column, text)
                item.setToolTip(column, tip and tooltip(tip))
                item.setTextAlignment(column, _alignment(column))
                if option.verdict:
                    item.setForeground(column, colour(Ink.ACCENT))
                    item.setFont(column, font(bold=option.verdict == "chosen"))

    def _choose_tab(self) -> None:
        self._tab_chosen = True
        self._draw()

    def _open_band(self, x: float) -> None:
        """A click on a feature shows it alone, and another goes back."""
        ranked = self._options.ranked if self._options else []
        inside = self.features.value is None and 0 <= round(x) < len(ranked)
        self.features.setCurrentIndex(round(x) + 1 if inside else 0)
        self._choose_tab()


def _table() -> QTreeWidget:
    table = QTreeWidget()
    table.setRootIsDecorated(False)
    table.setAccessibleName("Candidate splits")
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.setItemDelegate(WholeNumbers(table))
    table.setViewportMargins(6, 0, 4, 0)
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table


def _name_columns(table: QTreeWidget, meanings: dict[str, str]) -> None:
    table.setColumnCount(len(meanings))
    table.setHeaderLabels(list(meanings))
    for column, meaning in enumerate(meanings.values()):
        table.headerItem().setToolTip(column, tooltip(meaning))
        table.headerItem().setTextAlignment(column, _alignment(column))


def _alignment(column: int) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (
        Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
    )
