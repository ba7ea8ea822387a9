"""A tree as an outline: each region's merged rule, its rows and its values."""

from collections.abc import Callable, Sequence
from typing import cast

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from gbgui.core.arrays import Floats
from gbgui.core.fit.recipe import Penalties
from gbgui.core.fit.second_order import PrunedSplit, node_sums, pruned_splits
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.model.tree import Tree
from gbgui.document.position import Phase
from gbgui.document.rules import rule_text
from gbgui.document.table import Column
from gbgui.text.digits import leaf_name, show_number
from gbgui.ui.charts.tree.boxes import leaf_values, unfolded_splits
from gbgui.ui.charts.tree.sums import pruned_text
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.symbols import SYMBOLS
from gbgui.ui.widgets.theme import Ink, colour, font, look, scaled
from gbgui.ui.widgets.whole_numbers import WholeNumbers

_NODE, _DEPTH = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_MOST_INDENT, _ROOM_FOR_ALL, _ROOM_FOR_SUMS = 48, 460, 640
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Wrapping(QStyledItemDelegate):
    """A tree view wraps a long rule only if it is told how tall that makes the row."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        outline = cast(QTreeWidget, self.parent())
        spanned = outline.isFirstColumnSpanned(index.row(), index.parent())
        width = outline.viewport().width() if spanned else outline.columnWidth(0)
        room = width - outline.indentation() * (index.data(_DEPTH) + 1) - 8
        rect = outline.fontMetrics().boundingRect(
            0, 0, max(room, 40), 0, Qt.TextFlag.TextWordWrap, index.data()
        )
        return QSize(room, rect.height() + 4)


def _add_pruned(
    leaf: QTreeWidgetItem, splits: Sequence[PrunedSplit], columns: Sequence[Column], penalties: Penalties
) -> None:
    above = {-1: leaf}
    for each in splits:
        item = above[each.depth] = QTreeWidgetItem(
            above[each.depth - 1], [pruned_text(each, columns, penalties)]
        )
        item.setData(0, _NODE, leaf.data(0, _NODE))
        item.setData(0, _DEPTH, leaf.data(0, _DEPTH) + each.depth + 1)
        item.setForeground(0, colour(Ink.MUTED))
        item.setFirstColumnSpanned(True)


class TreeOutline(QTreeWidget):
    node_clicked = Signal(object)
    node_double_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.items: dict[int, QTreeWidgetItem] = {}
        self._tree: Tree | None = None
        self._add: Callable[[int], None] = lambda _: None
        self._shown: object = None
        self._lit: int | None = None
        self._headings: list[str] = []
        self.setAccessibleName("Tree outline")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(WholeNumbers(self))
        self.setWordWrap(True)
        self.setItemDelegateForColumn(0, _Wrapping(self))
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setExpandsOnDoubleClick(False)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(30)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().sectionResized.connect(self.scheduleDelayedItemsLayout)
        self.itemSelectionChanged.connect(self._announce_click)
        self.itemExpanded.connect(self._add_children)
        self.itemActivated.connect(self._announce_double_click)

    def show_tree(
        self,
        term: FittedTerm,
        columns: Sequence[Column],
        rule: StepRule,
        phase: Phase,
        lit: int | None,
        penalties: Penalties | None = None,
        folds: bool = False,
    ) -> None:
        """One that `folds` opens only what a diagram would show, and what the user asks for."""
        self._lit = lit
        if (term, phase, look.dark, look.scale) != self._shown:
            self._shown, self.items = (term, phase, look.dark, look.scale), {}
            self.clearSelection()
            self.clear()
            self._fill(term, columns, leaf_values(term, rule, phase), penalties, folds)
        for node in sorted(unfolded_splits(term.tree, lit or 0)) if folds else ():
            self._add_children(self.items[node])
            self.items[node].setExpanded(True)
        if lit is None:
            self.clearSelection()
        else:
            self.setCurrentItem(self.items[lit])

    def _fill(
        self,
        term: FittedTerm,
        columns: Sequence[Column],
        values: dict[str, Floats | None],
        penalties: Penalties | None,
        folds: bool,
    ) -> None:
        due = {name: each for name, each in values.items() if each is not None}
        sums = node_sums(term.tree, penalties.l2)._asdict() if penalties else {}
        self._headings = ["region", "leaf", "rows", *sums, *due]
        self.setColumnCount(len(self._headings))
        self.setHeaderLabels(self._headings)
        for name in sums:
            self.headerItem().setToolTip(self._headings.index(name), tooltip(SYMBOLS[name]))
        for column in range(1, self.columnCount()):
            self.headerItem().setTextAlignment(column, _RIGHT)

        def add(index: int) -> None:
            node = term.tree.nodes[index]
            texts = [rule_text(term.tree, index, columns), "", f"{node.rows:,}"]
            texts += [show_number(each[index]) for each in sums.values()]
            if node.leaf is not None:
                texts[1] = leaf_name(node.leaf)
                texts += [show_number(each[node.leaf]) for each in due.values()]
                texts[self._headings.index("h")] += " (yours)" * (node.leaf in term.edited)
            item = self.items[index] = QTreeWidgetItem(
                self.invisibleRootItem() if node.parent is None else self.items[node.parent], texts
            )
            item.setData(0, _NODE, index)
            item.setData(0, _DEPTH, node.depth)
            item.setToolTip(0, tooltip(rule_text(term.tree, index, columns, most_levels=40)))
            for column in range(1, len(self._headings)):
                item.setTextAlignment(column, _RIGHT)
            if node.leaf is None:
                item.setForeground(0, colour(Ink.MUTED))
                item.setForeground(2, colour(Ink.MUTED))
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            else:
                item.setForeground(1, colour(node.leaf))
                item.setFont(1, font(bold=True))
            if penalties:
                _add_pruned(item, pruned_splits(term.tree, index), columns, penalties)

        self._add, self._tree = add, term.tree
        self.setIndentation(max(min(10, _MOST_INDENT // (term.tree.depth + 1)), 7 * folds))
        add(0)
        if not folds:
            for node in term.tree.nodes[1:]:
                add(node.index)
            self.expandAll()
        self._make_room_for_rules()

    def _add_children(self, item: QTreeWidgetItem) -> None:
        """A folded branch has no lines until it is opened."""
        split = self._tree and self._tree.nodes[item.data(0, _NODE)].split
        if split and split.left not in self.items:
            self._add(split.left)
            self._add(split.right)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room_for_rules()

    def _make_room_for_rules(self) -> None:
        """h gives way to the leaves' own steps, which take its place. Beside G, H and S, more does."""
        spare = ("h", "rows", "νγⱼ") if "G" in self._headings else ("h",) * ("γⱼ" in self._headings)
        narrow = self.width() < scaled(_ROOM_FOR_SUMS if "G" in self._headings else _ROOM_FOR_ALL)
        for column, name in enumerate(self._headings):
            self.setColumnHidden(column, narrow and name in spare)

    def _announce_click(self) -> None:
        chosen = self.selectedItems()
        if self.items and chosen and chosen[0].data(0, _NODE) != self._lit:
            self.node_clicked.emit(chosen[0].data(0, _NODE))

    def _announce_double_click(self, item: QTreeWidgetItem) -> None:
        self.node_double_clicked.emit(item.data(0, _NODE))
