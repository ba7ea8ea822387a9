"""The window: the only package that imports Qt."""

# pyqtgraph binds to whichever Qt is already imported, and might otherwise pick PyQt6.
import PySide6.QtWidgets  # noqa: F401
