"""The time to fit 100 stages, beside other libraries."""

from functools import partial
from itertools import product

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.kernels.warm_up import warm_up
from tests.benchmarks import tables
from tests.benchmarks.contenders import (
    BINNED_PEERS,
    Job,
    gbgui,
    gradient_boosting,
    limited,
    xg_boost,
)
from tests.benchmarks.measuring import Result, race, speed_up

DEPTHS = (3, 6)
THREADS = (1, 2)


def _race(contenders, data, job, options):
    warm_up()
    with limited(job.threads):
        return race({name: partial(fit, data, job) for name, fit in contenders.items()}, options.repeats)


def _describe(name, job):
    return f"{name}, depth {job.depth}, {job.threads} thread{'s' * (job.threads > 1)}"


def exact(options):
    for rows, depth in product((30, 200, 2000, 20_000), DEPTHS):
        data, job = tables.friedman(options.seed, rows, 10), Job(depth, exact=True)
        peers = {"GradientBoostingRegressor": (gradient_boosting, 5 if rows < 2000 else 10)}
        if rows >= 2000:
            peers["XGBoost exact"] = xg_boost, 2.5
        times, _ = _race(
            {"gbgui": gbgui} | {name: fit for name, (fit, _) in peers.items()}, data, job, options
        )
        for name, (_, target) in peers.items():
            pair = {"gbgui": times["gbgui"], name: times[name]}
            yield speed_up(_describe(f"Exact, {rows:,} × 10", job), pair, target)


def binned(options):
    for rows in (100_000, 1_000_000):
        data = tables.friedman(options.seed, rows, 20)
        for depth, threads in product(DEPTHS, THREADS):
            job = Job(depth, threads)
            times, _ = _race({"gbgui": gbgui} | BINNED_PEERS, data, job, options)
            yield speed_up(_describe(f"Binned, {rows:,} × 20", job), times, 2)


def _by_both_rules(name, data, job, options, search_target):
    ours = {"Newton": partial(gbgui, step=StepRule.NEWTON), "line search": gbgui}
    times, _ = _race(ours | BINNED_PEERS, data, job, options)
    peers = {peer: times[peer] for peer in BINNED_PEERS}
    for rule, target in (("Newton", 1.5), ("line search", search_target)):
        yield speed_up(_describe(f"{name}, {rule}", job), {"gbgui": times[rule]} | peers, target)


def losses(options):
    for loss, rows in product(("logistic", "poisson"), (100_000, 1_000_000)):
        data = tables.friedman(options.seed, rows, 20, loss)
        for depth, threads in product(DEPTHS if rows < 1_000_000 else DEPTHS[:1], THREADS):
            yield from _by_both_rules(
                f"{loss.title()}, {rows:,} × 20", data, Job(depth, threads, loss), options, 1
            )


def methods(options):
    for loss, step in (("logistic", "second-order"), ("softmax", "newton"), ("softmax", "second-order")):
        data, ours = tables.friedman(options.seed, 100_000, 20, loss), partial(gbgui, step=StepRule(step))
        for depth, threads in product(DEPTHS, THREADS):
            job = Job(depth, threads, loss, min_leaf=20 if step == "newton" else 1)
            times, _ = _race({"gbgui": ours} | BINNED_PEERS, data, job, options)
            yield speed_up(_describe(f"{loss.title()}, {step}, 100,000 × 20", job), times, 2)


def real(options):
    if options.data is None:
        yield Result("Real tables", "not run: give --data")
        return
    diamonds, cars = tables.diamonds(options.data), tables.data_car(options.data)
    for depth, threads in product(DEPTHS, THREADS):
        times, _ = _race({"gbgui": gbgui} | BINNED_PEERS, diamonds, Job(depth, threads), options)
        yield speed_up(_describe("diamonds", Job(depth, threads)), times, 1.5)
        yield from _by_both_rules("dataCar, Poisson", cars, Job(depth, threads, "poisson"), options, 1.5)
