"""Opening files. A write that stops half-way leaves the old file whole."""

import os
import re
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from gbgui.core.errors import InputError

_DRAFT_NAME = re.compile(r"\.(?P<target>.+)\.[0-9a-f]{8}(?P<signed>\.gbgui)?\.part", re.DOTALL)
# Leaves room for the rest of a draft's name, even at four bytes a character.
_NAME_LENGTH = 40
_ABANDONED_SECONDS = 3600
_IN_USE = (5, 32)  # ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended and its bytes are on the disk."""
    # Following a link replaces the file that it points to, and keeps the link.
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:_NAME_LENGTH]}.{secrets.token_hex(4)}.gbgui.part")
    try:
        replacing = target.exists()
        if replacing and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(0, "it is read-only" if target.is_file() else "it is not a file")
        _remove_stale_drafts(target)
        # Until it has the old file's permissions, the draft is for its writer alone.
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if replacing else 0o666)) as file:
            with suppress(OSError):  # Some network drives have no locks.
                _lock(file)
            yield file
            file.flush()
            if replacing:
                _copy_permissions(target, draft)
            os.fsync(file.fileno())
        _replace(draft, target)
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


def _replace(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        # Windows says only "Access is denied" of a file that is in use.
        if getattr(error, "winerror", None) in _IN_USE:
            raise PermissionError(0, "it is open in another program, such as Excel") from error
        raise


def _copy_permissions(old: Path, draft: Path) -> None:
    """The owner, group, mode and access list, as far as the user and the drive allow."""
    if sys.platform == "win32":
        return
    with suppress(OSError):
        status = old.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
        shutil.copystat(old, draft)
        os.utime(draft)
        if draft.stat().st_gid != status.st_gid:
            # What the old group could do must not pass to another one.
            mode = stat.S_IMODE(status.st_mode)
            draft.chmod(mode & (~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3))


def _remove_stale_drafts(target: Path) -> None:
    """Deletes what this user's killed writes left: of this file at once, and of its neighbours once old."""
    for draft in target.parent.glob(".*.part"):
        if name := _DRAFT_NAME.fullmatch(draft.name):
            with suppress(OSError):
                status = draft.lstat()
                own = stat.S_ISREG(status.st_mode) and (
                    sys.platform == "win32" or status.st_uid == os.geteuid()
                )
                abandoned = name["signed"] and time.time() - status.st_mtime > _ABANDONED_SECONDS
                if own and (abandoned or name["target"] == target.name[:_NAME_LENGTH]):
                    with draft.open("r+b") as file:
                        _lock(file)
                    draft.unlink()


def _lock(file: BinaryIO) -> None:
    """Raises OSError while another writer has the file. Windows needs no lock: it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
