"""The import dialog's choices of how to read the file."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from gbgui.formats.tables import ReadOptions
from gbgui.formats.tables.options import MARK_NAMES, NO_HEADER, ORDER_NAMES, SEPARATORS
from gbgui.ui.widgets.controls import Choice, label

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp1258": "Vietnamese (1258)",
    "cp874": "Thai (874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (949)",
    "mac-roman": "Mac Roman",
    "cp850": "DOS (850)",
    "latin-1": "Latin-1",
}
_TITLES = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "header": "Header",
    "dates": "Date order",
}
_HEADER_LINES = 50


class OptionsForm(QWidget):
    changed = Signal(str, object)
    """A field of `ReadOptions`, and its new value."""

    def __init__(self) -> None:
        super().__init__()
        self.choices = {field: Choice(title, widest=230) for field, title in _TITLES.items()}
        self._labels = {field: label(title, "muted") for field, title in _TITLES.items()}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(3)
        for column, (field, choice) in enumerate(self.choices.items()):
            layout.addWidget(self._labels[field], 0, column)
            layout.addWidget(choice, 1, column)
            choice.chosen.connect(partial(self.changed.emit, field))
        layout.setColumnStretch(len(self.choices), 1)

    def show_options(
        self, chosen: ReadOptions, found: ReadOptions, sheets: Sequence[str], typed: bool
    ) -> None:
        word = "row" if sheets else "line"
        offers: dict[str, dict[Any, str]] = {
            "sheet": {name: name for name in sheets},
            "encoding": {} if sheets or typed else _ENCODINGS,
            "separator": {} if sheets or typed else SEPARATORS | {":": "colon"},
            "decimal": MARK_NAMES,
            "header": {}
            if typed
            else {NO_HEADER: "none"} | {n: f"{word} {n}" for n in range(1, _HEADER_LINES + 1)},
            "dates": ORDER_NAMES,
        }
        for field, names in offers.items():
            given, seen = getattr(chosen, field), getattr(found, field)
            if field == "encoding" and seen:
                seen = "utf-8" if seen in ("ascii", "utf-8-sig") else seen
            automatic = (
                "automatic" if seen is None or given is not None else f"{names.get(seen, seen)} (found)"
            )
            extra = {} if given is None or given in names else {given: str(given)}
            options = [(automatic, None), *((text, value) for value, text in (names | extra).items())]
            self.choices[field].offer(options, given)
            self.choices[field].setVisible(bool(names))
            self._labels[field].setVisible(bool(names))
