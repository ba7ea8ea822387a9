"""Edits that replace one part of a document whole."""

from dataclasses import dataclass, replace

from gbgui.core.arrays import Ints
from gbgui.core.fit.recipe import LeafOverride
from gbgui.document.document import Document, Lab, Pin, Roles
from gbgui.document.edits.edit import Edit
from gbgui.document.settings import Settings
from gbgui.document.table import Column


@dataclass(frozen=True)
class SetSettings:
    settings: Settings
    label: str = "change settings"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, settings=self.settings), SetSettings(document.settings)


@dataclass(frozen=True)
class SetRoles:
    roles: Roles
    label: str = "change roles"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, roles=self.roles), SetRoles(document.roles)


@dataclass(frozen=True)
class SetLeafEdits:
    edits: tuple[LeafOverride, ...]
    label: str = "change leaf value"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, leaf_edits=self.edits), SetLeafEdits(document.leaf_edits)


@dataclass(frozen=True)
class SetLab:
    lab: Lab
    label: str = "change lab"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, lab=self.lab), SetLab(document.lab)


@dataclass(frozen=True)
class SetPins:
    pins: tuple[Pin, ...]
    label: str = "pin run"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, pins=self.pins), SetPins(document.pins)


@dataclass(frozen=True, eq=False)
class SetLeftOut:
    row_ids: Ints
    label: str = "leave out rows"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, left_out=self.row_ids), SetLeftOut(document.left_out)


@dataclass(frozen=True)
class SetRowLabels:
    labels: Column | None
    label: str = "rename row"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        table = replace(document.table, row_labels=self.labels)
        return replace(document, table=table), SetRowLabels(document.table.row_labels)
