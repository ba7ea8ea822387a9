"""Gradient boosting, one step at a time. `show` opens the window on a table, and `fit` gives a `Run`."""

from importlib import import_module
from typing import TYPE_CHECKING

from gbgui.core.errors import InputError

__all__ = ["InputError", "Note", "Run", "fit", "show"]

if TYPE_CHECKING:
    from gbgui.api import Note, Run, fit, show
else:
    # Every launch passes through here, so the rest waits until it is asked for.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gbgui' has no attribute {name!r}")
        return getattr(import_module("gbgui.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
