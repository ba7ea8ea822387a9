"""Everything that the user made, as one immutable value."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.fit.recipe import FEW_LEVELS, LeafOverride
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import LOSSES, TwoClassLoss
from gbgui.core.losses.softmax import MOST_SOFTMAX_CLASSES
from gbgui.document.classes import classes_of
from gbgui.document.position import Position
from gbgui.document.settings import AUTO, Settings, steps_for
from gbgui.document.table import Column, Kind, Table
from gbgui.document.trained_model import REPLAY_SETTINGS, OpenedModel
from gbgui.document.usable import why_not_a_feature


class Role(StrEnum):
    TARGET = "target"
    FEATURE = "feature"
    WEIGHT = "weight"
    EXPOSURE = "exposure"
    IGNORED = "ignored"


@dataclass(frozen=True)
class HeldOutWhere:
    """The rows whose `column` holds `value`, which is as one would type it."""

    column: int
    value: str


@dataclass(frozen=True)
class Roles:
    """What each column is for, by column id. A column has one role. `holdout_where`'s is to be ignored."""

    target: int | None = None
    features: tuple[int, ...] = ()
    weight: int | None = None
    exposure: int | None = None
    holdout_where: HeldOutWhere | None = None

    def of(self, column_id: int) -> Role:
        single = {self.target: Role.TARGET, self.weight: Role.WEIGHT, self.exposure: Role.EXPOSURE}
        return single.get(column_id, Role.FEATURE if column_id in self.features else Role.IGNORED)

    def without(self, column_id: int) -> "Roles":
        target, weight, exposure = (
            None if held == column_id else held for held in (self.target, self.weight, self.exposure)
        )
        features = tuple(held for held in self.features if held != column_id)
        return Roles(
            target, features, weight, exposure, None if self.holds_out_by(column_id) else self.holdout_where
        )

    def holds_out_by(self, column_id: int) -> bool:
        return self.holdout_where is not None and self.holdout_where.column == column_id


def with_holdout_where(roles: Roles, where: HeldOutWhere) -> Roles:
    return replace(roles.without(where.column), holdout_where=where)


@dataclass(frozen=True)
class Lab:
    """The lab's entries as typed. When `leaves` is not empty, h comes from it."""

    r: str = "3, -1, 2"
    h: str = "2, 0, 1"
    leaves: str = ""
    nu: float = 1.0


@dataclass(frozen=True, eq=False)
class Pin:
    """A run's mean loss from stage 0 on, on training rows and, unless `unseen` is empty, on unseen ones.

    The curves are kept as numbers, since the table may have been edited since. So may the columns of `roles`
    have been deleted. `settings.positive` names the class that counted as 1.
    """

    settings: Settings
    roles: Roles
    training: Floats
    unseen: Floats
    library: str = ""
    """That of a trained model, whose `settings` are then only the nearest."""

    @property
    def measure(self) -> dict[str, object]:
        """What the curves measure, part by part. Runs can share an axis only where all of it agrees."""
        settings, roles, loss = self.settings, self.roles, LOSSES[self.settings.loss]
        return {
            "target": roles.target,
            "loss": (loss.name, *(getattr(settings, name) for name in loss.parameters)),
            "positive class": settings.positive,
            "weight": roles.weight,
            "exposure": roles.exposure if loss.link.takes_exposure else None,
            "hold-out": roles.holdout_where
            or ((settings.holdout, settings.seed) if settings.holdout else None),
        }

    def repeats(self, other: "Pin") -> bool:
        return (self.settings, self.roles) == (other.settings, other.roles) and np.array_equal(
            self.training, other.training, equal_nan=True
        )


@dataclass(frozen=True)
class Scene:
    """A view worth returning to. Panels, their controls and what is `lit` go by their accessible names.

    No `panels` means all of the page's. `choices` pairs each panel's controls with what they show. With no
    `roles` or no `lab`, the document's stay.
    """

    settings: Settings
    position: Position
    note: str = ""
    page: str = "Stages"
    panels: tuple[str, ...] = ()
    lit: str = ""
    choices: tuple[tuple[str, str], ...] = ()
    row_id: int | None = None
    node: int | None = None
    class_name: str | None = None
    roles: Roles | None = None
    leaf_edits: tuple[LeafOverride, ...] = ()
    lab: Lab | None = None
    pins: tuple[Pin, ...] = ()


