"""scikit-learn's GradientBoosting and HistGradientBoosting, which have no file but a pickle."""

from dataclasses import replace
from typing import Any

import numpy as np

from gbgui.core.losses import Loss
from gbgui.core.model.tree import Comparison
from gbgui.document.trained_model import Cover, ModelFeature, TrainedModel
from gbgui.formats.models.assembly import (
    Listed,
    RawTree,
    assemble,
    cannot_replay,
    label_text,
    named_loss,
    numbered_features,
    unknown_objective,
)

_LOSSES = {
    "squared_error": "squared",
    "absolute_error": "absolute",
    "huber": "huber",
    "quantile": "quantile",
    "log_loss": "logistic",
    "exponential": "exponential",
    "poisson": "poisson",
    "gamma": "gamma",
}


def read_exact(model: Any) -> TrainedModel:
    if model.init not in (None, "zero"):
        raise cannot_replay("an init estimator, which gives each row a start of its own")
    loss = _loss(model, model.estimators_.shape[1], getattr(model, "alpha", None))
    stages = [
        [_exact_tree(each.tree_, output, model.learning_rate) for output, each in enumerate(stage)]
        for stage in model.estimators_
    ]
    f0 = model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))
    near = {"subsample": model.subsample, "step": "newton" if loss.has_curvature else "per-leaf"}
    notes = ("scikit-learn chose δ anew at each stage. The losses here use its last.",) * (
        loss.name == "huber"
    )
    return _model(model, loss, f0, stages, _features(model), near, notes)


def read_binned(model: Any) -> TrainedModel:
    loss = _loss(model, model.n_trees_per_iteration_, getattr(model, "quantile", None))
    features = _features(model)
    places = np.arange(len(features))
    if encoder := getattr(model, "_preprocessor", None):
        # The trees count the categories first.
        places = np.argsort(~model.is_categorical_, kind="stable")
        for place, labels in zip(places, encoder.named_transformers_["encoder"].categories_, strict=False):
            known = tuple(label_text(label) for label in labels if label == label)
            features[place] = replace(features[place], is_category=True, labels=known)
    stages = [
        [_binned_tree(each, output, places) for output, each in enumerate(stage)]
        for stage in model._predictors
    ]
    near = {"step": "second-order", "l2": model.l2_regularization, "min_cover": 1e-3}
    return _model(model, loss, model._baseline_prediction, stages, features, near)


def _model(
    model: Any,
    loss: Loss,
    f0: Any,
    stages: list[list[RawTree]],
    features: list[ModelFeature],
    near: dict[str, Any],
    notes: tuple[str, ...] = (),
) -> TrainedModel:
    splits = model.max_leaf_nodes and model.max_leaf_nodes - 1
    return assemble(
        library="scikit-learn",
        loss=loss,
        f0=f0,
        stages=stages,
        features=features,
        near=near | {"depth": model.max_depth, "splits": splits, "min_leaf": model.min_samples_leaf},
        is_named=hasattr(model, "feature_names_in_"),
        rate=float(model.learning_rate),
        classes=tuple(map(label_text, getattr(model, "classes_", ()))),
        cover=Cover.ROWS,
        takes_codes=True,
        notes=notes,
    )


def _loss(model: Any, outputs: int, alpha: float | None) -> Loss:
    if model.loss not in _LOSSES:
        raise unknown_objective(str(model.loss), _LOSSES)
    delta = float(model._loss.closs.delta) if model.loss == "huber" else None
    return named_loss(
        "softmax" if outputs > 1 else _LOSSES[model.loss], outputs, {"alpha": alpha, "delta": delta}
    )


def _features(model: Any) -> list[ModelFeature]:
    names = getattr(model, "feature_names_in_", ())
    return [ModelFeature(str(name)) for name in names] or numbered_features(model.n_features_in_)


def _exact_tree(tree: Any, output: int, rate: float) -> RawTree:
    squares = tree.impurity * tree.weighted_n_node_samples
    return RawTree(
        left=tree.children_left,
        right=tree.children_right,
        feature=tree.feature,
        threshold=tree.threshold,
        missing_left=tree.missing_go_to_left,
        value=tree.value[:, 0, 0] * rate,
        cover=tree.n_node_samples,
        gain=squares - squares[tree.children_left] - squares[tree.children_right],
        comparison=Comparison(single=True),
        output=output,
    )


def _binned_tree(predictor: Any, output: int, places: Any) -> RawTree:
    nodes, listed = predictor.nodes, {}
    for node in np.flatnonzero(nodes["is_categorical"] & ~nodes["is_leaf"]).tolist():
        bits = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]].astype("<u4").view(np.uint8)
        codes = np.flatnonzero(np.unpackbits(bits, bitorder="little")).tolist()
        listed[node] = Listed(codes, go_left=True, unseen_left=bool(nodes["missing_go_to_left"][node]))
    return RawTree(
        left=np.where(nodes["is_leaf"], -1, nodes["left"].astype(np.int64)),
        right=nodes["right"],
        feature=places[nodes["feature_idx"]],
        threshold=nodes["num_threshold"],
        missing_left=nodes["missing_go_to_left"],
        value=nodes["value"],
        cover=nodes["count"],
        gain=nodes["gain"],
        listed=listed,
        output=output,
    )
