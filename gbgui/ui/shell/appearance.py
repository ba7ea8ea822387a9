"""The user's choice of theme and text size, kept between launches."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu

from gbgui.ui.widgets.controls import action
from gbgui.ui.widgets.style import apply_style

_THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


def apply_appearance() -> None:
    settings = QSettings()
    theme = settings.value("theme", "system")
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    apply_style(theme == "dark" or (theme == "system" and system_is_dark), settings.value("text") == "large")


class Appearance(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.themes = QActionGroup(self)
        for name, title in _THEMES.items():
            choice = QAction(title, self.themes, checkable=True)
            choice.setObjectName(name)
            choice.setChecked(QSettings().value("theme", "system") == name)
        self.themes.triggered.connect(self._set_theme)
        self.larger_text = action(self, "Larger text", self._set_text, "Ctrl+=", "Ctrl++", name="larger_text")
        self.larger_text.setCheckable(True)
        self.larger_text.setChecked(QSettings().value("text") == "large")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addMenu("Theme").addActions(self.themes.actions())
        menu.addAction(self.larger_text)

    def _set_theme(self, choice: QAction) -> None:
        QSettings().setValue("theme", choice.objectName())
        apply_appearance()

    def _set_text(self) -> None:
        QSettings().setValue("text", "large" if self.larger_text.isChecked() else "normal")
        apply_appearance()

    def _follow_system(self) -> None:
        apply_appearance()
