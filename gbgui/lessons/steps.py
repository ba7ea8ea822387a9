"""The steps that a piece of working is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from gbgui.lessons.expressions import Expression, Value


@dataclass(frozen=True)
class Equation:
    """A chain of equal sides. Whether = or ≈ stands between two is settled when the digits are known."""

    sides: tuple[Expression, ...]
    label: str = ""
    starts_line: bool = False


@dataclass(frozen=True)
class Note:
    """A sentence of text, numbers and equations. A quiet one is background, and a warning stands out."""

    parts: tuple[str | Value | Equation, ...]
    quiet: bool = False
    warning: bool = False
    starts_line: bool = False


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Fold:
    """A derivation, which a screen shows only on request."""

    title: str
    steps: tuple["Step", ...]


@dataclass(frozen=True)
class Command:
    """An offer that only a screen can make. `command` names what it does."""

    text: str
    command: str


Step: TypeAlias = Equation | Note | Heading | Fold | Command


@dataclass(frozen=True)
class Working:
    """The essentials come first, since a small panel shows only the first lines."""

    title: str
    steps: tuple[Step, ...]


def chain(*sides: "Expression | None", label: str = "") -> Equation:
    """A side of None is left out."""
    return Equation(tuple(side for side in sides if side is not None), label)


def on_a_new_line(steps: Sequence[Step]) -> list[Step]:
    """Keeps a group of equations from running on from the group before."""
    first, *rest = steps
    return [replace(first, starts_line=True) if isinstance(first, Equation) else first, *rest]


def say(*parts: str | Value | Equation) -> Note:
    return Note(parts)


def aside(*parts: str | Value | Equation) -> Note:
    return Note(parts, quiet=True)


def warn(*parts: str | Value | Equation) -> Note:
    return Note(parts, warning=True)


def fold(title: str, *steps: Step) -> Fold:
    return Fold(title, steps)
