"""The stage's numbers for each row. A column fills in when its phase has been done."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.adaboost import row_weights
from gbgui.core.fit.second_order import curvature_name, leaf_sums, row_curvatures
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import LOSSES, Loss
from gbgui.document.document import Document
from gbgui.document.position import Phase, Position
from gbgui.document.table import Column, Kind
from gbgui.text.bidi import isolated
from gbgui.text.digits import MINUS, half_up, leaf_name, show_number, subscript
from gbgui.text.labels import shortened
from gbgui.text.numbers import number_text
from gbgui.ui.frame import Frame
from gbgui.ui.sheet.model import ColumnHeading, SheetModel, padded_width
from gbgui.ui.sheet.rows import SheetRow, SheetRows
from gbgui.ui.widgets.theme import Ink, Paint

Reader = Callable[[Ints | slice], Floats]
_SAMPLE, _LOOKED_AT_FOR_DECIMALS = 2_000, 50
_MOST_DECIMALS, _MOST_FIGURES = 5, 14
# A number with more whole digits than this beyond those asked for is shorter with an exponent.
_SPARE_WHOLE_DIGITS = 3
_LEAF, _CLASS = "leaf", "class"
_RESIDUAL_NOISE = 1e-14
_LONGEST_TARGET, _LONGEST_CLASS, _LONGEST_OVER_Y = 10, 9, 6
_MEANINGS = {
    "before": "score",
    "g": "gradient",
    "weight": "weight",
    "new_weight": "weight",
    "curvature": "curvature",
    "leaf": "region",
    "G": "sum",
    "H": "sum",
    "h": "tree",
    "gamma": "step",
    "update": "update",
    "after": "score",
    "prediction": "fitted",
}


@dataclass(frozen=True)
class _Quantity:
    """`read` gives the values at some indices, and is None until they are due.

    `typical` and `size` are their mean and greatest magnitudes. `detail` is a difference that has to show.
    """

    heading: ColumnHeading
    read: Reader | None
    typical: float = 1.0
    size: float = 1.0
    signed: bool = True
    detail: float = math.inf
    exact_decimals: int | None = None
    """So few that they show the values exactly, as none do for counts."""
    noise: float = 0.0
    """What rounding alone can leave of y − F, which reads as 0."""
    is_leaf: bool = False
    of_class: str = ""
    labels: tuple[str, ...] = ()
    """What the values stand for, if they count classes."""

    @property
    def name(self) -> str:
        return f"{self.heading.title}:{self.of_class}" if self.of_class else self.heading.title

    def text(self, value: float, digits: int) -> str:
        value = value if abs(value) > self.noise else 0.0
        whole, fine = _whole_digits(self.typical), 2 - _whole_digits(self.detail)
        decimals = max(digits - max(whole, 1), digits - 1 - whole, fine, 0)
        if (exact := self.exact_decimals) is not None and _is_noise(value - round(value, exact), self.size):
            # One more decimal is worth its room when it makes the row add up.
            decimals, fine = exact if exact <= decimals + 1 else decimals, min(fine, exact)
        is_tiny = decimals > _MOST_DECIMALS and self.size < 1e-3
        if is_tiny or whole > digits + _SPARE_WHOLE_DIGITS:
            decimals = min(max(digits - 1, whole - 1 + fine), _MOST_FIGURES)
            mantissa, exponent = f"{half_up(value, decimals):z.{decimals}e}".split("e")
            text = f"{mantissa}e{int(exponent)}" if value else "0"
        else:
            decimals = max(min(decimals, _MOST_DECIMALS), min(fine, _MOST_FIGURES))
            text = f"{half_up(value, whole + decimals):z.{decimals}f}"
        return text.replace("-", MINUS)

    def width(self, digits: int) -> int:
        if self.labels:
            names = (shortened(name, _LONGEST_TARGET) for name in self.labels)
            return max(self.heading.width, padded_width(*names))
        if self.is_leaf:
            return max(self.heading.width, padded_width(leaf_name(int(self.size)), bold=True))
        return max(
            self.heading.width, padded_width(self.text(-self.size if self.signed else self.size, digits))
        )


class StageModel(SheetModel):
    """The first column repeats the target, for when its own column has been scrolled out of view."""

    def __init__(self, rows: SheetRows, parent: QObject) -> None:
        super().__init__(rows, parent)
        self.digits = 3
        self.spare_places: list[int] = []
        """The columns that give way in a narrow sheet, first to last."""
        self.idle_places: list[int] = []
        """Those that go before any digit does, because the row can be checked without them."""
        self._rule = StepRule.LINE_SEARCH
        self._quantities: list[_Quantity] = []
        self._widths: dict[int, list[int]] = {}

    def refresh(self, position: Position) -> None:
        frame = self.rows.frame
        loss = type(frame.run.loss) if frame else LOSSES[self.rows.document.settings.loss]
        position = frame.position if frame else position
        readers = _readers(frame) if frame else {}
        # Until a fit says which rule it used, the columns stay as they were.
        self._rule = frame.run.recipe.step if frame else self._rule
        headings = _told_apart(_headings(loss, position, self._rule), self.rows.document)
        if frame and frame.library:
            headings["h"] = replace(headings["h"], tip=_given_h(frame))
        if frame and frame.prepared.classes:
            headings = _with_classes(headings, frame)
        self._quantities = [
            _quantity(heading, readers.get(key), frame, key) for key, heading in headings.items()
        ]
        self._widths = {}
        idle = ("update", "h", "G", "H") if "gamma" in readers else ("update", "gamma")
        spare: tuple[str, ...] = ("prediction", "g") if "after" in readers else ("after", "prediction")
        self.idle_places = (
            [list(headings).index(key) for key in idle if key in headings] if self._rule.by_leaf else []
        )
        if self._rule is StepRule.ADABOOST:
            self.idle_places = [list(headings).index(key) for key in ("g", "prediction") if key in headings]
            spare = ("weight",) if "after" in readers else ("new_weight", "after")
        elif self._rule is StepRule.SECOND_ORDER:
            spare = ("prediction", "curvature", "g") if "after" in readers else (*spare, "G", "H")
        self.spare_places = [list(headings).index(key) for key in spare if key in headings]
        if frame and frame.prepared.classes:
            keys, shown = list(headings), f"p:{frame.vectors.output}"
            others = [place for place, key in enumerate(keys) if key.startswith("p:") and key != shown]
            self.spare_places = [*reversed(others), keys.index(_CLASS), *self.spare_places]
            self.idle_places += others if len(others) > 2 or len(frame.prepared.columns) > 2 else []
        self.announce(len(self._quantities))

    def widths(self, digits: int) -> list[int]:
        if digits not in self._widths:
            self._widths[digits] = [quantity.width(digits) for quantity in self._quantities]
        return list(self._widths[digits])

    def heading(self, place: int) -> ColumnHeading:
        return self._quantities[place].heading

    def cell(self, place: int, line: SheetRow) -> tuple[str, Paint]:
        quantity, value = self._quantities[place], self._value(place, line)
        if value is None:
            return "", Ink.TEXT
        if quantity.is_leaf:
            return leaf_name(int(value)), int(value)
        if quantity.labels:
            is_right = self.rows.frame and self.rows.frame.run.problem.y[line.index] == value
            name = shortened(quantity.labels[int(value)], _LONGEST_TARGET)
            return isolated(name), Ink.TEXT if is_right else Ink.ERROR
        return quantity.text(value, self.digits), Ink.TEXT

    def full_text(self, place: int, line: SheetRow) -> str:
        title, value = self.heading(place).title, self._value(place, line)
        quantity = self._quantities[place]
        if (quantity.labels or quantity.of_class) and self.rows.frame and line.index is not None:
            own = f"{title} = {number_text(value)}\n" if quantity.of_class and value is not None else ""
            return own + _chances(self.rows.frame, line.index)
        return "" if value is None or quantity.is_leaf else f"{title} = {number_text(value)}"

    def column(self, place: int) -> Column:
        quantity, frame = self._quantities[place], self.rows.frame
        values = np.full(len(self.rows), np.nan)
        if frame and quantity.read:
            values[frame.run.problem.rows] = quantity.read(slice(None))
        if quantity.is_leaf and frame and frame.term:
            names = tuple(f"R{leaf + 1}" for leaf in range(frame.term.tree.leaf_count))
            return Column(-1, _LEAF, Kind.CATEGORY, values, names)
        if quantity.labels:
            return Column(-1, quantity.heading.title, Kind.CATEGORY, values, quantity.labels)
        return Column(-1, quantity.name, Kind.NUMBER, values)

    def _value(self, place: int, line: SheetRow) -> float | None:
        read = self._quantities[place].read
        if read is None or line.index is None:
            return None
        value = float(read(slice(line.index, line.index + 1))[0])
        return None if math.isnan(value) else value


def _headings(loss: type[Loss], position: Position, rule: StepRule) -> dict[str, ColumnHeading]:
    stage, by_leaf, votes = max(position.stage, 1), rule.by_leaf, rule is StepRule.ADABOOST
    scores = rule is StepRule.SECOND_ORDER
    before, after = "F" + subscript(stage - 1), "F" + subscript(stage)
    gradient = ("r", "the residual") if loss.is_quadratic else ("g", "the negative gradient")
    meaning = f"1 for the positive class, and otherwise {loss.negative_label}"
    meaning = meaning if loss.link.gives_probability else "the target"
    h = "its leaf's vote" if votes else f"the mean of {gradient[0]} in its leaf"
    headings = {
        "y": ColumnHeading("y", f"y, {meaning}. Double-click a value to edit it", Ink.ACCENT),
        "before": ColumnHeading(before, f"{before}, the {loss.score_name} before stage {stage:,}"),
        "g": ColumnHeading(gradient[0], f"{', '.join(gradient)} at {before}: {loss.gradient_text}"),
        **({"weight": _weight_heading(stage - 1)} if votes else {}),
        **({"curvature": _curvature_heading(loss, before)} if scores else {}),
        "leaf": ColumnHeading(_LEAF, "The leaf region of this stage's tree that the row falls in"),
        "h": ColumnHeading("h", f"h, the tree's value for the row: {h}"),
    }
    if scores:
        del headings["h"]
        headings["G"] = ColumnHeading("G", f"G, the weighted sum of {gradient[0]} over the row's leaf")
        headings["H"] = ColumnHeading("H", "H, the weighted sum of the curvatures over the row's leaf")
    if by_leaf:
        step = ": G/(H + λ)" if scores else ". It takes the place of h"
        headings["gamma"] = ColumnHeading("γⱼ", f"γⱼ, the step of the row's leaf{step}")
        headings["update"] = ColumnHeading("νγⱼ", "νγⱼ, the share of the leaf's step that is added to F")
    update = f": {before} + νγⱼ" if by_leaf else ""
    headings["after"] = ColumnHeading(after, f"{after}, the {loss.score_name} after the update{update}")
    if votes:
        headings["new_weight"] = _weight_heading(stage)
    if not loss.link.is_identity:
        done = subscript(position.stage if position.finished else position.stage - 1)
        symbol, formula = loss.link.symbol, loss.link.formula
        tip = f"{symbol}{done}, the {loss.prediction_name} from F{done}: {formula}"
        headings["prediction"] = ColumnHeading(symbol + done, tip)
    return headings


def _given_h(frame: Frame) -> str:
    several = f", summed over the stage's {frame.vectors.parts:,} trees" * (frame.vectors.parts > 1)
    return f"h, {frame.library}'s leaf value for the row ÷ its learning rate ν{several}"


def _curvature_heading(loss: type[Loss], score: str) -> ColumnHeading:
    name = curvature_name(loss.second_order_factor)
    return ColumnHeading(name, f"{name}, what the row adds to H. ℓ″ is the curvature ∂²ℓ/∂F² at {score}")


def _weight_heading(stage: int) -> ColumnHeading:
    m = subscript(stage)
    return ColumnHeading(f"D{m}", f"D{m}, the row's weight in tree {stage + 1:,}: its share of L(F{m})")


def _with_classes(headings: dict[str, ColumnHeading], frame: Frame) -> dict[str, ColumnHeading]:
    """A probability for each class in place of the one prediction, and then the likeliest class."""
    p, shown = headings.pop("prediction"), isolated(frame.class_name or "")
    tip = f"y, 1 for {shown} and otherwise 0. Double-click a value to edit it"
    headings["y"] = ColumnHeading(
        "y", tip, Ink.ACCENT, isolated(shortened(frame.class_name or "", _LONGEST_OVER_Y))
    )
    for key in headings.keys() - {"y"}:
        headings[key] = replace(headings[key], tip=f"For {shown}: {headings[key].tip}")
    for output, name in enumerate(frame.prepared.classes):
        note, tip = isolated(shortened(name, _LONGEST_CLASS)), f"{isolated(name)}: {p.tip}"
        headings[f"p:{output}"] = ColumnHeading(p.title, tip, note=note)
    tip = "The likeliest class, in red where it is wrong. Point at one for all the row's probabilities"
    return headings | {_CLASS: ColumnHeading(_CLASS, tip, note="fitted")}


def _probabilities(frame: Frame, output: int, at: Ints | slice) -> Floats:
    return np.asarray(frame.run.loss.prediction(frame.latest_scores[:, at])[output])


def _chances(frame: Frame, index: int) -> str:
    p = frame.run.loss.prediction(frame.latest_scores[:, [index]])[:, 0]
    likeliest_first = np.argsort(-p, kind="stable")
    return "\n".join(f"{isolated(frame.prepared.classes[k])}: {show_number(p[k])}" for k in likeliest_first)


def _told_apart(headings: dict[str, ColumnHeading], document: Document) -> dict[str, ColumnHeading]:
    """A symbol that is also the name of one of the user's columns says what it stands for."""
    target = document.roles.target
    names = {column.name for column in document.table.columns}
    for key, heading in headings.items():
        if heading.title not in names:
            continue
        if key != "y":
            headings[key] = replace(heading, note=_MEANINGS[key])
        elif target is not None and (name := document.table.column(target).name) != "y":
            headings[key] = replace(heading, title=shortened(name, _LONGEST_TARGET), note="target")
    return headings


