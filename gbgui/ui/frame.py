"""One whole picture: a fitted run, and the place in it that is on show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.validation import Folds, can_cross_validate
from gbgui.core.fit.vectors import StageVectors
from gbgui.core.judging.unseen_loss import UnseenLoss
from gbgui.document.document import Document
from gbgui.document.fitting import Prepared
from gbgui.document.position import Phase, Position
from gbgui.lessons.judging import warning
from gbgui.ui.row_groups import RowGroups

_VALIDATION_ROWS = 100


@dataclass(frozen=True, eq=False)
class NamedRows:
    """Table rows, ascending, and what they have in common."""

    name: str
    rows: Ints


@dataclass(frozen=True)
class Selection:
    """A table row, or a node of the current tree, or neither. The row may be the first of a `group`."""

    row: int | None = None
    node: int | None = None
    group: NamedRows | None = None


@dataclass(eq=False)
class Fit:
    document: Document
    prepared: Prepared
    run: Run
    folds: Folds | None = None
    why_no_folds: str = ""
    """Empty while they may yet come."""

    @property
    def validated(self) -> bool:
        """Whether it is cross-validated unasked. A hand-sized table keeps a quiet screen."""
        run = self.run
        return run.held_out is None and can_cross_validate(run) and run.fitted_rows >= _VALIDATION_ROWS

    def unseen(self, last: int) -> UnseenLoss | None:
        return UnseenLoss.of(self.run, self.folds, last)


@dataclass(frozen=True, eq=False)
class Frame:
    """`vectors` are the run's own, except while the user tries another ν on this stage."""

    fit: Fit
    position: Position
    vectors: StageVectors

    @classmethod
    def at(cls, fit: Fit, position: Position, output: int = 0, part: int = 0) -> "Frame":
        return cls(fit, position, fit.run.vectors(position.stage, output).of_part(part))

    @property
    def run(self) -> Run:
        return self.fit.run

    @property
    def document(self) -> Document:
        """The one that was fitted, which trails the user's edits while a refit is under way."""
        return self.fit.document

    @property
    def prepared(self) -> Prepared:
        return self.fit.prepared

    @property
    def library(self) -> str:
        """That of the trained model, or empty if the trees are our own."""
        return self.document.model.trained.library if self.document.model else ""

    @property
    def class_name(self) -> str | None:
        """Of several classes, the one whose tree and gradients are on show."""
        return self.prepared.classes[self.vectors.output] if self.prepared.classes else None

    @property
    def update_name(self) -> str:
        return self.run.recipe.step.update_name

    @property
    def whole_step(self) -> str:
        """A trained model's γ = 1, in words."""
        is_known = self.document.model and self.document.model.rate
        return f"{self.library}'s {'whole step' if is_known else 'shrunk step'}"

    @cached_property
    def row_groups(self) -> RowGroups | None:
        return RowGroups.of(self.run.held_out, self.vectors.drawn)

    @property
    def term(self) -> FittedTerm | None:
        """The tree on show, with its step. None at stage 0."""
        return self.vectors.term if self.position.stage else None

    @property
    def finished_stages(self) -> int:
        return self.position.stage if self.position.finished else self.position.stage - 1

    @property
    def latest_scores(self) -> Floats:
        """F after the finished stages, as output × row."""
        return self.vectors.all_after if self.position.finished else self.vectors.all_before

    def warning(self, last: int) -> str:
        """A few words, if the finished stages are past their best or worse than a constant."""
        fit, stage = self.fit, self.finished_stages
        unseen = fit.unseen(last) if fit.validated or fit.run.held_out is not None else None
        return warning(unseen, stage) if unseen and stage < len(unseen.losses) else ""

    def reached(self, phase: Phase) -> bool:
        """Whether this stage has done the phase. Stage 0 has no phases."""
        return self.position.stage > 0 and self.position.phase >= phase

    def index_of(self, row: int | None) -> int | None:
        """A table row's place in the run's vectors, if it has one."""
        rows = self.run.problem.rows
        if row is None:
            return None
        index = int(np.searchsorted(rows, rows.dtype.type(row)))
        return index if index < len(rows) and rows[index] == row else None

    def row_of(self, index: int) -> int:
        return int(self.run.problem.rows[index])

    def lit_node(self, selection: Selection) -> int | None:
        """The selected node, or the selected row's leaf, once the tree is on show."""
        term, index = self.term, self.index_of(selection.row)
        if term is None or not self.reached(Phase.TREE):
            return None
        return selection.node if index is None else term.tree.leaf_nodes[self.vectors.leaf[index]]

    def lit_leaves(self, selection: Selection) -> range:
        """The leaves whose rows are lit: those under a selected node."""
        if self.term is None or selection.node is None or not self.reached(Phase.TREE):
            return range(0)
        return self.term.tree.leaves_under(selection.node)
