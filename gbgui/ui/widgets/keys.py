"""Keys as each platform has and names them. On a Mac, Qt's Ctrl is ⌘."""

import sys

from PySide6.QtGui import QKeySequence

Key = str | QKeySequence.StandardKey
ON_MAC = sys.platform == "darwin"


def by_platform(*usual: Key, mac: Key | None) -> tuple[Key, ...]:
    return usual if not ON_MAC else () if mac is None else (mac,)


def key_name(key: QKeySequence) -> str:
    return key.toString(QKeySequence.SequenceFormat.NativeText)


def control_name() -> str:
    return "⌘" if ON_MAC else "Ctrl"
