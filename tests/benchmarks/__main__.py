"""Times gbgui beside its peers and prints Markdown tables: python -m tests.benchmarks [NAME ...]."""

import argparse
import multiprocessing
import os
import platform
from pathlib import Path

from tests.benchmarks.measuring import Options, print_results

# A benchmark is a function from Options to Results, named here with its module.
BENCHMARKS = {
    "exact": "fitting",
    "binned": "fitting",
    "losses": "fitting",
    "methods": "fitting",
    "real": "fitting",
    "further_stage": "commands",
    "small_command": "commands",
    "opening_models": "trained",
    "held_out": "accuracy",
    "deviance": "accuracy",
    "shapley": "explaining",
    "revisit": "scaling",
    "memory": "scaling",
    "growth": "scaling",
    "reading": "reading",
    "stepping": "window",
    "stepping_otherwise": "window",
    "editing": "window",
    "launch": "window",
    "stalls": "stalls",
    "stalls_otherwise": "stalls",
    "peak": "stalls",
    "playing": "stalls",
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (all)")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="where diamonds.csv and dataCar.csv are")
    parser.add_argument("--seed", type=int, default=0, help="for the simulated tables")
    parser.add_argument(
        "--repeats", type=int, default=3, help="turns for each contender; the quickest counts"
    )
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    print(f"{platform.platform()}, {os.cpu_count()} processors, Python {platform.python_version()}\n")
    print("| What | gbgui | Beside | Result | Target | Met |\n|---|---|---|---|---|---|", flush=True)
    for name in args.names or BENCHMARKS:
        # Each has a process to itself, so that it does not inherit the memory or the imports of the last.
        options = Options(args.data, args.seed, args.repeats)
        process = multiprocessing.get_context("spawn").Process(
            target=print_results, args=(BENCHMARKS[name], name, options)
        )
        process.start()
        process.join()
        if process.exitcode:
            parser.exit(1, f"{name} failed\n")


if __name__ == "__main__":
    main()
