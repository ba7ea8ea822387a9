"""The files opened or saved lately."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QMenu, QWidget

from gbgui.ui.widgets.controls import menu_text, tooltip

MOST_RECENT = 10
_KEY = "files/recent"


def recent_files() -> list[Path]:
    names = QSettings().value(_KEY, [], list)
    return [Path(str(name)) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    QSettings().setValue(_KEY, [str(each) for each in paths][:MOST_RECENT])


class RecentMenu(QMenu):
    """Filled as it opens, so that it shows what other windows have opened too."""

    chosen = Signal(Path)

    def __init__(self, parent: QWidget) -> None:
        super().__init__("Open &recent", parent)
        self.setToolTipsVisible(True)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        paths = recent_files()
        names = [path.name for path in paths]
        for path in paths:
            text = path.name if names.count(path.name) == 1 else f"{path.name}, in {path.parent.name}"
            self.addAction(menu_text(text), partial(self.chosen.emit, path)).setToolTip(tooltip(str(path)))
        self.addSeparator()
        self.addAction("Clear this list" if paths else "Nothing yet", self._forget).setEnabled(bool(paths))

    def _forget(self) -> None:
        QSettings().remove(_KEY)
