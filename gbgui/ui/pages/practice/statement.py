"""What a problem gives and asks."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QVBoxLayout, QWidget

from gbgui.lessons.practice.exercise import Exercise
from gbgui.lessons.render import equation_text, note_text
from gbgui.lessons.steps import Equation, Note
from gbgui.ui.widgets.controls import label, row, tooltip
from gbgui.ui.widgets.symbols import SYMBOLS
from gbgui.ui.widgets.theme import scaled


class Statement(QWidget):
    def __init__(self, exercise: Exercise) -> None:
        super().__init__()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(scaled(14))
        for step in exercise.given:
            if isinstance(step, Note):
                layout.addWidget(_text(note_text(step), wrap=True))
        if equations := [step for step in exercise.given if isinstance(step, Equation)]:
            layout.addLayout(row(_shaded([[_equation(each)] for each in equations]), None))
        if exercise.grid:
            layout.addLayout(row(_shaded(_cells(exercise.grid)), None))
        layout.addWidget(_text(exercise.question, "title", wrap=True))


def _text(text: str, role: str = "", wrap: bool = False) -> QLabel:
    result = label(text, role, wrap)
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return result


def _equation(equation: Equation) -> QLabel:
    result = _text(equation_text(equation))
    result.setToolTip(tooltip(next((SYMBOLS[sign] for sign in result.text() if sign in SYMBOLS), "")))
    return result


def _cells(grid: Sequence[Sequence[str]]) -> list[list[QLabel]]:
    rows = [
        [_text(cell, "" if line and place else "muted") for place, cell in enumerate(cells)]
        for line, cells in enumerate(grid)
    ]
    for cell in (cell for cells in rows for cell in cells[1:]):
        cell.setAlignment(Qt.AlignmentFlag.AlignRight)
    return rows


def _shaded(rows: Sequence[Sequence[QLabel]]) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "tabs")
    grid = QGridLayout(frame)
    grid.setContentsMargins(16, 11, 18, 11)
    grid.setHorizontalSpacing(scaled(22))
    grid.setVerticalSpacing(scaled(8))
    for line, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            grid.addWidget(cell, line, place)
    return frame
