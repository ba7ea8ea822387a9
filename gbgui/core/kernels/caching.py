"""`numba.njit`, with its cache in `cache_folder`. A cache that cannot be used only costs a compile."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from gbgui.core.kernels.cache_folder import cache_folder, sources_changed


class _Locator:
    """What numba asks about a function's place in the cache. Its own classes change between releases."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._line, self._py_file = function.__code__.co_firstlineno, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def ensure_cache_path(self) -> None:
        cache_folder().mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> str:
        return cache_folder().name

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        if sources_changed():
            self.disable()
        try:
            # numba would first import all that it can compile, which is a third of a small `gbgui fit`.
            # A cached kernel needs only the runtime, and a compile imports the rest for itself.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def cached_kernel(function: Callable[..., Any], signature: Any = None, **options: Any) -> Any:
    """Compiled at once for `signature` alone, or without one on first use. It releases the interpreter."""
    kernel = numba.njit(nogil=True, **options)(function)
    kernel._cache = _Cache(function)
    if signature and not numba.config.DISABLE_JIT:
        kernel.compile(signature)
        kernel.disable_compile()
    return kernel
