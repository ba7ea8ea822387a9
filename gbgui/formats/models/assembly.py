"""From the arrays that libraries write to a `TrainedModel`. Nothing is trusted until it has been checked."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import MAX_LEAVES
from gbgui.core.kernels.workspace import RIGHT, SEEN
from gbgui.core.losses import LOSSES, Loss, Softmax
from gbgui.core.losses.half_logistic import HalfLogistic
from gbgui.core.losses.softmax import MOST_SOFTMAX_CLASSES
from gbgui.core.model.ensemble import Ensemble, Term
from gbgui.core.model.tree import AT_MOST, Comparison, FeatureName, Tree
from gbgui.document.settings import DECLARATIONS, MAX_STAGES, Settings, steps_for
from gbgui.document.trained_model import MAX_CATEGORY_BYTES, RATES, ModelFeature, TrainedModel
from gbgui.text.labels import shortened
from gbgui.text.numbers import number_text

MAX_MODEL_BYTES = 250_000_000
MAX_NODES = 5_000_000
MAX_TREES = 100_000
MAX_DEPTH = 200
MAX_FEATURES = 100_000
MAX_CODES = 100_000
_LARGEST_VALUE = 1e100

DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""All that taking a damaged file apart can raise."""


class Broken(ValueError):
    """What is wrong with a model."""


class Listed(NamedTuple):
    """A category split: these codes go one way, and the other codes the other."""

    codes: Sequence[int]
    go_left: bool
    unseen_left: bool


@dataclass(kw_only=True)
class RawTree:
    """Arrays with an entry for each node, in any order but for the root, which is first.

    `left` is negative in a leaf. `value` and `cover` are read only in leaves.
    """

    left: ArrayLike
    right: ArrayLike
    feature: ArrayLike
    threshold: ArrayLike
    missing_left: ArrayLike
    value: ArrayLike
    cover: ArrayLike
    gain: ArrayLike | None = None
    listed: Mapping[int, Listed] = field(default_factory=dict)
    comparison: Comparison = AT_MOST
    output: int = 0


def within(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"It has more than {limit:,} {what}, which is the limit. Use a smaller model.")


def cannot_replay(what: str, remedy: str = "") -> InputError:
    return InputError(f"It has {what}, which gbgui cannot replay exactly. {remedy}".strip())


def unknown_objective(name: str, known: Iterable[str]) -> InputError:
    return cannot_replay(f"the objective {shortened(name)}", f"It knows {', '.join(known)}.")


def label_text(label: object) -> str:
    """As a table would show it."""
    return number_text(float(label)) if isinstance(label, float | np.floating) else str(label)


def numbered_features(count: int) -> list[ModelFeature]:
    within(count, MAX_FEATURES, "features")
    return [ModelFeature(f"f{number}") for number in range(count)]


def named_loss(name: str, outputs: int, parameters: Mapping[str, Any]) -> Loss:
    if name == Softmax.name:
        within(outputs, MOST_SOFTMAX_CLASSES, "classes")
        if outputs < 2:
            raise Broken("it has too few classes")
        return Softmax(outputs)
    kind = HalfLogistic if name == HalfLogistic.name else LOSSES[name]
    for key in kind.parameters:
        if not DECLARATIONS[key].accepts(value := parameters[key]):
            raise cannot_replay(f"a {DECLARATIONS[key].label} of {shortened(str(value))}")
    return kind(**{key: parameters[key] for key in kind.parameters})


def assemble(
    *,
    loss: Loss,
    f0: ArrayLike,
    stages: Sequence[Sequence[RawTree]],
    features: Sequence[ModelFeature],
    near: Mapping[str, Any],
    **facts: Any,
) -> TrainedModel:
    """`near` holds the library's settings under gbgui's names, and `facts` the other fields of the model."""
    trees = [tree for stage in stages for tree in stage]
    within(len(stages), MAX_STAGES, "stages")
    within(len(trees), MAX_TREES, "trees")
    within(sum(np.size(tree.left) for tree in trees), MAX_NODES, "nodes")
    within(len(features), MAX_FEATURES, "features")
    if not trees:
        raise InputError("It has no trees. Train it first.")
    start = np.array(f0, float).ravel()
    if len(start) != loss.outputs or not (np.abs(start) <= _LARGEST_VALUE).all():
        raise Broken("its starting score is out of range")
    features, names = _with_categories(features, trees)
    built = [_stage(stage, names, loss.outputs) for stage in stages]
    near = {"stages": len(stages), "nu": facts.get("rate"), **near}
    model = TrainedModel(
        ensemble=Ensemble(start, built, loss.link),
        loss=loss,
        features=tuple(features),
        settings=_nearest_settings(loss, near),
        **facts,
    )
    if not all(0 < each < 1e30 for each in (model.cover_factor, model.positive_weight)):
        raise Broken("its weights are out of range")
    is_rate = model.rate is None or model.rate in RATES
    is_stage = model.best_stage is None or 0 < model.best_stage <= len(stages)
    return replace(
        model, rate=model.rate if is_rate else None, best_stage=model.best_stage if is_stage else None
    )


def _with_categories(
    features: Sequence[ModelFeature], trees: Sequence[RawTree]
) -> tuple[list[ModelFeature], tuple[FeatureName, ...]]:
    """A category's codes end with one that no split lists, which stands for all the greater ones."""
    codes = {place: len(each.labels or ()) for place, each in enumerate(features) if each.is_category}
    split = []
    for tree in trees:
        for node, listed in tree.listed.items():
            split.append(feature := int(tree.feature[node]))  # type: ignore[index, arg-type]
            if min(listed.codes, default=0) < 0:
                raise Broken("a category's code is negative")
            codes[feature] = max(codes.get(feature, 0), max(listed.codes, default=0) + 1)
    within(max(codes.values(), default=0), MAX_CODES, "levels in one category")
    within(sum(codes[feature] for feature in split), MAX_CATEGORY_BYTES, "category splits × levels")
    names = (
        FeatureName(each.name, tuple(map(str, range(codes[place] + 1))) if place in codes else None)
        for place, each in enumerate(features)
    )
    return [replace(each, is_category=place in codes) for place, each in enumerate(features)], tuple(names)


