"""The time to find Shapley values, beside XGBoost and LightGBM, each on its own trees."""

import lightgbm
import numpy as np
import xgboost

from gbgui.core.model.shapley import explain
from gbgui.formats.models import model_from_object
from tests.benchmarks import tables
from tests.benchmarks.contenders import limited
from tests.benchmarks.measuring import race, speed_up

ROWS, TREES = 10_000, 100
# By depth. A library takes the same time for every row, and would take minutes for them all.
LIBRARY_ROWS = {3: ROWS, 6: 2000, 10: 400}


def _xg_boost(data, depth):
    model = xgboost.train(
        {"eta": 0.1, "max_depth": depth, "nthread": 1}, xgboost.DMatrix(data.X, data.y), TREES
    )
    return model, lambda X: model.predict(xgboost.DMatrix(X, nthread=1), pred_contribs=True)


def _light_gbm(data, depth):
    shape = {"max_depth": depth, "num_leaves": 2**depth, "min_data_in_leaf": 1}
    model = lightgbm.train(shape | {"num_threads": 1, "verbose": -1}, lightgbm.Dataset(data.X, data.y), TREES)
    return model, lambda X: model.predict(X, pred_contrib=True, num_threads=1)


def _against(name, train, data, depth, repeats):
    (model, theirs), rows = train(data, depth), LIBRARY_ROWS[depth]
    ensemble, columns = model_from_object(model).ensemble, list(data.X.T)
    explain(ensemble, columns)
    with limited(1):
        contenders = {"gbgui": lambda: explain(ensemble, columns), name: lambda: theirs(data.X[:rows])}
        times, found = race(contenders, repeats)
    np.testing.assert_allclose(found["gbgui"].values.T[:rows], found[name][:, :-1], atol=1e-4)
    times[name] *= ROWS / rows
    return speed_up(f"Shapley values, {ROWS:,} × 9, {TREES} trees of depth {depth}", times, 15)


def shapley(options):
    data = tables.friedman(options.seed, ROWS, 9)
    for depth in LIBRARY_ROWS:
        for name, train in (("XGBoost", _xg_boost), ("LightGBM", _light_gbm)):
            yield _against(name, train, data, depth, options.repeats)