def _readers(frame: Frame) -> dict[str, Reader]:
    vectors, term = frame.vectors, frame.term
    readers: dict[str, Reader] = {
        "y": lambda at: vectors.loss.shown_target(vectors.y[at]),
        "before": lambda at: vectors.before[at],
        "prediction": lambda at: vectors.loss.prediction(vectors.score(at, frame.position.finished)),
    }
    if classes := frame.prepared.classes:
        readers |= {f"p:{output}": partial(_probabilities, frame, output) for output in range(len(classes))}
        readers[_CLASS] = lambda at: frame.latest_scores[:, at].argmax(axis=0).astype(float)
    if frame.reached(Phase.GRADIENT):
        readers["g"] = lambda at: vectors.g[at]
    if term and frame.reached(Phase.TREE):
        readers["leaf"] = lambda at: vectors.leaf[at].astype(float)
        readers["h"] = vectors.h
    if term and frame.reached(Phase.LINE_SEARCH):
        readers["gamma"] = lambda at: term.step.leaf_gamma[vectors.leaf[at]]
    if term and frame.reached(Phase.UPDATE):
        readers["update"] = vectors.update
        readers["after"] = lambda at: vectors.after[at]
    if frame.run.recipe.step is StepRule.SECOND_ORDER and "g" in readers:
        readers["curvature"] = lambda at: row_curvatures(frame.run.loss, vectors.y[at], vectors.score(at))
        if "leaf" in readers:
            G, H, _ = leaf_sums(vectors.term.tree, vectors.l2)
            readers |= {"G": lambda at: G[vectors.leaf[at]], "H": lambda at: H[vectors.leaf[at]]}
    if frame.run.recipe.step is StepRule.ADABOOST:
        readers["weight"] = lambda at: row_weights(vectors, at)
        if "after" in readers:
            readers["new_weight"] = lambda at: row_weights(vectors, at, after=True)
    return readers


