"""The .gbgui document: a ZIP archive of JSON and raw numbers. docs/files.md describes it.

Every key is spelled out here, so that renaming a field in the program cannot change the format.
"""

import json
import math
import sys
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import LeafOverride
from gbgui.document.document import Document, HeldOutWhere, Lab, Pin, Roles
from gbgui.document.limits import MAX_MAGNITUDE
from gbgui.document.pins import MOST_PINS
from gbgui.document.position import Phase, Position
from gbgui.document.settings import MAX_STAGES, Settings
from gbgui.formats.archives import ZIP_ERRORS
from gbgui.formats.atomic import open_to_read, write_atomically
from gbgui.formats.progress import Progress, unreported
from gbgui.formats.saved.model_members import load_model, save_model
from gbgui.formats.saved.table_members import (
    Damage,
    checked,
    load_integers,
    load_table,
    member,
    read_member,
    save_integers,
    save_table,
)

SUFFIX = ".gbgui"
VERSION = 2

_INDEX = "document.json"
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
# What version 1 meant where it said nothing.
_VERSION_1_SETTINGS = {"step": "line-search", "min-leaf": 1, "many-levels": "always"}


def is_document(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_document(
    path: Path, document: Document, position: Position, progress: Progress = unreported
) -> None:
    lab = document.lab
    with write_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        index = {
            "format": "gbgui",
            "version": VERSION,
            "table": save_table(archive, document.table, progress),
            "roles": _roles_entry(document.roles),
            "settings": _settings_entry(document.settings),
            "leaf-values": [
                {"stage": edit.stage, "tree": edit.tree, "leaf": edit.leaf, "h": edit.h, "class": edit.output}
                for edit in document.leaf_edits
            ],
            "lab": {"r": lab.r, "h": lab.h, "leaves": lab.leaves, "nu": lab.nu},
            "pins": [_pin_entry(pin) for pin in document.pins],
            "position": {
                "stage": position.stage,
                "phase": next(key for key, phase in _PHASES.items() if phase is position.phase),
            },
        }
        if model := document.model:
            index["model"] = save_model(archive, model) | {
                "settings": _settings_entry(model.trained.settings)
            }
        save_integers(archive, "left-out.i64", document.left_out)
        archive.writestr(member(_INDEX), json.dumps(index, indent=1, default=np.generic.item))


def _roles_entry(roles: Roles) -> dict[str, Any]:
    where = roles.holdout_where
    return {
        "target": roles.target,
        "features": roles.features,
        "weight": roles.weight,
        "exposure": roles.exposure,
        "holdout-where": where and {"column": where.column, "value": where.value},
    }


def _settings_entry(settings: Settings) -> dict[str, Any]:
    return {key: getattr(settings, name) for name, key in SETTING_KEYS.items()}


def _pin_entry(pin: Pin) -> dict[str, Any]:
    # JSON has no number for a loss that overflowed.
    training, unseen = (
        [loss if math.isfinite(loss) else None for loss in curve.tolist()]
        for curve in (pin.training, pin.unseen)
    )
    return {
        "roles": _roles_entry(pin.roles),
        "settings": _settings_entry(pin.settings),
        "training": training,
        "unseen": unseen,
    }


def load_document(path: Path, progress: Progress = unreported) -> tuple[Document, Position]:
    with open_to_read(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                index = checked(json.loads(read_member(archive, _INDEX)), dict)
                _check_version(index, path)
                return _document(archive, index, progress), _position(
                    checked(index.get("position", {}), dict)
                )
        except InputError:
            raise
        except (Damage, *ZIP_ERRORS) as error:
            cause = f" ({error})" if isinstance(error, Damage) else ""
            raise InputError(
                f"{path.name} is damaged, or is not a gbgui document{cause}. "
                "Open another copy of it, or the table that it was made from."
            ) from error


def _check_version(index: dict[str, Any], path: Path) -> None:
    if index["format"] != "gbgui" or checked(index["version"], int) < 1:
        raise Damage("it is in another format")
    if index["version"] > VERSION:
        raise InputError(
            f"{path.name} was saved by a newer gbgui, in version {index['version']} of the format. "
            f"This one reads up to version {VERSION}. Update gbgui to open it."
        )


def _document(archive: zipfile.ZipFile, index: dict[str, Any], progress: Progress) -> Document:
    unsaid = _VERSION_1_SETTINGS if index["version"] == 1 else {}
    settings = _settings(unsaid | checked(index.get("settings", {}), dict))
    table = load_table(archive, checked(index["table"], dict), progress)
    left_out = load_integers(archive, "left-out.i64")
    if (np.diff(left_out) <= 0).any():
        raise Damage("the rows left out are not in order")
    pins = checked(index.get("pins", []), list)
    if len(pins) > MOST_PINS:
        raise Damage(f"it has more than {MOST_PINS} pinned runs")
    if (model := index.get("model")) is not None:
        model = load_model(archive, checked(model, dict), _settings(checked(model["settings"], dict)))
    return Document(
        table=table,
        roles=_roles(checked(index.get("roles", {}), dict), {column.id for column in table.columns}),
        settings=settings,
        left_out=left_out,
        leaf_edits=tuple(
            _leaf_value(checked(each, dict)) for each in checked(index.get("leaf-values", []), list)
        ),
        lab=_lab(checked(index.get("lab", {}), dict)),
        pins=tuple(_pin(checked(each, dict)) for each in pins),
        model=model,
    )


def _settings(saved: dict[str, Any]) -> Settings:
    # Ignoring a setting would give other numbers than those that were saved.
    if unknown := saved.keys() - SETTING_KEYS.values():
        raise Damage(f"it has a setting called {min(unknown)}, perhaps from a newer gbgui")
    try:
        return Settings(**{name: saved[key] for name, key in SETTING_KEYS.items() if key in saved})
    except InputError as error:
        raise Damage(str(error).rstrip(".")) from error


def _roles(saved: dict[str, Any], column_ids: set[int] | None = None) -> Roles:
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


def _leaf_value(saved: dict[str, Any]) -> LeafOverride:
    stage, leaf, h = (
        checked(saved["stage"], int),
        checked(saved["leaf"], int),
        checked(saved["h"], int, float),
    )
    output = checked(saved.get("class", 0), int)
    if stage < 1 or min(leaf, output) < 0 or not abs(h) <= MAX_MAGNITUDE:
        raise Damage("a changed leaf value is out of range")
    return LeafOverride(stage=stage, tree=checked(saved["tree"], str), leaf=leaf, h=float(h), output=output)


def _lab(saved: dict[str, Any]) -> Lab:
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


def _pin(saved: dict[str, Any]) -> Pin:
    training, unseen = _curve(saved["training"]), _curve(saved.get("unseen", []))
    if not len(training):
        raise Damage("a pinned run has no losses")
    return Pin(
        _settings(checked(saved["settings"], dict)), _roles(checked(saved["roles"], dict)), training, unseen
    )


def _curve(saved: Any) -> Floats:
    losses = [loss for loss in checked(saved, list) if loss is not None]
    if len(saved) > MAX_STAGES + 1 or not all(
        abs(checked(loss, int, float)) <= sys.float_info.max for loss in losses
    ):
        raise Damage("a pinned run's losses are out of range")
    return np.array(saved, float)


def _position(saved: dict[str, Any]) -> Position:
    stage, phase = checked(saved.get("stage", 1), int), _PHASES[checked(saved.get("phase", "update"), str)]
    return Position(stage, phase) if stage > 0 else Position(0)
