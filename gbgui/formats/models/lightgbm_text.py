"""LightGBM's model, from its text file or from a live booster."""

import json
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.losses import Loss
from gbgui.core.model.tree import BELOW_ZERO, ZERO, Comparison
from gbgui.document.trained_model import Cover, ModelFeature, TrainedModel
from gbgui.formats.models.assembly import (
    MAX_CODES,
    MAX_NODES,
    MAX_TREES,
    Broken,
    Listed,
    RawTree,
    assemble,
    cannot_replay,
    label_text,
    named_loss,
    unknown_objective,
    within,
)
from gbgui.formats.models.xgboost_json import DART_NOTE

SAVE = 'getattr(model, "booster_", model).save_model("model.txt")'

_LOSSES = {
    "regression": "squared",
    "regression_l1": "absolute",
    "huber": "huber",
    "quantile": "quantile",
    "binary": "logistic",
    "cross_entropy": "logistic",
    "poisson": "poisson",
    "gamma": "gamma",
    "tweedie": "tweedie",
    "multiclass": "softmax",
}
_SETTINGS = {"lambda_l2": "l2", "min_gain_to_split": "min_gain", "min_sum_hessian_in_leaf": "min_cover"}
_ZERO_IS_MISSING, _NAN_IS_MISSING = 1, 2


def read_live(model: Any) -> TrainedModel:
    trained = read(getattr(model, "booster_", model).model_to_string())
    return replace(trained, classes=tuple(map(label_text, getattr(model, "classes_", ()))))


def read(text: str) -> TrainedModel:
    body, _, tail = text.replace("\r\n", "\n").partition("\nend of trees")
    if "\nend of parameters" not in tail:
        raise Broken("it is cut short")
    first, *blocks = body.split("\nTree=")
    within(len(blocks), MAX_TREES, "trees")
    header, saved = _entries(first), [_entries(block) for block in blocks]
    within(sum(2 * int(tree["num_leaves"]) - 1 for tree in saved), MAX_NODES, "nodes")
    if "tree_sizes" in header and len(header["tree_sizes"].split()) != len(saved):
        raise Broken("some of its trees are missing")
    parameters = dict(re.findall(r"^\[(\w+): (.*)\]$", tail, re.MULTILINE))
    if "average_output" in header:
        raise cannot_replay("a random forest's averaged trees (boosting=rf)")
    if any(tree.get("is_linear") == "1" for tree in saved):
        raise cannot_replay("linear leaves (linear_tree)")
    loss = _loss(header, parameters)
    outputs = loss.outputs
    trees = [_tree(tree, place % outputs) for place, tree in enumerate(saved)]
    has_start = parameters["boost_from_average"] == "1"
    f0 = [_start(tree) if has_start else 0.0 for tree in saved[:outputs]]
    for tree, start in zip(trees, f0, strict=False):
        tree.value = np.asarray(tree.value) - start

    features, loose = _features(header, parameters, tail)
    rates = [float(tree["shrinkage"]) for tree in saved[outputs:] if tree["num_leaves"] != "1"]
    is_dart, rate = parameters["boosting"] == "dart", float(parameters["learning_rate"])
    notes = [DART_NOTE] * is_dart
    if not is_dart and not np.allclose(rates, rate, rtol=1e-4):
        notes.append(f"The learning rate changed during training. Every h is its leaves ÷ {rate:g}.")
    if parameters["is_unbalance"] == "1":
        notes.append(
            "is_unbalance weighted the rarer class up. Give those weights as a column, to see its loss."
        )
    near: dict[str, Any] = {name: float(parameters[key]) for key, name in _SETTINGS.items()}
    near |= {
        "step": "second-order",
        "splits": int(parameters["num_leaves"]) - 1,
        "depth": int(parameters["max_depth"]),
        "min_leaf": int(parameters["min_data_in_leaf"]),
        "subsample": float(parameters["bagging_fraction"]) if int(parameters["bagging_freq"]) else 1.0,
    }
    is_weighted = "binary" in header["objective"] and (
        parameters["is_unbalance"] == "1" or float(parameters["scale_pos_weight"]) != 1
    )
    # The robust losses do not start from our best constant.
    is_bagged = near["subsample"] < 1 and loss.has_curvature
    inflation = math.exp(float(parameters["poisson_max_delta_step"])) if loss.name == "poisson" else 1.0
    return assemble(
        library="LightGBM",
        loss=loss,
        f0=f0,
        stages=[trees[start : start + outputs] for start in range(0, len(trees), outputs)],
        features=features,
        near=near,
        is_named=any(each.name != f"Column_{place}" for place, each in enumerate(features)),
        rate=rate,
        cover=Cover.ROWS,
        positive_weight=float(parameters["scale_pos_weight"]) if "binary" in header["objective"] else 1.0,
        loose_labels=loose,
        takes_codes=True,
        rough_start=None
        if not any(f0)
        else "class weights"
        if is_weighted
        else "bagging"
        if is_bagged
        else None,
        first_curvature=float(_numbers(saved[0], "leaf_weight").sum()) / inflation
        if loss.link.takes_exposure
        else None,
        notes=tuple(notes),
    )


