"""The user's own columns."""

import re
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from gbgui.document.document import Role
from gbgui.document.held_out import condition_text
from gbgui.document.table import Column, Kind
from gbgui.document.usable import why_not_a_feature
from gbgui.document.values import cell_text, value_text
from gbgui.ui.sheet.model import ColumnHeading, Index, SheetModel, padded_width
from gbgui.ui.sheet.rows import SheetRow, SheetRows
from gbgui.ui.widgets.theme import Ink, Paint, look, scaled

KIND_TITLES = {Kind.NUMBER: "Numbers", Kind.CATEGORY: "Categories", Kind.DATE: "Dates"}
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_NARROWEST, _ROOM_TO_TYPE, _WIDEST = 34, 76, 140
_LONG_DECIMALS = re.compile(r"(\.\d{4})\d{2,}$")
_CELLS_MEASURED, _ROWS_SEARCHED = 2_000, 100_000
_ROLE_TIPS = {
    Role.TARGET: "The target y, which the model predicts.",
    Role.FEATURE: "A feature, on which trees may split.",
    Role.WEIGHT: "The weight w: how much each row counts.",
    Role.EXPOSURE: "The exposure. Under a log link, the prediction is exposure × e^F.",
    Role.IGNORED: "Not a feature.",
}
_REASON_TIPS = {
    "identifier": "It seems to name the rows, so a tree could only memorise it.",
    "constant": "Every row has the same value, so there is nothing to split.",
    "empty": "It has no values.",
}


class DataModel(SheetModel):
    typed = Signal(int, int, str)
    """The row, the place and what was entered."""

    def __init__(self, rows: SheetRows, parent: QObject) -> None:
        super().__init__(rows, parent)
        self._widths: WeakKeyDictionary[Column, float] = WeakKeyDictionary()
        self._roles: list[Role] = []

    def refresh(self) -> None:
        document = self.rows.document
        features = set(document.roles.features)
        self._roles = [
            Role.FEATURE if column.id in features else document.roles.of(column.id)
            for column in document.table.columns
        ]
        if document.model:  # It reads its own columns, whatever has become of their roles.
            read, plain = set(document.model.columns), (Role.FEATURE, Role.IGNORED)
            self._roles = [
                role if role not in plain else Role.FEATURE if column.id in read else Role.IGNORED
                for column, role in zip(document.table.columns, self._roles, strict=True)
            ]
        self.announce(len(self._roles))

    def column(self, place: int) -> Column:
        return self.rows.document.table.columns[place]

    def heading(self, place: int) -> ColumnHeading:
        column, role = self.column(place), self._roles[place]
        tip = f"{column.name}\n{KIND_TITLES[column.kind]}. {_ROLE_TIPS[role]}"
        if (where := self.rows.document.roles.holdout_where) and where.column == column.id:
            tip = f"{column.name}\nRows with {condition_text(column, where.value)} are held out."
            return ColumnHeading(column.name, tip, note="hold-out")
        if role is Role.IGNORED:
            reason = why_not_a_feature(column) or ""
            return ColumnHeading(
                column.name, f"{tip} {_REASON_TIPS.get(reason, '')}", note=reason or "ignored"
            )
        if role is Role.EXPOSURE and self.rows.document.exposure_in_use is None:
            return ColumnHeading(column.name, f"{tip} This loss has no log link.", note="unused exposure")
        note = role.value if role in (Role.WEIGHT, Role.EXPOSURE) else ""
        return ColumnHeading(column.name, tip, Ink.ACCENT if role is Role.TARGET else Ink.MUTED, note)

    def cell(self, place: int, line: SheetRow) -> tuple[str, Paint]:
        ink = Ink.FAINT if line.excluded else Ink.MUTED if self._roles[place] is Role.IGNORED else Ink.TEXT
        return self.full_text(place, line), ink

    def full_text(self, place: int, line: SheetRow) -> str:
        return cell_text(self.column(place), line.row)

    def width(self, place: int) -> int:
        """Enough for the heading, for rows sampled from top to bottom, and for the extremes."""
        column = self.column(place)
        if column not in self._widths:
            count = min(len(column.values), 100, max(2, _CELLS_MEASURED // self.columnCount()))
            sample = np.linspace(0, len(column.values) - 1, count).astype(int).tolist()
            texts = [cell_text(column, row) for row in sample]
            if column.kind is Kind.NUMBER:
                first = column.values[:_ROWS_SEARCHED]
                texts += [value_text(column, end.reduce(first, initial=np.nan)) for end in (np.fmin, np.fmax)]
                texts = [_LONG_DECIMALS.sub(r"\1", text) for text in texts]
            needed = max(padded_width(*texts), padded_width(column.name, bold=True)) / look.scale
            self._widths[column] = min(max(needed, _NARROWEST if any(texts) else _ROOM_TO_TYPE), _WIDEST)
        width = scaled(self._widths[column])
        return (
            width
            if self._roles[place] is Role.FEATURE
            else max(width, min(self.heading(place).width, scaled(_WIDEST)))
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        line, before = self.rows[index.row()], self.rows.document
        old = self.full_text(index.column(), line)
        self.filled_a_gap = bool(value) and not old
        if is_new := str(value) != old:
            self.typed.emit(line.row, index.column(), str(value))
        self.refused_last_entry = is_new and self.rows.document is before
        return not self.refused_last_entry
