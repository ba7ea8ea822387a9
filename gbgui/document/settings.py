"""How a run is fitted. Each setting is declared once, for the form, the flag and the saved file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import FEW_LEVELS, MAX_LEAVES, Penalties
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import LOSSES, TwoClassLoss
from gbgui.text.digits import show_number

MAX_STAGES = 10_000
AUTO = "auto"
PENALTIES = tuple(each.name for each in fields(Penalties))
STEP_TITLES = {rule.value: rule.label for rule in StepRule}


@dataclass(frozen=True)
class Span:
    """The numbers that a setting may take."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    without: tuple[float, ...] = ()

    def __contains__(self, value: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, int if self.whole else int | float):
            return False
        return abs(value) < 1e150 and self.low <= value <= self.high and value not in self.without

    def __str__(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        low = f"{'above' if self.low in self.without else 'at least'} {self.low}"
        high = f"{'below' if self.high in self.without else 'at most'} {self.high}"
        bounds = [text for text, end in ((low, self.low), (high, self.high)) if math.isfinite(end)]
        return f"a number {' and '.join(bounds)}".strip()


@dataclass(frozen=True)
class Declaration:
    """A setting is one of its `choices`, a number in its `span`, or else any text.

    `unset` says what None means, where None is allowed.
    """

    label: str
    help: str
    span: Span | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)
    unset: str = ""

    @property
    def allowed(self) -> str:
        options = [*map(str, self.choices), *([str(self.span)] if self.span else [])] or ["text"]
        return " or ".join(filter(None, (", ".join(options[:-1]), options[-1])))

    def describe(self, value: object) -> str:
        if value is None:
            return self.unset
        if isinstance(value, str | bool):
            return self.choices.get(value, str(value))
        return show_number(value, 12) if isinstance(value, float) else str(value)

    def accepts(self, value: object) -> bool:
        if value is None:
            return bool(self.unset)
        if self.span is None and not self.choices:
            return isinstance(value, str)
        is_choice = isinstance(value, str | bool) and value in self.choices
        return is_choice or (self.span is not None and value in self.span)


def _setting(default: object, label: str, help: str, span: Span | None = None, **more: Any) -> Any:
    return field(default=default, metadata={"declaration": Declaration(label, help, span, **more)})


@dataclass(frozen=True)
class Settings:
    loss: str = _setting(
        "squared",
        "Loss",
        "The loss ℓ that boosting drives down",
        choices={name: loss.title for name, loss in LOSSES.items()},
    )
    step: str = _setting(
        AUTO, "Step", "How far each stage moves along its tree", choices={AUTO: "Auto", **STEP_TITLES}
    )
    start: str | float = _setting(
        "best",
        "Start F₀",
        "The score before any tree, on the scale of F",
        Span(),
        choices={"best": "Best constant", "zero": "Zero"},
    )
    stages: int = _setting(100, "Stages", "The number of trees to fit", Span(0, MAX_STAGES, whole=True))
    nu: float = _setting(0.1, "Shrinkage ν", "The share of each step that is taken", Span(0, 1, without=(0,)))
    depth: int | None = _setting(
        3,
        "Depth",
        "The most questions on the way from a tree's root to a leaf",
        Span(1, int(math.log2(MAX_LEAVES)), whole=True),
        unset="no limit",
    )
    splits: int | None = _setting(
        None,
        "Splits",
        "The most splits in a tree, which then has one leaf more",
        Span(1, MAX_LEAVES - 1, whole=True),
        unset="no limit",
    )
    min_leaf: int | str = _setting(
        AUTO,
        "Rows per leaf",
        "The fewest rows that a leaf may hold",
        Span(1, 10_000_000, whole=True),
        choices={AUTO: "Auto"},
    )
    many_levels: str = _setting(
        "screen",
        "Many levels",
        f"When a category of more than {FEW_LEVELS} levels may be split",
        choices={"screen": "If they beat chance", "always": "Always"},
    )
    l2: float = _setting(
        1.0, "Penalty λ", "Added to each leaf's H, which shortens its step: XGBoost's lambda", Span(0, 1e100)
    )
    min_gain: float = _setting(
        0.0, "Least gain", "Splits that gain less are pruned, from the leaves up: XGBoost's gamma", Span(0)
    )
    min_cover: float = _setting(
        1.0, "Least cover", "The least H that a leaf may have: XGBoost's min_child_weight", Span(0)
    )
    delta: float | None = _setting(
        None,
        "Huber δ",
        "The size of residual at which Huber loss turns from quadratic to linear",
        Span(0, without=(0,)),
        unset="from the spread of y",
    )
    alpha: float = _setting(0.5, "Quantile α", "The quantile of y to predict", Span(0, 1, without=(0, 1)))
    power: float = _setting(
        1.5,
        "Tweedie power",
        "The variance grows as the mean to this power",
        Span(1, 2, without=(1, 2)),
    )
    positive: str | None = _setting(
        None,
        "Positive class",
        "The class that counts as 1; every other class counts as 0",
        unset="the later of two in the alphabet",
    )
    holdout: float = _setting(
        0.0, "Hold-out share", "The share of rows kept out of the fit to test it", Span(0, 1, without=(1,))
    )
    subsample: float = _setting(
        1.0, "Subsample share", "The share of training rows drawn for each stage", Span(0, 1, without=(0,))
    )
    seed: int = _setting(
        0, "Seed", "Decides which rows are held out and drawn", Span(0, 2**31 - 1, whole=True)
    )
    exact: bool | None = _setting(
        None,
        "Thresholds",
        "Try every threshold, or only those between quantile bins",
        choices={True: "Exact", False: "Binned"},
        unset="by table size",
    )

    def __post_init__(self) -> None:
        for name, declaration in DECLARATIONS.items():
            if not declaration.accepts(value := getattr(self, name)):
                raise InputError(f"{declaration.label} must be {declaration.allowed}, not {value}.")
        if self.depth is None and self.splits is None:
            raise InputError("A tree needs a limit. Set its depth or its number of splits.")
        if self.step == StepRule.ADABOOST and self.step not in steps_for(self.loss):
            raise InputError(
                f"AdaBoost needs exponential loss, not {self.loss}. Choose another step or loss."
            )
        if self.step not in steps_for(self.loss):
            raise InputError(
                f"A {'Newton' if self.step == StepRule.NEWTON else self.step} step divides by the loss's "
                f"curvature, which {self.loss} loss lacks. Choose the per-leaf step, or another loss."
            )

    def reads(self, setting: str) -> bool:
        """Whether a setting has any effect under this loss and step."""
        if setting in PENALTIES:
            return self.step == StepRule.SECOND_ORDER
        return self.loss in losses_reading(setting)


DECLARATIONS: dict[str, Declaration] = {each.name: each.metadata["declaration"] for each in fields(Settings)}


def losses_reading(setting: str) -> list[str]:
    """The losses under which a setting has any effect."""
    if setting == "positive":
        return [name for name, loss in LOSSES.items() if issubclass(loss, TwoClassLoss)]
    return [name for name, loss in LOSSES.items() if setting in loss.parameters] or list(LOSSES)


def steps_for(loss: str) -> list[str]:
    return [AUTO, *(rule.value for rule in StepRule if rule.suits(LOSSES[loss]))]
