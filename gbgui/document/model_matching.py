"""Finds the column, and the labels, behind each of a trained model's features."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.core.errors import InputError
from gbgui.document.matching import UNSEEN
from gbgui.document.model_trees import codes_among
from gbgui.document.table import Column, Kind, Table
from gbgui.document.trained_model import GAP, Source, TrainedModel
from gbgui.document.usable import as_category
from gbgui.text.labels import shortened

_GAP_NAMES = {"nan", "na", "none", "null"}
_MOST_CODES = 100_000


class Order(StrEnum):
    """The usual ways to number a category's labels."""

    SORTED = "sorted"
    REVERSED = "reversed"
    APPEARANCE = "appearance"
    FREQUENCY = "frequency"
    CODES = "codes"


@dataclass(frozen=True)
class Answers:
    """What the user has said about a model. Each field is a flag of the command line.

    `features` are the columns of a model with no names, in order. `match` gives single features their
    column, as COL or, for a one-hot feature, COL=LABEL. `levels` gives a column's labels in the order of
    their codes, and `classes` the target's. With `trust_match`, no guess or cover is asked about.
    """

    features: tuple[str, ...] | None = None
    match: Mapping[str, str] = field(default_factory=dict)
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    learning_rate: float | None = None
    zero_is_missing: bool = False
    exposure_as: str | None = None
    base_rate: float | None = None
    trust_match: bool = False


@dataclass(frozen=True, eq=False)
class Match:
    """`table` has each column in the type that the model reads it in. The rest count among the features.

    `unmatched` are split by some tree and have no column. `guessed_columns` and `guessed_orders` are too,
    and nothing in the file or the answers says that their source is right.
    """

    table: Table
    sources: tuple[Source | None, ...]
    unmatched: tuple[int, ...]
    guessed_columns: tuple[int, ...]
    guessed_orders: tuple[int, ...]

    def column(self, feature: int) -> Column:
        source = self.sources[feature]
        assert source is not None
        return self.table.column(source.column)


def match_features(
    trained: TrainedModel, table: Table, free: Sequence[int], target: int | None, answers: Answers
) -> Match:
    """`free` are the ids of the columns that a model with no names may take, in order."""
    names = _Names([column for column in table.columns if column.id != target])
    features, columns = trained.features, {column.id: column for column in table.columns}
    if unknown := answers.match.keys() - {feature.name for feature in features}:
        raise InputError(f"The model has no feature called {min(unknown)}. Check --match.")
    ordered = {names.named(name).id: labels for name, labels in answers.levels.items()}
    ranges = _threshold_ranges(trained)
    found = [
        names.find(each.name, 0 <= ranges[at][0] <= ranges[at][1] <= 1) for at, each in enumerate(features)
    ]
    if answers.features is not None:
        if len(answers.features) != len(features):
            raise InputError(
                f"The model has {len(features):,} features. Name that many columns, in its order."
            )
        found = [(Source(names.named(name).id), False) for name in answers.features]
    elif not trained.is_named and len(free) == len(features) and not any(source for source, _ in found):
        found = [(Source(column), True) for column in free]

    sources, guessed_columns, guessed_orders, loose = [], [], [], list(trained.loose_labels)
    for place, (feature, (source, is_guess)) in enumerate(zip(features, found, strict=True)):
        if feature.name in answers.match:
            source, is_guess = names.answered(answers.match[feature.name]), False
        if source and source.level is None:
            column = columns[source.column]
            is_guess |= column.kind is Kind.DATE and feature.name not in answers.match
            order = ordered.get(column.id) or feature.labels
            if order is None and (order := _claim(loose, column, ranges[place][1])):
                is_guess |= not feature.is_category and column.kind is Kind.NUMBER
            if order is None and (feature.is_category or _numbers(column) is None):
                codes = len(trained.ensemble.terms()[0].tree.features[place].levels or ())
                order = label_order(column, Order.CODES, codes=codes) if trained.takes_codes else None
                if order is None:
                    order = label_order(column, Order.SORTED)
                    is_plain = order == label_order(column, Order.CODES) or _is_true_or_false(column)
                    guessed_orders += [] if is_plain else [place]
            source = replace(source, order=order)
        sources.append(source)
        guessed_columns += [place] * is_guess
    return Match(
        _retyped(table, sources),
        tuple(sources),
        tuple(place for place in sorted(trained.used) if sources[place] is None),
        *(
            tuple(place for place in each if place in trained.used)
            for each in (guessed_columns, guessed_orders)
        ),
    )


