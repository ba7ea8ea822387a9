"""Copy, cut, paste and clear."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from gbgui.core.arrays import Ints
from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.editing import clear_cells, enter_texts, fill_blank_table
from gbgui.document.edits import Edit, Together
from gbgui.document.usable import why_not_a_feature
from gbgui.document.values import AmbiguousNumber, shown_mark
from gbgui.formats.progress import Progress
from gbgui.formats.tables import Pasted, Question, block_text, read_block, read_table
from gbgui.formats.tables.options import MARK_NAMES
from gbgui.text.labels import is_value
from gbgui.ui.session.edit_worker import compute
from gbgui.ui.session.state import State
from gbgui.ui.sheet.sheet import Sheet
from gbgui.ui.widgets.prompts import Button, decision_box

_MOST_COPIED = 25_000_000
_CHARACTERS_A_CELL = 5
_SAMPLE_ROWS = 200
# The edit, and the lines and places to select afterwards.
_Paste = tuple[Edit, range | None, range | None]


class Clipboard(QObject):
    def __init__(self, state: State, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._state, self._sheet = state, sheet
        self._copied: int | None = None

    def copy(self) -> None:
        self._copy(names=False)

    def copy_with_names(self) -> None:
        self._copy(names=True)

    def cut(self) -> None:
        self._copy(names=False, then=self._clearing("cut"))

    def clear(self) -> None:
        self._state.apply(self._clearing("clear cells"))

    def paste(self) -> None:
        """One value fills the selection. A block goes at its top left, and the table grows to take it."""
        if text := QGuiApplication.clipboard().text():
            self._paste(text, "." if hash(text) == self._copied else None)
        else:
            self._state.notify("The clipboard holds no text to paste.")

    def _paste(self, text: str, decimal: str | None) -> None:
        grid = self._sheet.data
        lines, places = grid.selected_lines(), grid.selected_places()
        corner = (int(lines[0]), places[0]) if places else (0, 0)
        document, rows_at = self._state.document, self._sheet.rows.rows_at

        def edit(progress: Progress) -> _Paste:
            block = read_block(text)
            if corner == (0, 0) and _is_table_for(document, block):
                return _as_whole_table(document, text, progress), None, None
            mark = decimal or shown_mark(texts[:_SAMPLE_ROWS] for texts in block)
            enter = partial(enter_texts, document, label="paste", decimal=mark)
            if len(block) == len(block[0]) == 1 and places:
                return enter(rows_at(lines), places, block * len(places)), None, None
            down, across = (
                range(corner[0], corner[0] + len(block[0])),
                range(corner[1], corner[1] + len(block)),
            )
            columns = _columns(block, progress)
            return enter(rows_at(np.arange(down.start, down.stop)), across, columns), down, across

        def work(progress: Progress) -> _Paste | AmbiguousNumber:
            try:
                return edit(progress)
            except AmbiguousNumber as doubt:
                return doubt

        done = partial(self._finish_paste, text)
        compute(self._state, "Pasting", len(text) // _CHARACTERS_A_CELL, work, done)

    def _ask_for_mark(self, text: str, doubt: AmbiguousNumber) -> None:
        marks = {Button.Yes: ".", Button.No: ","}
        labels = {button: f"{doubt.meanings[m]} (decimal {MARK_NAMES[m]})" for button, m in marks.items()}
        detail = "Which is it? The rest are read in the same way."
        box = decision_box(self._sheet, doubt.text, detail, {Button.Cancel: "Cancel", **labels})
        for button, mark in marks.items():
            box.button(button).clicked.connect(lambda _=False, mark=mark: self._paste(text, mark))
        box.open()

    def _finish_paste(self, text: str, result: _Paste | AmbiguousNumber) -> None:
        if isinstance(result, AmbiguousNumber):
            self._ask_for_mark(text, result)
            return
        edit, lines, places = result
        self._state.apply(edit)
        if lines and places:
            self._sheet.data.select(lines, places)

    def _copy(self, names: bool, then: Edit | None = None) -> None:
        grid = self._sheet.active
        rows, places = self._sheet.rows.rows_at(grid.selected_lines()), grid.selected_places()
        if (cells := len(rows) * len(places)) > _MOST_COPIED:
            problem = (
                f"The clipboard takes up to {_MOST_COPIED:,} cells. Select fewer, or save the table as CSV."
            )
            self._state.notify(problem, error=True)
            return

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._copied = hash(text)
            if then:
                self._state.apply(then)

        columns = [grid.sheet.column(place) for place in places]
        compute(self._state, "Copying", cells, partial(block_text, columns, rows, names), done)

    def _clearing(self, label: str) -> Edit:
        sheet = self._sheet
        edits = [
            clear_cells(self._rows(lines), [sheet.data_model.column(place) for place in places])
            for lines, places in sheet.data.blocks()
        ]
        return Together(label, edits)

    def _rows(self, lines: range) -> Ints:
        """In the table's order, which is far quicker to write in than a sorted view's."""
        return np.sort(self._sheet.rows.rows_at(np.arange(lines.start, lines.stop)))


def _columns(block: list[list[str]], progress: Progress) -> Iterator[list[str]]:
    for place, texts in enumerate(block):
        progress(place / len(block))
        yield texts


def _is_table_for(document: Document, block: list[list[str]]) -> bool:
    """Whether names over numbers are being pasted into a table that has no values yet."""
    return (
        all(why_not_a_feature(column) == "empty" for column in document.table.columns)
        and not any(is_value(texts[0]) for texts in block)
        and any(re.search(r"\d", cell) for texts in block for cell in texts[1:20])
    )


def _as_whole_table(document: Document, text: str, progress: Progress) -> Edit:
    try:
        return fill_blank_table(document, read_table(Pasted(text), progress=progress).table)
    except Question as question:
        raise InputError(
            f"{question.text} Paste it as a new table, from the File menu, to say which."
        ) from None
