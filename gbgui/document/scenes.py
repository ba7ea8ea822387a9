"""Changes to a document's scenes, and the change that puts one on show."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gbgui.core.errors import InputError
from gbgui.document.document import Document, Pin, Roles, Scene
from gbgui.document.edits import Edit, SetLab, SetLeafEdits, SetPins, SetRoles, SetSettings, Together
from gbgui.document.pins import MOST_PINS
from gbgui.document.position import Position
from gbgui.document.settings import MAX_STAGES

MOST_SCENES = 200
LONGEST_NOTE = 2000
# Twice this still fits in a saved document: once for the scenes, and once for the views set aside.
_MOST_PINNED_LOSSES = 2 * MOST_PINS * (MAX_STAGES + 1)


@dataclass(frozen=True)
class SetScenes:
    scenes: tuple[Scene, ...]
    label: str = "change scenes"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        if len(self.scenes) > MOST_SCENES:
            raise InputError(f"A document holds up to {MOST_SCENES} scenes. Delete one first.")
        if any(len(scene.note) > LONGEST_NOTE for scene in self.scenes):
            raise InputError(f"A note holds up to {LONGEST_NOTE:,} characters. Shorten it, or add a scene.")
        if not _pins_fit(self.scenes):
            raise InputError("The scenes hold too many pinned runs to save. Unpin some, or delete a scene.")
        return replace(document, scenes=self.scenes), SetScenes(document.scenes)


@dataclass(frozen=True)
class SetAside:
    views: tuple[Scene, ...]
    label: str = "set a view aside"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, set_aside=self.views), SetAside(document.set_aside)


def scene_of(document: Document, position: Position | None = None) -> Scene:
    return Scene(
        document.settings,
        position or Position(0),
        roles=document.roles,
        leaf_edits=document.leaf_edits,
        pins=document.pins,
        lab=document.lab,
    )


def with_scene(document: Document, scene: Scene) -> Document:
    """The document as the scene shows it. The table is today's, whatever has been edited since."""
    return replace(
        document,
        settings=scene.settings,
        roles=_roles_left(scene.roles, document) if scene.roles else document.roles,
        leaf_edits=scene.leaf_edits,
        pins=scene.pins,
        lab=scene.lab or document.lab,
    )


def holds_work(scene: Scene, document: Document) -> bool:
    """Whether showing the scene would leave the document as it is."""
    shown = with_scene(document, scene)
    return (
        (shown.settings, shown.roles, shown.lab) == (document.settings, document.roles, document.lab)
        and shown.leaf_edits == document.leaf_edits
        and len(shown.pins) == len(document.pins)
        and all(map(Pin.repeats, shown.pins, document.pins))
    )


def move_to(document: Document, scene: Scene, leaving: Scene) -> Edit | None:
    """The edit that shows `scene`, if it takes any. Work that no scene holds is set aside, as `leaving`.

    Going to a view that was set aside takes it off that list.
    """
    aside = [view for view in document.set_aside if view is not scene]
    if not _is_kept(document, [scene, *aside, *document.scenes]):
        # Views are taken from the end, so going back again and again visits each in turn.
        aside.insert(0 if scene in document.set_aside else len(aside), leaving)
    while len(aside) > MOST_SCENES or not _pins_fit(aside):
        del aside[0]
    if tuple(aside) == document.set_aside and holds_work(scene, document):
        return None
    shown = with_scene(document, scene)
    edits = (
        SetAside(tuple(aside)),
        SetSettings(shown.settings),
        SetRoles(shown.roles),
        SetLeafEdits(shown.leaf_edits),
        SetPins(shown.pins),
        SetLab(shown.lab),
    )
    return Together("go to scene", edits)


def only_moved(saved: Document, document: Document) -> bool:
    """Whether all the settings, roles, pins and leaf values in `document` are somewhere in `saved`."""
    kept = [scene_of(saved), *saved.set_aside, *saved.scenes]
    return document.lab in {view.lab for view in kept} and all(
        _is_kept(with_scene(document, view), kept) for view in (scene_of(document), *document.set_aside)
    )


def pins_of(scenes: Iterable[Scene]) -> list[Pin]:
    """Each once, though many scenes may show it."""
    return list(dict.fromkeys(pin for scene in scenes for pin in scene.pins))


def _is_kept(document: Document, views: list[Scene]) -> bool:
    """A scene that is not of the lab leaves the lab alone, so the lab may be kept by another."""
    return any(holds_work(replace(view, lab=None), document) for view in views) and (
        views[0].lab is None or any(view.lab == document.lab for view in views)
    )


def _pins_fit(scenes: Iterable[Scene]) -> bool:
    return sum(len(pin.training) + len(pin.unseen) for pin in pins_of(scenes)) <= _MOST_PINNED_LOSSES


def _roles_left(roles: Roles, document: Document) -> Roles:
    present = {column.id for column in document.table.columns}
    where = roles.holdout_where.column if roles.holdout_where else None
    for column in (roles.target, roles.weight, roles.exposure, where, *roles.features):
        if column is not None and column not in present:
            roles = roles.without(column)
    return roles
