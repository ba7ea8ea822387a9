"""A document gains a trained model, has it matched anew, or gives it up."""

from dataclasses import replace

from gbgui.core.losses import LOSSES
from gbgui.document.document import Document
from gbgui.document.edits import (
    Edit,
    ReplaceColumn,
    SetLeafEdits,
    SetModel,
    SetPins,
    SetRoles,
    SetSettings,
    Together,
)
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import ModelRequest
from gbgui.document.settings import Settings
from gbgui.document.table import Table
from gbgui.document.trained_model import Source


def model_edit(before: Document, after: Document, label: str) -> Edit:
    """One step of undo. The documents have the same rows and columns, though some may differ in type."""
    pairs = zip(before.table.columns, after.table.columns, strict=True)
    retyped = [ReplaceColumn(new) for old, new in pairs if new is not old]
    rest = SetRoles(after.roles), SetSettings(after.settings), SetLeafEdits(after.leaf_edits)
    return Together(label, (*retyped, *rest, SetPins(after.pins), SetModel(after.model)))


def closed(document: Document) -> Document:
    """For a run of our own at the usual settings. Only the loss stays the model's."""
    kept = document.settings
    shape = {name: getattr(kept, name) for name in LOSSES[kept.loss].parameters}
    return replace(document, model=None, settings=Settings(loss=kept.loss, positive=kept.positive, **shape))


def request_again(document: Document) -> ModelRequest:
    """With the answers that lead to the document's model as it stands."""
    model, table = document.model, document.table
    assert model is not None
    names = {column.id: column.name for column in table.columns if column.id != document.roles.target}
    sources = {
        feature.name: source
        for feature, source in zip(model.trained.features, model.sources, strict=True)
        if source and source.column in names
    }
    answers = Answers(
        match={name: match_text(source, table) for name, source in sources.items()},
        levels={names[source.column]: source.order for source in sources.values() if source.order},
        classes=model.classes,
        learning_rate=model.typed_rate,
        zero_is_missing=model.zero_is_missing,
        exposure_as=None
        if document.roles.exposure is None
        else "offset"
        if model.exposure_is_offset
        else "weight",
        base_rate=None if model.base_rate == 1 else model.base_rate,
    )
    return ModelRequest(document, model.trained, model.name, answers)


def match_text(source: Source, table: Table) -> str:
    """As `Answers.match` takes it."""
    name = table.column(source.column).name
    return name if source.level is None else f"{name}={source.level}"
