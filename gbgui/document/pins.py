"""Runs whose loss curves the user keeps, to compare with later ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.losses import LOSSES
from gbgui.document.classes import listed
from gbgui.document.digits import counted
from gbgui.document.document import Roles
from gbgui.document.settings import DECLARATIONS, Settings, losses_reading

MOST_PINS_SHOWN = 3
# At 10,000 stages each, these still fit in the index of a saved document.
MOST_PINS = 30


@dataclass(frozen=True, eq=False)
class Pin:
    """A run's mean loss from stage 0 on, on training rows and, unless `unseen` is empty, on unseen ones.

    The curves are kept as numbers, since the table may have been edited since. So may the columns of `roles`
    have been deleted. `settings.positive` names the class that counted as 1.
    """

    settings: Settings
    roles: Roles
    training: Floats
    unseen: Floats

    @property
    def measure(self) -> dict[str, object]:
        """What the curves measure, part by part. Runs can share an axis only where all of it agrees."""
        settings, roles, loss = self.settings, self.roles, LOSSES[self.settings.loss]
        return {
            "target": roles.target,
            "loss": (loss.name, *(getattr(settings, name) for name in loss.parameters)),
            "positive class": settings.positive,
            "weight": roles.weight,
            "exposure": roles.exposure if loss.link == "log" else None,
            "hold-out": (settings.holdout, settings.seed) if settings.holdout else None,
        }

    def repeats(self, other: "Pin") -> bool:
        return (self.settings, self.roles) == (other.settings, other.roles) and np.array_equal(
            self.training, other.training, equal_nan=True
        )


def with_pin(pins: Sequence[Pin], new: Pin) -> tuple[tuple[Pin, ...], Pin | None]:
    """The pins with `new` among them, and the one that had to make room, if any."""
    kept = [pin for pin in pins if not pin.repeats(new)]
    alike = [pin for pin in kept if pin.measure == new.measure]
    oldest = alike[0] if len(alike) >= MOST_PINS_SHOWN else kept[0] if len(kept) >= MOST_PINS else None
    return (*(pin for pin in kept if pin is not oldest), new), oldest


def run_names(runs: Sequence[Pin]) -> list[str]:
    """For each run, the settings in which the runs differ, such as "ν = 0.5, depth 2". Empty if none do."""
    differing = [
        name
        for name in DECLARATIONS
        if name != "stages"
        and len({getattr(run.settings, name) for run in runs}) > 1
        and runs[0].settings.loss in losses_reading(name)
    ]
    parts = [[_setting(name, getattr(run.settings, name)) for name in differing] for run in runs]
    if len({frozenset(run.roles.features) for run in runs}) > 1:
        for run, its in zip(runs, parts, strict=True):
            its.append(counted(len(run.roles.features), "feature"))
    return [listed(its, 3) for its in parts]


def _setting(name: str, value: object) -> str:
    declared = DECLARATIONS[name]
    return f"{'ν =' if name == 'nu' else declared.label.lower()} {declared.describe(value).lower()}"
