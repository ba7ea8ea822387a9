"""Runs whose loss curves the user keeps, to compare with later ones."""

from collections.abc import Sequence

from gbgui.document.document import Pin
from gbgui.document.settings import DECLARATIONS
from gbgui.text.phrases import counted, listed

MOST_PINS_SHOWN = 3
# At 10,000 stages each, these still fit in the index of a saved document.
MOST_PINS = 30


def with_pin(pins: Sequence[Pin], new: Pin) -> tuple[tuple[Pin, ...], Pin | None]:
    """The pins with `new` among them, and the one that had to make room, if any."""
    kept = [pin for pin in pins if not pin.repeats(new)]
    alike = [pin for pin in kept if pin.measure == new.measure]
    oldest = alike[0] if len(alike) >= MOST_PINS_SHOWN else kept[0] if len(kept) >= MOST_PINS else None
    return (*(pin for pin in kept if pin is not oldest), new), oldest


def run_names(runs: Sequence[Pin]) -> list[str]:
    """For each run, the settings in which the runs differ, such as "ν = 0.5, depth 2". Empty if none do.

    A trained model goes by its library.
    """
    if any(run.library for run in runs):
        own = iter(run_names([run for run in runs if not run.library]))
        return [run.library or next(own) or "gbgui" for run in runs]
    differing = [
        name
        for name in DECLARATIONS
        if name != "stages"
        and len({getattr(run.settings, name) for run in runs}) > 1
        and any(run.settings.reads(name) for run in runs)
    ]
    parts = [[setting_text(name, getattr(run.settings, name)) for name in differing] for run in runs]
    if len({frozenset(run.roles.features) for run in runs}) > 1:
        for run, its in zip(runs, parts, strict=True):
            its.append(counted(len(run.roles.features), "feature"))
    return [listed(its, 3) for its in parts]


def setting_text(name: str, value: object) -> str:
    declared = DECLARATIONS[name]
    return f"{'ν =' if name == 'nu' else declared.label.lower()} {declared.describe(value).lower()}"
