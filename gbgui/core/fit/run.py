"""A run of boosting that can be grown, and revisited at any stage."""

import threading
from collections.abc import Iterable, Iterator

from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.boosting import Boosting, Method
from gbgui.core.fit.checkpoints import Checkpoints
from gbgui.core.fit.problem import Problem
from gbgui.core.fit.recipe import LeafOverride, Recipe
from gbgui.core.fit.sampling import draw_held_out
from gbgui.core.fit.stage import Stage
from gbgui.core.fit.training import Scores, Training, check
from gbgui.core.fit.vectors import StageVectors
from gbgui.core.kernels.warm_up import expect
from gbgui.core.model.ensemble import Ensemble

CHECKPOINT_BYTES = 160 << 20


class Run:
    """Keeps each stage's trees and updates, and F only at checkpoints, which thin out to fit a budget.

    One thread may `grow` the run while others read the stages that it already has.
    """

    def __init__(
        self, problem: Problem, recipe: Recipe, cache: BinCache | None = None, method: Method | None = None
    ) -> None:
        check(problem, recipe)
        self.problem, self.recipe, self.method = problem, recipe, method or Boosting()
        self.held_out = draw_held_out(problem, recipe)
        self.training = training = Training(problem, recipe, self.held_out, cache or BinCache())
        self.loss, self.exact, self.f0 = training.loss, training.exact, self.method.f0(training)
        start = training.start(self.f0)
        self.loss0, self.held_out_loss0 = start.loss, training.held_out_loss(start.F)
        self.fitted_rows = len(training.rows.y)
        self.fitted_weight, self.held_out_weight = training.rows.weight, training.others.weight
        self.stages: list[Stage] = []
        self._coming = self.method.stages(training, start)
        self._growing = threading.Lock()
        self._checkpoints = Checkpoints(start.F, CHECKPOINT_BYTES // sum(part.nbytes for part in start.F))
        self._last: StageVectors | None = None

    @property
    def ended(self) -> bool:
        """Whether the last stage's outcome allows no other."""
        return bool(self.stages) and self.stages[-1].is_last

    @property
    def stale_overrides(self) -> list[LeafOverride]:
        """The changed leaf values that were ignored, because their stage's tree is another now."""
        reached = (each for each in self.recipe.overrides if 0 < each.stage <= len(self.stages))
        trees = ((each, self.stages[each.stage - 1].terms[each.output : each.output + 1]) for each in reached)
        return [each for each, terms in trees if not any(each.fits(term.tree) for term in terms)]

    def grow(self, until: int) -> Iterator[Stage]:
        """Fit and yield the stages still missing up to `until`. Stop at any time, and call again to go on."""
        expect(len(self.problem.y) * len(self.problem.features) * (until - len(self.stages)))
        while True:
            with self._growing:
                if len(self.stages) >= until or (coming := next(self._coming, None)) is None:
                    return
                stage, F = coming
                self._checkpoints.keep(stage.number, F)
                self.stages.append(stage)
            yield stage

    def ensemble(self, stages: int | None = None) -> Ensemble:
        """The model of the first so many stages, or of all."""
        return Ensemble(self.f0, [stage.terms for stage in self.stages[:stages]], self.loss.link)

    def vectors(self, m: int, output: int = 0) -> StageVectors:
        """Stage m for every row. The last is kept, since one stage's end is the next one's start."""
        last = self._last
        if last and (last.number, last.output) == (m, output):
            return last
        before = max(m - 1, 0)
        at_hand = {max(last.number - 1, 0): last.start, last.number: last.end} if last else {}
        start = next(self._checkpoints.replay([before], self._moved, at_hand))
        vectors = StageVectors(self.training, self.f0, self.stages[:m], start, output, self.recipe.nu)
        if last and (last.number, last.output) == (before, output):
            vectors.g = last.g_after
        self._last = vectors
        return vectors

    def replay(self, stages: Iterable[int]) -> Iterator[Scores]:
        """F after each of these stages."""
        return self._checkpoints.replay(stages, self._moved)

    def _moved(self, F: Scores, start: int, end: int) -> Scores:
        return self.training.moved(F, [term for stage in self.stages[start:end] for term in stage.terms])
