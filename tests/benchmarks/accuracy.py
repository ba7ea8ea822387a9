"""Held-out losses beside the peers'."""

from functools import partial
from itertools import product

import numpy as np

from gbgui.core.fit.step_rules import StepRule
from tests.benchmarks import tables
from tests.benchmarks.contenders import BINNED_PEERS, Job, gbgui, light_gbm, mean_loss
from tests.benchmarks.measuring import Result

FOLDS = 5


def held_out(options):
    """A mean over tables: on any one, where the bins' edges happen to fall decides who is best."""
    new = tables.friedman(options.seed, 100_000, 20)
    for (rows, count), depth in product(((100_000, 16), (1_000_000, 6)), (3, 6)):
        job, fits = Job(depth, threads=2), {"gbgui": gbgui} | BINNED_PEERS
        samples = (tables.friedman([options.seed, number + 1], rows, 20) for number in range(count))
        losses = np.array(
            [[mean_loss(job, new, fit(data, job)(new)) for fit in fits.values()] for data in samples]
        )
        (ours, *theirs), errors = losses.mean(axis=0), losses.std(axis=0, ddof=1) / np.sqrt(count)
        yield Result(
            f"Held-out loss, {rows:,} × 20, depth {depth}, mean of {count} tables",
            f"{ours:.4f} ± {errors[0]:.4f}",
            ", ".join(
                f"{n} {m:.4f} ± {e:.4f}" for n, m, e in zip(BINNED_PEERS, theirs, errors[1:], strict=True)
            ),
            f"{ours / max(theirs) - 1:+.2%} on the worst",
            "no worse",
            ours <= max(theirs),
        )


def deviance(options):
    cases = [("Simulated claims, 100,000 rows", tables.claims(options.seed, 100_000), 0.9)]
    if options.data:
        cases.append(("dataCar", tables.data_car(options.data), None))
    job = Job(loss="poisson", min_leaf=200, nu=0.05)
    for name, data, target in cases:
        fold = np.random.default_rng(options.seed).permutation(len(data.y)) % FOLDS
        theirs = _fall(light_gbm, data, fold, job)
        for rule in (StepRule.LINE_SEARCH, StepRule.PER_LEAF, StepRule.NEWTON):
            ours = _fall(partial(gbgui, step=rule), data, fold, job)
            yield Result(
                f"{name}, {rule}: fall in held-out deviance",
                f"{ours:.3%}",
                f"LightGBM {theirs:.3%}",
                f"{ours / theirs:.1%} of it",
                f"{target:.0%}" if target else "",
                ours >= target * theirs if target else None,
            )


def _fall(fit, data, fold, job):
    """As a share of the deviance at F₀, over all the folds."""
    before = after = 0
    for each in range(FOLDS):
        training, held_out = data.only(fold != each), data.only(fold == each)
        before += mean_loss(job, held_out, np.log(training.y.sum() / training.exposure.sum()))
        after += mean_loss(job, held_out, fit(training, job)(held_out))
    return 1 - after / before
