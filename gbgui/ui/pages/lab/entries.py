"""Where r, h and ν are typed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from gbgui.document.document import Lab
from gbgui.lessons.lab import (
    LabCase,
    LabError,
    read_nu,
    with_leaves,
    with_row_added,
    with_row_removed,
    with_typed_h,
)
from gbgui.lessons.typed import MOST_ENTRIES, vector_text
from gbgui.text.digits import show_number
from gbgui.ui.widgets.controls import Tabs, button, label, row, set_role, tooltip
from gbgui.ui.widgets.symbols import defined
from gbgui.ui.widgets.whole_numbers import WholeNumberEdit

NU_NOTCHES = 100
_FIELDS = {
    "r": ("Residuals r", defined("r")),
    "leaves": ("Leaf of each row", "A name or number for each row. Rows with the same one share a leaf."),
    "h": ("Direction h", "The direction to search along: one entry for each row."),
    "nu": ("Shrinkage ν", defined("ν")),
}
_ADVICE = "Type or paste numbers, such as 3, −1.5, 2/3."


class Entries(QWidget):
    changed = Signal(Lab, object)
    """The new entries, and a key that is the same throughout one gesture, or else None."""

    def __init__(self) -> None:
        super().__init__()
        self._lab = Lab()
        self._case: LabCase | None = None
        self._gesture = object()
        self.boxes = {field: WholeNumberEdit() for field in _FIELDS}
        self._names: dict[str, QLabel] = {}
        for field, (name, tip) in _FIELDS.items():
            self._names[field] = label(name, "muted")
            self.boxes[field].setAccessibleName(name)
            self.boxes[field].setObjectName(f"lab_{field}")
            self.boxes[field].editingFinished.connect(self._end_gesture)
            for widget in (self._names[field], self.boxes[field]):
                widget.setToolTip(tooltip(tip))
            if field != "nu":
                self.boxes[field].textEdited.connect(partial(self._type, field))
        self.boxes["nu"].editingFinished.connect(self._type_nu)
        self.boxes["nu"].setMaximumWidth(64)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, NU_NOTCHES)
        self.slider.setAccessibleName("Shrinkage ν")
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._end_gesture)
        self.source = Tabs(["Type h", "Leaf means"], "tab")
        self.source.switched.connect(self._switch_source)
        self.add_row, self.remove_row = button("Add a row", "quiet"), button("Remove the last", "quiet")
        self.add_row.clicked.connect(partial(self._edit, with_row_added))
        self.remove_row.clicked.connect(partial(self._edit, with_row_removed))
        self.problem = label(_ADVICE, "muted", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._arrange()

    def show_lab(self, lab: Lab, reading: LabCase | LabError) -> None:
        self._lab, self._case = lab, reading if isinstance(reading, LabCase) else None
        by_leaf, case = bool(lab.leaves), self._case
        texts = {"r": lab.r, "leaves": lab.leaves, "h": lab.h, "nu": show_number(lab.nu, 10)}
        if by_leaf:
            texts["h"] = vector_text(case.h) if case else self.boxes["h"].text()
        for field, text in texts.items():
            box = self.boxes[field]
            if box.text().strip() != text.strip():
                box.setText(text)
                box.setCursorPosition(0)
        self.boxes["h"].setReadOnly(by_leaf)
        self._names["h"].setText("Means h" if by_leaf else _FIELDS["h"][0])
        self.boxes["leaves"].setVisible(by_leaf)
        self._names["leaves"].setVisible(by_leaf)
        self.source.buttons[by_leaf].setChecked(True)
        self.slider.setValue(self._notch)
        self.add_row.setEnabled(case is not None and len(case.r) < MOST_ENTRIES)
        self.remove_row.setEnabled(case is not None and len(case.r) > 1)
        self._show_problem(reading if isinstance(reading, LabError) else None)

    @property
    def _notch(self) -> int:
        return min(max(round(self._lab.nu * NU_NOTCHES), 1), NU_NOTCHES)

    def _arrange(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(11, 0, 11, 4)
        grid.setVerticalSpacing(6)
        grid.addLayout(row(self.source, None, self.add_row, self.remove_row, spacing=0), 0, 0, 1, 2)
        for line, field in enumerate(_FIELDS, start=1):
            grid.addWidget(self._names[field], line, 0)
            grid.addLayout(row(*([self.slider] if field == "nu" else []), self.boxes[field]), line, 1)
        grid.addWidget(self.problem, len(_FIELDS) + 1, 0, 1, 2)
        grid.setRowStretch(len(_FIELDS) + 1, 1)

    def _show_problem(self, error: LabError | None) -> None:
        for field, box in self.boxes.items():
            set_role(box, "error" if error and error.field == field else "")
        set_role(self.problem, "error" if error else "muted")
        self.problem.setText(str(error) if error else _ADVICE)

    def _type(self, field: str, text: str) -> None:
        # With no text at all, the lab would fall back from leaves to a typed h.
        text = text or " " * (field == "leaves")
        self.changed.emit(replace(self._lab, **{field: text}), self._gesture)  # type: ignore[arg-type]

    def _type_nu(self) -> None:
        if not self.boxes["nu"].isModified():
            return
        self.boxes["nu"].setModified(False)
        try:
            nu = read_nu(self.boxes["nu"].text())
        except LabError as error:
            self._show_problem(error)
        else:
            self.changed.emit(replace(self._lab, nu=nu), None)

    def _slide(self, notch: int) -> None:
        if notch != self._notch:
            self.changed.emit(replace(self._lab, nu=notch / NU_NOTCHES), self._gesture)

    def _end_gesture(self) -> None:
        self._gesture = object()

    def _switch_source(self, by_leaf: int) -> None:
        if bool(by_leaf) == bool(self._lab.leaves):
            return
        if self._case is None:
            self.changed.emit(replace(self._lab, leaves=" " * by_leaf), None)
        else:
            self._edit(with_leaves if by_leaf else with_typed_h)

    def _edit(self, change: Callable[[LabCase], Lab], checked: bool = False) -> None:
        if self._case:
            self.changed.emit(change(self._case), None)
