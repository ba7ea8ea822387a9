"""The controls that hold out the rows with one value of a column."""

from dataclasses import replace
from typing import Protocol

from PySide6.QtWidgets import QWidget

from gbgui.document.classes import classes_of
from gbgui.document.document import Document, HeldOutWhere, with_holdout_where
from gbgui.document.edits import Edit, SetRoles
from gbgui.document.held_out import usual_value
from gbgui.document.usable import why_not_a_feature
from gbgui.ui.widgets.controls import Choice, label, row, tooltip

_MOST_VALUES = 500


class Editable(Protocol):
    """The state, or a dialog's draft."""

    @property
    def document(self) -> Document: ...

    def apply(self, edit: Edit) -> None: ...


class HoldoutWhere(QWidget):
    def __init__(self, state: Editable, widest: int = 90) -> None:
        super().__init__()
        self._state = state
        self.setAccessibleName("Hold out where")
        self.setToolTip(tooltip("Hold out the rows with one value of a column, which is then no feature"))
        self.column = Choice("Hold-out column", widest=widest)
        self.value = Choice("Hold-out value", widest=widest - 20)
        self._equals = label("=", "muted")
        self.column.chosen.connect(self._choose_column)
        self.value.chosen.connect(self._choose_value)
        layout = row(self.column, self._equals, self.value, spacing=4)
        layout.setStretchFactor(self.column, 1)
        self.setLayout(layout)

    def display(self) -> None:
        table, roles = self._state.document.table, self._state.document.roles
        where, taken = roles.holdout_where, (roles.target, roles.weight, roles.exposure)
        free = [(column.name, column.id) for column in table.columns if column.id not in taken]
        self.column.offer([("None", None), *free], where and where.column)
        self._equals.setVisible(where is not None)
        self.value.setVisible(where is not None)
        if where:
            values = dict.fromkeys(
                [*list(classes_of(table.column(where.column)))[:_MOST_VALUES], where.value]
            )
            self.value.offer([(value or "missing", value) for value in values], where.value)

    def _choose_column(self, column_id: int | None) -> None:
        table, roles = self._state.document.table, self._state.document.roles
        former = roles.holdout_where and table.column(roles.holdout_where.column)
        if column_id == (former and former.id):
            return
        if former:
            roles = roles.without(former.id)
            if why_not_a_feature(former) is None:
                roles = replace(roles, features=(*roles.features, former.id))
        if column_id is not None:
            roles = with_holdout_where(roles, HeldOutWhere(column_id, usual_value(table.column(column_id))))
        self._state.apply(SetRoles(roles, "change hold-out"))

    def _choose_value(self, value: str) -> None:
        roles = self._state.document.roles
        if (where := roles.holdout_where) and value != where.value:
            self._state.apply(
                SetRoles(with_holdout_where(roles, replace(where, value=value)), "change hold-out")
            )
