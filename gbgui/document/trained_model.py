"""A model that another library trained, and how it reads a table."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Literal

import numpy as np

from gbgui.core.errors import InputError
from gbgui.core.losses import Loss
from gbgui.core.model.ensemble import Ensemble
from gbgui.document.settings import Settings, Span

MAX_CATEGORY_BYTES = 200_000_000
"""A split of a category keeps a byte for each level."""

RATES = Span(1e-9, 100)
BASE_RATES = Span(1e-30, 1e30)
REPLAY_SETTINGS = ("stages", "positive")
"""Every other setting is for fitting alone."""

GAP = ""
"""The level of a one-hot feature that marks the rows with no value."""


class Cover(StrEnum):
    """What a library sums over the training rows of each node."""

    ROWS = "rows"
    WEIGHT = "weight"
    CURVATURE = "curvature"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class ModelFeature:
    """A category is split by sets of codes. `labels` names those codes, if the model records them."""

    name: str
    is_category: bool = False
    labels: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainedModel:
    """The trees' updates are the library's shrunk leaf values, and their covers and gains are its own.

    A stage starts with one tree for each output, in order. Any further trees of that round follow.
    """

    library: str
    ensemble: Ensemble
    loss: Loss
    features: tuple[ModelFeature, ...]
    settings: Settings
    """The nearest that gbgui has to those it was trained with."""
    is_named: bool = True
    """False if it was trained on a bare array, so that only the features' order is known."""
    rate: float | None = None
    target: str | None = None
    classes: tuple[str, ...] = ()
    best_stage: int | None = None
    cover: Cover = Cover.UNKNOWN
    cover_factor: float = 1.0
    positive_weight: float = 1.0
    """What the weight of each row of class 1 was multiplied by."""
    loose_labels: tuple[tuple[str, ...], ...] = ()
    """Lists of labels, in the order of their features, where the file does not say which those are."""
    takes_codes: bool = False
    """Whether a category with no labels was given as whole numbers, which are its codes."""
    zero_is_missing: bool = False
    offset_replaces_start: bool = False
    rough_start: Literal["bagging", "class weights"] | None = None
    """Why the file gives F₀ only roughly, if so. Opening settles it."""
    first_curvature: float | None = None
    """Under a log link, the training rows' summed curvature before any tree, which betrays an offset."""
    notes: tuple[str, ...] = ()

    @cached_property
    def used(self) -> frozenset[int]:
        """The features that some tree splits."""
        split = [term.tree.feature[term.tree.left > 0] for term in self.ensemble.terms()]
        return frozenset(np.unique(np.concatenate(split)).tolist())

    def require_log_link(self) -> None:
        if not self.loss.link.takes_exposure:
            raise InputError(f"An exposure needs a log link, which the model's {self.loss.name} loss lacks.")


@dataclass(frozen=True)
class Source:
    """The column that a feature comes from, by id.

    With a `level`, the feature is 1 where the column has that label and 0 elsewhere. With an `order`, it is
    the label's place in that list. With neither, it is the column's number.
    """

    column: int
    level: str | None = None
    order: tuple[str, ...] | None = None

    @property
    def labels(self) -> tuple[str, ...] | None:
        """Those that it looks for, unless it takes a number."""
        return self.order if self.level is None else () if self.level == GAP else (self.level,)


@dataclass(frozen=True)
class OpenedModel:
    """A trained model with all that its file does not record.

    `sources` has an entry for each feature, which may be None if no tree splits it. `classes` are the
    target's labels, one for each output of a softmax model.
    """

    trained: TrainedModel
    name: str
    sources: tuple[Source | None, ...]
    classes: tuple[str, ...] = ()
    typed_rate: float | None = None
    zero_is_missing: bool = False
    exposure_is_offset: bool = True
    """Whether an exposure was an offset in training. If not, the target was a rate, weighted by it."""
    base_rate: float = 1.0
    """The offset was the log of this × the exposure."""

    @property
    def rate(self) -> float | None:
        return self.typed_rate or self.trained.rate

    def settings(self, chosen: Settings) -> Settings:
        """Those of its replay: the model's own, but for what the user may choose."""
        return replace(
            self.trained.settings,
            step="fixed",
            subsample=1.0,
            nu=min(self.rate or 1.0, 1.0),
            stages=min(chosen.stages, len(self.trained.ensemble.stages)),
            positive=chosen.positive,
        )

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(source.column for source in self.sources if source))
