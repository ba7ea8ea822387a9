"""Settings that follow a textbook or a library."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from gbgui.core.fit.recipe import Penalties
from gbgui.document.classes import classes_of, usual_positive
from gbgui.document.document import Document, with_loss
from gbgui.document.position import Phase
from gbgui.document.settings import Settings, losses_reading
from gbgui.document.table import Column


@dataclass(frozen=True)
class Preset:
    """`values` holds what the source prescribes. What it leaves open stays as the user had it."""

    title: str
    difference: str
    values: Mapping[str, Any]
    counts_splits: bool = False
    departures: Mapping[str, str] = field(default_factory=dict)
    """For a loss, where the source's numbers are not ours."""

    def suits(self, document: Document) -> bool:
        """One for two classes needs two, or a class that has been picked against the rest."""
        if self.values.get("loss") not in losses_reading("positive") or document.settings.reads("positive"):
            return True
        target = document.roles.target
        return target is not None and _has_two_classes(document.table.column(target))

    def note(self, loss: str) -> str:
        return f"{self.difference} {self.departures.get(loss, '')}".strip()

    def applied_to(self, settings: Settings) -> Settings:
        values = {"start": "best", "subsample": 1.0, "min_leaf": 1, **self.values}
        loss = values.get("loss", settings.loss)
        if self.counts_splits and settings.depth is not None:
            values |= {"depth": None, "splits": settings.splits or settings.depth}
        # Squared loss takes any step; `with_loss` then replaces one that the real loss does not.
        return with_loss(replace(settings, **{"loss": "squared", **values}), loss)


def follows_islr(document: Document) -> bool:
    """Whether the run is ISLR's algorithm, whatever the size of its trees."""
    settings = document.settings
    return not document.model and (settings.loss, settings.step, settings.start) == (
        "squared",
        "fixed",
        "zero",
    )


def skipped_phases(document: Document) -> tuple[Phase, ...]:
    return (Phase.LINE_SEARCH,) if follows_islr(document) else ()


def _has_two_classes(target: Column) -> bool:
    # The first rows spare a measurement the search for its classes.
    first = target.values[:100]
    is_few = len(np.unique(first[~np.isnan(first)])) <= 2
    return is_few and len(classes_of(target)) == 2 and usual_positive(target) is not None


PRESETS = (
    Preset(
        "Friedman, Algorithm 1",
        "One line search scales the whole tree, and the step is taken in full: ν = 1. His ρ is our γ*.",
        {"step": "line-search", "nu": 1.0},
    ),
    Preset(
        "ESL, Algorithm 10.3",
        "Each leaf has its own search for γⱼ, with no shrinkage: ν = 1. Its J counts leaves: splits + 1.",
        {"step": "per-leaf", "nu": 1.0},
        counts_splits=True,
    ),
    Preset(
        "ISLR, Algorithm 8.2",
        "Squared error from F₀ = 0, with no search. Its λ is our ν, and its d counts splits, not levels.",
        {"loss": "squared", "step": "fixed", "start": "zero"},
        counts_splits=True,
    ),
    Preset(
        "AdaBoost",
        "Stumps that vote ±1, from F₀ = 0, with ν = 1. The α of ESL's Algorithm 10.1 is 2νγ*.",
        {"loss": "exponential", "step": "adaboost", "start": "zero", "nu": 1.0, "depth": None, "splits": 1},
    ),
    Preset(
        "scikit-learn",
        "Its defaults: 100 trees of depth 3, exact splits, and learning_rate, our ν, at 0.1. "
        "Each leaf takes a Newton step, or a search of its own where the loss has no curvature.",
        {
            "step": "newton",
            "nu": 0.1,
            "stages": 100,
            "depth": 3,
            "splits": None,
            "exact": True,
        },
        departures={
            "absolute": "Its numbers differ under this loss: it counts a residual of 0 as positive, and a "
            "leaf takes the lower of two middle residuals.",
            "quantile": "Its numbers differ under this loss: its α is 0.9, it counts a residual of 0 as "
            "positive, F₀ is interpolated, and a leaf takes the low end of a flat minimum.",
            "huber": "Its numbers differ under this loss: F₀ is the median, δ is each stage's 0.9 quantile "
            "of |r|, and a leaf takes one step from its lower median in place of a search.",
        },
    ),
    Preset(
        "XGBoost",
        "Its defaults: 100 trees of depth 6, eta (our ν) at 0.3, λ = 1, a least cover of 1 and a least gain "
        "(its gamma) of 0. The numbers are those of its exact method. By default it bins the features.",
        {
            "step": "second-order",
            "nu": 0.3,
            "stages": 100,
            "depth": 6,
            "splits": None,
            "exact": True,
            **asdict(Penalties()),
        },
        departures={
            **dict.fromkeys(
                ("absolute", "quantile"),
                "Its numbers differ under this loss: it still penalises its splits, while gbgui takes "
                "its usual step, with no penalties.",
            ),
            "huber": "Its numbers differ under this loss: it has the smooth pseudo-Huber loss instead, while "
            "gbgui takes its usual step, with no penalties.",
            "poisson": "Its numbers differ under this loss: it multiplies the curvature by exp(0.7), "
            "about 2, and keeps each step within ±0.7.",
            "exponential": "It has no exponential loss.",
        },
    ),
)
