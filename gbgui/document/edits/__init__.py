"""Changes to a document. Each returns its inverse, so undo needs no copy of the table."""

from gbgui.document.edits.cells import NewCells, SetCell, SetCells
from gbgui.document.edits.columns import DeleteColumns, InsertColumns, ReplaceColumn
from gbgui.document.edits.edit import Edit, Together
from gbgui.document.edits.parts import (
    SetLab,
    SetLeafEdits,
    SetLeftOut,
    SetPins,
    SetRoles,
    SetRowLabels,
    SetSettings,
)
from gbgui.document.edits.rows import DeleteRows, InsertRows

__all__ = [
    "DeleteColumns",
    "DeleteRows",
    "Edit",
    "InsertColumns",
    "InsertRows",
    "NewCells",
    "ReplaceColumn",
    "SetCell",
    "SetCells",
    "SetLab",
    "SetLeafEdits",
    "SetLeftOut",
    "SetPins",
    "SetRoles",
    "SetRowLabels",
    "SetSettings",
    "Together",
]
