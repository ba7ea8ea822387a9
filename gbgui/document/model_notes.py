"""What to tell the user about a trained model that is open."""

import numpy as np

from gbgui.document.document import Document
from gbgui.document.trained_model import TrainedModel
from gbgui.text.digits import show_number
from gbgui.text.labels import shortened

_ROWS_TO_SPAN_A_MEAN = 30


def model_notes(document: Document) -> list[str]:
    """What a user should know about how the document's model is shown."""
    if (model := document.model) is None:
        return []
    trained, notes = model.trained, list(model.trained.notes)
    if model.rate is None:
        notes.append("The model does not record its learning rate, so ν is 1 and h is the shrunk tree.")
    if (best := trained.best_stage) and best < document.settings.stages:
        notes.append(f"Early stopping chose stage {best:,}. The later stages are shown too.")
    if trained.positive_weight != 1:
        notes.append(
            f"Rows of class 1 weigh {trained.positive_weight:g} times as much, as in training. "
            "The metrics leave that out."
        )
    if document.exposure_in_use is None:
        if trained.first_curvature and not trained.offset_replaces_start and not trained.ensemble.f0.any():
            notes.append("It has no F₀, so it may have had an init_score. If that was an exposure, name it.")
    elif model.exposure_is_offset and model.base_rate != 1:
        notes.append(f"Its offset is taken as log({show_number(model.base_rate, 6)} × exposure).")
    elif model.exposure_is_offset and trained.offset_replaces_start:
        notes.append("The exposure is taken as the base_margin, which replaces F₀.")
    return notes + _scale_notes(document, trained)


def _scale_notes(document: Document, trained: TrainedModel) -> list[str]:
    """Covers cannot show a wrong target under squared loss. A start of 0 or 0.5 is only a default."""
    link, f0 = trained.loss.link, float(trained.ensemble.f0[0])
    if document.roles.target is None or link.gives_probability or link.takes_exposure or f0 in (0, 0.5):
        return []
    target = document.table.column(document.roles.target)
    values = target.values[~np.isnan(target.values)]
    if len(values) < _ROWS_TO_SPAN_A_MEAN or values.min() <= f0 <= values.max():
        return []
    return [
        f"F₀ = {show_number(f0, 4)} is outside the range of {shortened(target.name)}. If the model predicts "
        "another column, or a logarithm, make that the target: the losses and metrics need it."
    ]
