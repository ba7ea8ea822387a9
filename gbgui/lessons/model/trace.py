"""One row followed through every tree, from F₀ to its prediction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.model.tree import Split
from gbgui.document.fitting import Prepared
from gbgui.document.rules import split_text, threshold_text
from gbgui.document.table import Column, Kind
from gbgui.document.values import value_text
from gbgui.lessons.model.new_row import NewRow
from gbgui.lessons.rounding import read_number
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation, leaf_name, relation, show_number, subscript
from gbgui.text.labels import shortened

_FEWEST_DIGITS, _DIGITS_SHOWN_WHOLE = 5, 7


@dataclass(frozen=True, eq=False)
class Trace:
    """`values` has an entry for each feature, and `leaves` and `updates` one for each stage."""

    prepared: Prepared
    run: Run
    row: NewRow
    values: tuple[float, ...]
    exposure: float
    leaves: Ints
    updates: Floats
    output: int
    """The class whose trees `leaves` and `updates` follow, or 0."""
    all_scores: Floats
    """F₀, F₁ and so on for every output, added in the order that the run added them."""
    part: int = 0
    """Of a stage's several trees, the one that `leaves` follows. `updates` are their sums."""

    @property
    def stages(self) -> int:
        return len(self.updates)

    @property
    def scores(self) -> Floats:
        return np.asarray(self.all_scores[self.output])

    @cached_property
    def predictions(self) -> Floats:
        """For every output, and one unit of exposure."""
        with np.errstate(over="ignore"):
            return self.run.loss.prediction(self.all_scores[:, -1:])[:, 0]

    @property
    def score(self) -> float:
        return float(self.scores[-1])

    @property
    def score_symbol(self) -> str:
        return "F" + subscript(self.stages)

    @property
    def unlinked(self) -> float:
        """The prediction for one unit of exposure."""
        return float(self.predictions[self.output])

    @property
    def prediction(self) -> float:
        """NaN while the exposure is blank."""
        return self.exposure * self.unlinked

    def term(self, number: int) -> FittedTerm:
        return _shown_term(self.run.stages[number - 1].terms, self.output, self.part)

    def added(self, number: int) -> str:
        """What the row's leaf adds, and what the whole stage does if it has more trees."""
        leaf, name = int(self.leaves[number - 1]), self.run.recipe.step.update_name
        told = f"{leaf_name(leaf)} adds {equation(name, self.term(number).update[leaf])}."
        if (trees := len(self.run.stages[number - 1].terms) // len(self.all_scores)) > 1:
            told += f" The stage's {trees:,} trees add {show_number(self.updates[number - 1])} in all."
        return told

    def path(self, number: int) -> tuple[int, ...]:
        return self.term(number).tree.path(int(self.leaves[number - 1]))

    def answers(self, number: int) -> list[str]:
        """What the row says to each question on its path, read off the path that was computed."""
        nodes, path = self.term(number).tree.nodes, self.path(number)
        columns = self.columns_for(number)
        return [
            self._answer(split, columns[split.feature], child == split.left)
            for node, child in pairwise(path)
            if (split := nodes[node].split)
        ]

    def columns_for(self, number: int) -> list[Column]:
        """The features, with this row's value added where a rounded threshold could seem to misroute it."""
        columns, nodes = list(self.prepared.columns), self.term(number).tree.nodes
        for split in (nodes[node].split for node in self.path(number)):
            if split is None or split.threshold is None or not math.isfinite(split.threshold):
                continue
            column, value = columns[split.feature], self.values[split.feature]
            if column.id in self.row.typed and math.isclose(value, split.threshold, rel_tol=1e-3):
                columns[split.feature] = replace(column, values=np.append(column.values, value))
        return columns

    def _answer(self, split: Split, column: Column, left: bool) -> str:
        value = self.values[split.feature]
        if math.isnan(value):
            entry, seen = "blank", split.saw_missing
        elif column.kind is Kind.CATEGORY:
            entry, seen = (
                isolated(self.row.text(column).strip()),
                value in split.left_levels + split.right_levels,
            )
        else:
            entry, seen = _beside_threshold(column, value, split), True
        reason = "" if seen else ", which this node never saw, so it takes the heavier side"
        if self.prepared.replay and (math.isnan(value) or not seen):
            reason = ", which the model sends this way"
        question = split_text(split, column).replace(column.name, shortened(column.name), 1)
        return f"{question}?  {'Yes' if left else 'No'}: it is {entry}{reason}."


def _shown_term(terms: Sequence[FittedTerm], output: int, part: int) -> FittedTerm:
    return [term for term in terms if term.output == output][: part + 1][-1]


def _beside_threshold(column: Column, value: float, split: Split) -> str:
    """A long number is rounded, but never onto or past the threshold as it is shown."""
    if value == (threshold := split.threshold):
        return f"{value_text(column, value)}, on the threshold"
    if column.kind is Kind.NUMBER and relation(value, _DIGITS_SHOWN_WHOLE) != "=":
        bounded = threshold is not None and math.isfinite(threshold)
        bar = (
            float(read_number(threshold_text(column, threshold or 0.0, split.comparison)))
            if bounded
            else math.inf
        )
        for digits in range(_FEWEST_DIGITS, 15):
            rounded = float(read_number(text := show_number(value, digits)))
            if rounded != value and np.sign(rounded - bar) == np.sign(value - bar):
                return f"about {text}"
    return value_text(column, value)


def trace_row(
    prepared: Prepared, run: Run, stages: int, row: NewRow, output: int = 0, part: int = 0
) -> Trace:
    values = tuple(row.value(column) for column in prepared.columns)
    model = run.ensemble(stages)
    paths = [model.contributions(values, each) for each in range(len(model.f0))]
    trees = np.array([len(terms) // len(model.f0) for terms in model.stages], np.intp)
    firsts = np.cumsum(trees) - trees
    updates = [np.add.reduceat(each, firsts) for _, each in paths]
    scores = np.cumsum(np.column_stack((model.f0, updates)), axis=1)
    leaves = paths[output][0][firsts + np.minimum(part, trees - 1)]
    return Trace(
        prepared, run, row, values, row.exposure(prepared), leaves, updates[output], output, scores, part
    )
