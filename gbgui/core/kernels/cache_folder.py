"""Where compiled kernels are kept: in the user's cache, a folder for each version of their sources.

numba's own choice will not do. It misses a change to a helper in another file, and its paths can be too long
for Windows.
"""

import hashlib
import os
import shutil
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

_SOURCES = Path(__file__).parent
# Until then, another copy of gbgui may well be using it.
_UNUSED_SECONDS = 7 * 24 * 3600


def _digest() -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sorted(_SOURCES.glob("*.py")))).hexdigest()


_IMPORTED = _digest()


def sources_changed() -> bool:
    """Whether gbgui was updated while running. The kernels in memory may then be of either version."""
    return _digest() != _IMPORTED


@cache
def cache_folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    parent = Path(chosen, "gbgui") if chosen else user_cache_path("gbgui", appauthor=False)
    key = repr([_IMPORTED, sys.version, *map(version, ("numba", "llvmlite", "numpy"))])
    return parent / f"kernels-{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def is_filled() -> bool:
    return os.access(cache_folder() / "ready", os.F_OK)


def mark_filled() -> None:
    """Records this version as in use, and deletes those that no longer are."""
    with suppress(OSError):
        (cache_folder() / "ready").touch()
        os.utime(cache_folder())
        for folder in cache_folder().parent.glob("kernels-*"):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
