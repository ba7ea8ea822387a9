"""The parts that a saved document and its scenes share, to JSON and back."""

import math
import sys
from typing import Any

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import LeafOverride
from gbgui.document.document import HeldOutWhere, Lab, Pin, Roles
from gbgui.document.limits import MAX_MAGNITUDE
from gbgui.document.position import Phase, Position
from gbgui.document.settings import MAX_STAGES, Settings
from gbgui.formats.saved.table_members import (
    Damage,
    checked,
)

_PHASES = {
    "gradient": Phase.GRADIENT,
    "tree": Phase.TREE,
    "line-search": Phase.LINE_SEARCH,
    "update": Phase.UPDATE,
}
# The key in the file for each field of Settings.
SETTING_KEYS = {
    "loss": "loss",
    "step": "step",
    "start": "start",
    "stages": "stages",
    "nu": "nu",
    "depth": "depth",
    "splits": "splits",
    "min_leaf": "min-leaf",
    "many_levels": "many-levels",
    "l2": "l2",
    "min_gain": "min-gain",
    "min_cover": "min-cover",
    "delta": "delta",
    "alpha": "alpha",
    "power": "power",
    "positive": "positive",
    "holdout": "holdout",
    "subsample": "subsample",
    "seed": "seed",
    "exact": "exact",
}


def roles_entry(roles: Roles) -> dict[str, Any]:
    where = roles.holdout_where
    return {
        "target": roles.target,
        "features": roles.features,
        "weight": roles.weight,
        "exposure": roles.exposure,
        "holdout-where": where and {"column": where.column, "value": where.value},
    }


def settings_entry(settings: Settings) -> dict[str, Any]:
    return {key: getattr(settings, name) for name, key in SETTING_KEYS.items()}


def pin_entry(pin: Pin) -> dict[str, Any]:
    # JSON has no number for a loss that overflowed.
    training, unseen = (
        [loss if math.isfinite(loss) else None for loss in curve.tolist()]
        for curve in (pin.training, pin.unseen)
    )
    return {
        "roles": roles_entry(pin.roles),
        "settings": settings_entry(pin.settings),
        "training": training,
        "unseen": unseen,
        **({"library": pin.library} if pin.library else {}),
    }


def leaf_value_entry(edit: LeafOverride) -> dict[str, Any]:
    return {"stage": edit.stage, "tree": edit.tree, "leaf": edit.leaf, "h": edit.h, "class": edit.output}


def lab_entry(lab: Lab) -> dict[str, Any]:
    return {"r": lab.r, "h": lab.h, "leaves": lab.leaves, "nu": lab.nu}


def position_entry(position: Position) -> dict[str, Any]:
    phase = next(key for key, phase in _PHASES.items() if phase is position.phase)
    return {"stage": position.stage, "phase": phase}


def read_settings(saved: dict[str, Any]) -> Settings:
    # Ignoring a setting would give other numbers than those that were saved.
    if unknown := saved.keys() - SETTING_KEYS.values():
        raise Damage(f"it has a setting called {min(unknown)}, perhaps from a newer gbgui")
    try:
        return Settings(**{name: saved[key] for name, key in SETTING_KEYS.items() if key in saved})
    except InputError as error:
        raise Damage(str(error).rstrip(".")) from error


def read_roles(saved: dict[str, Any], column_ids: set[int] | None = None) -> Roles:
    """A pinned run gives no `column_ids`, since its columns may have been deleted."""
    target, weight, exposure = (saved.get(key) for key in ("target", "weight", "exposure"))
    features = tuple(checked(saved.get("features", []), list))
    where = None
    if (named := saved.get("holdout-where")) is not None:
        where = HeldOutWhere(checked(checked(named, dict)["column"], int), checked(named["value"], str))
    singles = target, weight, exposure, where and where.column
    held = [checked(id, int) for id in (*(id for id in singles if id is not None), *features)]
    if len(set(held) if column_ids is None else column_ids.intersection(held)) != len(held):
        raise Damage("its roles do not match its columns")
    return Roles(target=target, features=features, weight=weight, exposure=exposure, holdout_where=where)


def read_leaf_value(saved: dict[str, Any]) -> LeafOverride:
    stage, leaf, h = (
        checked(saved["stage"], int),
        checked(saved["leaf"], int),
        checked(saved["h"], int, float),
    )
    output = checked(saved.get("class", 0), int)
    if stage < 1 or min(leaf, output) < 0 or not abs(h) <= MAX_MAGNITUDE:
        raise Damage("a changed leaf value is out of range")
    return LeafOverride(stage=stage, tree=checked(saved["tree"], str), leaf=leaf, h=float(h), output=output)


def read_lab(saved: dict[str, Any]) -> Lab:
    usual = Lab()
    nu = checked(saved.get("nu", usual.nu), int, float)
    if not 0 < nu <= 1:
        raise Damage("the lab's ν is out of range")
    return Lab(
        r=checked(saved.get("r", usual.r), str),
        h=checked(saved.get("h", usual.h), str),
        leaves=checked(saved.get("leaves", usual.leaves), str),
        nu=float(nu),
    )


def read_pin(saved: dict[str, Any]) -> Pin:
    training, unseen = _curve(saved["training"]), _curve(saved.get("unseen", []))
    if not len(training):
        raise Damage("a pinned run has no losses")
    return Pin(
        read_settings(checked(saved["settings"], dict)),
        read_roles(checked(saved["roles"], dict)),
        training,
        unseen,
        checked(saved.get("library", ""), str),
    )


def _curve(saved: Any) -> Floats:
    losses = [loss for loss in checked(saved, list) if loss is not None]
    if len(saved) > MAX_STAGES + 1 or not all(
        abs(checked(loss, int, float)) <= sys.float_info.max for loss in losses
    ):
        raise Damage("a pinned run's losses are out of range")
    return np.array(saved, float)


def read_position(saved: dict[str, Any]) -> Position:
    stage, phase = checked(saved.get("stage", 1), int), _PHASES[checked(saved.get("phase", "update"), str)]
    return Position(stage, phase) if stage > 0 else Position(0)
