"""Opening files. A write that stops half-way leaves the old file whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gbgui.core.errors import InputError


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended and its bytes are on the disk."""
    # Following a link replaces the file that it points to, and keeps the link.
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(0, "it is read-only" if target.is_file() else "it is not a file")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Could not write {target.name}: {error.strerror or error}. Nothing was changed. "
            "Choose another place, or put that right and try again."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def open_to_read(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Check its name and place.") from error
