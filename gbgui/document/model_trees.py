"""A trained model's trees, rewritten to ask about the table's own columns and labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.kernels.workspace import RIGHT, SEEN
from gbgui.core.model.ensemble import Ensemble, Term
from gbgui.core.model.tree import Comparison, FeatureName, Tree
from gbgui.document.classes import classes_of
from gbgui.document.matching import UNSEEN, level_codes
from gbgui.document.table import Column, Kind, Table
from gbgui.document.trained_model import GAP, MAX_CATEGORY_BYTES, OpenedModel, Source
from gbgui.text.labels import shortened


def codes_among(labels: Sequence[str], known: Sequence[str]) -> Floats:
    """Each label's place among the known ones, or UNSEEN."""
    new, old = (Column(0, "", Kind.CATEGORY, np.empty(0), tuple(each)) for each in (labels, known))
    return level_codes(new, old).astype(float)


def model_classes(model: OpenedModel, target: Column, rows: Ints) -> tuple[Floats, tuple[str, ...]]:
    """Each of these rows' class, as the model counts them, and the labels of all its classes."""
    classes, y = classes_of(target), np.full(len(rows), np.nan)
    for (label, value), code in zip(classes.items(), codes_among(list(classes), model.classes), strict=True):
        if (its := target.values[rows] == value).any() and code == UNSEEN:
            raise InputError(
                f"Row {rows[its.argmax()] + 1:,} has {target.name} = {shortened(label)}, which is not one of "
                "the model's classes. Correct it, or leave the row out."
            )
        y[its] = code
    return y, model.classes


def model_columns(model: OpenedModel, table: Table) -> tuple[Column, ...]:
    """In the table's order. A category gains the labels that only the model knows, for new rows."""
    columns, wanted = {column.id: column for column in table.columns}, dict[int, list[str]]()
    for place, (feature, source) in enumerate(zip(model.trained.features, model.sources, strict=True)):
        if source is None or source.column not in columns:
            if place in model.trained.used:
                raise InputError(f"The model needs a column for {shortened(feature.name)}. Put it back.")
            continue
        column = columns[source.column]
        if (column.kind is Kind.CATEGORY) == (source.labels is None):
            kind = "numbers" if source.labels is None else "categories"
            raise InputError(f"The model reads {shortened(column.name)} as {kind}. Change its type back.")
        wanted.setdefault(column.id, []).extend(source.labels or ())
    return tuple(_knowing(column, wanted[column.id]) for column in table.columns if column.id in wanted)


def _knowing(column: Column, labels: list[str]) -> Column:
    labels = list(dict.fromkeys(labels))
    found = set(codes_among(column.levels, labels).tolist())
    absent = tuple(label for code, label in enumerate(labels) if code not in found)
    return replace(column, levels=column.levels + absent) if absent else column


def on_columns(model: OpenedModel, columns: Sequence[Column]) -> Ensemble:
    """Each row keeps the library's score. A split of a one-hot feature or a code becomes one by label."""
    rewriter, ensemble = _Rewriter(model, columns), model.trained.ensemble
    stages = [[replace(term, tree=rewriter.tree(term.tree)) for term in stage] for stage in ensemble.stages]
    return replace(ensemble, stages=stages)


class _Rewriter:
    def __init__(self, model: OpenedModel, columns: Sequence[Column]) -> None:
        terms, places = model.trained.ensemble.terms(), {column.id: at for at, column in enumerate(columns)}
        self._names = tuple(
            FeatureName(column.name, column.levels if column.kind is Kind.CATEGORY else None)
            for column in columns
        )
        self._places = np.array([places.get(source.column, 0) if source else 0 for source in model.sources])
        self._values = {
            feature: _values(source, columns[self._places[feature]], model.zero_is_missing)
            for feature in model.trained.used
            if (source := model.sources[feature]) and source.labels is not None
        }
        self._zero = model.zero_is_missing or any(term.tree.comparison.zero_is_missing for term in terms)
        self._has_gaps = np.array([*(np.isnan(each.values).any() for each in columns), False]) | self._zero
        self._check_size(terms)

    def _check_size(self, terms: Sequence[Term]) -> None:
        splits = np.bincount(np.concatenate([term.tree.feature[term.tree.left > 0] for term in terms]))
        if (
            sum(int(splits[feature]) * len(each) for feature, each in self._values.items())
            > MAX_CATEGORY_BYTES
        ):
            raise InputError(
                f"The model's category splits × the table's labels are over {MAX_CATEGORY_BYTES:,}, "
                "which is the limit. Use fewer rows, or a smaller model."
            )

    def tree(self, tree: Tree) -> Tree:
        comparison = tree.comparison._replace(zero_is_missing=self._zero)
        feature, first_side = self._places[tree.feature], np.full(len(tree.left), -1, np.int32)
        missing_left, unseen_left, sides = tree.missing_left.copy(), tree.unseen_left.copy(), bytearray()
        splits = np.flatnonzero(tree.left)
        for node, own in zip(splits.tolist(), tree.feature[splits].tolist(), strict=True):
            if (values := self._values.get(own)) is not None:
                left = _goes_left(tree, node, values, comparison)
                first_side[node], missing_left[node], unseen_left[node] = len(sides), left[0], left[-1]
                sides += (SEEN + RIGHT * ~left[:-1]).astype(np.uint8).tobytes()
        return replace(
            tree,
            features=self._names,
            feature=feature,
            first_side=first_side,
            sides=np.array(sides, np.uint8),
            missing_left=missing_left,
            saw_missing=self._has_gaps[feature].astype(np.uint8),
            unseen_left=unseen_left,
            comparison=comparison,
        )


def _values(source: Source, column: Column, zero_is_missing: bool) -> Floats:
    """What the model is given for a gap, for each of the column's levels, and for any other label."""
    codes = codes_among(column.levels, source.labels or ())
    if source.level is None:
        values = np.array([np.nan, *codes, UNSEEN])
    else:
        values = np.array([source.level == GAP, *(codes == 0), 0], float)
    return np.where(values == 0, np.nan, values) if zero_is_missing else values


@lru_cache(maxsize=1024)
def _bound(comparison: Comparison, threshold: float) -> float:
    return float(comparison.greatest_left(threshold))


def _goes_left(tree: Tree, node: int, values: Floats, comparison: Comparison) -> Bools:
    if (levels := tree.features[tree.feature[node]].levels) is None:
        known = np.where(values == UNSEEN, np.nan, values)
        return comparison.goes_left(known, _bound(comparison, tree.threshold[node]), tree.missing_left[node])
    sides = tree.sides[tree.first_side[node] :][: len(levels) + 1]
    left = sides.take(np.fmax(values + 1, 0).astype(np.intp), mode="clip") == SEEN
    return np.where(values == UNSEEN, bool(tree.unseen_left[node]), left)
