"""A trained model inside a saved document. It is loaded through the same checks as a library's file."""

import json
import math
import zipfile
from typing import Any

import numpy as np

from gbgui.core.errors import InputError
from gbgui.core.kernels.workspace import RIGHT
from gbgui.core.model.ensemble import Term
from gbgui.core.model.tree import Comparison
from gbgui.document.settings import Settings
from gbgui.document.trained_model import BASE_RATES, RATES, Cover, ModelFeature, OpenedModel, Source
from gbgui.formats.models.assembly import DAMAGE, Broken, Listed, RawTree, assemble, named_loss
from gbgui.formats.saved.table_members import Damage, checked, member

_TREES = "model/trees.jsonl"
_LARGEST_TREES = 1_000_000_000
_COVERS = {"rows": Cover.ROWS, "weight": Cover.WEIGHT, "curvature": Cover.CURVATURE, "unknown": Cover.UNKNOWN}
_NONE = type(None)
# The key in the file for each plain field of TrainedModel, with the types that it may have.
_FACTS: dict[str, tuple[str, tuple[type, ...]]] = {
    "library": ("library", (str,)),
    "is_named": ("named", (bool,)),
    "rate": ("rate", (int, float, _NONE)),
    "target": ("target", (str, _NONE)),
    "best_stage": ("best-stage", (int, _NONE)),
    "cover_factor": ("cover-factor", (int, float)),
    "positive_weight": ("positive-weight", (int, float)),
    "takes_codes": ("takes-codes", (bool,)),
    "zero_is_missing": ("trained-zero-is-missing", (bool,)),
    "offset_replaces_start": ("offset-replaces-start", (bool,)),
}


def save_model(archive: zipfile.ZipFile, model: OpenedModel) -> dict[str, Any]:
    """Writes the trees, a stage to a line, and returns the model's entry in the index, less its settings."""
    trained = model.trained
    with archive.open(member(_TREES), "w", force_zip64=True) as file:
        for stage in trained.ensemble.stages:
            file.write(json.dumps(list(map(_tree_entry, stage)), separators=(",", ":")).encode() + b"\n")
    return {key: getattr(trained, name) for name, (key, _) in _FACTS.items()} | {
        "name": model.name,
        "loss": trained.loss.name,
        "f0": trained.ensemble.f0.tolist(),
        "cover": next(key for key, cover in _COVERS.items() if cover is trained.cover),
        "features": [
            {"name": feature.name, "category": feature.is_category, "labels": feature.labels}
            | ({"column": source.column, "level": source.level, "order": source.order} if source else {})
            for feature, source in zip(trained.features, model.sources, strict=True)
        ],
        "trained-classes": trained.classes,
        "loose-labels": trained.loose_labels,
        "notes": trained.notes,
        "classes": model.classes,
        "typed-rate": model.typed_rate,
        "zero-is-missing": model.zero_is_missing,
        "exposure-is-offset": model.exposure_is_offset,
        "base-rate": model.base_rate,
    }


def _tree_entry(term: Term) -> dict[str, Any]:
    tree, value, listed = term.tree, np.zeros(len(term.tree.left)), []
    value[list(tree.leaf_nodes)] = term.update
    for node in np.flatnonzero(tree.first_side >= 0).tolist():
        sides = tree.sides[tree.first_side[node] + 1 :][: len(tree.features[tree.feature[node]].levels or ())]
        codes = np.flatnonzero(sides != sides[-1]).tolist()
        listed.append([node, codes, bool(sides[-1] & RIGHT), bool(tree.unseen_left[node])])
    return {
        "output": term.output,
        "strict": tree.comparison.strict,
        "single": tree.comparison.single,
        "zero-is-missing": tree.comparison.zero_is_missing,
        "left": tree.left.tolist(),
        "feature": tree.feature.tolist(),
        # JSON has no number for infinity.
        "threshold": [each if math.isfinite(each) else str(each) for each in tree.threshold.tolist()],
        "missing-left": tree.missing_left.tolist(),
        "listed": listed,
        "value": value.tolist(),
        "cover": tree.cover.tolist(),
        "gain": tree.gain.tolist(),
    }


def load_model(archive: zipfile.ZipFile, saved: dict[str, Any], settings: Settings) -> OpenedModel:
    if archive.getinfo(_TREES).file_size > _LARGEST_TREES:
        raise Damage("its model is too large")
    try:
        with np.errstate(all="ignore"), archive.open(_TREES) as file:
            return _model(saved, [list(map(_tree, json.loads(line))) for line in file], settings)
    except DAMAGE as error:
        cause = f": {error}".rstrip(".") if isinstance(error, Broken | InputError) else ""
        raise Damage(f"its model is unreadable{cause}") from error


def _model(saved: dict[str, Any], stages: list[list[RawTree]], settings: Settings) -> OpenedModel:
    entries = checked(saved["features"], list)
    trained = assemble(
        loss=named_loss(saved["loss"], len(saved["f0"]), vars(settings)),
        f0=saved["f0"],
        stages=stages,
        features=[
            ModelFeature(checked(each["name"], str), checked(each["category"], bool), _labels(each["labels"]))
            for each in entries
        ],
        near=vars(settings),
        cover=_COVERS[saved["cover"]],
        classes=_texts(saved["trained-classes"]),
        loose_labels=tuple(map(_texts, saved["loose-labels"])),
        notes=_texts(saved["notes"]),
        **{name: checked(saved[key], *types) for name, (key, types) in _FACTS.items()},
    )
    sources = tuple(_source(entry, feature) for entry, feature in zip(entries, trained.features, strict=True))
    rate, classes = checked(saved["typed-rate"], int, float, _NONE), _texts(saved["classes"])
    if not (rate is None or rate in RATES) or len(classes) != trained.loss.outputs * (
        trained.loss.outputs > 1
    ):
        raise Broken("its rate or its classes are out of range")
    if (base_rate := checked(saved.get("base-rate", 1.0), int, float)) not in BASE_RATES:
        raise Broken("its base rate is out of range")
    zeros, offset = (checked(saved[key], bool) for key in ("zero-is-missing", "exposure-is-offset"))
    return OpenedModel(trained, checked(saved["name"], str), sources, classes, rate, zeros, offset, base_rate)


def _source(saved: dict[str, Any], feature: ModelFeature) -> Source | None:
    if "column" not in saved:
        return None
    source = Source(
        checked(saved["column"], int), checked(saved["level"], str, _NONE), _labels(saved["order"])
    )
    if feature.is_category and source.labels is None:
        raise Broken("a category has no labels")
    return source


def _texts(saved: Any) -> tuple[str, ...]:
    return tuple(checked(text, str) for text in checked(saved, list))


def _labels(saved: Any) -> tuple[str, ...] | None:
    return None if saved is None else _texts(saved)


def _tree(saved: dict[str, Any]) -> RawTree:
    left = np.array(saved["left"], np.int64)
    return RawTree(
        left=np.where(left == 0, -1, left),
        right=left + 1,
        feature=saved["feature"],
        threshold=saved["threshold"],
        missing_left=saved["missing-left"],
        value=saved["value"],
        cover=saved["cover"],
        gain=saved["gain"],
        listed={
            node: Listed(codes, checked(go_left, bool), checked(unseen_left, bool))
            for node, codes, go_left, unseen_left in saved["listed"]
        },
        comparison=Comparison(
            *(checked(saved[key], bool) for key in ("strict", "single", "zero-is-missing"))
        ),
        output=checked(saved["output"], int),
    )
