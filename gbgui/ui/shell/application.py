"""The application as the desktop knows it: its name, and the files that it is handed."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("gbgui")
        self.setApplicationName("gbgui")
        # Without these, Windows and Wayland show Python's icon.
        if sys.platform == "win32":
            ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("gbgui")
        elif QStandardPaths.locate(QStandardPaths.StandardLocation.ApplicationsLocation, "gbgui.desktop"):
            self.setDesktopFileName("gbgui")
        self.files = HandedFiles(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.files.take(event.file())
            return True
        return super().event(event)


class HandedFiles(QObject):
    """macOS passes a double-clicked file as an event, where others start the program with its name."""

    opened = Signal(Path)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # It also repeats the command line's words as files, once.
        self._arguments = {os.path.realpath(word) for word in sys.orig_argv}

    def take(self, name: str) -> None:
        if os.path.realpath(name) in self._arguments:
            self._arguments.remove(os.path.realpath(name))
        elif name:
            self.opened.emit(Path(name))


def exit_at_once(status: int) -> None:
    """Without waiting for any thread."""
    if sys.platform == "win32":
        # There `os._exit` kills the other threads and then unloads each library, which can wait for them.
        ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(-1), status)
    os._exit(status)
