"""A run of boosting that can be grown, and revisited at any stage."""

import copy
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Floats, Ints
from gbgui.core.booster import Booster, Scores
from gbgui.core.boosting import boost
from gbgui.core.direction import Direction
from gbgui.core.line_search import Outcome
from gbgui.core.problem import Problem
from gbgui.core.recipe import LeafOverride, Recipe
from gbgui.core.stage import Stage, StageVectors
from gbgui.core.threads import row_by_row
from gbgui.core.training import check, draw_held_out, draw_subsample
from gbgui.core.trees.binning import BinCache
from gbgui.core.trees.leaves import leaves_of

__all__ = ["Run", "StageVectors"]

CHECKPOINT_BYTES = 160 << 20
_FIRST_SPACING = 8


class Run:
    """Keeps each stage's tree and updates, and F only at checkpoints, which thin out to fit a budget.

    One thread may `grow` the run while others read the stages that it already has.
    """

    def __init__(self, problem: Problem, recipe: Recipe, cache: BinCache | None = None) -> None:
        check(problem, recipe)
        self.problem, self.recipe = problem, recipe
        self.held_out = draw_held_out(problem, recipe)
        self.booster = booster = Booster(problem, recipe, self.held_out, cache or BinCache())
        self.loss, self.exact, self.f0 = booster.loss, booster.exact, booster.f0
        self.loss0, self.held_out_loss0 = booster.loss0, booster.held_out_loss0
        self.fitted_rows = len(booster.training.y)
        self.fitted_weight, self.held_out_weight = booster.training.weight, booster.others.weight
        self.stages: list[Stage] = []
        self.stale_overrides: list[LeafOverride] = []
        self._coming: Iterator[tuple[Stage, Scores]] | None = boost(booster, self.stale_overrides)
        self._growing = threading.Lock()
        self._spacing = _FIRST_SPACING
        self._checkpoints = {0: booster.start}
        self._recent: dict[int, Scores] = {}
        self._direction: Direction | None = None
        self._drawn: tuple[int, Ints | None] = 0, None
        self._vectors: tuple[int, StageVectors] | None = None
        self._gradient: tuple[Floats, Floats] | None = None

    @property
    def ended(self) -> bool:
        return bool(self.stages) and self.stages[-1].outcome is Outcome.DIVERGED

    def grow(self, until: int) -> Iterator[Stage]:
        """Fit and yield the stages still missing up to `until`. Stop at any time, and call again to go on."""
        while True:
            with self._growing:
                if len(self.stages) >= until or self.ended or self._coming is None:
                    return
                stage, F = next(self._coming)
                self._keep(stage.number, F)
                self.stages.append(stage)
            yield stage

    def with_nu(self, m: int, nu: float) -> "Run":
        """A preview that ends at stage m, with that one stage's step shrunk by another ν. It cannot grow."""
        booster, stage, before = self.booster, self.stages[m - 1], self._scores(m - 1)
        update = nu * (stage.leaf_gamma * (1 if self.recipe.step.by_leaf else stage.h))
        after = booster.moved(before, stage.tree, update, leaves_of(stage.tree, booster.codes))
        with np.errstate(all="ignore"):
            loss, held_out_loss = (
                booster.at(after).evaluation.loss,
                booster.held_out_loss(after),
            )
        preview = copy.copy(self)
        preview.recipe, preview._coming, preview._growing = (
            replace(self.recipe, nu=nu),
            None,
            threading.Lock(),
        )
        preview.stages = [
            *self.stages[: m - 1],
            replace(stage, update=update, loss=loss, held_out_loss=held_out_loss),
        ]
        preview._checkpoints = {number: F for number, F in self._checkpoints.items() if number < m}
        preview._recent, preview._vectors = {m - 1: before, m: after}, None
        return preview

    def _keep(self, number: int, F: Scores) -> None:
        if number % self._spacing:
            return
        # Readers may be using the old dictionary, so it is replaced and never changed.
        kept = self._checkpoints | {number: F}
        if len(kept) > max(2, CHECKPOINT_BYTES // self.problem.y.nbytes):
            self._spacing *= 2
            kept = {m: scores for m, scores in kept.items() if m % self._spacing == 0}
        self._checkpoints = kept

    def _scores(self, m: int) -> Scores:
        """F after stage m. Replay only goes forwards, because undoing a step would round differently."""
        known = self._checkpoints | self._recent
        nearest = max(number for number in known if number <= m)
        return known[m] if nearest == m else self.booster.replayed(known[nearest], self.stages[nearest:m])

    def _by_index(self, training: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]:
        if not len(others):
            return training
        merged = np.empty_like(training, shape=len(self.problem.y))
        merged[self.booster.training.index], merged[self.booster.others.index] = training, others
        return merged

    def drawn(self, m: int) -> Ints | None:
        """The places among the training rows of those drawn for stage m, or None for all."""
        if (last := self._drawn)[0] != m:
            self._drawn = last = m, draw_subsample(self.fitted_rows, self.recipe, m) if m else None
        return last[1]

    def vectors(self, m: int) -> StageVectors:
        """Stage m for every row. At stage 0 nothing moves, and all rows are in leaf 0. The last is kept."""
        if (last := self._vectors) is None or last[0] != m:
            self._vectors = last = m, self._rebuilt(m)
        return last[1]

    def _rebuilt(self, m: int) -> StageVectors:
        booster, problem = self.booster, self.problem
        before = after = self._scores(max(m - 1, 0))
        leaf: Ints = np.zeros(len(problem.y), np.intp)
        if m:
            stage = self.stages[m - 1]
            training_leaf = leaves_of(stage.tree, booster.codes)
            after = booster.moved(before, stage.tree, stage.update, training_leaf)
            others = booster.other_leaves(stage.tree) if len(before.others) else before.others
            leaf = self._by_index(training_leaf, others).astype(np.intp)
            self._recent = {m - 1: before, m: after}
        F, new_F = self._by_index(*before), self._by_index(*after)
        chosen, drawn = self.drawn(m), booster.trains.copy() if len(before.others) else None
        if chosen is not None:
            drawn = np.zeros(len(problem.y), bool)
            drawn[booster.training.index[chosen]] = True
        # These may be checkpoints, which a reader must not be able to change.
        F.flags.writeable = new_F.flags.writeable = False
        return StageVectors(F, self.gradient(F), leaf, new_F, drawn)

    def gradient(self, F: Floats) -> Floats:
        """g for every row. The last is kept, since one stage's end is the next one's start."""
        if (last := self._gradient) is None or last[0] is not F:
            with np.errstate(all="ignore"):
                g = row_by_row(self.loss.negative_gradient, self.problem.y, self.problem.score(F))
            g.flags.writeable = False
            self._gradient = last = F, g
        return last[1]

    def direction(self, m: int) -> Direction:
        """What stage m's step was chosen from. The last is kept, for the curves of its leaves to share."""
        booster, stage, direction = self.booster, self.stages[m - 1], self._direction
        if direction is None or direction.tree is not stage.tree:
            score, leaf = (
                booster.training.score(self._scores(m - 1).training),
                leaves_of(stage.tree, booster.codes),
            )
            self._direction = direction = booster.direction(stage.tree, stage.h, score, leaf, self.drawn(m))
        return direction
