"""The lab's problem, kept between launches when no document holds it."""

from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QSettings

from gbgui.document.document import Lab

_GROUP = "lab"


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
