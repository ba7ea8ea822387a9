"""One whole picture: a fitted run, and the place in it that is on show."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.run import Run
from gbgui.core.stage import Stage, StageVectors
from gbgui.document.document import Document
from gbgui.document.fitting import Prepared
from gbgui.document.position import Phase, Position
from gbgui.ui.figures.row_groups import RowGroups
from gbgui.ui.figures.tree_knots import update_name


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
    """`run` is the fit's own, except while the user tries another ν on this stage."""

    fit: Fit
    run: Run
    position: Position
    vectors: StageVectors

    @classmethod
    def at(cls, fit: Fit, position: Position, trial_nu: float | None = None) -> "Frame":
        run = fit.run if trial_nu is None else fit.run.with_nu(position.stage, trial_nu)
        return cls(fit, run, position, run.vectors(position.stage))

    @property
    def document(self) -> Document:
        """The one that was fitted, which trails the user's edits while a refit is under way."""
        return self.fit.document

    @property
    def prepared(self) -> Prepared:
        return self.fit.prepared

    @property
    def update_name(self) -> str:
        return update_name(self.run.recipe.step)

    @cached_property
    def row_groups(self) -> RowGroups | None:
        return RowGroups.of(self.run.held_out, self.vectors.drawn)

    @cached_property
    def gradient_after(self) -> Floats:
        return self.run.gradient(self.vectors.after)

    @property
    def stage(self) -> Stage | None:
        """None at stage 0."""
        return self.run.stages[self.position.stage - 1] if self.position.stage else None

    @property
    def finished_stages(self) -> int:
        return self.position.stage if self.position.finished else self.position.stage - 1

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
        stage, index = self.stage, self.index_of(selection.row)
        if stage is None or not self.reached(Phase.TREE):
            return None
        return selection.node if index is None else stage.tree.leaf_nodes[self.vectors.leaf[index]]

    def lit_leaves(self, selection: Selection) -> range:
        """The leaves whose rows are lit: those under a selected node."""
        if self.stage is None or selection.node is None or not self.reached(Phase.TREE):
            return range(0)
        return self.stage.tree.leaves_under(selection.node)
