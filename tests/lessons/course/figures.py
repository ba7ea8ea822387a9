"""The names that a lesson's figures may use, each worked out by the engine. Rows count from 1."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from gbgui.core.fit.adaboost import row_weights, weighted_error
from gbgui.core.fit.best_scales import best_scales, step_taken
from gbgui.core.fit.run import Run
from gbgui.document.document import Scene
from gbgui.document.fitting import prepare
from gbgui.document.position import Position
from gbgui.formats.lesson_tables import lesson_document
from gbgui.lessons.lab import read_lab
from gbgui.lessons.line_search import search_line

_FUNCTIONS = {"mean": np.mean, "median": np.median, "exp": math.exp, "sign": np.sign}


def work_out(shown, source):
    if shown.scene.page == "Lab":
        case = read_lab(shown.scene.lab)
        line = search_line(case.r, case.h, case.nu)
        names = {"r": case.r, "h": case.h, "nu": case.nu, "L": line.loss_at, **vars(line)}
    else:
        names = Stage(shown, shown.scene.settings, shown.scene.position)
    return float(eval(source, dict(_FUNCTIONS), names))


@cache
def _fitted(shown):
    prepared = prepare(lesson_document(shown))
    run = Run(prepared.problem, prepared.recipe)
    list(run.grow(shown.scene.settings.stages))
    return run


class Stage:
    """The scene's stage, or the first if the scene is before it. F, p and μ are as far as it has got."""

    def __init__(self, shown, settings, position):
        self._shown, self._position = shown, position
        bare = replace(shown, heading="", text="", question=None, scene=Scene(settings, Position(0)))
        self._run = run = _fitted(bare)
        self.stage = max(position.stage, 1)
        self._done = position.stage - (not position.finished)
        self._vectors = run.vectors(self.stage)
        if shown.scene.class_name:
            classes = prepare(lesson_document(bare)).classes
            self._vectors = run.vectors(self.stage, classes.index(shown.scene.class_name))
        self._term = term = self._vectors.term
        self._table = {column.name: column.values for column in lesson_document(bare).table.columns}
        self.xs, self.ys, self.years = (
            next(iter(self._table.values())),
            self._vectors.y,
            self._table.get("years"),
        )
        self.F0, self.A, self.B, self.gamma = self._vectors.f0, term.A, term.B, term.step.gamma
        self.n, self.fitted, self.stages = len(self.ys), run.fitted_rows, len(run.stages)
        self.nu, self.l2, self.delta = run.recipe.nu, self._vectors.l2, getattr(run.loss, "delta", None)

    def __getitem__(self, name):
        if not hasattr(self, name):
            raise KeyError(name)
        return getattr(self, name)

    def run(self, **changes):
        return Stage(self._shown, replace(self._shown.scene.settings, **changes), self._position)

    @property
    def absolute(self):
        """From the same first guess."""
        return self.run(loss="absolute", step="per-leaf", start=float(self.F0))

    def y(self, row):
        return self.ys[row - 1]

    def F(self, row, stage=None):
        return self._run.vectors(self._done if stage is None else stage).after[row - 1]

    def residual(self, row):
        return self.y(row) - self.F(row)

    def p(self, row):
        model = self._run.ensemble()
        return model.predictions(self._run.vectors(self._done).all_after)[self._vectors.output, row - 1]

    def mu(self, row):
        return self.p(row) * self.years[row - 1]

    def chance(self, score):
        return self._run.ensemble().predictions(np.array([[float(score)]]))[0, 0]

    def g(self, row):
        return self._vectors.g[row - 1]

    def arrow(self, residual):
        return self._run.loss.negative_gradient(np.array([float(residual)]), np.zeros(1))[0]

    def curvature(self, row):
        return self._run.loss.curvature(self.ys, self._vectors.before)[row - 1]

    def loss(self, row, score=None):
        score = self.F(row) if score is None else score
        return self._run.loss.pointwise(self.ys[row - 1 : row], np.array([float(score)]))[0]

    def slope(self, row):
        return (self.loss(row, self.F(row) + 1) - self.loss(row, self.F(row) - 1)) / 2

    def L(self, stage):
        return self._run.stages[stage - 1].loss if stage else self._run.loss0

    def h(self, row):
        return self._term.h[self._vectors.leaf[row - 1]]

    def step(self, row, stage=None):
        """What the stage adds to the row's F."""
        stage = stage or self.stage
        return self.F(row, stage) - self.F(row, stage - 1)

    def cut(self, stage=None):
        return self._run.stages[(stage or self.stage) - 1].terms[0].tree.threshold[0]

    def rows(self, row):
        return len(self._mates(row))

    def G(self, row):
        return sum(map(self.g, self._mates(row)))

    def H(self, row):
        return sum(map(self.curvature, self._mates(row)))

    def root_score(self):
        return self._vectors.g.sum() ** 2 / (self._term.tree.cover[0] + self.l2)

    def gain(self, split):
        """Splits count from 1, at the top."""
        return [node.split.gain for node in self._term.tree.nodes if node.split][split - 1]

    def predict(self, x):
        return self._run.ensemble(self._done).scores([np.array([float(x)])])[0, 0]

    def worst(self, stage):
        return np.abs(self.ys - self._run.vectors(stage).after).max()

    def held(self, stage):
        return self._run.stages[stage - 1].held_out_loss / self._run.held_out_weight

    @property
    def best(self):
        return min(range(1, self.stages + 1), key=self.held)

    def held_gamma(self):
        return next(best_scales(self._run, self.stage)).held_out * step_taken(self._run, self.stage)

    def D(self, row):
        return row_weights(self._vectors)[row - 1]

    def error(self):
        return weighted_error(self._vectors)

    def _mates(self, row):
        return np.flatnonzero(self._vectors.leaf == self._vectors.leaf[row - 1]) + 1
