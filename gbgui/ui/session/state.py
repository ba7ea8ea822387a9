"""The one owner of the document, the run, the position and the selection."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from gbgui.document.document import Document, same_fit
from gbgui.document.edits import Edit, SetLeafEdits, SetSettings
from gbgui.document.history import History
from gbgui.document.position import Position
from gbgui.document.settings import MAX_STAGES
from gbgui.text.phrases import counted
from gbgui.ui.frame import Fit, Frame, NamedRows, Selection
from gbgui.ui.session.fitter import Fitter
from gbgui.ui.session.framer import Framer, Trial
from gbgui.ui.session.tasks import Tasks


@dataclass(frozen=True)
class Notice:
    """A passing message for the status bar, with perhaps one thing to do about it."""

    text: str
    offer: str = ""
    accept: Callable[[], object] | None = None
    error: bool = False


class State(QObject):
    loaded = Signal()
    """Another document took the place of the last. `document_changed` follows."""
    document_changed = Signal()
    frame_changed = Signal()
    """There is a new picture. The selection may have changed with it."""
    run_changed = Signal()
    """More stages or a validation curve arrived, or a refit began or ended."""
    selection_changed = Signal()
    noticed = Signal(Notice)
    page_requested = Signal(str)
    """Emit a page's title to show it."""
    leaf_edit_requested = Signal()
    """Emit to have the Tree panel ask for a new value of the lit leaf."""
    document_requested = Signal(object, str)
    """Emit a document and a title to open it on the Stages page, asking first about unsaved edits."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.fitter = Fitter(self.tasks)
        self.fitter.advanced.connect(self._take_fit)
        self.fitter.validated.connect(self.run_changed)
        self._framer = Framer(self.tasks, self._take_frame)
        self.history = History(document)
        self.position = Position()
        self.selection = Selection()
        self.frame: Frame | None = None
        self._class_name: str | None = None
        self._part, self._trial = 0, Trial()
        self._refit()

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def updating(self) -> bool:
        """Whether the frame trails the document or the position."""
        frame = self.frame
        return (self.fitter.growing or self._framer.is_awaited) and not (
            frame and frame.fit is self.fitter.fit and frame.position == self.position
        )

    @property
    def trial_nu(self) -> float | None:
        """The ν that is being tried on this stage alone."""
        return frame.vectors.nu if (frame := self.frame) and frame.vectors.nu != frame.run.recipe.nu else None

    @property
    def trial_l2(self) -> float | None:
        """The λ that is being tried on this stage's steps alone."""
        penalties = self.frame and self.frame.run.recipe.shape.penalties
        return (
            self.frame.vectors.l2
            if self.frame and penalties and self.frame.vectors.l2 != penalties.l2
            else None
        )

    @property
    def last_stage(self) -> int:
        """As set, unless the run was cancelled or ended early."""
        fit, stages = self.fitter.fit, self.document.settings.stages
        return min(stages, len(fit.run.stages)) if fit and not self.fitter.growing else stages

    def load(self, document: Document, position: Position | None = None) -> None:
        self.resume(History(document), position)

    def resume(self, history: History, position: Position | None = None) -> None:
        """Loads a document with its undo and redo."""
        self.history = history
        self.position = min(position or Position(), Position(self.document.settings.stages))
        self.selection, self.frame, self._class_name, self._part = Selection(), None, None, 0
        self._framer.forget()
        self._refit()
        self.loaded.emit()
        self.document_changed.emit()
        self.frame_changed.emit()

    def start_again(self, document: Document) -> None:
        """Takes another state of the same table, with nothing to undo. The picture stays meanwhile."""
        self._change(lambda: setattr(self, "history", History(document)))

    def apply(self, edit: Edit, merge: object = None) -> None:
        """Consecutive edits with an equal `merge` key undo as one."""
        self._change(lambda: self.history.do(edit, merge))

    def undo(self) -> None:
        if self.history.undo_label:
            self._change(self.history.undo)

    def redo(self) -> None:
        if self.history.redo_label:
            self._change(self.history.redo)

    def go(self, position: Position) -> None:
        """Going past the last stage adds stages, up to the last that a trained model has."""
        fit, model = self.fitter.fit, self.document.model
        if model and position.stage > (most := len(model.trained.ensemble.stages)):
            self.notify(f"The model ends at stage {most:,}.")
            return
        if position.stage > MAX_STAGES or (fit and fit.run.ended and position.stage > len(fit.run.stages)):
            self.notify(f"The run cannot go past stage {position.stage - 1:,}.")
            return
        self.position = position
        if position.stage > self.document.settings.stages:
            self.apply(SetSettings(replace(self.document.settings, stages=position.stage)), merge="add stage")
        elif not self.fitter.growing and (fit is None or position.stage > len(fit.run.stages)):
            self._refit()
        elif not self._show():
            self.run_changed.emit()

    def try_nu(self, nu: float | None) -> None:
        """Show this stage as it would be at another ν, until the next move or refit."""
        if (frame := self.frame) and frame.term:
            self._trial = self._trial._replace(nu=nu if nu and nu != frame.run.recipe.nu else None)
            self._show()

    def try_l2(self, l2: float | None) -> None:
        """As `try_nu`, for the second-order rule's λ. The tree stays as it grew."""
        if (frame := self.frame) and frame.term and (penalties := frame.run.recipe.shape.penalties):
            self._trial = self._trial._replace(l2=None if l2 == penalties.l2 else l2)
            self._show()

    def show_class(self, name: str | None) -> None:
        """By its label, which outlasts an edit that adds or removes another class."""
        self._class_name = name
        self._show()

    def show_part(self, part: int) -> None:
        """One of the several trees that a trained model's stage adds to a score."""
        self._part = part
        if frame := self.frame:
            self.frame, self.selection = (
                replace(frame, vectors=frame.vectors.of_part(part)),
                Selection(self.selection.row),
            )
            self.frame_changed.emit()

    def select(self, row: int | None = None, node: int | None = None) -> None:
        if Selection(row, node) != self.selection:
            self.selection = Selection(row, node)
            self.selection_changed.emit()

    def select_group(self, group: NamedRows) -> None:
        self.selection = Selection(int(group.rows[0]), group=group) if len(group.rows) else Selection()
        self.selection_changed.emit()

    def notify(
        self, text: str, offer: str = "", accept: Callable[[], object] | None = None, error: bool = False
    ) -> None:
        self.noticed.emit(Notice(text, offer, accept, error))

    def _change(self, change: Callable[[], object]) -> None:
        before = self.document
        change()
        after, row = self.document, self.selection.row
        if row is not None and after.table.row_ids is not before.table.row_ids:
            found = np.flatnonzero(after.table.row_ids == before.table.row_ids[row])
            self.selection = Selection(int(found[0]) if len(found) else None)
        self.position = min(self.position, Position(after.settings.stages))
        if not same_fit(before, after) or before.settings.stages != after.settings.stages:
            self._refit()
        self.document_changed.emit()

    def _refit(self) -> None:
        self.fitter.request(self.document, self.document.settings.stages, self.position.stage)
        self.run_changed.emit()

    def _take_fit(self) -> None:
        fit = self.fitter.fit
        if fit is None:
            self.frame, self.selection = None, Selection(self.selection.row)
            self._framer.forget()
            self.frame_changed.emit()
            return
        self.position = min(self.position, Position(self.last_stage))
        self._drop_stale_leaf_edits(fit)
        if not self._show():
            self.run_changed.emit()

    def _show(self) -> bool:
        """Make a new frame if one is due and the run has got far enough."""
        fit, old, stage = self.fitter.fit, self.frame, self.position.stage
        if fit is None or stage > len(fit.run.stages):
            return False
        classes = fit.prepared.classes
        output = classes.index(self._class_name) if self._class_name in classes else 0
        same_view = old is not None and old.fit is fit and old.vectors.output == output
        if not (old and same_view and old.position == self.position):
            self._trial = Trial()
        if (
            old
            and same_view
            and old.position.stage == stage
            and self._trial == (self.trial_nu, self.trial_l2)
        ):
            if old.position != self.position:
                self._put_on_show(replace(old, position=self.position))
        elif frame := self._framer.frame(fit, self.position, output, self._part, self._trial):
            self._put_on_show(frame)
        return self.frame is not old

    def _take_frame(self, frame: Frame) -> None:
        """If the user has moved on meanwhile, it stands in until theirs is ready."""
        if not self._show() and self._framer.is_awaited and frame.fit is self.fitter.fit:
            self._put_on_show(frame)

    def _put_on_show(self, frame: Frame) -> None:
        old, self.frame = self.frame, frame
        same_vectors = old is not None and old.vectors is frame.vectors
        if self.selection.node is not None and not same_vectors and not _same_tree(old, frame):
            self.selection = Selection()
        self.frame_changed.emit()

    def _drop_stale_leaf_edits(self, fit: Fit) -> None:
        edits = self.document.leaf_edits
        kept = tuple(edit for edit in edits if edit not in fit.run.stale_overrides)
        if kept != edits:
            # The run ignored them, so it still stands. Undoing the change that cost them brings them back.
            self.history.amend(SetLeafEdits(kept))
            fit.document = replace(fit.document, leaf_edits=kept)
            self.notify(
                f"Dropped {counted(len(edits) - len(kept), 'changed leaf value')}: the tree has changed."
            )
            self.document_changed.emit()


def _same_tree(old: Frame | None, new: Frame) -> bool:
    if old is None or old.term is None or new.term is None:
        return False
    return old.term.tree.signature == new.term.tree.signature
