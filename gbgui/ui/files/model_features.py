"""A trained model's features beside their columns, and the controls that correct the selected one."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeView, QWidget

from gbgui.document.model_edits import match_text
from gbgui.document.model_matching import Answers, Order, label_order
from gbgui.document.table import Kind
from gbgui.document.trained_model import GAP, Source
from gbgui.text.labels import joined_labels, shortened, split_labels
from gbgui.text.phrases import listed
from gbgui.ui.files.model_check import Check
from gbgui.ui.widgets.controls import Choice, row, stacked, tooltip
from gbgui.ui.widgets.theme import Ink, colour

Index = QModelIndex | QPersistentModelIndex
_HEADINGS = "The model's feature", "Column", "Read as"
_MOST_LABELS = 500
_ORDERS = {
    Order.SORTED: "Sorted",
    Order.REVERSED: "Reversed",
    Order.APPEARANCE: "As they first appear",
    Order.FREQUENCY: "Commonest first",
}


class _Features(QAbstractTableModel):
    """Those that some tree splits. `places` are among all of the model's."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.check: Check | None = None
        self.places: list[int] = []
        self.doubted: set[int] = set()

    def show_check(self, check: Check) -> None:
        self.beginResetModel()
        self.check, self.places = check, sorted(check.request.trained.used)
        self.doubted = {*check.unmatched, *(check.question.features if check.question else ())}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.places)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return _HEADINGS[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        place, check = self.places[index.row()], self.check
        if role == Qt.ItemDataRole.ForegroundRole and place in self.doubted:
            return colour(Ink.ERROR)
        if check is None or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        source, name = check.sources[place], check.request.trained.features[place].name
        column = check.table.column(source.column).name if source else "none"
        text = (name, column + " ?" * (place in self.doubted), _reading(source))[index.column()]
        return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)


def _reading(source: Source | None) -> str:
    if source is None:
        return ""
    if source.level is not None:
        return "1 where it is " + ("missing" if source.level == GAP else shortened(source.level))
    return "a number" if source.order is None else "labels: " + listed([*map(shortened, source.order)], 20)


class FeatureMatches(QWidget):
    answered = Signal(Answers)

    def __init__(self) -> None:
        super().__init__()
        self._features, self.list = _Features(self), QTreeView(rootIsDecorated=False, uniformRowHeights=True)
        self.list.setAccessibleName("The model's features")
        self.list.setModel(self._features)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.list.selectionModel().currentRowChanged.connect(self._show_selected)
        self.column, self.level = Choice("Its column"), Choice("What it reads in the column")
        self.labels, self.order = QLineEdit(), Choice("A usual order")
        self.labels.setAccessibleName("Labels, in the model's order")
        self.labels.setToolTip(tooltip("All the labels that it had in training, in the order of their codes"))
        self.column.chosen.connect(self._choose_column)
        self.level.chosen.connect(self._choose_level)
        self.order.chosen.connect(self._choose_order)
        self.labels.editingFinished.connect(self._type_labels)
        controls = row(self.column, self.level, self.labels, self.order)
        controls.setStretchFactor(self.labels, 1000)
        controls.addStretch(1)
        self.setLayout(stacked(self.list, controls, growing=self.list))

    def show_check(self, check: Check) -> None:
        """The selection stays on a feature in doubt, and otherwise moves to the first that is."""
        features, line = self._features, max(self.list.currentIndex().row(), 0)
        features.show_check(check)
        if features.places:
            if features.doubted and features.places[line] not in features.doubted:
                line = features.places.index(min(features.doubted))
            self.list.setCurrentIndex(features.index(line, 0))

    @property
    def _selected(self) -> tuple[Check, int, Source | None]:
        check, place = self._features.check, self._features.places[self.list.currentIndex().row()]
        assert check is not None
        return check, place, check.sources[place]

    def _show_selected(self) -> None:
        check, place, source = self._selected
        target = check.request.document.roles.target
        columns = [(shortened(each.name, 80), each.id) for each in check.table.columns if each.id != target]
        self.column.offer(columns if source else [("Choose…", None), *columns], source and source.column)
        column = source and check.table.column(source.column)
        is_category = check.request.trained.features[place].is_category
        self.level.setVisible(bool(column and column.kind is Kind.CATEGORY and not is_category))
        if source and column:
            levels = dict.fromkeys([*column.levels[:_MOST_LABELS], GAP, source.level or GAP])
            one_hot = [(_reading(Source(column.id, level)), level) for level in levels]
            self.level.offer([("labels, by their codes", None), *one_hot], source.level)
        order = source and source.order
        for control in (self.labels, self.order):
            control.setVisible(order is not None)
        self.labels.setText(joined_labels(order or ()))
        self.labels.setCursorPosition(0)
        self.order.offer([("Reorder…", None), *((title, way) for way, title in _ORDERS.items())], None)

    def _choose_column(self, column_id: int | None) -> None:
        if column_id is not None:
            self._match(Source(column_id))

    def _choose_level(self, level: str | None) -> None:
        self._match(Source(self.column.value, level))

    def _match(self, source: Source) -> None:
        check, place, _ = self._selected
        answers, name = check.request.answers, check.request.trained.features[place].name
        self.answered.emit(replace(answers, match={**answers.match, name: match_text(source, check.table)}))

    def _choose_order(self, way: Order | None) -> None:
        if way:
            self._put_in_order(
                label_order(self._selected[0].table.column(self.column.value), Order(way)) or ()
            )

    def _type_labels(self) -> None:
        if self.labels.isModified():
            self.labels.setModified(False)
            self._put_in_order(split_labels(self.labels.text()))

    def _put_in_order(self, labels: tuple[str, ...]) -> None:
        check = self._selected[0]
        answers, name = check.request.answers, check.table.column(self.column.value).name
        self.answered.emit(replace(answers, levels={**answers.levels, name: labels}))