def _quantity(heading: ColumnHeading, read: Reader | None, frame: Frame | None, key: str) -> _Quantity:
    if frame is None or read is None:
        return _Quantity(replace(heading, ink=Ink.FAINT), None, exact_decimals=0 if key == "y" else None)
    if key == _CLASS:
        return _Quantity(heading, read, labels=frame.prepared.classes)
    if key.startswith("p:"):
        return _Quantity(heading, read, 0.5, signed=False, of_class=frame.prepared.classes[int(key[2:])])
    y = frame.vectors.y
    sample = slice(None, None, len(y) // _SAMPLE + 1)
    values = read(sample)
    is_score = key in ("y", "before", "after")
    # Scores such as 1,000,003 and 1,000,005 have to differ on screen.
    detail = float(np.ptp(y[sample])) if is_score and frame.run.loss.link.is_identity else 0.0
    is_residual = key in ("g", "h", "gamma", "update") and frame.run.loss.name in ("squared", "huber")
    noise = _RESIDUAL_NOISE * float(np.abs(y[sample]).max()) if is_residual else 0.0
    values = np.where(np.abs(values) > noise, values, 0.0)
    sizes = np.abs(values)
    size, few = float(sizes.max()), values[:_LOOKED_AT_FOR_DECIMALS].tolist()
    exact = next(
        (n for n in range(4) if all(_is_noise(value - round(value, n), size) for value in few)), None
    )
    return _Quantity(
        heading,
        read,
        float(sizes.mean()),
        size,
        bool(values.min() < 0),
        detail or math.inf,
        exact,
        noise,
        is_leaf=key == _LEAF,
    )


def _is_noise(difference: float, size: float) -> bool:
    return abs(difference) <= 1e-14 * size


def _whole_digits(size: float) -> int:
    """The digits before the point. Zeros after the point count against it."""
    if size == 0 or not math.isfinite(size):
        return 1 if size == 0 else 99
    return math.floor(math.log10(size)) + 1
