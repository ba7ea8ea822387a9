"""Reading a large CSV beside pandas."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gbgui.formats.tables import read_table
from tests.benchmarks.measuring import Result, duration, race

ROWS = 1_000_000


def samples(rows, seed):
    """Each table of 20 columns, with the arguments that pandas needs to write it and to read it."""
    rng = np.random.default_rng(seed)
    numbers = pd.DataFrame(rng.normal(size=(rows, 20))).add_prefix("x")
    mixed = numbers.round(2)
    for name in mixed.columns[:6]:
        mixed[name] = rng.integers(0, 5000, rows)
    for name in mixed.columns[6:11]:
        mixed[name] = rng.choice(["north", "south", "São Paulo", "east, far", None], rows)
    mixed["x11"] = np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)
    yield "17 digits", numbers, {}
    yield "4 decimals", numbers.round(4), {}
    yield "counts, text, dates, gaps", mixed, {}
    yield "the same, decimal commas", mixed, {"sep": ";", "decimal": ","}


def reading(options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for title, frame, dialect in samples(ROWS, options.seed):
            frame.to_csv(path, index=False, **dialect)
            contenders = {
                "gbgui": partial(read_table, path),
                "pandas": partial(pd.read_csv, path, **dialect),
            }
            times, _ = race(contenders, options.repeats)
            ratio = times["gbgui"] / times["pandas"]
            yield Result(
                f"Reading a CSV of {ROWS:,} × 20: {title}",
                duration(times["gbgui"]),
                f"pandas.read_csv {duration(times['pandas'])}",
                f"{ratio:.2f}× as long",
                "at most 2×",
                ratio <= 2,
            )
