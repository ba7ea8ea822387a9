"""Cross-validation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.fit.binning import BinCache, select
from gbgui.core.fit.boosting import Boosting
from gbgui.core.fit.checkpoints import Checkpoints
from gbgui.core.fit.problem import Problem
from gbgui.core.fit.run import Run
from gbgui.core.fit.sampling import lots
from gbgui.core.fit.training import Scores, Training
from gbgui.core.model.ensemble import Term

FOLDS = 5
ALL_FOLDS_CELLS = 4_000_000
"""Above this many training rows × features × outputs, only the first fold is fitted."""
CHECKPOINT_BYTES = 64 << 20

_constant_losses: WeakKeyDictionary[Training, float] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class _Fold:
    """What is kept of the run that was fitted without these rows. Losses are sums over them."""

    index: Ints
    weight: float
    columns: list[Floats]
    stages: list[Sequence[Term]]
    checkpoints: Checkpoints[Floats]
    losses: list[float]
    constant_loss: float

    def moved(self, F: Floats, start: int, end: int) -> Floats:
        F = F.copy()
        for term in (term for stage in self.stages[start:end] for term in stage):
            F[term.output] += term.update[term.tree.route(self.columns, len(self.index))]
        return F


class Folds:
    """Each row of `index`, a place in the run's problem, is scored by the model that never saw it.

    `losses` are those of stage 0, 1, 2 and so on. Like `constant_loss`, they are per unit of weight.
    """

    def __init__(self, folds: Sequence[_Fold]) -> None:
        self._folds, self.count = folds, len(folds)
        index, weight = np.concatenate([fold.index for fold in folds]), sum(fold.weight for fold in folds)
        self._order = np.argsort(index, kind="stable")
        self.index = index[self._order]
        self.losses: Floats = np.sum([fold.losses for fold in folds], axis=0) / weight
        self.constant_loss = sum(fold.constant_loss for fold in folds) / weight

    @property
    def stages(self) -> int:
        return len(self.losses) - 1

    def replay(self, stages: Sequence[int]) -> Iterator[Floats]:
        """The out-of-fold F after each of these stages, as output × row."""
        for parts in zip(*(fold.checkpoints.replay(stages, fold.moved) for fold in self._folds), strict=True):
            yield np.concatenate(parts, axis=1).take(self._order, axis=1)


def can_cross_validate(run: Run) -> bool:
    """A trained model cannot be fitted again without some of its rows."""
    return isinstance(run.method, Boosting) and run.fitted_rows >= FOLDS


def folds_to_fit(run: Run) -> int:
    cells = run.fitted_rows * len(run.problem.features) * run.loss.outputs
    return FOLDS if cells <= ALL_FOLDS_CELLS else 1


def cross_validate(
    run: Run, stages: int, progress: Callable[[float], None] | None = None, folds: int | None = None
) -> Folds:
    """Fit the folds one after another, so that memory holds one at a time. `progress` may raise to cancel.

    They divide the training rows, so held-out rows have no say here either. Changed leaf values belong
    to the trees of the whole run, and are not applied.
    """
    rows, dealt, fitted = run.training.rows, folds or FOLDS, folds or folds_to_fit(run)
    if not isinstance(run.method, Boosting):
        raise InputError("A trained model cannot be cross-validated. Hold out rows that it has not seen.")
    if len(rows.y) < dealt:
        raise InputError(f"Cross-validation needs at least {dealt} rows. Add rows.")
    fold_of = np.empty(len(rows.y), np.intp)
    fold_of[np.argsort(lots(run.problem, run.recipe.seed)[rows.index])] = (
        np.arange(len(rows.y)) * dealt // len(rows.y)
    )
    problem = Problem(run.problem.features, run.problem.rows[rows.index], rows.y, rows.w, rows.offset)
    # One δ for every fold, or their losses could not be added.
    recipe = replace(run.recipe, loss=run.loss, exact=run.exact, overrides=())

    def numbers(fold: int) -> Iterator[int]:
        for m in range(1, stages + 1):
            if progress:
                progress((fold + m / stages) / fitted)
            yield m

    def fit(fold: int) -> _Fold:
        try:
            training = Training(problem, recipe, fold_of == fold, BinCache())
            return _fit(training, rows.index, numbers(fold), fitted)
        except InputError as error:
            raise InputError(f"Cross-validation fails without fold {fold + 1}. {error}") from None

    return Folds([fit(fold) for fold in range(fitted)])


def constant_loss(training: Training) -> float:
    """The held-out rows' loss under the constant that fits the training rows best. NaN if there is none."""
    if training not in _constant_losses:
        try:
            F = np.repeat(training.best_constant[:, None], len(training.others.y), axis=1)
            _constant_losses[training] = training.held_out_loss(Scores(F[:, :0], F)) or 0.0
        except InputError:
            _constant_losses[training] = np.nan
    return _constant_losses[training]


def _fit(training: Training, places: Ints, numbers: Iterable[int], sharing: int) -> _Fold:
    method, others = Boosting(), training.others
    start = training.start(method.f0(training))
    checkpoints = Checkpoints(start.F.others, CHECKPOINT_BYTES // (sharing * start.F.others.nbytes))
    coming, losses = method.stages(training, start), [training.held_out_loss(start.F) or 0.0]
    stages: list[Sequence[Term]] = []
    for m in numbers:
        if (fitted := next(coming, None)) is None:  # A fold that has ended keeps its last scores.
            losses.append(losses[-1])
            continue
        stage, F = fitted
        stages.append([Term(tree=term.tree, update=term.update, output=term.output) for term in stage.terms])
        losses.append(stage.held_out_loss or 0.0)
        checkpoints.keep(m, F.others)
    table_rows = training.problem.rows[others.index]
    columns = [select(feature.values, table_rows) for feature in training.problem.features]
    constant = constant_loss(training)
    return _Fold(places[others.index], others.weight, columns, stages, checkpoints, losses, constant)
