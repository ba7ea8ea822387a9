"""A document with its undo and redo."""

from dataclasses import dataclass

from gbgui.document.document import Document
from gbgui.document.edits import Edit, SetCell, Together


@dataclass
class _Step:
    """What the user sees as one change, and the edits that reverse it, in the order to apply them."""

    label: str
    inverses: list[Edit]


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._merge: object = None

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def do(self, edit: Edit, merge: object = None) -> None:
        """Consecutive edits with an equal `merge` key undo as one. An edit that raises changes nothing."""
        if merge is not None and merge == self._merge:
            self.amend(edit)
        else:
            self.document, inverse = edit.apply(self.document)
            self._done.append(_Step(edit.label, [inverse]))
        self._merge = merge
        self._undone.clear()

    def amend(self, edit: Edit) -> None:
        """Applies `edit` as a part of the last step."""
        self.document, inverse = edit.apply(self.document)
        if self._done and not _same_cell(inverse, self._done[-1].inverses[0]):
            self._done[-1].inverses.insert(0, inverse)

    def undo(self) -> None:
        self._reverse(self._done, self._undone)

    def redo(self) -> None:
        self._reverse(self._undone, self._done)

    def _reverse(self, source: list[_Step], destination: list[_Step]) -> None:
        if source:
            step = source.pop()
            self.document, inverse = Together(step.label, step.inverses).apply(self.document)
            destination.append(_Step(step.label, [inverse]))
            self._merge = None


def _same_cell(a: Edit, b: Edit) -> bool:
    # A dragged point sets one cell many times. Undoing each would copy the column as often.
    return isinstance(a, SetCell) and isinstance(b, SetCell) and (a.row, a.column_id) == (b.row, b.column_id)
