"""From a document to the arrays and the recipe that a run needs."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints, weighted
from gbgui.core.errors import InputError
from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.defaults import NEWTON_REACH, usual_min_leaf, usual_step
from gbgui.core.fit.problem import Feature, Problem
from gbgui.core.fit.recipe import Penalties, Recipe, TreeShape
from gbgui.core.fit.replay import Replay
from gbgui.core.fit.run import Run
from gbgui.core.fit.sampling import held_out_count
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import LOSSES, Loss, Softmax, TwoClassLoss
from gbgui.document.classes import class_numbers, indicator
from gbgui.document.document import Document
from gbgui.document.held_out import rows_where
from gbgui.document.matching import LabelNote, label_notes, level_codes
from gbgui.document.model_trees import model_classes, model_columns, on_columns
from gbgui.document.settings import AUTO, PENALTIES, Settings
from gbgui.document.table import Column, Kind, Table
from gbgui.document.trained_model import OpenedModel
from gbgui.document.values import cell_text
from gbgui.text.bidi import isolated
from gbgui.text.phrases import counted, listed


@dataclass(frozen=True, eq=False)
class Prepared:
    """`columns` are the features, in order. `left_out` counts the rows not fitted, by reason.

    `classes` labels the outputs of a softmax run, and is empty under any other loss. `replay` holds a
    trained model's trees, which ask about `columns`.
    """

    problem: Problem
    recipe: Recipe
    columns: tuple[Column, ...]
    target: Column
    left_out: dict[str, int]
    positive: str | None
    weight: Column | None
    exposure: Column | None
    classes: tuple[str, ...] = ()
    replay: Replay | None = None


class RefusedRows(InputError):
    """The loss refuses the target in these table rows, and takes it in the others."""

    def __init__(self, text: str, brief: str, rows: Ints) -> None:
        super().__init__(text)
        self.brief, self.rows = brief, rows


def prepare(document: Document) -> Prepared:
    """The rows in use as arrays, and the recipe. Raises `InputError` for what cannot be fitted."""
    if model := document.model:
        document = replace(document, settings=model.settings(document.settings), leaf_edits=())
    table, roles = document.table, document.roles
    loss = model.trained.loss if model else loss_of(document.settings)
    if len(table) == 0:
        raise InputError("The table has no rows. Add some, or open a file.")
    if roles.target is None:
        raise InputError("There is no target yet. Choose the column to predict.")
    target = table.column(roles.target)
    weight = _amounts(table, roles.weight, "weight")
    exposure = _amounts(table, document.exposure_in_use, "exposure")

    rows, left_out = _rows_in_use(document, target)
    y, positive = _response(target, loss, document.settings.positive)
    y = y if len(rows) == len(table) else y[rows]
    classes: tuple[str, ...] = ()
    if isinstance(loss, Softmax):
        y, classes = model_classes(model, target, rows) if model else class_numbers(target, rows)
        loss = Softmax(len(classes))
    remedy = "Correct it, leave the row out, or choose another loss."
    if loss.link.gives_probability:
        remedy = "Name the value that counts as 1 as the positive class (--positive), or choose another loss."
    need = f"{loss.name} loss needs a target that is {loss.range_text}. {remedy}"
    refused = rows[loss.out_of_range(y)]
    if 0 < len(refused) < len(rows):
        brief = f"{loss.title} loss needs {isolated(target.name)} to be {loss.range_text}."
        raise RefusedRows(_refusal(target, refused, need), brief, refused)
    _refuse(target, refused, need)

    chosen = set(roles.features)
    columns = model_columns(model, table) if model else tuple(c for c in table.columns if c.id in chosen)
    features = tuple(
        Feature(column.name, column.values, column.levels if column.kind is Kind.CATEGORY else None)
        for column in columns
    )
    weights, offset = None if weight is None else _not_negative(weight, rows, "a weight"), None
    if exposure is not None:
        exposures = _not_negative(exposure, rows, "an exposure")
        offset = np.log(exposures)
        if loss.exposure_power and not (model and model.exposure_is_offset):
            weights = weighted(exposures**loss.exposure_power, weights)
    where, fitted = roles.holdout_where, len(rows) - held_out_count(len(rows), document.settings.holdout)
    held_out = None if where is None else rows_where(table.column(where.column), where.value, rows)
    problem = Problem(features, rows, y, weights, offset, table.row_ids[rows], held_out)
    if model and model.trained.positive_weight != 1:
        weights = weighted(np.where(y == 1, model.trained.positive_weight, 1.0), weights)
        problem = replace(problem, weights=weights, unbalanced=problem)
    recipe = _recipe(document, loss, fitted if held_out is None else int(np.count_nonzero(~held_out)))
    prepared = Prepared(problem, recipe, columns, target, left_out, positive, weight, exposure, classes)
    return _replaying(prepared, model) if model else prepared


def _replaying(prepared: Prepared, model: OpenedModel) -> Prepared:
    trees = on_columns(model, prepared.columns)
    if prepared.exposure and model.exposure_is_offset:
        own = np.zeros(len(trees.f0)) if model.trained.offset_replaces_start else trees.f0
        trees = replace(trees, f0=own + math.log(model.base_rate))
    return replace(prepared, recipe=replace(prepared.recipe, nu=model.rate or 1.0), replay=Replay(trees))


def new_run(prepared: Prepared, cache: BinCache | None = None) -> Run:
    """It grows trees of its own, or replays the document's model."""
    return Run(prepared.problem, prepared.recipe, cache, prepared.replay)


