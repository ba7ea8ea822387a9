"""The classes of a target under a loss that classifies."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.losses.softmax import MOST_SOFTMAX_CLASSES
from gbgui.document.table import Column, Kind
from gbgui.document.values import parse_number, value_text
from gbgui.text.phrases import counted, listed

MOST_CLASSES = 5_000
_NEGATIVE = re.compile(
    r"(?:no|not|non|none|nil|never|without|nein|nee|nej|nicht|kein\w?|ohne|sans|sin)(?![^\W_])"
)
_NEGATING = r"(?:no|not|non|un|in|im|ir|il|dis|ab|didnot)"
_classes: WeakKeyDictionary[Column, dict[str, float]] = WeakKeyDictionary()


def classes_of(column: Column) -> dict[str, float]:
    """The label and stored value of each class that occurs, in alphabetical or numerical order.

    Numbers stop at `MOST_CLASSES`, since a column with more is a measurement.
    """
    if column not in _classes:
        _classes[column] = _find_classes(column)
    return _classes[column]


def _find_classes(column: Column) -> dict[str, float]:
    present = column.values[~np.isnan(column.values)]
    if column.kind is not Kind.CATEGORY:
        return {value_text(column, value): value for value in np.unique(present)[:MOST_CLASSES].tolist()}
    codes = np.flatnonzero(np.bincount(present.astype(np.intp))).tolist()
    codes.sort(key=lambda code: column.levels[code].casefold())
    return {column.levels[code]: float(code) for code in codes}


def usual_positive(target: Column) -> str | None:
    """The class that counts as 1 when none is named, if there is an obvious one."""
    labels = list(classes_of(target))
    if target.kind is Kind.CATEGORY:
        if not 0 < len(labels) <= 2:
            return None
        first, last = labels[0], labels[-1]
        return first if _denies(last, first) and not _denies(first, last) else last
    return "1" if set(labels) <= {"0", "1"} or _is_signs(target) else None


def _is_signs(target: Column) -> bool:
    """Whether it holds −1 and 1, as textbooks write two classes."""
    return set(classes_of(target).values()) == {-1, 1}


def _denies(label: str, other: str) -> bool:
    """As No claim does Claim, and Unpaid does Paid."""
    letters, others = (re.sub(r"[\W_]", "", text.casefold()) for text in (label, other))
    negated = re.fullmatch(f"{_NEGATING}{others}s?|{others}(?:free|less|no)", letters)
    return bool(negated or _NEGATIVE.match(label.casefold()))


def class_numbers(target: Column, rows: Ints) -> tuple[Floats, tuple[str, ...]]:
    """Each of these rows' class, counted from 0, and the labels of the classes that occur among them."""
    values = target.values[rows]
    present = set(np.unique(values).tolist())
    if not 2 <= len(present) <= MOST_SOFTMAX_CLASSES:
        raise InputError(
            f"{target.name} has {counted(len(present), 'class', 'classes')}, and softmax loss takes 2 to "
            f"{MOST_SOFTMAX_CLASSES}. Choose another target, or fit one class against the rest (--positive)."
        )
    if target.kind is Kind.CATEGORY:
        classes = {label: value for label, value in classes_of(target).items() if value in present}
    else:
        classes = {value_text(target, value): value for value in sorted(present)}
    order = np.argsort(stored := np.array(list(classes.values())))
    return order[np.searchsorted(stored[order], values)].astype(float), tuple(classes)


def indicator(target: Column, positive: str | None) -> tuple[Floats, str | None]:
    """1 for the positive class and 0 for the rest, and the label of that class."""
    if target.kind is Kind.NUMBER:
        if positive is None and not _is_signs(target):
            return target.values, None
        code = parse_number(positive or "1")
        if not (target.values == code).any():
            raise InputError(f"No row has {target.name} = {positive}. Choose another positive class.")
    else:
        classes = classes_of(target)
        positive = usual_positive(target) if positive is None else positive
        if positive is None:
            raise InputError(
                f"{target.name} has {counted(len(classes), 'class', 'classes')}: {listed(list(classes))}. "
                "Choose one as the positive class (--positive) to fit it against the rest"
                + (", or choose softmax loss." if len(classes) <= MOST_SOFTMAX_CLASSES else ".")
            )
        if positive not in classes:
            raise InputError(
                f"No row has {target.name} = {positive}. "
                f"Choose the positive class from {listed(list(classes))}."
            )
        code = classes[positive]
    return np.where(np.isnan(target.values), np.nan, target.values == code), positive
