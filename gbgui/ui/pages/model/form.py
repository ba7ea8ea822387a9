"""The form for a new row: a field for each feature, and one for the exposure."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from gbgui.document.fitting import Prepared
from gbgui.document.table import Column, Kind
from gbgui.lessons.model.new_row import NewRow
from gbgui.ui.widgets.controls import Hint, button, label, row, set_role
from gbgui.ui.widgets.scrolling import scrolling
from gbgui.ui.widgets.theme import Ink
from gbgui.ui.widgets.whole_numbers import WholeNumberEdit

# Fields are slow to build in thousands, so beyond this many they are found by name.
MOST_FIELDS = 40


class RowForm(QWidget):
    changed = Signal(NewRow)

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[int, QLineEdit] = {}
        self._row = NewRow()
        self._built: object = None
        self._exposure: Column | None = None
        self._columns: tuple[Column, ...] = ()
        self.start = QSpinBox()
        self.start.setSpecialValueText("none")
        self.start.setKeyboardTracking(False)
        self.start.setAccessibleName("Start from table row")
        self.clear = button("Clear", "link", "Blank every field. A blank is a missing value.")
        self.search = QLineEdit(placeholderText="Find a feature", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a feature")
        self._scroll = scrolling(QWidget())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row(label("From row", "muted"), self.start, None, self.clear))
        layout.addWidget(self.search)
        layout.addWidget(self._scroll, 1)
        self.start.valueChanged.connect(self._restart)
        self.clear.clicked.connect(self._blank)
        self.search.textChanged.connect(self._show_fields)

    def show_row(self, prepared: Prepared, new_row: NewRow) -> None:
        self._row, self._exposure = new_row, prepared.exposure
        self._columns = (*([prepared.exposure] if prepared.exposure else []), *prepared.columns)
        self.start.setMaximum(len(prepared.target.values))
        self.start.setValue(_number(new_row))
        self.search.setVisible(len(self._columns) > MOST_FIELDS)
        self._show_fields()

    def let_go(self) -> None:
        self._columns, self._exposure, self._built, self.fields = (), None, None, {}
        self._scroll.setWidget(QWidget())

    def mark_error(self, column_id: int | None) -> None:
        for each, field in self.fields.items():
            set_role(field, "error" if each == column_id else "")

    def _show_fields(self) -> None:
        wanted = "" if self.search.isHidden() else self.search.text().strip().casefold()
        shown = [column for column in self._columns if wanted in column.name.casefold()][:MOST_FIELDS]
        # Rebuilt only when they must be, so that a refit leaves the cursor where it was.
        built = [(each.id, each.name, each.kind, each.levels, each is self._exposure) for each in shown]
        if built != self._built:
            self._built = built
            self._build(shown)
        for column in shown:
            field, text = self.fields[column.id], self._row.text(column)
            if field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)

    def _build(self, columns: Sequence[Column]) -> None:
        sheet, self.fields = QWidget(), {}
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 2, 0)
        grid.setVerticalSpacing(4)
        editors = [self._editor(column) for column in columns]
        for place, (column, editor) in enumerate(zip(columns, editors, strict=True)):
            name = Hint(align=Qt.AlignmentFlag.AlignLeft)
            unsaid = column is self._exposure and "exposure" not in column.name.lower()
            name.set_text(column.name + " (exposure)" * unsaid, Ink.TEXT)
            editor.setAccessibleName(column.name)
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(name, place, 0)
            grid.addWidget(editor, place, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(len(columns), 1)
        self._scroll.setWidget(sheet)
        sheet.setAutoFillBackground(False)
        for first, second in zip((self.search, *editors), editors, strict=False):
            self.setTabOrder(first, second)

    def _editor(self, column: Column) -> QWidget:
        field = self.fields[column.id] = WholeNumberEdit(placeholderText="missing")
        field.textChanged.connect(partial(self._type, column.id))
        if column.kind is not Kind.CATEGORY:
            return field
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setModel(QStringListModel(sorted(column.levels, key=str.casefold), box))
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setCurrentIndex(-1)
        box.setLineEdit(field)
        box.setStyleSheet("QComboBox { padding: 4px 2px 4px 6px; } QLineEdit { padding: 0; border: none; }")
        if completer := box.completer():
            # Offered and never imposed: a level that the model has not seen is a fair thing to try.
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
        return box

    def _type(self, column_id: int, text: str) -> None:
        column = next(column for column in self._columns if column.id == column_id)
        if text != self._row.text(column):
            self.changed.emit(self._row.with_text(column, text))

    def _restart(self, number: int) -> None:
        if number != _number(self._row):
            self.changed.emit(NewRow(number - 1 if number else None))

    def _blank(self) -> None:
        self.changed.emit(NewRow(None))


def _number(new_row: NewRow) -> int:
    return 0 if new_row.start is None else new_row.start + 1
