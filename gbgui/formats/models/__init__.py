"""Models that other libraries trained. A new kind is a reader and an entry in FILES or OBJECTS."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gbgui.core.errors import InputError
from gbgui.document.trained_model import TrainedModel
from gbgui.formats.atomic import open_to_read
from gbgui.formats.models import (
    catboost_json,
    lightgbm_text,
    scikit_learn,
    spark_folder,
    ubjson,
    xgboost_json,
)
from gbgui.formats.models.assembly import DAMAGE, MAX_MODEL_BYTES, Broken, within

_HEAD_BYTES = 4096
_MARK = rb"(\xef\xbb\xbf)?\s*"
_KINDS = "XGBoost's JSON and UBJSON, LightGBM's text, CatBoost's JSON and Spark's GBT folders"
_UNPICKLE = (
    "It is a pickle, which gbgui never opens, since it could run any code. In Python, load it and run:"
    f"\n  {xgboost_json.SAVE}  # XGBoost"
    f"\n  {lightgbm_text.SAVE}  # LightGBM"
    f"\n  {catboost_json.SAVE}  # CatBoost"
    '\n  gbgui.show(frame, target="y", model=model)  # scikit-learn'
)


def _refusing(text: str) -> Callable[[bytes], TrainedModel]:
    def refuse(_: bytes) -> TrainedModel:
        raise InputError(text)

    return refuse


def _read_json(data: bytes) -> TrainedModel:
    # The parser lets other threads run, such as the window's, only while it calls back into Python.
    saved = json.loads(data, object_hook=lambda entry: entry)
    if "features_info" in saved:
        return catboost_json.read(saved)
    if "tree_info" in saved:
        raise InputError(
            f"It is LightGBM's dump, which lacks its settings. In Python, run: {lightgbm_text.SAVE}"
        )
    if "gbtree_train_param" in saved["learner"]["gradient_booster"]:
        raise InputError(f"It is XGBoost's configuration, with no trees. In Python, run: {xgboost_json.SAVE}")
    return xgboost_json.read(saved)


# How each kind of file starts, and its reader.
FILES: dict[bytes, Callable[[bytes], TrainedModel]] = {
    _MARK + rb"tree\r?\nversion=": lambda data: lightgbm_text.read(data.decode("utf-8-sig")),
    _MARK + rb'\{\s*"(learner|version|features_info|ctr_data|model_info|name"\s*:\s*"tree)"': _read_json,
    rb"\{L\0{7}.(learner|version)": lambda data: xgboost_json.read(ubjson.loads(data)),
    _MARK + rb'(\[\s*"?\s*\{\s*\\?"nodeid|booster\[0\]:|0:\[)': _refusing(
        f"It is XGBoost's dump, which lacks F₀ and the objective. In Python, run: {xgboost_json.SAVE}"
    ),
    rb"binf|.{136}.\0{7}(reg|binary|multi|count|rank|survival):": _refusing(
        "It is in XGBoost's old binary format. In the XGBoost that wrote it, run: "
        'xgboost.Booster(model_file=path).save_model("model.json")'
    ),
    rb"CBM1": _refusing(
        "It is in CatBoost's binary format. In Python, run: "
        'catboost.CatBoost().load_model(path).save_model("model.json", format="json", pool=training_pool)'
    ),
    rb"\x80[\x02-\x05]|c(copy_reg|xgboost|lightgbm|catboost|sklearn)[\w.]*\n": _refusing(_UNPICKLE),
}
# What only each kind of trained object has, and its reader.
OBJECTS: dict[tuple[str, ...], Callable[[Any], TrainedModel]] = {
    ("save_raw",): xgboost_json.read_live,
    ("get_booster",): xgboost_json.read_live,
    ("model_to_string",): lightgbm_text.read_live,
    ("booster_",): lightgbm_text.read_live,
    ("get_all_params", "tree_count_"): catboost_json.read_live,
    ("estimators_", "init_"): scikit_learn.read_exact,
    ("_predictors",): scikit_learn.read_binned,
}
_PICKLES = (".pkl", ".pickle", ".joblib", ".sav")


def is_model(path: Path) -> bool:
    """Whether it starts as a model does, be it one that `read_model` will refuse."""
    if path.is_dir():
        return (path / "metadata").is_dir()
    with open_to_read(path) as file:
        return _reader(file.read(_HEAD_BYTES)) is not None


def read_model(path: Path) -> TrainedModel:
    with _naming(path.name):
        if path.is_dir():
            return spark_folder.read(path)
    with open_to_read(path) as file, _naming(path.name):
        if (reader := _reader(head := file.read(_HEAD_BYTES))) is None:
            is_packed = path.suffix.lower() in _PICKLES
            raise InputError(_UNPICKLE if is_packed else f"It is not a model that gbgui reads: {_KINDS}.")
        within(path.stat().st_size, MAX_MODEL_BYTES, "bytes")
        return reader(head + file.read(MAX_MODEL_BYTES))


def model_from_object(model: object) -> TrainedModel:
    with _naming(type(model).__name__):
        for marks, reader in OBJECTS.items():
            if all(getattr(model, mark, None) is not None for mark in marks):
                if not getattr(model, "__sklearn_is_fitted__", lambda: True)():
                    break
                return reader(model)
        raise InputError(
            "It is not a trained XGBoost, LightGBM, CatBoost or scikit-learn boosting model. "
            "Fit it first, or take it out of its pipeline or search."
        )


def _reader(head: bytes) -> Callable[[bytes], TrainedModel] | None:
    return next((reader for start, reader in FILES.items() if re.match(start, head, re.DOTALL)), None)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (*DAMAGE, OSError) as error:
        cause = f" ({error})" if isinstance(error, Broken) else ""
        raise InputError(f"{name} is damaged or cut short{cause}. Save the model again.") from error
