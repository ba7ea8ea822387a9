"""A copy of unsaved work, kept up to date so that it outlives a crash.

Each window holds a lock on its own copy. A copy whose lock can be taken was left by a window that is gone.
"""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.position import Position
from gbgui.formats.atomic import write_atomically
from gbgui.formats.saved.document_file import SUFFIX, save_document
from gbgui.ui.files.origin import Origin, file_stamp
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task

_DELAY_MS = 200
# A large table is copied less often: every two seconds at a million rows of twenty columns.
_CELLS_A_MILLISECOND = 10_000
_RETRY_MS = 5_000


def recovery_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation), "recovery"
    )


@dataclass(frozen=True)
class Copy:
    """A recovery file, locked by this window."""

    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> "Copy | None":
        lock = QLockFile(str(path.with_suffix(".lock")))
        # A lock goes stale when its process ends, however long that takes.
        lock.setStaleLockTime(0)
        return cls(path, lock) if lock.tryLock(0) else None

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def origin(self) -> Origin:
        try:
            note = json.loads(self.path.with_suffix(".json").read_bytes())
            path, stamp = note["path"] and Path(note["path"]), note["stamp"] and tuple(note["stamp"])
            return Origin(str(note["title"]), path, None, stamp)
        except (OSError, ValueError, LookupError, TypeError):
            return Origin("Recovered table")

    def note(self, origin: Origin) -> None:
        note = {"title": origin.title, "path": origin.path and str(origin.path), "stamp": origin.stamp}
        with write_atomically(self.path.with_suffix(".json")) as file:
            file.write(json.dumps(note).encode())

    def delete(self) -> None:
        self.delete_files()
        self.lock.unlock()

    def delete_files(self) -> None:
        drafts = self.path.parent.glob(f".{self.path.stem}.*")
        for path in (self.path, self.path.with_suffix(".json"), *drafts):
            with suppress(OSError):
                path.unlink()


def claim_abandoned() -> Copy | None:
    """The latest copy that no window is keeping."""
    paths = {path.with_suffix(SUFFIX) for path in recovery_folder().glob("[!.]*")}
    for path in sorted(paths, key=lambda path: (file_stamp(path) or (0, 0))[1], reverse=True):
        if copy := Copy.claim(path):
            if path.exists():
                return copy
            copy.delete()  # its window ended before the first copy was whole
    return None


class Recovery(QObject):
    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._copy: Copy | None = None
        self._due: Origin | None = None
        self._writing: Task | None = None
        self._warned = False
        self._held: tuple[Document, Position] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def keep(self, origin: Origin) -> None:
        """Copy the document soon. A stream of edits does not put the copy off."""
        self._due, table = origin, self._state.document.table
        if not self._timer.isActive():
            self._timer.start(_DELAY_MS + len(table) * len(table.columns) // _CELLS_A_MILLISECOND)

    def hold(self, held: bool) -> None:
        """While it is held, a copy that is still due is of the document as it is now."""
        self._held = (self._state.document, self._state.position) if held else None

    def adopt(self, copy: Copy) -> None:
        """Carry on with a recovered copy, so that there is no moment without one."""
        self.drop()
        self._copy = copy

    def drop(self) -> None:
        """The work has been saved, undone or given up."""
        self._timer.stop()
        self._state.tasks.drop(self)
        copy, self._copy, self._due = self._copy, None, None
        if copy:
            copy.delete()

    def _write(self) -> None:
        if self._due is None or self._writing in self._state.tasks.running:
            return
        origin, (document, position) = self._due, self._held or (self._state.document, self._state.position)
        with suppress(OSError):
            recovery_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._copy = self._copy or Copy.claim(recovery_folder() / (secrets.token_hex(8) + SUFFIX))
        if (copy := self._copy) is None:
            self._fail(origin, InputError(f"Could not write in {recovery_folder()}."))
            return

        def write(task: Task) -> None:
            try:
                copy.note(origin)
                save_document(copy.path, document, position, task.report)
            finally:
                # Landing after `drop`, it would offer back what the user has dealt with.
                if copy is not self._copy:
                    copy.delete_files()

        self._due = None
        self._writing = self._state.tasks.start(
            "", write, self._carry_on, partial(self._fail, origin), key=self
        )

    def _carry_on(self, _: None) -> None:
        if self._due:
            self.keep(self._due)

    def _fail(self, origin: Origin, error: InputError) -> None:
        """A full disk, or a virus scanner that holds the file, may pass."""
        self._due = self._due or origin
        self._timer.start(_RETRY_MS)
        if not self._warned:
            self._state.notify(f"Edits would not survive a crash, so save often. {error}", error=True)
        self._warned = True
