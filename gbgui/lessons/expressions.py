"""Arithmetic as data. Numbers stay floats or fractions until something renders them.

A plain string is a symbol written in Unicode, such as "Σrᵢhᵢ" or "F₁ + νγ*h".
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Value: TypeAlias = float | Fraction
Expression: TypeAlias = "Value | str | Symbol | Sum | Minus | Product | Quotient | Square | Vector | Call"

HALF = "½"
GAP = "⋯"
LONGEST_IN_FULL = 8
_KEPT_BEFORE_GAP = 3


@dataclass(frozen=True)
class Symbol:
    """A formula whose LaTeX cannot be derived from its text."""

    text: str
    latex: str


@dataclass(frozen=True)
class Sum:
    terms: tuple[Expression, ...]


@dataclass(frozen=True)
class Minus:
    """A subtracted term within a `Sum`, and a negation anywhere else."""

    term: Expression


@dataclass(frozen=True)
class Product:
    factors: tuple[Expression, ...]


@dataclass(frozen=True)
class Quotient:
    top: Expression
    bottom: Expression


@dataclass(frozen=True)
class Square:
    base: Expression


@dataclass(frozen=True)
class Vector:
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Call:
    function: str
    argument: Expression


def plus(*terms: Expression) -> Sum:
    return Sum(terms)


def minus(first: Expression, second: Expression) -> Sum:
    return Sum((first, Minus(second)))


def times(*factors: "Expression | None") -> Expression:
    """A factor of None, such as an absent weight, is left out."""
    present = tuple(factor for factor in factors if factor is not None)
    return Product(present) if len(present) > 1 else present[0]


def shown_places(count: int) -> list[int]:
    """Which of `count` terms are written out: all of a few, or else the first three and the last."""
    return list(range(count)) if count <= LONGEST_IN_FULL else [*range(_KEPT_BEFORE_GAP), count - 1]


def long_sum(shown: Iterable[Expression], count: int) -> Expression:
    """A sum of `count` terms, given those at `shown_places(count)`."""
    terms = _with_gap(tuple(shown), count)
    return Sum(terms) if len(terms) > 1 else terms[0]


def long_vector(shown: Iterable[Expression], count: int) -> Vector:
    return Vector(_with_gap(tuple(shown), count))


def _with_gap(shown: Sequence[Expression], count: int) -> tuple[Expression, ...]:
    return tuple(shown) if len(shown) == count else (*shown[:-1], GAP, shown[-1])
