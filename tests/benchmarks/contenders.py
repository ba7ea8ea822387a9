"""Each library at like settings: no regularisation, 255 bins, ν = 0.1, and a depth as the only limit.

A contender fits, binning included, and gives back a function from a table to its scores without the offset.
"""

import os
from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

import lightgbm
import numpy as np
import xgboost
from sklearn import ensemble
from threadpoolctl import threadpool_limits

from gbgui.core.fit.recipe import Penalties, Recipe, TreeShape
from gbgui.core.fit.run import Run
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import LOSSES, Softmax
from tests.benchmarks.tables import CLASSES


@dataclass(frozen=True)
class Job:
    depth: int = 3
    threads: int = 1
    loss: str = "squared"
    exact: bool = False
    stages: int = 100
    min_leaf: int = 1
    nu: float = 0.1


@contextmanager
def limited(threads):
    with threadpool_limits(threads), mock.patch.dict(os.environ, GBGUI_THREADS=str(threads)):
        yield


def gbgui(data, job, step=StepRule.LINE_SEARCH):
    shape = TreeShape(
        job.depth, None, job.min_leaf, penalties=Penalties() if step == "second-order" else None
    )
    loss = Softmax(CLASSES) if job.loss == "softmax" else LOSSES[job.loss]()
    run = Run(data.problem(), Recipe(loss, step, nu=job.nu, shape=shape, exact=job.exact))
    list(run.grow(job.stages))
    return lambda new: run.ensemble().scores(list(new.X.T))[0]


def _start(data):
    """With an offset the peers do not find F₀ for themselves."""
    return 0.0 if data.exposure is None else np.log(data.y.sum() / data.exposure.sum())


def _margin(data):
    return None if data.exposure is None else data.offset + _start(data)


def light_gbm(data, job):
    settings = {
        "objective": {"squared": "regression", "logistic": "binary", "softmax": "multiclass"}.get(
            job.loss, job.loss
        ),
        "num_class": CLASSES if job.loss == "softmax" else 1,
        "learning_rate": job.nu,
        "max_depth": job.depth,
        "num_leaves": 2**job.depth,
        "min_data_in_leaf": job.min_leaf,
        "poisson_max_delta_step": 1e-9,
        "num_threads": job.threads,
        "verbose": -1,
    }
    table = lightgbm.Dataset(data.X, data.y, init_score=_margin(data), categorical_feature=list(data.levels))
    model = lightgbm.train(settings, table, job.stages)
    return lambda new: model.predict(new.X, raw_score=True) + _start(data)


def xg_boost(data, job):
    settings = {
        "objective": {
            "squared": "reg:squarederror",
            "logistic": "binary:logistic",
            "poisson": "count:poisson",
            "softmax": "multi:softprob",
        }[job.loss],
        "num_class": CLASSES if job.loss == "softmax" else 1,
        "tree_method": "exact" if job.exact else "hist",
        "eta": job.nu,
        "max_depth": job.depth,
        "lambda": 0,
        "nthread": job.threads,
    }
    kinds = ["c" if i in data.levels else "q" for i in range(data.X.shape[1])]
    form = {"feature_types": kinds, "enable_categorical": True, "nthread": job.threads}
    matrix = xgboost.DMatrix if job.exact else xgboost.QuantileDMatrix
    model = xgboost.train(settings, matrix(data.X, data.y, base_margin=_margin(data), **form), job.stages)

    def scores(new):
        start = None if data.exposure is None else np.full(len(new.y), _start(data))
        return model.predict(xgboost.DMatrix(new.X, base_margin=start, **form), output_margin=True)

    return scores


def hist_gradient_boosting(data, job):
    settings = {
        "learning_rate": job.nu,
        "max_iter": job.stages,
        "max_depth": job.depth,
        "max_leaf_nodes": None,
        "min_samples_leaf": job.min_leaf,
        "early_stopping": False,
        "categorical_features": list(data.levels) or None,
    }
    if job.loss in ("logistic", "softmax"):
        classifier = ensemble.HistGradientBoostingClassifier(**settings).fit(data.X, data.y)
        return lambda new: classifier.decision_function(new.X)
    counts = job.loss == "poisson"
    model = ensemble.HistGradientBoostingRegressor("poisson" if counts else "squared_error", **settings)
    # It has no offset, but a rate weighted by exposure has the same deviance.
    model.fit(data.X, data.y if data.exposure is None else data.y / data.exposure, data.exposure)
    return lambda new: np.log(model.predict(new.X)) if counts else model.predict(new.X)


def gradient_boosting(data, job):
    model = ensemble.GradientBoostingRegressor(n_estimators=job.stages, max_depth=job.depth).fit(
        data.X, data.y
    )
    return lambda new: model.predict(new.X)


BINNED_PEERS = {"LightGBM": light_gbm, "XGBoost": xg_boost, "HistGradientBoosting": hist_gradient_boosting}


def mean_loss(job, data, F):
    return LOSSES[job.loss]().pointwise(data.y, F if data.offset is None else F + data.offset).mean()
