"""A saved document's scenes. They have a member of their own, since their pinned runs can be long."""

import json
import zipfile
from typing import Any

import numpy as np

from gbgui.document.document import Document, Pin, Scene
from gbgui.document.pins import MOST_PINS
from gbgui.document.position import Position
from gbgui.document.scenes import LONGEST_NOTE, MOST_SCENES, pins_of
from gbgui.formats.saved import entries
from gbgui.formats.saved.table_members import Damage, checked, member, read_member

_MEMBER = "scenes.json"


def save_scenes(archive: zipfile.ZipFile, document: Document) -> str:
    """Writes the member, and returns its name for the index."""
    pins = pins_of(document.scenes + document.set_aside)
    places = {pin: place for place, pin in enumerate(pins)}
    content = {
        "scenes": [_scene_entry(scene, places) for scene in document.scenes],
        "set-aside": [_scene_entry(view, places) for view in document.set_aside],
        "pins": [entries.pin_entry(pin) for pin in pins],
    }
    archive.writestr(member(_MEMBER), json.dumps(content, indent=1, default=np.generic.item))
    return _MEMBER


def load_scenes(archive: zipfile.ZipFile, name: str) -> tuple[tuple[Scene, ...], tuple[Scene, ...]]:
    """The scenes, and the views set aside."""
    content = checked(json.loads(read_member(archive, name)), dict)
    pins = [entries.read_pin(each) for each in _items(content, "pins", dict)]
    lists = [_items(content, key, dict) for key in ("scenes", "set-aside")]
    if max(map(len, lists)) > MOST_SCENES:
        raise Damage(f"it has more than {MOST_SCENES} scenes")
    scenes, set_aside = (tuple(_scene(each, pins) for each in saved) for saved in lists)
    return scenes, set_aside


def _scene_entry(scene: Scene, places: dict[Pin, int]) -> dict[str, Any]:
    return {
        "note": scene.note,
        "settings": entries.settings_entry(scene.settings),
        "position": entries.position_entry(scene.position),
        "page": scene.page,
        "panels": scene.panels,
        "lit": scene.lit,
        "choices": dict(scene.choices),
        "row": scene.row_id,
        "node": scene.node,
        "class": scene.class_name,
        "roles": scene.roles and entries.roles_entry(scene.roles),
        "leaf-values": [entries.leaf_value_entry(edit) for edit in scene.leaf_edits],
        "lab": scene.lab and entries.lab_entry(scene.lab),
        "pins": [places[pin] for pin in scene.pins],
    }


def _scene(saved: dict[str, Any], pins: list[Pin]) -> Scene:
    settings = entries.read_settings(checked(saved.get("settings", {}), dict))
    position = entries.read_position(checked(saved.get("position", {}), dict))
    note, places = checked(saved.get("note", ""), str), _items(saved, "pins", int)
    row, node = _optional(saved, "row", int), _optional(saved, "node", int)
    roles, lab = _optional(saved, "roles", dict), _optional(saved, "lab", dict)
    if len(note) > LONGEST_NOTE:
        raise Damage(f"a scene's note has more than {LONGEST_NOTE:,} characters")
    if len(places) > MOST_PINS or not all(0 <= place < len(pins) for place in places):
        raise Damage("a scene's pinned runs are out of range")
    if (node or 0) < 0 or abs(row or 0) >= 2**63:
        raise Damage("a scene's selection is out of range")
    choices = checked(saved.get("choices", {}), dict)
    return Scene(
        settings,
        min(position, Position(settings.stages)),
        note=note,
        page=checked(saved.get("page", "Stages"), str),
        panels=tuple(_items(saved, "panels", str)),
        lit=checked(saved.get("lit", ""), str),
        choices=tuple((name, checked(text, str)) for name, text in choices.items()),
        row_id=row,
        node=node,
        class_name=_optional(saved, "class", str),
        roles=None if roles is None else entries.read_roles(roles),
        leaf_edits=tuple(entries.read_leaf_value(each) for each in _items(saved, "leaf-values", dict)),
        lab=None if lab is None else entries.read_lab(lab),
        pins=tuple(pins[place] for place in places),
    )


def _items(saved: dict[str, Any], key: str, kind: type) -> list[Any]:
    return [checked(each, kind) for each in checked(saved.get(key, []), list)]


def _optional(saved: dict[str, Any], key: str, kind: type) -> Any:
    return checked(saved.get(key), kind, type(None))
