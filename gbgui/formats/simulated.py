"""Seeded tables, each made to show one thing."""

from collections.abc import Mapping, Sequence

import numpy as np

from gbgui.core.arrays import Floats

Data = Mapping[str, Floats | Sequence[float] | Sequence[str]]


def curve() -> Data:
    random = np.random.default_rng(1)
    x = np.linspace(0.1, 8, 80).round(1)
    return {"x": x, "y": (3 * np.sin(x) + x / 2 + random.normal(0, 0.4, len(x))).round(2)}


def surface() -> Data:
    random = np.random.default_rng(2)
    east, north = random.uniform(0, 10, (2, 400)).round(1)
    hill = 100 * np.exp(-((east - 6.5) ** 2 + (north - 6) ** 2) / 10)
    hollow = 50 * np.exp(-((east - 2) ** 2 + (north - 2.5) ** 2) / 6)
    return {"east": east, "north": north, "height": (60 + hill - hollow + random.normal(0, 4, 400)).round()}


def outliers() -> Data:
    random = np.random.default_rng(3)
    x = np.arange(1.0, 41)
    y = 10 + x / 2 + random.normal(0, 1, len(x))
    y[[8, 21, 32]] += (38, 45, -40)
    return {"x": x, "y": y.round(1)}


def two_classes() -> Data:
    random = np.random.default_rng(4)
    u, v = random.uniform(-3, 3, (2, 300)).round(2)
    inside = random.random(300) < 1 / (1 + np.exp(5 * (np.hypot(u, v) - 2.1)))
    return {"u": u, "v": v, "hit": np.where(inside, "yes", "no").tolist()}


def claims() -> Data:
    random, policies = np.random.default_rng(5), 5000
    age = random.integers(18, 81, policies).astype(float)
    area = random.choice(["rural", "town", "city"], policies)
    car_age = random.integers(0, 21, policies).astype(float)
    years = np.minimum(random.uniform(0.05, 1.5, policies), 1).round(2)
    rate = 0.12 * (1 + 3 * np.exp((18 - age) / 8)) * np.select([area == "city", area == "town"], [2, 1.3], 1)
    counts = random.poisson(rate * years).astype(float)
    return {"age": age, "area": area.tolist(), "car age": car_age, "years": years, "claims": counts}


def noisy() -> Data:
    random = np.random.default_rng(6)
    x = np.linspace(0.05, 7.5, 150).round(2)
    return {"x": x, "y": (2 * np.sin(x) + random.normal(0, 1, len(x))).round(2)}