def exclusions(document: Document, rows: Ints | slice) -> dict[str, Bools]:
    """Each reason not to fit a row, and which of `rows` it applies to."""
    table, roles, reasons = document.table, document.roles, {}
    if roles.target is not None:
        reasons["no target"] = np.isnan(table.column(roles.target).values[rows])
    if len(document.left_out):
        reasons["left out"] = document.is_left_out(rows)
    for reason, column_id in (("no weight", roles.weight), ("no exposure", document.exposure_in_use)):
        if column_id is not None:
            amounts = table.column(column_id).values[rows]
            reasons[reason] = np.isnan(amounts) | (amounts == 0)
    return reasons


def input_table(document: Document) -> Table:
    """The columns that new rows must have: the features, and the exposure."""
    used = {
        *(document.model.columns if document.model else document.roles.features),
        document.exposure_in_use,
    }
    return Table(tuple(c for c in document.table.columns if c.id in used), document.table.row_ids)


def encode_rows(prepared: Prepared, table: Table) -> tuple[list[Floats], Floats | None]:
    """New rows as the trees read them, and their offset. Columns are matched by name."""
    by_name = {column.name: column for column in table.columns}
    if absent := [column.name for column in prepared.columns if column.name not in by_name]:
        raise InputError(
            f"The new rows have no column called {listed(absent)}. "
            "Give them a column for every feature; its cells may be empty."
        )
    columns = [_encoded(by_name[column.name], column) for column in prepared.columns]
    if prepared.exposure is None:
        return columns, None
    if (exposure := by_name.get(prepared.exposure.name)) is None:
        raise InputError(
            f"The new rows have no column called {prepared.exposure.name}, the exposure. "
            "Add it, with 1 in every row for a rate."
        )
    _encoded(exposure, prepared.exposure)
    with np.errstate(divide="ignore"):  # No exposure expects no claims: e^−∞ = 0.
        return columns, np.log(_not_negative(exposure, np.arange(len(table)), "an exposure"))


def notes_on_labels(prepared: Prepared, table: Table) -> list[LabelNote]:
    """What `encode_rows` made of the labels in those rows."""
    by_name = {column.name: column for column in table.columns}
    pairs = ((by_name[column.name], column) for column in prepared.columns)
    return [
        note
        for new, trained in pairs
        if new.kind is trained.kind is Kind.CATEGORY
        for note in label_notes(new, trained, None if prepared.replay else prepared.problem.rows)
    ]


def settings_used(settings: Settings, prepared: Prepared, run: Run) -> dict[str, Any]:
    """Every setting, with what the automatic ones came to."""
    return (
        asdict(settings)
        | {name: getattr(run.loss, name) for name in run.loss.parameters}
        | {"step": run.recipe.step.value, "min_leaf": run.recipe.shape.min_leaf}
        | {"positive": prepared.positive, "exact": run.exact, "holdout": run.recipe.holdout}
    )


