"""The columns that scoring adds to new rows."""

from dataclasses import replace

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.model.ensemble import Ensemble
from gbgui.document.fitting import Prepared
from gbgui.document.table import Column, Kind


def scored_columns(
    prepared: Prepared, model: Ensemble, scores: Floats, offset: Floats | None
) -> dict[str, Floats]:
    """With several classes, the prediction is the likeliest one's place in `prepared.classes`."""
    predictions = model.predictions(scores, offset)
    if not prepared.classes:
        return {"F": scores[0], "prediction": predictions[0]}
    return {
        f"{symbol}:{name}": values
        for symbol, by_class in (("F", scores), ("p", predictions))
        for name, values in zip(prepared.classes, by_class, strict=True)
    } | {"prediction": scores.argmax(axis=0).astype(float)}


def class_column(prepared: Prepared, places: Column) -> Column:
    """Places in `prepared.classes`, written as the target writes its classes."""
    if prepared.target.kind is Kind.CATEGORY:
        return replace(places, kind=Kind.CATEGORY, levels=prepared.classes)
    numbers = np.unique(prepared.target.values[prepared.problem.rows])
    return replace(places, values=numbers[places.values.astype(np.intp)])
