"""How much of LightGBM's fall in held-out Poisson deviance gbgui achieves."""

from functools import partial

import numpy as np

from gbgui.core.step_rules import StepRule
from tests.benchmarks import tables
from tests.benchmarks.contenders import Job, gbgui, light_gbm, mean_loss
from tests.benchmarks.measuring import Result

FOLDS = 5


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
