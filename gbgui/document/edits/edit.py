"""What every edit is, and several as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gbgui.document.document import Document


class Edit(Protocol):
    @property
    def label(self) -> str:
        """Completes "Undo …" in a menu."""

    def apply(self, document: Document) -> tuple[Document, "Edit"]:
        """The changed document, and the edit that changes it back."""


@dataclass(frozen=True)
class Together:
    label: str
    edits: Sequence[Edit]

    def apply(self, document: Document) -> tuple[Document, Edit]:
        inverses = []
        for edit in self.edits:
            document, inverse = edit.apply(document)
            inverses.append(inverse)
        return document, Together(self.label, inverses[::-1])