@dataclass(frozen=True, eq=False)
class Document:
    """`left_out` holds the sorted ids of the rows that the user has taken out of the fit.

    With a `model`, its trees are replayed in place of growing any.
    """

    table: Table
    roles: Roles
    settings: Settings = field(default_factory=Settings)
    left_out: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    leaf_edits: tuple[LeafOverride, ...] = ()
    lab: Lab = field(default_factory=Lab)
    pins: tuple[Pin, ...] = ()
    model: OpenedModel | None = None
    scenes: tuple[Scene, ...] = ()
    set_aside: tuple[Scene, ...] = ()
    """The user's own views, which gave way to a scene. The latest is last."""

    @property
    def exposure_in_use(self) -> int | None:
        """The exposure column waits, unused, while the loss has no log link."""
        return self.roles.exposure if LOSSES[self.settings.loss].link.takes_exposure else None

    @property
    def holds_out(self) -> bool:
        return self.roles.holdout_where is not None or self.settings.holdout > 0

    def is_left_out(self, rows: Ints | slice) -> Bools:
        ids = self.table.row_ids[rows]
        return np.searchsorted(self.left_out, ids, "right") > np.searchsorted(self.left_out, ids)


def new_document(table: Table, target: int | None = None) -> Document:
    """Every usable column but the target is a feature."""
    features = tuple(column.id for column in table.columns if why_not_a_feature(column) is None)
    document = Document(table, Roles(features=features))
    return document if target is None else assign_role(document, target, Role.TARGET)


def blank_document(rows: int = 8) -> Document:
    x, y = (Column(id, name, Kind.NUMBER, np.full(rows, np.nan)) for id, name in enumerate("xy"))
    return Document(Table((x, y), np.arange(rows)), Roles(y.id, (x.id,)))


def suggested_target(table: Table) -> int | None:
    """The last column of numbers that varies and is no identifier, or else the last usable one of text."""
    for kind in (Kind.NUMBER, Kind.CATEGORY):
        for column in reversed(table.columns):
            if column.kind is kind and why_not_a_feature(column) is None:
                return column.id
    return None


def assign_role(document: Document, column_id: int, role: Role) -> Document:
    """The loss follows a new target or exposure. A column that loses its role becomes a feature if it can."""
    table, roles = document.table, document.roles.without(column_id)
    if document.roles.of(column_id) is role:
        return document
    if role is Role.FEATURE:
        roles = replace(roles, features=(*roles.features, column_id))
    elif role is not Role.IGNORED:
        former = getattr(roles, role)
        if former is not None and why_not_a_feature(table.column(former)) is None:
            roles = replace(roles, features=(*roles.features, former))
        roles = replace(roles, **{role.value: column_id})  # type: ignore[arg-type]
    settings = document.settings
    if document.model:
        return replace(document, roles=roles)
    if role is Role.TARGET:
        settings = settings_for_target(settings, table.column(column_id))
    elif role is Role.EXPOSURE and not LOSSES[settings.loss].link.takes_exposure:
        settings = with_loss(settings, "poisson")
    return replace(document, roles=roles, settings=settings)


def settings_for_target(settings: Settings, target: Column) -> Settings:
    """Text is classified, and so are 0s and 1s unless they are taken as counts."""
    loss, positive = LOSSES[settings.loss], None
    two_class = loss.name if issubclass(loss, TwoClassLoss) else "logistic"
    if target.kind is Kind.CATEGORY:
        classes = list(classes_of(target))
        name = "softmax" if 2 < len(classes) <= MOST_SOFTMAX_CLASSES else two_class
        positive = classes[0] if len(classes) > 2 else None
    elif not np.isin(values := target.values[~np.isnan(target.values)], (0, 1)).all():
        name = "squared" if loss.link.gives_probability else loss.name
    elif loss.link.gives_probability or (0 < values.sum() < len(values) and loss.link.is_identity):
        name = two_class
    else:
        name = loss.name
    return replace(with_loss(settings, name), positive=positive)


def with_loss(settings: Settings, loss: str) -> Settings:
    """A step that the loss cannot take gives way: Newton's to the per-leaf step, and any other to auto."""
    stand_in = StepRule.PER_LEAF.value if settings.step == StepRule.NEWTON else AUTO
    return replace(settings, loss=loss, step=settings.step if settings.step in steps_for(loss) else stand_in)


def with_step(settings: Settings, step: str) -> Settings:
    """AdaBoost brings its loss with it."""
    return replace(settings, step=step, loss="exponential" if step == StepRule.ADABOOST else settings.loss)


def has_effect(document: Document, setting: str) -> bool:
    """Whether a setting is worth showing."""
    if document.model and setting not in REPLAY_SETTINGS:
        return False
    if setting == "holdout":
        return document.roles.holdout_where is None
    if setting == "many_levels":
        features = (column for column in document.table.columns if column.id in document.roles.features)
        return any(len(column.levels) > FEW_LEVELS for column in features)
    return document.settings.reads(setting)


def same_fit(a: Document, b: Document) -> bool:
    """Whether the stages of one are also stages of the other."""
    return (
        a.table is b.table
        and a.roles == b.roles
        and a.model == b.model
        and a.leaf_edits == b.leaf_edits
        and replace(a.settings, stages=b.settings.stages) == b.settings
        and np.array_equal(a.left_out, b.left_out)
    )
