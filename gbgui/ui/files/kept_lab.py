"""The user's own problem in the lab, which no document holds. It outlives a launch, and a crash."""

from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QObject, QSettings, QTimer

from gbgui.document.document import Lab

_GROUP = "lab"
_DELAY_MS = 200


def keep_lab(lab: Lab) -> None:
    settings = QSettings()
    for name, value in asdict(lab).items():
        settings.setValue(f"{_GROUP}/{name}", value)


def kept_lab() -> Lab:
    settings, usual = QSettings(), asdict(Lab())
    kept: dict[str, Any] = {
        name: settings.value(f"{_GROUP}/{name}", value, type(value)) for name, value in usual.items()
    }
    return Lab(**kept) if 0 < kept["nu"] <= 1 else Lab()


class LabKeeper(QObject):
    """Writes each edit soon after it is made, since a dragged slider should not wait for the disk."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._due: Lab | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.flush)

    def keep(self, lab: Lab) -> None:
        self._due = lab
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> None:
        if self._due:
            keep_lab(self._due)
        self._due = None
