"""One whole picture: a fitted run, and the place in it that is on show."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.vectors import StageVectors
from gbgui.document.document import Document
from gbgui.document.fitting import Prepared
from gbgui.document.position import Phase, Position
from gbgui.ui.row_groups import RowGroups


@dataclass(frozen=True)
class Selection:
    """A table row, or a node of the current tree, or neither."""

    row: int | None = None
    node: int | None = None


@dataclass(eq=False)
class Fit:
    document: Document
    prepared: Prepared
    run: Run
    validated: bool = False
    """Whether `validation` is, or will be, filled in."""
    validation: list[float] = field(default_factory=list)
    """The cross-validated loss per row at stage 0, 1, 2…"""


@dataclass(frozen=True, eq=False)
class Frame:
    """`vectors` are the run's own, except while the user tries another ν on this stage."""

    fit: Fit
    position: Position
    vectors: StageVectors

    @classmethod
    def at(cls, fit: Fit, position: Position, output: int = 0) -> "Frame":
        return cls(fit, position, fit.run.vectors(position.stage, output))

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
    def class_name(self) -> str | None:
        """Of several classes, the one whose tree and gradients are on show."""
        return self.prepared.classes[self.vectors.output] if self.prepared.classes else None

    @property
    def update_name(self) -> str:
        return self.run.recipe.step.update_name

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
