"""Times reading a large CSV beside pandas, and the longest wait that it causes another thread.

python tests/benchmarks/reading.py [ROWS]
"""

import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gbgui.document.document import new_document
from gbgui.document.position import Position
from gbgui.formats.saved import load_document, save_document
from gbgui.formats.tables import read_table, write_csv

ROUNDS = 3


def samples(rows):
    """Each table of 20 columns, with the arguments that pandas needs to write it and to read it."""
    rng = np.random.default_rng(0)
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


def timed(work):
    """Seconds taken on a worker, and the longest that the main thread was kept from running."""
    worker = threading.Thread(target=work)
    start = last = time.perf_counter()
    stall = 0.0
    worker.start()
    while worker.is_alive():
        time.sleep(0.005)
        stall, last = max(stall, time.perf_counter() - last), time.perf_counter()
    return last - start, stall


def main(rows):
    sys.setswitchinterval(0.0005)
    with tempfile.TemporaryDirectory() as folder:
        path, saved = Path(folder, "table.csv"), Path(folder, "table.gbgui")
        for title, frame, dialect in samples(rows):
            frame.to_csv(path, index=False, **dialect)
            readers = partial(read_table, path), partial(pd.read_csv, path, **dialect)
            (ours, stall), (theirs, _) = np.median(
                [[timed(r) for r in readers] for _ in range(ROUNDS)], axis=0
            )
            print(
                f"{title:28}{ours:6.2f} s  stall {stall * 1e3:.0f} ms",
                f"pandas {theirs:.2f} s ({ours / theirs:.2f}×)",
                sep="  ",
            )
        document = new_document(read_table(path).table)
        for title, work in (
            ("save a document", partial(save_document, saved, document, Position())),
            ("open a document", partial(load_document, saved)),
            ("export as CSV", partial(write_csv, document.table, path)),
        ):
            seconds, stall = timed(work)
            print(f"{title:28}{seconds:6.2f} s  stall {stall * 1e3:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
