"""Keeps an exception in an override, such as paintEvent, from ending the process.

Python before 3.12 leaves a built-in exception unbuilt until something catches it, and PySide reads such an
exception as if it were whole, and crashes. Catching it once on the way out builds it.
"""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction

from PySide6.QtCore import QObject


def guard_overrides(base: type[QObject] = QObject) -> None:
    """Covers the product's classes that have been imported so far. It can be called again for later ones."""
    if sys.version_info >= (3, 12):
        return
    for kind in base.__subclasses__():
        if kind.__module__.startswith("gbgui."):
            qt_class = next(parent for parent in kind.__mro__ if parent.__module__.startswith("PySide6."))
            for name, method in list(vars(kind).items()):
                is_override = isfunction(method) and not name.startswith("_") and hasattr(qt_class, name)
                if is_override and not hasattr(method, "__wrapped__"):
                    setattr(kind, name, _guarded(method))
        guard_overrides(kind)


def _guarded(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(*arguments: object, **named: object) -> object:
        try:
            return method(*arguments, **named)
        except Exception:
            raise

    return call
