"""The .gbgui document: a ZIP archive of JSON and raw numbers. docs/files.md describes it.

Every key is spelled out here, so that renaming a field in the program cannot change the format.
"""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.pins import MOST_PINS
from gbgui.document.position import Position
from gbgui.formats.archives import ZIP_ERRORS
from gbgui.formats.atomic import open_to_read, write_atomically
from gbgui.formats.progress import Progress, unreported
from gbgui.formats.saved.entries import (
    lab_entry,
    leaf_value_entry,
    pin_entry,
    position_entry,
    read_lab,
    read_leaf_value,
    read_pin,
    read_position,
    read_roles,
    read_settings,
    roles_entry,
    settings_entry,
)
from gbgui.formats.saved.model_members import load_model, save_model
from gbgui.formats.saved.scene_members import load_scenes, save_scenes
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
# What version 1 meant where it said nothing.
_VERSION_1_SETTINGS = {"step": "line-search", "min-leaf": 1, "many-levels": "always"}


def is_document(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_document(
    path: Path, document: Document, position: Position, progress: Progress = unreported
) -> None:
    with write_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        index = {
            "format": "gbgui",
            "version": VERSION,
            "table": save_table(archive, document.table, progress),
            "roles": roles_entry(document.roles),
            "settings": settings_entry(document.settings),
            "leaf-values": [leaf_value_entry(edit) for edit in document.leaf_edits],
            "lab": lab_entry(document.lab),
            "pins": [pin_entry(pin) for pin in document.pins],
            "position": position_entry(position),
        }
        if model := document.model:
            index["model"] = save_model(archive, model) | {"settings": settings_entry(model.trained.settings)}
        if document.scenes or document.set_aside:
            index["scenes"] = save_scenes(archive, document)
        save_integers(archive, "left-out.i64", document.left_out)
        archive.writestr(member(_INDEX), json.dumps(index, indent=1, default=np.generic.item))


def load_document(path: Path, progress: Progress = unreported) -> tuple[Document, Position]:
    with open_to_read(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                index = checked(json.loads(read_member(archive, _INDEX)), dict)
                _check_version(index, path)
                return _document(archive, index, progress), read_position(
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
    settings = read_settings(unsaid | checked(index.get("settings", {}), dict))
    table = load_table(archive, checked(index["table"], dict), progress)
    left_out = load_integers(archive, "left-out.i64")
    if (np.diff(left_out) <= 0).any():
        raise Damage("the rows left out are not in order")
    pins = checked(index.get("pins", []), list)
    if len(pins) > MOST_PINS:
        raise Damage(f"it has more than {MOST_PINS} pinned runs")
    if (model := index.get("model")) is not None:
        model = load_model(archive, checked(model, dict), read_settings(checked(model["settings"], dict)))
    scenes, set_aside = load_scenes(archive, checked(index["scenes"], str)) if "scenes" in index else ((), ())
    return Document(
        scenes=scenes,
        set_aside=set_aside,
        table=table,
        roles=read_roles(checked(index.get("roles", {}), dict), {column.id for column in table.columns}),
        settings=settings,
        left_out=left_out,
        leaf_edits=tuple(
            read_leaf_value(checked(each, dict)) for each in checked(index.get("leaf-values", []), list)
        ),
        lab=read_lab(checked(index.get("lab", {}), dict)),
        pins=tuple(read_pin(checked(each, dict)) for each in pins),
        model=model,
    )
