"""CatBoost's model, from its JSON file or from a live object."""

import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gbgui.core.errors import InputError
from gbgui.core.model.tree import Comparison
from gbgui.document.trained_model import Cover, ModelFeature, TrainedModel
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

SAVE = 'model.save_model("model.json", format="json", pool=training_pool)'

_LOSSES = {
    "RMSE": "squared",
    "MAE": "absolute",
    "Huber": "huber",
    "Quantile": "quantile",
    "Logloss": "logistic",
    "CrossEntropy": "logistic",
    "Poisson": "poisson",
    "Tweedie": "tweedie",
    "MultiClass": "softmax",
}
# CatBoost takes no gap in a category, so its users turn gaps into text.
_GAP_LABELS = {"nan", "NaN", "<NA>", ""}
_HASHES = 1 << 32


class _Question(NamedTuple):
    feature: int = 0
    threshold: float = 0.0
    missing_left: bool = True
    listed: Listed | None = None


def read_live(model: Any) -> TrainedModel:
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(str(path := Path(folder, "model.json")), format="json")
        return read(json.loads(path.read_bytes()))


def read(saved: dict[str, Any]) -> TrainedModel:
    info, parameters = saved["model_info"], saved["model_info"]["params"]
    objective, learner = parameters["loss_function"], parameters["tree_learner_options"]
    if objective["type"] not in _LOSSES:
        raise unknown_objective(objective["type"], _LOSSES)
    scale, bias = saved["scale_and_bias"]
    given = {key.removeprefix("variance_"): value for key, value in objective["params"].items()}
    numbers = {key: float(given[key]) for key in ("alpha", "delta", "power") if key in given}
    loss = named_loss(_LOSSES[objective["type"]], np.size(bias), {"alpha": 0.5} | numbers)
    features = _Features(saved["features_info"])
    if "oblivious_trees" in saved:
        within(sum(2 << len(tree["splits"] or ()) for tree in saved["oblivious_trees"]), MAX_NODES, "nodes")
        shapes = [_oblivious(tree, features) for tree in saved["oblivious_trees"]]
    else:
        shapes = [_nested(tree, features) for tree in saved["trees"]]
    weights = parameters.get("data_processing_options", {}).get("class_weights") or [1.0]
    is_weighted = len(set(weights)) > 1
    near = {"depth": learner["depth"], "l2": learner["l2_leaf_reg"], "step": "second-order", "min_cover": 0.0}
    return assemble(
        library="CatBoost",
        loss=loss,
        f0=bias,
        stages=[_trees(*shape, float(scale), loss.outputs) for shape in shapes],
        features=features.all,
        near=near,
        is_named=features.is_named,
        rate=float(str(np.float32(parameters["boosting_options"]["learning_rate"]))),
        classes=tuple(map(label_text, (info.get("class_params") or {}).get("class_names", ()))),
        cover=Cover.UNKNOWN if is_weighted else Cover.WEIGHT,
        positive_weight=weights[1] / weights[0] if is_weighted and loss.name == "logistic" else 1.0,
    )


class _Features:
    """Numbers and categories are counted apart, and a label is known by its hash."""

    def __init__(self, info: dict[str, Any]) -> None:
        if info.get("ctrs"):
            remedy = "Train with one_hot_max_size above the number of levels."
            raise cannot_replay("categories encoded by their targets or counts (CTR splits)", remedy)
        if info.get("text_features") or info.get("embedding_features"):
            raise cannot_replay("text or embedding features")
        self._numbers, self._categories = (
            {each["feature_index"]: each for each in info.get(key, ())}
            for key in ("float_features", "categorical_features")
        )
        labels = {each["hash"] % _HASHES: str(each["value"]) for each in info.get("cat_features_hash", ())}
        entries = [*self._numbers.values(), *self._categories.values()]
        self.all = numbered_features(1 + max(each["flat_feature_index"] for each in entries))
        self.is_named = any(
            each.get("feature_id", "") not in ("", str(each["flat_feature_index"])) for each in entries
        )
        for place, each in enumerate(entries):
            hashes = [value % _HASHES for value in each.get("values", ())]
            if not labels.keys() >= set(hashes):
                raise InputError(
                    f"It holds its categories' hashes without their labels. Save it with: {SAVE}"
                )
            index, is_category = each["flat_feature_index"], place >= len(self._numbers)
            name = str(each["feature_id"]) if self.is_named else self.all[index].name
            self.all[index] = ModelFeature(name, is_category, tuple(labels[key] for key in hashes) or None)

    def question(self, split: dict[str, Any]) -> _Question:
        """A row for which CatBoost's question is true goes right."""
        if split["split_type"] == "FloatFeature":
            entry = self._numbers[split["float_feature_index"]]
            missing_left = entry["nan_value_treatment"] != "AsTrue"
            return _Question(entry["flat_feature_index"], float(np.float32(split["border"])), missing_left)
        if split["split_type"] != "OneHotFeature":
            raise Broken("a split is of an unknown type")
        entry = self._categories[split["cat_feature_index"]]
        index, code = entry["flat_feature_index"], entry["values"].index(split["value"])
        is_gap = (self.all[index].labels or ())[code] in _GAP_LABELS
        return _Question(index, 0.0, not is_gap, Listed([code], go_left=False, unseen_left=True))


_Shape = tuple[list[int], list[_Question], Any, list[float]]
"""Each node's left child, which the right one follows, and its question; each leaf's values and weight."""


def _oblivious(tree: dict[str, Any], features: _Features) -> _Shape:
    """Split d sets bit d of the leaf's number, so the last split is the root."""
    levels = [features.question(split) for split in reversed(tree["splits"] or ())]
    questions = [question for depth, question in enumerate(levels) for _ in range(1 << depth)]
    leaves = len(questions) + 1
    left = [*range(1, 2 * leaves - 1, 2), *[-1] * leaves]
    return left, questions + [_Question()] * leaves, tree["leaf_values"], tree["leaf_weights"]


def _nested(root: dict[str, Any], features: _Features) -> _Shape:
    nodes, left = [root], []
    for node in nodes:
        left.append(len(nodes) if "split" in node else -1)
        nodes += [node["left"], node["right"]] if "split" in node else []
    questions = [features.question(node["split"]) if "split" in node else _Question() for node in nodes]
    leaves = [node for node in nodes if "split" not in node]
    return left, questions, [leaf["value"] for leaf in leaves], [leaf["weight"] for leaf in leaves]


def _trees(
    lefts: list[int],
    questions: list[_Question],
    values: Any,
    weights: list[float],
    scale: float,
    outputs: int,
) -> list[RawTree]:
    left = np.array(lefts)
    value, cover = np.zeros((len(left), outputs)), np.zeros(len(left))
    value[left < 0], cover[left < 0] = np.reshape(values, (len(weights), outputs)) * scale, weights
    feature, threshold, missing_left, listed = zip(*questions, strict=True)
    return [
        RawTree(
            left=left,
            right=left + 1,
            feature=feature,
            threshold=threshold,
            missing_left=missing_left,
            value=value[:, output],
            cover=cover,
            listed={node: each for node, each in enumerate(listed) if each},
            comparison=Comparison(single=True),
            output=output,
        )
        for output in range(outputs)
    ]
