"""Opening a trained model, with its loss at every stage, beside its own library's one prediction."""

import tempfile
from functools import partial
from pathlib import Path

import lightgbm
import numpy as np
import xgboost

from gbgui.core.kernels.warm_up import warm_up
from gbgui.document.fitting import new_run, prepare
from gbgui.document.model_opening import open_model
from gbgui.formats.models import read_model
from tests.benchmarks import tables
from tests.benchmarks.contenders import limited
from tests.benchmarks.measuring import race, speed_up
from tests.benchmarks.screen import friedman_document

ROWS, FEATURES, TREES = 200_000, 10, 500
_NAMES = [f"x{number}" for number in range(FEATURES)]


def _xg_boost(data, path):
    training = xgboost.DMatrix(data.X, data.y, feature_names=_NAMES)
    xgboost.train({"objective": "binary:logistic"}, training, TREES).save_model(path)
    return lambda: xgboost.Booster(model_file=path).inplace_predict(data.X, predict_type="margin")


def _light_gbm(data, path):
    training = lightgbm.Dataset(data.X, data.y, feature_name=_NAMES)
    lightgbm.train({"objective": "binary", "verbose": -1}, training, TREES).save_model(path)
    return lambda: lightgbm.Booster(model_file=path).predict(data.X, raw_score=True, num_threads=1)


def _replayed(document, path):
    run = new_run(prepare(open_model(document, read_model(path), path.name).document))
    list(run.grow(TREES))
    return run


def opening_models(options):
    """Both sides start from the model's file, and from rows that are in memory."""
    warm_up()
    data = tables.friedman(options.seed, ROWS, FEATURES, "logistic")
    document = friedman_document(options.seed, ROWS, FEATURES, loss="logistic")
    for name, train, file in (("XGBoost", _xg_boost, "model.ubj"), ("LightGBM", _light_gbm, "model.txt")):
        with tempfile.TemporaryDirectory() as folder:
            predict = train(data, path := Path(folder, file))
            with limited(1):
                times, found = race(
                    {"gbgui": partial(_replayed, document, path), name: predict}, options.repeats
                )
        np.testing.assert_allclose(found["gbgui"].vectors(TREES).after, found[name], atol=1e-3)
        yield speed_up(f"Opening {TREES} trees on {ROWS:,} × {FEATURES}, 1 thread", times, 1)
