"""The theme applied to Qt's own widgets. A widget picks a variant with its `role` property."""

from string import Template
from typing import cast

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from gbgui.resources import ASSETS
from gbgui.ui.widgets.theme import Ink, colour, font, look, scaled

_SHEET = Template("""
QToolTip { color: $TEXT; background: $CARD; border: 1px solid $FAINT; padding: 5px 7px; }
QFrame[role="bar"] { background: $CARD; border-bottom: 1px solid $BORDER; }
QFrame[role="question"] { background: $SHADE; border-radius: 7px; }
QLabel[role="muted"] { color: $MUTED; }
QLabel[role="error"] { color: $ERROR; }
QLabel[role="good"] { color: $GOOD; }
QLabel[role="title"] { font-weight: bold; }
QLabel[role="heading"] { font-weight: bold; font-size: ${heading}px; }
QLabel:disabled { color: $FAINT; }

QPushButton, QToolButton, QComboBox, QLineEdit, QAbstractSpinBox {
    background: $CARD; color: $TEXT; border: 1px solid $BORDER; border-radius: 6px;
    padding: 5px 10px; outline: none; }
QToolButton { padding: 4px 6px; }
QLineEdit, QAbstractSpinBox { padding: 4px 6px; }
QPushButton:hover, QToolButton:hover, QComboBox:hover { background: $SHADE; }
QPushButton:pressed, QToolButton:pressed, QPushButton:checked, QToolButton:checked { background: $SELECTED; }
QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QAbstractSpinBox:focus {
    border-color: $ACCENT; }
QPushButton:disabled, QToolButton:disabled, QComboBox:disabled, QLineEdit:disabled,
QAbstractSpinBox:disabled { color: $FAINT; }
QLineEdit[role="error"] { border-color: $ERROR; }
QAbstractItemView QLineEdit { border-radius: 0; padding: 0 3px; }
QAbstractButton[role="primary"] {
    background: $ACCENT; color: $CARD; border-color: $ACCENT; font-weight: bold; }
QAbstractButton[role="primary"]:hover, QAbstractButton[role="primary"]:pressed { background: $pressed; }
QAbstractButton[role="primary"]:focus { border-color: $TEXT; }
QAbstractButton[role="primary"]:disabled { background: $FAINT; border-color: $FAINT; color: $CARD; }
*[role="quiet"], *[role="link"], *[role="tab"] {
    background: transparent; color: $MUTED; border-color: transparent; padding: 2px 5px; }
*[role="link"] { color: $ACCENT; }
QAbstractButton[role="quiet"]:checked { color: $TEXT; background: $SHADE; }
QAbstractButton[role="tab"] { padding: 3px 8px; font-weight: bold; }
QFrame[role="bar"] QAbstractButton[role="tab"] { padding: 3px; }
QAbstractButton[role="tab"]:checked { color: $TEXT; background: $CARD; border-color: $BORDER; }
QAbstractButton[role="tab"]:focus { border-color: $ACCENT; }
QFrame[role="tabs"] { background: $SHADE; border-radius: 7px; }
QToolButton::menu-indicator, QPushButton::menu-indicator {
    image: url("$icons/down.svg"); width: 9px; height: 9px;
    subcontrol-position: right center; subcontrol-origin: padding; right: 6px; }
QToolButton[popupMode="InstantPopup"] { padding-right: 18px; }

QToolButton[role="small"] { padding: 0 2px; border-radius: 4px; }
QToolButton[role="small link"] { padding: 0 2px; color: $ACCENT; border: none; background: transparent; }
QToolButton[role="small link"]:focus { background: $SELECTED; }
QToolButton[role="icon"] { padding-right: 6px; }
QToolButton[role="icon"]::menu-indicator { image: none; width: 0; }

QComboBox { combobox-popup: 0; padding-right: 0; }
QComboBox::drop-down { border: none; width: 17px; }
QComboBox::down-arrow { image: url("$icons/down.svg"); width: 9px; height: 9px; }
QComboBox QAbstractItemView { background: $CARD; border: 1px solid $BORDER; outline: none; }
QComboBox QAbstractItemView::item { padding: 4px; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 15px; }
QAbstractSpinBox::up-arrow { image: url("$icons/up.svg"); width: 8px; height: 8px; }
QAbstractSpinBox::down-arrow { image: url("$icons/down.svg"); width: 8px; height: 8px; }
QCheckBox::indicator, QAbstractItemView::indicator {
    width: 13px; height: 13px; border: 1px solid $FAINT; border-radius: 4px; background: $CARD; }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {
    background: $ACCENT; border-color: $ACCENT; image: url("$icons/tick.svg"); }

QSlider { min-height: 20px; }
QSlider::groove:horizontal { height: 4px; background: $BORDER; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $ACCENT; border-radius: 2px; }
QSlider::handle:horizontal {
    width: 14px; margin: -7px 0; background: $ACCENT; border: 2px solid $CARD; border-radius: 9px; }
QSlider::handle:horizontal:focus { border-color: $FAINT; }
QSlider::handle:horizontal:disabled, QSlider::sub-page:horizontal:disabled { background: $FAINT; }
QProgressBar { background: $BORDER; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $ACCENT; border-radius: 3px; }

QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle {
    background: $BORDER; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px; }
QScrollBar::handle:vertical { min-width: 0; }
QScrollBar::handle:horizontal { min-height: 0; }
QScrollBar::handle:hover { background: $FAINT; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QAbstractScrollArea::corner { background: transparent; border: none; }
QSplitter::handle { background: transparent; }
QHeaderView::section {
    background: $CARD; color: $MUTED; border: none; border-bottom: 1px solid $GRID; padding: 3px 6px; }

QMenuBar { background: $CARD; }
QMenuBar::item { padding: 3px 9px; color: $MUTED; }
QMenuBar::item:selected { background: $SELECTED; color: $TEXT; }
QMenu { background: $CARD; border: 1px solid $BORDER; padding: 4px; }
QMenu::item { padding: 5px 18px 5px 12px; border-radius: 4px; }
QMenu::item:selected { background: $SELECTED; color: $TEXT; }
QMenu::item:disabled { color: $FAINT; }
QMenu::separator { height: 1px; background: $BORDER; margin: 4px 6px; }
QStatusBar::item { border: none; }
""")

_Role = QPalette.ColorRole
_PALETTE = {
    Ink.WINDOW: (_Role.Window,),
    Ink.CARD: (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light),
    Ink.SHADE: (_Role.AlternateBase, _Role.Midlight),
    Ink.TEXT: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText),
    Ink.FAINT: (_Role.PlaceholderText, _Role.Dark),
    Ink.BORDER: (_Role.Mid,),
    Ink.SELECTED: (_Role.Highlight,),
    Ink.ACCENT: (_Role.Link, _Role.LinkVisited, _Role.Accent),
}


def apply_style(dark: bool = False, large: bool = False) -> None:
    """Every widget then gets a StyleChange event, on which it should drop any colours that it kept."""
    look.dark, look.scale = dark, 1.23 if large else 1.0
    app = cast(QApplication, QApplication.instance())
    if not app.styleSheet():
        app.setStyle("Fusion")
    palette = QPalette()
    for ink, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(ink))
    for role in _PALETTE[Ink.TEXT]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour(Ink.FAINT))
    app.setPalette(palette)
    app.setFont(font())
    app.setStyleSheet(
        _SHEET.substitute(
            {ink.name: colour(ink).name() for ink in Ink},
            pressed=colour(Ink.ACCENT).darker(112).name(),
            icons=(ASSETS / "icons").as_posix(),
            heading=scaled(17),
        )
    )
