"""The Help menu's pages."""

from collections.abc import Iterable
from html import escape
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFrame, QTextBrowser, QWidget

from gbgui.formats.examples import EXAMPLES
from gbgui.lessons.xgboost_names import XGBOOST_NAMES
from gbgui.ui.widgets.controls import DIALOG_MARGINS, stacked
from gbgui.ui.widgets.keys import control_name, key_name
from gbgui.ui.widgets.symbols import SYMBOLS
from gbgui.ui.widgets.theme import scaled

_GESTURES = (
    ("Fill the window with a panel", "Double-click its title"),
    ("Copy or save a panel", "Right-click its title"),
    ("Zoom and pan a plot", "Wheel, and drag"),
    ("Zoom and pan the tree", f"{control_name()} and the wheel, and drag"),
    ("Change a leaf's value", "Double-click the leaf"),
    ("Try another ν", "Drag the orange point along L(γ)"),
    ("Try another λ, under the second-order rule", "Drag the parabola's lowest point"),
    ("Change a row's target", "Drag its point in Fit"),
)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> QDialog:
    keys = {
        each.text().replace("&", "").partition(":")[0]: ",  ".join(
            key_name(key) for key in each.shortcuts() if _is_on_most_keyboards(key)
        )
        for each in actions
        if each.shortcuts()
    }
    return _show(parent, "Shortcuts", [*keys.items(), *_GESTURES])


def show_symbols(parent: QWidget) -> QDialog:
    return _show(parent, "Symbols", SYMBOLS.items())


def show_xgboost_names(parent: QWidget) -> QDialog:
    return _show(parent, "XGBoost's names", XGBOOST_NAMES.items())


def show_about(parent: QWidget) -> QDialog:
    rows = [
        ("gbgui", f"Version {version('gbgui')}, under the MIT licence."),
        ("Type", "Inter and STIX Two Math, under the SIL Open Font License."),
    ]
    return _show(parent, "About gbgui", rows + [(example.title, example.credit) for example in EXAMPLES])


def _show(parent: QWidget, title: str, rows: Iterable[tuple[str, str]]) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QTextBrowser()
    page.setFrameShape(QFrame.Shape.NoFrame)
    page.setAccessibleName(title)
    cells = "".join(f"<tr><td><b>{escape(name)}</b></td><td>{escape(text)}</td></tr>" for name, text in rows)
    page.setHtml(f'<table cellpadding="4">{cells}</table>')
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(stacked(page, buttons, margins=DIALOG_MARGINS))
    dialog.resize(scaled(560), 600)
    dialog.open()
    return dialog


def _is_on_most_keyboards(key: QKeySequence) -> bool:
    return key[0].key() <= Qt.Key.Key_F12  # type: ignore[index,no-any-return]
