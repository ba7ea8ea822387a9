import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def frame():
    """A column of each type, and an index that is in no order."""
    rng, rows = np.random.default_rng(0), 150
    frame = pd.DataFrame(
        {
            "age": pd.array(rng.integers(18, 80, rows), "Int64"),
            "area": pd.Categorical(rng.choice(["north", "south", "east"], rows), ["south", "north", "east"]),
            "urban": rng.random(rows) < 0.5,
            "start": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 700, rows), "D"),
            "years": rng.integers(1, 9, rows) / 8,
        },
        index=rng.permutation(rows) + 1000,
    )
    mean = frame.age.astype(float) / 10 + 3 * (frame.area == "north") + 2 * frame.urban
    frame["price"] = (mean + rng.normal(0, 1, rows)).round(2)
    frame["claims"] = rng.poisson(mean * frame.years / 4)
    frame["grade"] = pd.Categorical(np.digitize(frame.price, [5, 8]) + 1)
    frame.loc[frame.index[:4], "age"] = pd.NA
    return frame