def _entries(block: str) -> dict[str, str]:
    return {key: value for key, _, value in (line.partition("=") for line in block.split("\n"))}


def _numbers(tree: dict[str, str], key: str) -> Floats:
    return np.array(tree.get(key, "").split(), float)


def _loss(header: dict[str, str], parameters: dict[str, str]) -> Loss:
    objective, *options = header.get("objective", "custom").split()
    if objective not in _LOSSES:
        raise unknown_objective(objective, _LOSSES)
    if "sqrt" in options:
        raise cannot_replay("a target that was replaced by its square root (reg_sqrt)")
    name = _LOSSES[objective]
    if objective == "binary" and options != ["sigmoid:1"]:
        if options != ["sigmoid:2"]:
            raise cannot_replay("a sigmoid other than 1 or 2")
        name = "half-logistic"
    alpha, power = float(parameters["alpha"]), float(parameters["tweedie_variance_power"])
    outputs = int(header["num_tree_per_iteration"])
    return named_loss(name, outputs, {"alpha": alpha, "delta": alpha, "power": power})


def _start(tree: dict[str, str]) -> float:
    """F₀ is added into the first tree, whose shrinkage then reads 1. The root keeps six digits of it."""
    values, weights = _numbers(tree, "leaf_value"), _numbers(tree, "leaf_weight")
    if float(tree["shrinkage"]) != 1:
        return 0.0
    if len(values) == 1:
        return float(values[0])
    root, mean = _numbers(tree, "internal_value")[0], values @ weights / weights.sum()
    return float(mean if abs(mean - root) <= 1e-5 * abs(root) else root)


def _tree(tree: dict[str, str], output: int) -> RawTree:
    """The splits come first, and then the leaves: a child c below 0 is leaf ~c."""
    leaves = int(tree["num_leaves"])
    threshold, decision = _numbers(tree, "threshold"), _numbers(tree, "decision_type").astype(np.int64)
    is_category, missing = decision & 1 == 1, decision >> 2 & 3
    zero_is_missing = bool((missing[~is_category] == _ZERO_IS_MISSING).any())
    if zero_is_missing and (missing[~is_category] == _NAN_IS_MISSING).any():
        raise cannot_replay("a tree in which only some zeros are missing")
    # Where training saw no gap, a gap is read as 0.
    missing_left = np.where(missing > 0, decision & 2 > 0, threshold >= 0) & ~is_category
    bounds, words = (
        _numbers(tree, "cat_boundaries").astype(int),
        _numbers(tree, "cat_threshold").astype("<u4"),
    )
    listed = {}
    for node in np.flatnonzero(is_category).tolist():
        bits = words[bounds[int(threshold[node])] : bounds[int(threshold[node]) + 1]]
        within(32 * (len(bits) - 1), MAX_CODES, "levels in one category")
        codes = np.flatnonzero(np.unpackbits(bits.view(np.uint8), bitorder="little"))
        listed[node] = Listed(codes.tolist(), go_left=True, unseen_left=False)

    def of_splits(values: Any, in_leaves: int = 0) -> Floats:
        return np.concatenate([np.reshape(values, leaves - 1), np.full(leaves, in_leaves)])

    def children(key: str) -> Floats:
        child = _numbers(tree, key)
        return of_splits(np.where(child < 0, leaves - 2 - child, child), -1)

    counts = _numbers(tree, "leaf_count")
    return RawTree(
        left=children("left_child"),
        right=children("right_child"),
        feature=of_splits(_numbers(tree, "split_feature")),
        threshold=of_splits(np.where(threshold == -ZERO, BELOW_ZERO, threshold)),
        missing_left=of_splits(missing_left),
        gain=of_splits(_numbers(tree, "split_gain")),
        value=np.concatenate([np.zeros(leaves - 1), _numbers(tree, "leaf_value")]),
        cover=np.concatenate([np.zeros(leaves - 1), counts if len(counts) else [0.0]]),
        listed=listed,
        comparison=Comparison(zero_is_missing=zero_is_missing),
        output=output,
    )


def _features(
    header: dict[str, str], parameters: dict[str, str], tail: str
) -> tuple[list[ModelFeature], tuple[tuple[str, ...], ...]]:
    """pandas' labels come without their columns' names. Ordered ones are among them, but split as numbers."""
    declared = parameters.get("categorical_feature", "").split(",")
    pairs = zip(header["feature_names"].split(" "), header["feature_infos"].split(" "), strict=True)
    features = [
        ModelFeature(name, str(place) in declared if info == "none" else not info.startswith("["))
        for place, (name, info) in enumerate(pairs)
    ]
    _, found, rest = tail.rpartition("\npandas_categorical:")
    lists = tuple(tuple(map(label_text, labels)) for labels in (found and json.loads(rest)) or ())
    places = [place for place, each in enumerate(features) if each.is_category]
    if len(places) != len(lists):
        return features, lists
    for place, labels in zip(places, lists, strict=True):
        features[place] = replace(features[place], labels=labels)
    return features, ()
