"""Simulated and real tables, in the forms that gbgui and its peers take."""

from dataclasses import dataclass, field, replace

import numpy as np

from gbgui.core.fit.problem import Feature, Problem

CLASSES = 5


@dataclass(frozen=True)
class Data:
    """`X` is column-major. `levels` gives the labels of each column that is a category."""

    X: np.ndarray
    y: np.ndarray
    levels: dict = field(default_factory=dict)
    exposure: np.ndarray | None = None

    def problem(self):
        features = tuple(Feature(f"x{i}", column, self.levels.get(i)) for i, column in enumerate(self.X.T))
        return Problem(features, np.arange(len(self.y)), self.y, None, self.offset)

    @property
    def offset(self):
        return None if self.exposure is None else np.log(self.exposure)

    def only(self, rows):
        exposure = None if self.exposure is None else self.exposure[rows]
        return replace(self, X=np.asfortranarray(self.X[rows]), y=self.y[rows], exposure=exposure)


def friedman(seed, rows, features, loss="squared"):
    """Friedman's first problem. Its signal also gives the log-odds of a class, or the log of a mean count."""
    random = np.random.default_rng(seed)
    x = random.random((features, rows))
    signal = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    if loss in ("logistic", "exponential"):
        return Data(x.T, 1.0 * (signal + 3 * random.logistic(size=rows) > 14.4))
    if loss == "softmax":
        return Data(x.T, 1.0 * np.digitize(signal + 2 * random.logistic(size=rows), [9.5, 13, 16, 19.5]))
    if loss == "poisson":
        return Data(x.T, 1.0 * random.poisson(np.exp(signal / 8 - 2)))
    return Data(x.T, signal + random.normal(size=rows))


def claims(seed, rows):
    """Motor claims whose rate depends on age, power and region, with part-years of exposure."""
    random = np.random.default_rng(seed)
    age, power, region = (
        random.integers(18, 85, rows),
        random.gamma(9, 10, rows),
        random.integers(0, 12, rows),
    )
    log_rate = -2.2 + 1.2 * np.exp((18 - age) / 8) + 0.008 * (power - 90) + 0.4 * np.sin(2.0 * region)
    exposure = random.uniform(0.05, 1, rows)
    y = 1.0 * random.poisson(exposure * np.exp(log_rate + 0.5 * (age < 30) * (power > 110)))
    X = np.array([age, power, region, random.random(rows)]).T
    return Data(X, y, {2: tuple("ABCDEFGHIJKL")}, exposure)


def diamonds(folder):
    return _read(folder / "diamonds.csv", "price")


def data_car(folder):
    """Without `clm` and `claimcst0`, which give the claims away, and the constant `X_OBSTAT_`."""
    return _read(folder / "dataCar.csv", "numclaims", "exposure", ["clm", "claimcst0", "X_OBSTAT_"])


def _read(path, target, exposure=None, ignored=()):
    import pandas as pd

    table = pd.read_csv(path).drop(columns=list(ignored))
    y, years = (table.pop(name).to_numpy(float, copy=True) if name else None for name in (target, exposure))
    levels = {}
    for i, name in enumerate(table):
        if not pd.api.types.is_numeric_dtype(table[name]):
            table[name], labels = pd.factorize(table[name])
            levels[i] = tuple(labels)
    return Data(np.asfortranarray(table.to_numpy(float)), y, levels, years)