def _stage(trees: Sequence[RawTree], names: tuple[FeatureName, ...], outputs: int) -> list[Term]:
    by_output = [[_term(tree, names) for tree in trees if tree.output == each] for each in range(outputs)]
    if not trees or any(len(terms) * outputs != len(trees) for terms in by_output):
        raise Broken("a round lacks a tree")
    return [term for terms in zip(*by_output, strict=True) for term in terms]


def _from_the_root(raw: RawTree) -> tuple[list[int], Ints]:
    """The raw nodes that the root reaches, level by level, and each one's left child among them."""
    lefts, rights = (np.asarray(side, np.int64).tolist() for side in (raw.left, raw.right))
    order, left, depths, seen = [0], [], [0], {0}
    for place, node in enumerate(order):
        if lefts[node] < 0:
            left.append(0)
            continue
        left.append(len(order))
        for child in (lefts[node], rights[node]):
            if child in seen or not 0 < child < len(lefts):
                raise Broken("a tree's branches run in a circle, or lead nowhere")
            seen.add(child)
            order.append(child)
            depths.append(depths[place] + 1)
    within(depths[-1], MAX_DEPTH, "levels in one tree")
    return order, np.array(left, np.int32)


def _term(raw: RawTree, names: tuple[FeatureName, ...]) -> Term:
    order, left = _from_the_root(raw)
    splits, places = left > 0, np.array(order)

    def taken(values: ArrayLike, where: Any) -> Floats:
        return np.where(where, np.asarray(values, float).reshape(np.size(raw.left))[places], 0.0)

    feature, threshold = taken(raw.feature, splits), taken(raw.threshold, splits)
    value, cover = taken(raw.value, ~splits), taken(raw.cover, ~splits)
    gain = np.zeros(len(left)) if raw.gain is None else taken(raw.gain, splits)
    if not ((feature >= 0) & (feature < len(names)))[splits].all():
        raise Broken("a split is on a feature that the model lacks")
    missing_left = (taken(raw.missing_left, splits) != 0).astype(np.uint8)
    unseen_left, first_side, sides = missing_left.copy(), np.full(len(left), -1, np.int32), bytearray()
    for node, place in zip(
        np.flatnonzero(splits).tolist(), feature[splits].astype(int).tolist(), strict=True
    ):
        if (levels := names[place].levels) is None:
            continue
        if (listed := raw.listed.get(order[node])) is None:
            raise cannot_replay(f"splits of {shortened(names[place].name)} both by category and by size")
        side = np.full(len(levels) + 1, SEEN + RIGHT * listed.go_left, np.uint8)
        side[1:][list(listed.codes)] ^= RIGHT
        side[0] = SEEN + RIGHT * (not missing_left[node])
        first_side[node], unseen_left[node], threshold[node] = len(sides), listed.unseen_left, 0.0
        sides += side.tobytes()
    if np.isnan(threshold).any() or not (np.abs([value, cover]) <= _LARGEST_VALUE).all():
        raise Broken("a number in a tree is out of range")
    tree = Tree(
        features=names,
        left=left,
        feature=feature.astype(np.int32),
        threshold=threshold,
        first_side=first_side,
        sides=np.frombuffer(bytes(sides), np.uint8),
        missing_left=missing_left,
        saw_missing=splits.astype(np.uint8),
        unseen_left=unseen_left,
        gain=np.clip(np.nan_to_num(gain), 0, _LARGEST_VALUE),
        rows=np.zeros(len(left), np.int64),
        cover=cover,
        comparison=raw.comparison,
    )
    leaves = list(tree.leaf_nodes)
    tree.cover = tree.summed(np.maximum(cover[leaves], 0))
    if raw.gain is None:
        tree.gain = _spread_gains(tree, value[leaves])
    return Term(tree=tree, update=value[leaves], output=raw.output)


def _spread_gains(tree: Tree, values: Floats) -> Floats:
    """Where a library records no gain: the weighted sum of squares between each split's two sides."""
    sums = tree.summed(values * tree.cover[list(tree.leaf_nodes)])
    scores = sums * np.divide(sums, tree.cover, out=np.zeros(len(sums)), where=tree.cover > 0)
    children = scores[tree.left] + scores.take(tree.left + 1, mode="clip")
    return np.where(tree.left > 0, np.clip(children - scores, 0, _LARGEST_VALUE), 0.0)


def _nearest_settings(loss: Loss, near: Mapping[str, Any]) -> Settings:
    name = "logistic" if isinstance(loss, HalfLogistic) else loss.name
    wanted = {**near, **{key: getattr(loss, key) for key in loss.parameters}, "loss": name}
    for key, most in (("depth", int(math.log2(MAX_LEAVES))), ("splits", MAX_LEAVES - 1), ("nu", 1.0)):
        if wanted.get(key) is not None:
            wanted[key] = min(wanted[key], most)
    kept = {key: value for key, value in wanted.items() if DECLARATIONS[key].accepts(value)}
    if kept.get("step") not in steps_for(name):
        kept.pop("step", None)
    if kept.get("splits") is not None:
        kept.setdefault("depth", None)
    elif kept.get("depth", 1) is None:
        kept["splits"] = MAX_LEAVES - 1
    return Settings(**kept)