def suits(trained: TrainedModel, table: Table) -> bool:
    """Whether the table has a column for at least half of the features that are split."""
    names = _Names(table.columns)
    found = [names.find(trained.features[place].name, True)[0] is not None for place in trained.used]
    return 2 * sum(found) >= len(found)


def label_order(
    column: Column, way: Order, rows: Ints | slice = slice(None), codes: int = 0
) -> tuple[str, ...] | None:
    """The labels that some rows have. As CODES they are 0, 1, 2…, at least `codes` of them, or else None."""
    column = column if column.kind is Kind.CATEGORY else as_category(column)
    values = column.values[rows]
    present, firsts, counts = np.unique(values[~np.isnan(values)], return_index=True, return_counts=True)
    labels, numbers = [column.levels[int(code)] for code in present], _level_numbers(column)
    keys = labels if numbers is None else numbers[present.astype(np.intp)].tolist()
    places = sorted(range(len(labels)), key=keys.__getitem__, reverse=way is Order.REVERSED)
    if way is Order.CODES:
        if numbers is None or not all(float(key).is_integer() and float(key) < _MOST_CODES for key in keys):
            return None
        return tuple(map(str, range(max([codes, *(int(key) + 1 for key in keys)]))))
    if way in (Order.APPEARANCE, Order.FREQUENCY):
        places.sort(key=(firsts if way is Order.APPEARANCE else -counts).tolist().__getitem__)
    return tuple(labels[place] for place in places)


def share_known(column: Column, labels: Sequence[str]) -> float:
    """Of the labels that the column's rows have."""
    own = label_order(column, Order.SORTED)
    return float(np.mean(codes_among(own, labels) != UNSEEN)) if own else 1.0


