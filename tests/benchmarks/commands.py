"""`gbgui fit`, with its printing, beside other libraries."""

import contextlib
import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from gbgui.cli import main
from gbgui.core.kernels.warm_up import warm_up
from gbgui.formats.tables import write_csv
from tests.benchmarks import tables
from tests.benchmarks.contenders import BINNED_PEERS, Job, limited
from tests.benchmarks.measuring import race, speed_up
from tests.benchmarks.screen import friedman_document

_STAGES = 100, 400
_SCRIPT = """
import sys, lightgbm, pandas
table = pandas.read_csv(sys.argv[1])
y = table.pop("y")
settings = {"max_depth": 3, "num_leaves": 8, "min_data_in_leaf": 1, "verbose": -1}
print(lightgbm.train(settings, lightgbm.Dataset(table, y), 100).model_to_string())
"""


@contextlib.contextmanager
def _csv_file(seed, rows, features):
    with tempfile.TemporaryDirectory() as folder:
        write_csv(friedman_document(seed, rows, features).table, path := Path(folder, "table.csv"))
        yield str(path)


def _fit_and_print(path, job):
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        assert main(["fit", path, "--target=y", f"--depth={job.depth}", f"--stages={job.stages}"]) == 0


def further_stage(options):
    """The difference between a long run and a short one, in which reading and binning cancel."""
    warm_up()
    data = tables.friedman(options.seed, 200_000, 20)
    with _csv_file(options.seed, 200_000, 20) as path, limited(2):
        fits = {"gbgui": partial(_fit_and_print, path)}
        fits |= {name: partial(fit, data) for name, fit in BINNED_PEERS.items()}
        for depth in (4, 6):
            contenders = {
                (name, stages): partial(fits[name], Job(depth, 2, stages=stages))
                for name, stages in product(fits, _STAGES)
            }
            (times, _), (few, many) = race(contenders, options.repeats), _STAGES
            each = {name: (times[name, many] - times[name, few]) / (many - few) for name in fits}
            yield speed_up(f"A further stage of `gbgui fit`, 200,000 × 20, depth {depth}, 2 threads", each, 2)


def small_command(options):
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, cwd=Path(__file__).parents[2])
    with _csv_file(options.seed, 200, 10) as path:
        contenders = {
            "gbgui": partial(run, [sys.executable, "-m", "gbgui", "fit", path, "--target=y"]),
            "a pandas and LightGBM script": partial(run, [sys.executable, "-c", _SCRIPT, path]),
        }
        times, _ = race(contenders, max(options.repeats, 5))
    yield speed_up("`gbgui fit` on 200 × 10, the whole command", times, 2)
