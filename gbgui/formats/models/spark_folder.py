"""A Spark MLlib GBT model, alone or at the end of a pipeline: a folder of JSON and Parquet."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from gbgui.core.errors import InputError
from gbgui.document.trained_model import Cover, ModelFeature, TrainedModel
from gbgui.formats.models.assembly import (
    MAX_MODEL_BYTES,
    MAX_NODES,
    Broken,
    Listed,
    RawTree,
    assemble,
    cannot_replay,
    named_loss,
    numbered_features,
    within,
)
from gbgui.formats.parquet_batches import parquet_batches
from gbgui.text.labels import shortened

_LOSSES = {"squared": "squared", "absolute": "absolute", "logistic": "half-logistic"}
_MODELS = ("GBTRegressionModel", "GBTClassificationModel")
_NOTE = "Spark has no F₀. Its first tree fits y itself and is not shrunk, so that h is large at stage 1."


class _Part(NamedTuple):
    folder: Path
    kind: str
    parameters: dict[str, Any]


def read(folder: Path) -> TrainedModel:
    if not (folder / "metadata").is_dir():
        raise InputError("It is a folder, but no Spark model. Choose the one that holds metadata and data.")
    parts = [_part(folder)]
    if parts[0].kind == "PipelineModel":
        found = {path.name.partition("_")[2]: path for path in (folder / "stages").iterdir()}
        parts = [_part(found[uid]) for uid in parts[0].parameters["stageUids"]]
    *before, model = [part for part in parts if part.kind != "IndexToString"]
    if model.kind not in _MODELS:
        raise InputError(f"It is a Spark {shortened(model.kind)}. Choose a {' or '.join(_MODELS)}.")
    parameters = model.parameters
    indexed, inputs = _inputs(before, parameters["featuresCol"])
    features = numbered_features(parameters["numFeatures"])
    if inputs:
        if len(inputs) != len(features):
            raise cannot_replay("a vector column among its VectorAssembler's inputs")
        features = [indexed.get(name, ModelFeature(name)) for name in inputs]

    nodes = defaultdict(list)
    for tree, node in _rows(model.folder / "data"):
        nodes[tree].append(node)
    weights = {tree: weight for tree, _, weight in _rows(model.folder / "treesMetadata")}
    target = indexed.get(parameters["labelCol"], ModelFeature(str(parameters["labelCol"])))
    return assemble(
        library="Spark",
        loss=named_loss(_LOSSES[parameters["lossType"].lower()], 1, {}),
        f0=[0.0],
        stages=[[_tree(nodes[tree], weights[tree], features)] for tree in range(parameters["numTrees"])],
        features=features,
        near={
            "depth": parameters["maxDepth"],
            "min_leaf": parameters["minInstancesPerNode"],
            "subsample": parameters["subsamplingRate"],
        },
        is_named=bool(inputs),
        rate=float(parameters["stepSize"]),
        target=target.name,
        classes=target.labels or (),
        cover=Cover.ROWS,
        takes_codes=True,
        notes=(_NOTE,),
    )


def _files(folder: Path) -> list[Path]:
    if not (files := sorted(folder.glob("part-*"))):
        raise Broken(f"its {folder.name} folder is empty")
    within(sum(file.stat().st_size for file in files), MAX_MODEL_BYTES, "bytes")
    return files


def _part(folder: Path) -> _Part:
    saved = json.loads(_files(folder / "metadata")[0].read_bytes())
    parameters = saved | saved.get("defaultParamMap", {}) | saved["paramMap"]
    return _Part(folder, saved["class"].rpartition(".")[2], parameters)


def _rows(folder: Path) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
    for file in _files(folder):
        if not (data := file.read_bytes()).endswith(b"PAR1"):
            raise Broken(f"a file in its {folder.name} folder has no end")
        try:
            for batch in parquet_batches(data):
                within(len(rows) + batch.num_rows, MAX_NODES, "nodes")
                rows += zip(*(column.to_pylist() for column in batch.columns), strict=True)
        except (InputError, KeyboardInterrupt):
            raise
        except BaseException as error:  # arro3 raises a bare Exception, or a panic, which is not even that.
            raise Broken(f"a file in its {folder.name} folder is unreadable") from error
    return rows


def _inputs(parts: list[_Part], vector: str) -> tuple[dict[str, ModelFeature], list[str]]:
    """What each indexed column was made from, and the columns of the feature vector."""
    indexed, inputs = {}, []
    for folder, kind, parameters in parts:
        if kind == "StringIndexerModel":
            sources, results = (
                parameters.get(f"{side}Cols") or [parameters[f"{side}Col"]] for side in ("input", "output")
            )
            for source, result, labels in zip(sources, results, _rows(folder / "data")[0][0], strict=True):
                indexed[result] = ModelFeature(str(source), True, tuple(map(str, labels)))
        elif kind == "VectorAssembler" and parameters["outputCol"] == vector:
            inputs = list(map(str, parameters["inputCols"]))
        else:
            remedy = "Save its last stage alone, and open that beside the transformed rows."
            raise cannot_replay(f"a pipeline with a {shortened(kind)}", remedy)
    return indexed, inputs


def _tree(nodes: list[dict[str, Any]], weight: float, features: list[ModelFeature]) -> RawTree:
    nodes.sort(key=lambda node: node["id"])
    splits, listed = [node["split"] for node in nodes], {}
    for place, split in enumerate(splits):
        if split["numCategories"] >= 0:
            codes, labels = (
                list(map(int, split["leftCategoriesOrThreshold"])),
                features[split["featureIndex"]].labels,
            )
            # An indexer gives gaps and new labels the code after its last.
            listed[place] = Listed(
                codes, go_left=True, unseen_left=labels is not None and len(labels) in codes
            )
    return RawTree(
        left=[node["leftChild"] for node in nodes],
        right=[node["rightChild"] for node in nodes],
        feature=[split["featureIndex"] for split in splits],
        threshold=[(split["leftCategoriesOrThreshold"] or [0.0])[0] for split in splits],
        missing_left=[place in listed and listed[place].unseen_left for place in range(len(nodes))],
        value=[node["prediction"] * weight for node in nodes],
        cover=[node["rawCount"] for node in nodes],
        gain=[node["gain"] * node["impurityStats"][0] for node in nodes],
        listed=listed,
    )