class _Names:
    """Libraries, R and data frames all rewrite names: bill length becomes bill_length or bill.length."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._exact = {column.name: column for column in columns}
        self._alike: list[dict[str, list[Column]]] = [defaultdict(list), defaultdict(list)]
        for column in columns:
            self._alike[0][column.name.replace(" ", "_")].append(column)
            self._alike[1][_letters(column.name)].append(column)
        self._labels: dict[int, dict[str, list[str]]] = {}

    def named(self, name: str) -> Column:
        if name not in self._exact:
            raise InputError(f"There is no column called {shortened(name)}, other than the target.")
        return self._exact[name]

    def answered(self, text: str) -> Source:
        name, mark, level = (text, "", "") if text in self._exact else text.partition("=")
        return Source(self.named(name).id, level if mark else None)

    def find(self, name: str, may_be_one_hot: bool) -> tuple[Source | None, bool]:
        """Also whether that is a guess: a ColumnTransformer may have scaled the number."""
        step, _, rest = name.partition("__")
        for text in filter(None, (name, rest)):
            if column := self._column(text):
                return Source(column.id), text != name and step != "remainder"
            if may_be_one_hot and (source := self._one_hot(text)):
                return source, False
        return None, False

    def _column(self, name: str) -> Column | None:
        if name in self._exact:
            return self._exact[name]
        found = self._alike[0].get(name) or self._alike[1].get(_letters(name) or name, [])
        return found[0] if len(found) == 1 else None

    def _one_hot(self, name: str) -> Source | None:
        """island_Dream, island=Dream, islandDream or island[T.Dream]. A sample may lack the label."""
        name, absent = re.sub(r"\[(?:T\.)?(.*)\]$", r"_\1", name[:400]), None
        for end in reversed(range(1, len(name))):
            if not (column := self._column(name[:end])) or column.kind is Kind.DATE:
                continue
            is_marked = name[end] in "_=.:- " and name[end - 1] not in "_=.:- "
            suffix, labels = name[end + is_marked :], self._labels_of(column)
            if not is_marked and (column.kind is Kind.NUMBER or name[end - 1] in "_=.:- "):
                continue
            alike = labels.get(_letters(suffix), [])
            found = [each for each in alike if suffix in (each, each.replace(" ", "_"))]
            if column.kind is Kind.CATEGORY and _number(suffix) is None:
                found = found or alike
            if len(found) == 1:
                return Source(column.id, found[0])
            if is_marked and suffix and not found and absent is None:
                if _letters(suffix) in _GAP_NAMES:
                    absent = Source(column.id, GAP)
                elif column.kind is Kind.CATEGORY or (labels and _number(suffix) is not None):
                    absent = Source(column.id, suffix)
        return absent

    def _labels_of(self, column: Column) -> dict[str, list[str]]:
        """By their letters. A column of many numbers is a measurement, and has none."""
        if column.id not in self._labels:
            labels = self._labels[column.id] = defaultdict(list)
            if column.kind is Kind.CATEGORY or len(np.unique(column.values)) <= 1000:
                for label in label_order(column, Order.SORTED) or ():
                    labels[_letters(label)].append(label)
        return self._labels[column.id]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _number(label: str) -> float | None:
    return float(label) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d\d?)?", label) else None


def _level_numbers(column: Column) -> np.ndarray | None:
    numbers = [_number(level) for level in column.levels]
    return None if None in numbers else np.array(numbers, float)


def _numbers(column: Column) -> Column | None:
    """The column as numbers, if its labels are."""
    if column.kind is not Kind.CATEGORY:
        return column
    if (numbers := _level_numbers(column)) is None:
        return None
    values = np.append(numbers, np.nan)[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    return replace(column, kind=Kind.NUMBER, values=values, levels=())


def _is_true_or_false(column: Column) -> bool:
    return sorted(level.casefold() for level in column.levels) == ["false", "true"]


def _threshold_ranges(trained: TrainedModel) -> np.ndarray:
    """Each feature's least and greatest finite threshold. Both are 0 where it has none."""
    ranges = np.zeros((len(trained.features), 2))
    for tree in (term.tree for term in trained.ensemble.terms()):
        finite = (tree.left > 0) & (np.abs(tree.threshold) < 1e30)
        np.minimum.at(ranges[:, 0], tree.feature[finite], tree.threshold[finite])
        np.maximum.at(ranges[:, 1], tree.feature[finite], tree.threshold[finite])
    # XGBoost parts the gaps from a constant 1 at just over 2.
    return np.where((ranges > 2) & (ranges < 2.001), 1, np.round(ranges, 20))


def _claim(loose: list[tuple[str, ...]], column: Column, highest: float) -> tuple[str, ...] | None:
    """Takes the next list of labels that can be this column's, with any before it."""
    for place, labels in enumerate(loose):
        may_fit = column.kind is Kind.CATEGORY or (_number(labels[0] if labels else "") is not None)
        if may_fit and highest < len(labels) and share_known(column, labels) > 0.5:
            del loose[: place + 1]
            return labels
    return None


def _retyped(table: Table, sources: Sequence[Source | None]) -> Table:
    by_label = {source.column for source in sources if source and source.labels is not None}
    by_size = {source.column for source in sources if source and source.labels is None}
    columns = []
    for column in table.columns:
        if column.id in by_label & by_size:
            raise InputError(
                f"The model reads {shortened(column.name)} both as a number and by its labels. "
                "Give it a copy of the column, and name that with --match."
            )
        if column.id in by_label and column.kind is not Kind.CATEGORY:
            column = as_category(column)
        columns.append(_numbers(column) or column if column.id in by_size else column)
    return table if tuple(columns) == table.columns else replace(table, columns=tuple(columns))
