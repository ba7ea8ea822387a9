"""XGBoost's model, from JSON or UBJSON, or from a live booster."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.losses import Loss
from gbgui.core.model.tree import Comparison
from gbgui.document.trained_model import Cover, ModelFeature, TrainedModel
from gbgui.formats.models import ubjson
from gbgui.formats.models.assembly import (
    MAX_NODES,
    Broken,
    Listed,
    RawTree,
    assemble,
    cannot_replay,
    label_text,
    named_loss,
    numbered_features,
    unknown_objective,
    within,
)

SAVE = 'model.save_model("model.json")'
DART_NOTE = "Dart rescales earlier trees as it trains. The stages show each tree at its final weight."

_LOSSES = {
    "reg:squarederror": "squared",
    "reg:absoluteerror": "absolute",
    "reg:quantileerror": "quantile",
    "reg:logistic": "logistic",
    "binary:logistic": "logistic",
    "binary:logitraw": "logistic",
    "count:poisson": "poisson",
    "reg:gamma": "gamma",
    "reg:tweedie": "tweedie",
    "multi:softmax": "softmax",
    "multi:softprob": "softmax",
}
_SETTINGS = {"lambda": "l2", "gamma": "min_gain", "min_child_weight": "min_cover", "subsample": "subsample"}


def read_live(model: Any) -> TrainedModel:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    saved = ubjson.loads(bytes(booster.save_raw("ubj")))
    config = json.loads(booster.save_config())["learner"]["gradient_booster"]
    trained = read(saved, config.get("gbtree", config).get("tree_train_param", {}))
    if booster is model:
        return trained
    # The wrapper's own predictions stop at the best iteration, and treat its `missing` as a gap.
    if not (model.missing is None or math.isnan(model.missing)):
        if model.missing != 0:
            raise cannot_replay(
                f"missing={model.missing}", "Pass get_booster(), with those cells left empty."
            )
        trained = replace(trained, zero_is_missing=True)
    if callable(model.objective):
        raise cannot_replay("an objective of your own")
    stages = trained.best_stage or trained.settings.stages
    return replace(trained, settings=replace(trained.settings, stages=stages))


def read(saved: dict[str, Any], parameters: Mapping[str, str] | None = None) -> TrainedModel:
    learner, version = saved["learner"], tuple(map(int, saved["version"]))
    if version < (1, 7):
        raise InputError(f"It is from XGBoost before 1.7. Load it in a later one, and run: {SAVE}")
    booster, shape, objective = (
        learner[key] for key in ("gradient_booster", "learner_model_param", "objective")
    )
    if booster["name"] == "gblinear":
        raise cannot_replay("a linear booster (gblinear) in place of trees")
    if int(shape.get("num_target", 1)) > 1:
        raise cannot_replay("several targets or quantiles", "Train one model for each.")
    if objective["name"] not in _LOSSES:
        raise unknown_objective(objective["name"], _LOSSES)
    options = {
        key: value for group in objective.values() if isinstance(group, dict) for key, value in group.items()
    }
    keys = {"alpha": "quantile_alpha", "power": "tweedie_variance_power"}
    given = {name: _decimal(options[key]) for name, key in keys.items() if key in options}
    loss = named_loss(_LOSSES[objective["name"]], int(shape["num_class"]), given)

    model = booster.get("gbtree", booster)["model"]
    drops = booster.get("weight_drop", model.get("weight_drop", ()))
    within(sum(len(tree["left_children"]) for tree in model["trees"]), MAX_NODES, "nodes")
    if len(model["trees"]) != int(model["gbtree_model_param"]["num_trees"]):
        raise Broken("some of its trees are missing")
    weights = _singles(drops) if len(drops) else np.ones(len(model["trees"]))
    is_dart = bool((weights != 1).any())
    trees = [
        raw
        for tree, output, weight in zip(model["trees"], model["tree_info"], weights, strict=True)
        for raw in _trees(tree, int(output), weight, loss.outputs)
    ]
    parallel = int(model["gbtree_model_param"]["num_parallel_tree"])
    size, is_vector = loss.outputs * parallel, len(trees) > len(weights)
    factor = math.exp(float(options.get("max_delta_step", 0))) * loss.second_order_factor
    cover = Cover.WEIGHT if loss.is_quadratic or loss.has_kinks else Cover.CURVATURE
    best = learner.get("attributes", {})
    near: dict[str, Any] = {"step": "second-order", "depth": 6, "nu": 0.3}
    rate = None
    if parameters:
        near |= {name: _decimal(parameters[key]) for key, name in _SETTINGS.items()}
        near["depth"], rate = int(parameters["max_depth"]) or None, _decimal(parameters["eta"])
        if not is_vector and parallel == 1 and _contradicts(model["trees"][0], rate, near["l2"]):
            rate = None
        near["nu"] = rate or near["nu"]
    trained = assemble(
        library="XGBoost",
        loss=loss,
        f0=_start(shape["base_score"], loss, objective["name"]),
        stages=[trees[start : start + size] for start in range(0, len(trees), size)],
        features=_features(learner, model, version),
        near=near,
        is_named=bool(learner.get("feature_names")),
        rate=rate,
        best_stage=int(best["best_iteration"]) + 1 if "best_score" in best else None,
        cover=Cover.UNKNOWN if is_vector or (is_dart and cover is Cover.CURVATURE) else cover,
        cover_factor=factor,
        positive_weight=_decimal(options.get("scale_pos_weight", "1")) if loss.name == "logistic" else 1.0,
        offset_replaces_start=True,
        first_curvature=float(model["trees"][0]["sum_hessian"][0]) / factor
        if loss.link.takes_exposure
        else None,
        notes=(DART_NOTE,) * is_dart,
    )
    if parameters:
        return trained
    depth = max(term.tree.depth for term in trained.ensemble.terms())
    return replace(trained, settings=replace(trained.settings, depth=min(max(depth, 1), 8)))


def _singles(values: Any) -> Floats:
    return np.asarray(values, np.float32).astype(float)


def _decimal(text: str) -> float:
    """1.3, from the 1.29999995 that 32 bits made of it."""
    return float(str(np.float32(text.strip("[]()"))))


def _start(text: str, loss: Loss, objective: str) -> Floats:
    base = np.broadcast_to(_singles(text.strip("[]").split(",")), loss.outputs)
    if loss.name == "logistic" and objective != "binary:logitraw":
        return np.log(base / (1 - base))
    return np.log(base) if loss.link.takes_exposure else base


def _trees(tree: dict[str, Any], output: int, weight: float, outputs: int) -> list[RawTree]:
    """A tree with a vector in each leaf becomes one tree for each output."""
    codes, default_left = np.asarray(tree.get("categories", ()), np.int64), tree["default_left"]
    spans = zip(*(tree.get(f"categories_{key}", ()) for key in ("nodes", "segments", "sizes")), strict=True)
    raw = RawTree(
        left=tree["left_children"],
        right=tree["right_children"],
        feature=tree["split_indices"],
        threshold=_singles(tree["split_conditions"]),
        missing_left=default_left,
        value=_singles(tree["split_conditions"]) * weight,
        cover=tree["sum_hessian"],
        gain=tree["loss_changes"],
        listed={
            int(node): Listed(codes[start : start + size].tolist(), False, bool(default_left[node]))
            for node, start, size in spans
        },
        comparison=Comparison(strict=True, single=True),
        output=output,
    )
    if int(tree["tree_param"]["size_leaf_vector"]) <= 1:
        return [raw]
    if "leaf_weights" not in tree:
        raise cannot_replay("vector leaves from before XGBoost 3.2")
    places = np.where(np.asarray(raw.left) < 0, np.asarray(raw.right), 0)
    values = _singles(tree["leaf_weights"]).reshape(-1, outputs)[places] * weight
    return [replace(raw, value=values[:, each], output=each) for each in range(outputs)]


def _features(learner: dict[str, Any], model: dict[str, Any], version: tuple[int, ...]) -> list[ModelFeature]:
    features = numbered_features(int(learner["learner_model_param"]["num_feature"]))
    if names := learner.get("feature_names"):
        features = [ModelFeature(str(name)) for name, _ in zip(names, features, strict=True)]
    for place, kind in enumerate(learner.get("feature_types") or ()):
        features[place] = replace(features[place], is_category=kind == "c")
    for place, encoded in enumerate(model.get("cats", {}).get("enc", ())):
        if len(encoded["values"]):
            features[place] = replace(features[place], labels=_labels(encoded, version))
    return features


def _labels(encoded: dict[str, Any], version: tuple[int, ...]) -> tuple[str, ...] | None:
    if "offsets" not in encoded:
        return tuple(map(label_text, np.asarray(encoded["values"]).tolist()))
    data = np.asarray(encoded["values"], np.int64).astype(np.uint8).tobytes()
    if not data.isascii() and version < (3, 4):  # These versions cut such labels short.
        return None
    return tuple(data[start:end].decode() for start, end in pairwise(encoded["offsets"]))


def _contradicts(tree: dict[str, Any], rate: float, l2: float) -> bool:
    """A booster loaded from a file reports the default rate. The trees show the true one."""
    left, right = np.asarray(tree["left_children"]), np.asarray(tree["right_children"])
    twigs = np.flatnonzero((left > 0) & (left[left] < 0) & (left[right] < 0))
    held = _singles(tree["sum_hessian"]) + l2
    shrunk, whole = (_singles(tree[key]) * held for key in ("split_conditions", "base_weights"))
    shown = (shrunk[left[twigs]] + shrunk[right[twigs]]) / whole[twigs]
    return rate == 0.3 and len(shown) > 0 and not np.isclose(shown, rate, rtol=0.05).any()
