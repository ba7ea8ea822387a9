"""Where the open document came from, and whether it holds work that is saved nowhere."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gbgui.document.document import Document
from gbgui.document.scenes import only_moved
from gbgui.document.table import same_table
from gbgui.formats.saved.document_file import is_document


@dataclass(frozen=True)
class Origin:
    """`saved` is the document as last read or written, and `stamp` the file's size and time then."""

    title: str
    path: Path | None = None
    saved: Document | None = None
    stamp: tuple[int, int] | None = None
    example: bool = False

    @property
    def home(self) -> Path | None:
        """The file that Save writes. It is never the table that was imported."""
        return self.path if self.path and is_document(self.path) else None

    def is_outdated_by(self, document: Document) -> bool:
        """An example's settings and roles are there to be played with. A lab with no file is kept apart."""
        saved = self.saved
        if (
            saved is None
            or (document.scenes, document.model) != (saved.scenes, saved.model)
            or not np.array_equal(document.left_out, saved.left_out)
            or not same_table(document.table, saved.table)
        ):
            return True
        if document.scenes or document.set_aside:
            # Giving a lecture is no edit of it.
            return not only_moved(saved, document)
        return (
            (document.leaf_edits, document.pins) != (saved.leaf_edits, saved.pins)
            or (not self.example and (document.roles, document.settings) != (saved.roles, saved.settings))
            or (self.home is not None and document.lab != saved.lab)
        )


def file_stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
