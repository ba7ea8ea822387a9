"""The size, text size and theme of exports, kept between launches."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from gbgui.core.errors import InputError
from gbgui.ui.widgets.controls import DIALOG_MARGINS, Choice, label, stacked
from gbgui.ui.widgets.theme import look, scaled

Kind = Literal["picture", "animation", "slides"]
_Options = dict[str, tuple[str, QSize | None]]

_SIZES: _Options = {
    "screen": ("As on screen", None),
    "small": ("Small, 640 × 400", QSize(640, 400)),
    "4:3": ("4:3, 960 × 720", QSize(960, 720)),
    "16:9": ("16:9, 1280 × 720", QSize(1280, 720)),
}
_SLIDE_SIZES: _Options = {name: (name, _SIZES[name][1]) for name in ("16:9", "4:3")}
_TEXT_SIZES = {"normal": 1.0, "large": 1.25, "largest": 1.5}


@dataclass(frozen=True)
class Style:
    """`size` is in pixels at 96 to the inch, or None for the size on screen."""

    size: QSize | None = None
    text: float = 1.0
    dark: bool = False

    @property
    def zoom(self) -> float:
        """What turns the window's text, which may be enlarged, into the export's."""
        return self.text / look.scale


def kept_style(kind: Kind) -> Style:
    sizes = _sizes(kind)
    size, text, theme = (_kept(kind, name) for name in ("size", "text", "theme"))
    return Style(sizes.get(size, next(iter(sizes.values())))[1], _TEXT_SIZES.get(text, 1.0), theme == "dark")


class StyleDialog(QDialog):
    """Accepting it keeps the choices, for `kept_style`. A subclass may put rows of its own above them."""

    def __init__(self, parent: QWidget, kind: Kind, title: str, advice: str, verb: str) -> None:
        super().__init__(parent)
        self._kind = kind
        self.setWindowTitle("gbgui")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(scaled(400))
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.choices: dict[str, Choice] = {}
        self.add_choice("size", "Size", {name: text for name, (text, _) in _sizes(kind).items()})
        self.add_choice("text", "Text", {name: name.capitalize() for name in _TEXT_SIZES})
        self.add_choice("theme", "Theme", {"light": "Light", "dark": "Dark"})
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setProperty("role", "primary")
        self.buttons.accepted.connect(self._enter)
        self.buttons.rejected.connect(self.reject)
        parts = label(title, "title"), label(advice, "muted", wrap=True), self.form, self.problem
        self.setLayout(stacked(*parts, self.buttons, spacing=10, margins=DIALOG_MARGINS))

    def add_choice(self, name: str, title: str, options: dict[str, str], at: int = -1) -> Choice:
        choice = self.choices[name] = Choice(title)
        choice.offer([(text, value) for value, text in options.items()], _kept(self._kind, name))
        self.form.insertRow(at, title, choice)
        return choice

    def check(self) -> None:
        """An InputError keeps the dialog open."""

    def _enter(self) -> None:
        try:
            self.check()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.resize(self.width(), self.heightForWidth(self.width()))
            return
        for name, choice in self.choices.items():
            QSettings().setValue(f"export/{self._kind}/{name}", choice.value)
        self.accept()


def _sizes(kind: Kind) -> _Options:
    return _SLIDE_SIZES if kind == "slides" else _SIZES


def _kept(kind: Kind, name: str) -> str:
    return str(QSettings().value(f"export/{kind}/{name}", ""))