def loss_of(settings: Settings) -> Loss:
    kind = LOSSES[settings.loss]
    return kind(**{name: getattr(settings, name) for name in kind.parameters})


def _recipe(document: Document, loss: Loss, fitted_rows: int) -> Recipe:
    settings = document.settings
    start, min_leaf = settings.start, settings.min_leaf
    step = usual_step(type(loss)) if settings.step == AUTO else StepRule(settings.step)
    penalties = Penalties(*(getattr(settings, name) for name in PENALTIES)) if settings.reads("l2") else None
    if isinstance(min_leaf, str):
        min_leaf = usual_min_leaf(loss, step, fitted_rows)
    return Recipe(
        loss=loss,
        step=step,
        newton_reach=NEWTON_REACH if settings.step == AUTO else math.inf,
        start={"best": None, "zero": 0.0}[start] if isinstance(start, str) else float(start),
        nu=float(settings.nu),
        shape=TreeShape(
            settings.depth, settings.splits, min_leaf, settings.many_levels == "screen", penalties
        ),
        exact=settings.exact,
        holdout=0.0 if document.roles.holdout_where else settings.holdout,
        subsample=settings.subsample,
        seed=settings.seed,
        overrides=document.leaf_edits,
    )


def _amounts(table: Table, column_id: int | None, role: str) -> Column | None:
    column = None if column_id is None else table.column(column_id)
    if column and column.kind is not Kind.NUMBER:
        raise InputError(f"{column.name} does not hold numbers, so it cannot be the {role}. Choose another.")
    return column


def _rows_in_use(document: Document, target: Column) -> tuple[Ints, dict[str, int]]:
    used, left_out = np.ones(len(document.table), bool), {}
    for reason, applies in exclusions(document, slice(None)).items():
        if count := int(np.count_nonzero(applies & used)):
            left_out[reason] = count
            used &= ~applies
    if left_out.get("no target") == len(used):
        raise InputError(f"{target.name}, the target, is empty. Type its values, or choose another column.")
    if not used.any():
        causes = "; ".join(f"{reason}: {counted(count, 'row')}" for reason, count in left_out.items())
        raise InputError(f"No row is left to fit ({causes}). Fill in or bring back some rows.")
    return np.flatnonzero(used), left_out


def _response(target: Column, loss: Loss, positive: str | None) -> tuple[Floats, str | None]:
    if target.kind is Kind.DATE:
        raise InputError(f"{target.name} holds dates. Choose a target that holds numbers or classes.")
    if isinstance(loss, TwoClassLoss):
        return indicator(target, positive)
    if target.kind is Kind.CATEGORY and not loss.link.gives_probability:
        raise InputError(
            f"{target.name} holds text, and {loss.name} loss needs numbers. "
            "Choose logistic or softmax loss, or another target."
        )
    return target.values, None


def _not_negative(column: Column, rows: Ints, what: str) -> Floats:
    values = column.values[rows]
    _refuse(column, rows[values < 0], f"{what} cannot be negative. Correct it, or leave the row out.")
    return values


def _refuse(column: Column, bad_rows: Ints, need: str) -> None:
    if len(bad_rows):
        raise InputError(_refusal(column, bad_rows, need))


def _refusal(column: Column, bad_rows: Ints, need: str) -> str:
    row = int(bad_rows[0])
    others = f" (the first of {len(bad_rows):,} such rows)" if len(bad_rows) > 1 else ""
    return f"Row {row + 1:,} has {column.name} = {cell_text(column, row)}{others}, but {need}"


def _encoded(new: Column, trained: Column) -> Floats:
    present = ~np.isnan(new.values)
    if new.kind is not trained.kind and present.any():
        raise InputError(
            f"{new.name} is a {new.kind} column in the new rows, but the model was fitted to a "
            f"{trained.kind} column. Write its values as in the fitted table."
        )
    if new.kind is not Kind.CATEGORY:
        return new.values
    values = new.values.copy()
    values[present] = level_codes(new, trained)[new.values[present].astype(np.intp)]
    return values
