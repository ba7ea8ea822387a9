"""The controls that give columns their roles."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QVBoxLayout

from gbgui.document.document import Document, Role
from gbgui.document.editing import change_role
from gbgui.document.edits import SetRoles
from gbgui.document.table import Column, Kind
from gbgui.document.usable import why_not_a_feature
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.settings.target import choose_target
from gbgui.ui.widgets.controls import Choice, Hint, button, label, row, tooltip

Index = QModelIndex | QPersistentModelIndex
_TIPS = {
    Role.TARGET: "y, the column to predict",
    Role.WEIGHT: "w, how much each row counts. A weight of 2 acts as a repeated row",
    Role.EXPOSURE: "How long or how much each row was at risk. The prediction is exposure × e^F",
}


def role_options(document: Document, role: Role) -> list[tuple[str, int | None]]:
    held, is_target = getattr(document.roles, role), role is Role.TARGET
    kinds = (Kind.NUMBER, Kind.CATEGORY) if is_target else (Kind.NUMBER,)
    options: list[tuple[str, int | None]] = [
        (column.name, column.id)
        for column in document.table.columns
        if column.id == held or (column.kind in kinds and column.id != document.roles.target)
    ]
    if held is None or not is_target:
        options.insert(0, ("Choose…" if is_target else "None", None))
    return options


class RoleChoice(Choice):
    """Picks the one column that is the target, the weight or the exposure."""

    def __init__(self, state: State, role: Role, widest: int = 190) -> None:
        super().__init__(role.capitalize(), widest=widest)
        self._state, self._role = state, role
        self.setObjectName(role.value)
        self.setToolTip(tooltip(_TIPS[role]))
        self.chosen.connect(self._assign)

    def display(self) -> None:
        document = self._state.document
        self.offer(role_options(document, self._role), getattr(document.roles, self._role))

    def _assign(self, column_id: int | None) -> None:
        document = self._state.document
        held = getattr(document.roles, self._role)
        if column_id is None and held is not None:
            usable = why_not_a_feature(document.table.column(held)) is None
            self._state.apply(change_role(document, [held], Role.FEATURE if usable else Role.IGNORED))
        elif column_id is None or column_id == held:
            return
        elif self._role is Role.TARGET and not document.model:
            # A check that is cancelled leaves the target as it was.
            self.display()
            choose_target(self, self._state, column_id)
        else:
            self._state.apply(change_role(document, [column_id], self._role))


class _FeatureList(QAbstractListModel):
    def __init__(self, picker: "FeaturePicker") -> None:
        super().__init__(picker)
        self._state = picker.state
        self.columns: list[Column] = []

    def show_columns(self, columns: list[Column]) -> None:
        if columns != self.columns:
            self.beginResetModel()
            self.columns = columns
            self.endResetModel()
        elif columns:
            self.dataChanged.emit(self.index(0), self.index(len(columns) - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column = self.columns[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole:
            is_feature = column.id in self._state.document.roles.features
            return Qt.CheckState.Checked if is_feature else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.DisplayRole:
            reason = why_not_a_feature(column)
            return f"{column.name}  ({reason})" if reason else column.name
        return tooltip(column.name) if role == Qt.ItemDataRole.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        wanted = Role.FEATURE if Qt.CheckState(value) is Qt.CheckState.Checked else Role.IGNORED
        self._state.apply(change_role(self._state.document, [self.columns[index.row()].id], wanted))
        return True


class FeaturePicker(View):
    """A list to tick. All and None act on the columns that the filter lets through."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.document_changed)
        self._count, self._columns = Hint(), _FeatureList(self)
        self.filter = QLineEdit(placeholderText="Filter by name", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the features by name")
        self.filter.textChanged.connect(self.refresh)
        self.all = button("All", "link", "Use every column listed")
        self.none = button("None", "link", "Use none of the columns listed")
        self.all.clicked.connect(self._use_all)
        self.none.clicked.connect(self._use_none)
        self.list = QListView(uniformItemSizes=True, spacing=2)
        self.list.setAccessibleName("Features")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._columns)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row(label("Features", "title"), self._count, 6, self.all, self.none, spacing=2))
        layout.addWidget(self.filter)
        layout.addWidget(self.list, 1)

    def redraw(self) -> None:
        roles, wanted = self.state.document.roles, self.filter.text().strip().casefold()
        taken = (roles.target, roles.weight, roles.exposure)
        free = [column for column in self.state.document.table.columns if column.id not in taken]
        free = [column for column in free if not roles.holds_out_by(column.id)]
        self._columns.show_columns([column for column in free if wanted in column.name.casefold()])
        self._count.set_text(f"{len(roles.features):,} of {len(free):,}")

    def _use_all(self) -> None:
        self._use({*self.state.document.roles.features} | {column.id for column in self._columns.columns})

    def _use_none(self) -> None:
        self._use({*self.state.document.roles.features} - {column.id for column in self._columns.columns})

    def _use(self, features: set[int]) -> None:
        roles = self.state.document.roles
        if features != set(roles.features):
            self.state.apply(SetRoles(replace(roles, features=tuple(sorted(features))), "change features"))
