"""One stage, rebuilt for every row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.fit.boosting import take_step
from gbgui.core.fit.direction import Direction, joint_line
from gbgui.core.fit.sampling import draw_subsample
from gbgui.core.fit.stage import FittedTerm, Stage
from gbgui.core.fit.step_rules import StepRecord
from gbgui.core.fit.training import Scores, Training
from gbgui.core.losses import Line
from gbgui.core.model.ensemble import Ensemble
from gbgui.core.threads import in_blocks

_ALL = slice(None)


class StageVectors:
    """The last of `stages`, seen from one output. At stage 0 nothing moves, and all rows are in leaf 0.

    `y`, `before`, `g`, `leaf` and `after` have an entry for each row of the problem, held-out rows included.
    F is without the offset, and `y` and `loss` are as this output sees them. `drawn` marks the rows that the
    tree and the step were fitted on, and is None when that is all of them.

    A trained model may add several trees to an output in one stage. `part` counts among them, and picks the
    one that `term` and `leaf` describe.
    """

    def __init__(
        self,
        training: Training,
        f0: Floats,
        stages: Sequence[Stage],
        start: Scores,
        output: int,
        nu: float,
        part: int = 0,
    ) -> None:
        self.training, self.stages, self.output, self.nu = training, stages, output, nu
        self.number, self.loss, self.f0, self._f0 = (
            len(stages),
            training.loss.output_loss,
            float(f0[output]),
            f0,
        )
        self.l2 = training.recipe.shape.penalties.l2 if training.recipe.shape.penalties else 0.0
        """The λ of this stage's steps."""
        self.part, self._place = part, part * len(f0) + output
        self.start = self.end = start
        self.leaf: Ints = np.zeros(len(training.trains), np.intp)
        self.drawn_places: Ints | None = None
        """The drawn rows' places among the training rows, or None for all."""
        if stages:
            self._leaves = [training.leaves(term.tree) for term in self.stage.terms]
            self.end = training.moved(start, self.stage.terms, self._leaves)
            self.leaf = self._by_index(
                self._leaves[self._place].astype(np.intp), training.other_leaves(self.term.tree)
            )
            self.drawn_places = draw_subsample(len(training.rows.y), training.recipe, self.number)
        self.all_before, self.all_after = self._by_index(*start), self._by_index(*self.end)
        """Every output's F, as output × row."""
        self.before, self.after = self.all_before[output], self.all_after[output]
        self.y = training.loss.output_target(training.problem.y, output)
        self.drawn: Bools | None = training.trains if len(training.others.y) else None
        if self.drawn_places is not None:
            self.drawn = np.zeros(len(self.y), bool)
            self.drawn[training.rows.index[self.drawn_places]] = True

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    @property
    def term(self) -> FittedTerm:
        return self.stage.terms[self._place]

    @property
    def parts(self) -> int:
        """How many trees this stage adds to the output."""
        return len(self.stage.terms) // len(self._f0) if self.stages else 0

    def of_part(self, part: int) -> "StageVectors":
        """Another of those trees, or else the last."""
        if (part := max(min(part, self.parts - 1), 0)) == self.part:
            return self
        return StageVectors(self.training, self._f0, self.stages, self.start, self.output, self.nu, part)

    def update(self, at: Ints | slice = _ALL) -> Floats:
        """What the stage adds to F in some rows."""
        return self.term.update[self.leaf[at]] if self.parts == 1 else self._summed_updates[at]

    def h(self, at: Ints | slice = _ALL) -> Floats:
        """The direction in some rows. Several trees add up to one direction."""
        return self.term.h[self.leaf[at]] if self.parts == 1 else self.update(at) / self.nu

    @cached_property
    def _summed_updates(self) -> Floats:
        zeros = Scores(*(np.zeros(part.shape) for part in self.start))
        return np.asarray(
            self._by_index(*self.training.moved(zeros, self.stage.terms, self._leaves))[self.output]
        )

    def ensemble(self, stages: int) -> Ensemble:
        """The model of the first so many stages."""
        return Ensemble(self._f0, [stage.terms for stage in self.stages[:stages]], self.training.loss.link)

    def score(self, at: Ints | slice = _ALL, after: bool = False) -> Floats:
        """What `loss` sees in some rows, before the update or after it."""
        scores = self.training.problem.score((self.all_after if after else self.all_before)[:, at], at)
        return self.training.loss.output_score(scores, self.output)

    @cached_property
    def g(self) -> Floats:
        return self._gradient(after=False)

    @cached_property
    def g_after(self) -> Floats:
        return self._gradient(after=True)

    def _gradient(self, after: bool) -> Floats:
        g = np.empty(len(self.y))
        with np.errstate(all="ignore"):
            in_blocks(
                len(g),
                lambda at: np.copyto(g[at], self.loss.negative_gradient(self.y[at], self.score(at, after))),
            )
        g.flags.writeable = False
        return g

    @cached_property
    def predicted(self) -> Floats:
        """This output's prediction before the update, without the offset."""
        return self.predicted_from(self.all_before)

    @cached_property
    def predicted_after(self) -> Floats:
        return self.predicted_from(self.all_after)

    def predicted_from(self, F: Floats) -> Floats:
        """Given every output's F."""
        link, output = self.training.loss.link, self.output
        if link.is_identity:
            return np.asarray(F[output])
        # Copied, or each block would hold every output's predictions until the last was done.
        return np.concatenate(in_blocks(F.shape[1], lambda rows: link.inverse(F[:, rows])[output].copy()))

    @cached_property
    def direction(self) -> Direction:
        """What the step of this output's tree was chosen from."""
        return self._direction(self._place)

    def joint_line(self) -> Line:
        """The drawn rows, moving along all the stage's trees at once."""
        directions = [self._direction(place) for place in range(len(self.stage.terms))]
        return joint_line(directions, self.training.rows.y, self.start.training, self.drawn_places)

    def _direction(self, place: int) -> Direction:
        term = self.stage.terms[place]
        rows, loss, output = self.training.rows, self.training.loss, term.output
        y, scores = loss.output_target(rows.y, output), rows.score(self.start.training)
        score = scores[0]
        if len(scores) > 1:
            score = np.concatenate(in_blocks(len(y), lambda at: loss.output_score(scores[:, at], output)))
        whole = Direction(self.loss, term.means, term.weights, term.h, y, score, rows.w, self._leaves[place])
        return whole.only(self.drawn_places)

    def with_nu(self, nu: float) -> "StageVectors":
        """This stage as it would be if its step alone were shrunk by another ν."""
        return self._retaken([term.step for term in self.stage.terms], nu, self.l2)

    def with_l2(self, l2: float) -> "StageVectors":
        """This stage as it would be with the same trees, and another λ in their second-order steps."""
        steps = [term.step for term in self.stage.terms]
        for output, term in enumerate(self.stage.terms):
            if term.step.outcome.moves:
                gamma = term.means * term.weights / (term.tree.cover[list(term.tree.leaf_nodes)] + l2)
                steps[output] = replace(term.step, leaf_gamma=gamma, move=gamma)
        return self._retaken(steps, self.nu, l2)

    def _retaken(self, steps: Sequence[StepRecord], nu: float, l2: float) -> "StageVectors":
        terms = [
            replace(term, step=step, update=step.update(nu))
            for term, step in zip(self.stage.terms, steps, strict=True)
        ]
        with np.errstate(all="ignore"):
            stage, _ = take_step(
                self.training, self.number, self.training.at(self.start), terms, self._leaves
            )
        stages = [*self.stages[:-1], stage]
        again = StageVectors(self.training, self._f0, stages, self.start, self.output, nu, self.part)
        again.l2 = l2
        return again

    def _by_index(self, training: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]:
        """Read-only, since these may be the run's checkpoints."""
        merged = training.view()
        if others.size:
            merged = np.empty_like(training, shape=(*training.shape[:-1], len(self.training.trains)))
            merged[..., self.training.rows.index], merged[..., self.training.others.index] = training, others
        merged.flags.writeable = False
        return merged
