"""Phase 4 of a frame: the ways of seeing its fit, and which to show first."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.document.position import Phase
from gbgui.document.table import Column, Kind
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.charts.fit.predictions import (
    actual_against_expected,
    confusion,
    model_map,
    predicted_class_map,
    regions_map,
    staircase,
)
from gbgui.ui.charts.fit.scatter import Fitted, diagonal_picture, feature_picture
from gbgui.ui.charts.fit.weighting import Weighting
from gbgui.ui.frame import Frame
from gbgui.ui.plot.picture import Picture


class Way(Enum):
    CLASSES = "predicted class over", 2
    CONFUSION = "confusion matrix", 0
    HELD_OUT_CONFUSION = "held-out confusion matrix", 0
    ALONG = "target and F against", 1
    BANDS = "actual and expected by", 1
    HELD_OUT_BANDS = "held-out actual and expected by", 1
    REGIONS = "leaf regions over", 2
    MODEL = "model over", 2
    DIAGONAL = "fitted against observed", 0

    def __init__(self, title: str, features: int) -> None:
        self.title, self.features = title, features

    def suits(self, frame: Frame) -> bool:
        if self in (Way.CLASSES, Way.CONFUSION, Way.HELD_OUT_CONFUSION) and not frame.prepared.classes:
            return False
        has_rows = self not in (Way.HELD_OUT_BANDS, Way.HELD_OUT_CONFUSION) or frame.run.held_out is not None
        return has_rows and len(frame.prepared.columns) >= self.features


def fit_picture(
    frame: Frame, fit: Fitted, way: Way, scales: Sequence[FeatureScale], handles: Ints
) -> Picture:
    if way is Way.DIAGONAL:
        return diagonal_picture(fit)
    if way in (Way.CONFUSION, Way.HELD_OUT_CONFUSION):
        return confusion(frame, way is Way.HELD_OUT_CONFUSION)
    if way is Way.CLASSES:
        return predicted_class_map(frame, fit, *scales)
    across = scales[0]
    if way in (Way.BANDS, Way.HELD_OUT_BANDS):
        return actual_against_expected(frame, fit, across, way is Way.HELD_OUT_BANDS)
    if way is Way.ALONG:
        stairs = staircase(frame, across) if len(frame.prepared.columns) == 1 else None
        return feature_picture(fit, across, stairs, handles)
    if way is Way.REGIONS and frame.term and frame.reached(Phase.TREE):
        return regions_map(frame, frame.term, fit, *scales)
    return model_map(frame, fit, *scales)


def usual_way(frame: Frame) -> Way:
    columns, link = frame.prepared.columns, frame.run.loss.link
    if frame.prepared.classes and len(columns) != 1:
        return Way.CLASSES if len(columns) == 2 else Way.CONFUSION
    if not columns:
        return Way.DIAGONAL
    numbers = sum(column.kind is not Kind.CATEGORY for column in columns)
    if (
        len(columns) == numbers == 2
        and not link.takes_exposure
        and (link.gives_probability or frame.run.fitted_rows > 30)
    ):
        return Way.MODEL
    if Weighting.suits(frame):  # Bands would hide the points, whose sizes are what AdaBoost is about.
        return Way.MODEL if numbers >= 2 else Way.ALONG
    return Way.ALONG if link.is_identity or frame.run.fitted_rows <= 30 else Way.BANDS


def leading_features(frame: Frame) -> tuple[int | None, int | None]:
    """The features that the first tree leans on, with those that spread the rows out first."""
    columns = frame.prepared.columns
    nodes = frame.run.stages[0].terms[0].tree.nodes if frame.run.stages and len(columns) > 2 else ()
    used = [columns[node.split.feature] for node in nodes if node.split]
    ranked = sorted(dict.fromkeys([*used, *columns[:20]]), key=_crowding)
    first, second, *_ = [*(column.id for column in ranked), None, None]
    return first, second


def _crowding(column: Column) -> tuple[bool, bool]:
    sample = column.values[:200]
    return column.kind is Kind.CATEGORY, len(np.unique(sample)) < min(0.75 * len(sample), 15)
