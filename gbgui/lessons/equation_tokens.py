"""An equation spelt out as tokens, with its digits and its = or ≈ signs settled.

Plain text, LaTeX and the typeset panel all read these tokens, so they cannot disagree.
"""

import math
import re
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from gbgui.lessons.expressions import (
    HALF,
    Call,
    Expression,
    Minus,
    Product,
    Quotient,
    Square,
    Sum,
    Symbol,
    Value,
    Vector,
)
from gbgui.lessons.rounding import Form, agree, calculate, write_number
from gbgui.lessons.steps import Equation
from gbgui.text.digits import MINUS

_MOST_DIGITS = 16


class TokenRole(Enum):
    NUMBER = auto()
    SYMBOL = auto()
    OPERATOR = auto()
    RELATION = auto()
    COMMA = auto()


@dataclass(frozen=True)
class Atom:
    """`latex` is empty when it follows from the text."""

    text: str
    role: TokenRole = TokenRole.SYMBOL
    latex: str = ""


@dataclass(frozen=True)
class Stack:
    """A built-up fraction. `inline` is the same on one line, with the brackets that it then needs."""

    top: tuple["Token", ...]
    bottom: tuple["Token", ...]
    inline: tuple["Token", ...]


Token: TypeAlias = Atom | Stack
_OPEN, _CLOSE, _BAR = Atom("("), Atom(")"), Atom("|")
_ROLES = dict.fromkeys("=≈<>≤≥≠⇒←", TokenRole.RELATION) | dict.fromkeys(f"+{MINUS}", TokenRole.OPERATOR)
_ROLES[","] = TokenRole.COMMA


def spell(equation: Equation, digits: int) -> list[Token]:
    """Operands get more than `digits` digits where a calculator would otherwise miss the result."""
    *earlier, last = equation.sides
    truth = calculate(last, _in_full)
    sides = [_Side(side, _digits_needed(side, truth, digits), Form.SHORTEST_EXACT) for side in earlier]
    if earlier and isinstance(last, Fraction | Vector):
        sides += [_Side(last, digits, Form.FRACTION), _Side(last, digits, Form.DECIMAL)]
    else:
        sides.append(_Side(last, digits, Form.SHORTEST_EXACT))
    tokens = list(sides[0].tokens)
    for left, right in pairwise(sides):
        if right.tokens != left.tokens:
            tokens += [Atom("=" if _equal_as_shown(left, right, truth) else "≈", TokenRole.RELATION)]
            tokens += right.tokens
    return tokens


def _in_full(value: Value) -> Value:
    return float(value) if isinstance(value, float) else Fraction(value)


def _digits_needed(side: Expression, truth: Value | None, digits: int) -> int:
    """The fewest with which the side, keyed in as shown, rounds to the result as shown."""
    if not truth or calculate(side, _in_full) is None:
        return digits
    last_place = 10.0 ** (math.floor(math.log10(math.fabs(truth))) - digits + 1)
    result = write_number(truth, digits, Form.DECIMAL)
    if "×" not in result.text:
        # A whole part, or a short exact value, is written in full however few digits were asked for.
        last_place = min(last_place, 10.0 ** -len(result.text.partition(".")[2]))
    for places in range(digits, _MOST_DIGITS):
        shown = _as_shown(side, places, Form.SHORTEST_EXACT)
        # Just over a half, or a result midway between two roundings would ask for digits without end.
        if shown is not None and math.fabs(shown - (result.value or 0)) <= 0.501 * last_place:
            return places
    return _MOST_DIGITS


def _as_shown(side: Expression, digits: int, form: Form) -> Value | None:
    return calculate(side, lambda value: write_number(value, digits, form).value)


def _equal_as_shown(left: "_Side", right: "_Side", truth: Value | None) -> bool:
    if left.value is not None and right.value is not None:
        return agree(left.value, right.value)
    return all(
        side.exact if side.value is None or truth is None else agree(side.value, truth)
        for side in (left, right)
    )


@dataclass
class _Side:
    expression: Expression
    digits: int
    form: Form
    exact: bool = True
    tokens: list[Token] = field(init=False)
    value: Value | None = field(init=False)

    def __post_init__(self) -> None:
        self.tokens = self._spell(self.expression)
        self.value = _as_shown(self.expression, self.digits, self.form)
        if self.form is Form.FRACTION and isinstance(self.expression, Fraction):
            self.tokens = _built_up(self.tokens)

    def _spell(self, expression: Expression) -> list[Token]:
        match expression:
            case str():
                return _words(expression)
            case Symbol(text, latex):
                return [Atom(text, latex=latex)]
            case Sum(terms):
                return self._sum(terms)
            case Minus(term):
                return [Atom(MINUS), *self._term(term)]
            case Product(factors):
                return self._product(factors)
            case Quotient(top, bottom):
                above = self._spell(top) if isinstance(top, Product) else self._factor(top, signed=True)
                inline = (*above, Atom("/"), *self._factor(bottom))
                return [Stack(tuple(self._spell(top)), tuple(self._spell(bottom)), inline)]
            case Square(base):
                return [*self._factor(base), Atom("²")]
            case Vector(items):
                return self._vector(items)
            case Call("abs", argument):
                return [_BAR, *self._spell(argument), _BAR]
            case Call(function, argument):
                inside = self._spell(argument)
                return [Atom(function), *(inside if isinstance(argument, Vector) else _bracketed(inside))]
        written = write_number(expression, self.digits, self.form)
        self.exact &= written.exact
        return [Atom(written.text, TokenRole.NUMBER)]

    def _sum(self, terms: tuple[Expression, ...]) -> list[Token]:
        tokens = self._spell(terms[0])
        for term in terms[1:]:
            sign, operand = (MINUS, term.term) if isinstance(term, Minus) else ("+", term)
            tokens += [Atom(sign, TokenRole.OPERATOR), *self._term(operand)]
        return tokens

    def _term(self, term: Expression) -> list[Token]:
        tokens = self._spell(term)
        return _bracketed(tokens) if isinstance(term, Sum) or _starts_negative(tokens) else tokens

    def _product(self, factors: tuple[Expression, ...]) -> list[Token]:
        tokens = self._factor(factors[0])
        for previous, factor in pairwise(factors):
            spelt = self._factor(factor)
            touches = isinstance(factor, str | Vector) or (previous == HALF and spelt[0] == _OPEN)
            tokens += spelt if touches else [Atom("×"), *spelt]
        return tokens

    def _factor(self, factor: Expression, signed: bool = False) -> list[Token]:
        tokens = self._spell(factor)
        first = tokens[0]
        compound = isinstance(factor, Sum | Product | Quotient) or (
            isinstance(factor, str) and " " in re.sub(r"\(.*\)", "", factor)
        )
        if isinstance(first, Atom) and first.role is TokenRole.NUMBER and len(tokens) == 1:
            compound = "/" in first.text or "×" in first.text
        return _bracketed(tokens) if compound or (_starts_negative(tokens) and not signed) else tokens

    def _vector(self, items: tuple[Expression, ...]) -> list[Token]:
        tokens: list[Token] = []
        for item in items:
            # Commas between thousands would read as further entries.
            tokens += [_ungrouped(token) for token in self._spell(item)] + [Atom(",", TokenRole.COMMA)]
        return _bracketed(tokens[:-1])


def _words(text: str) -> list[Token]:
    return [Atom(word, _ROLES.get(word, TokenRole.SYMBOL)) for word in re.findall(r",|[^\s,]+", text)]


def _bracketed(tokens: list[Token]) -> list[Token]:
    flat = [part for token in tokens for part in (token.inline if isinstance(token, Stack) else (token,))]
    return [_OPEN, *flat, _CLOSE]


def _starts_negative(tokens: list[Token]) -> bool:
    return isinstance(tokens[0], Atom) and tokens[0].text.startswith(MINUS)


def _ungrouped(token: Token) -> Token:
    return Atom(token.text.replace(",", ""), token.role) if isinstance(token, Atom) else token


def _built_up(tokens: list[Token]) -> list[Token]:
    (number,) = tokens
    if not isinstance(number, Atom) or "/" not in number.text:
        return tokens
    top, bottom = (Atom(part, TokenRole.NUMBER) for part in number.text.split("/"))
    return [Stack((top,), (bottom,), (top, Atom("/"), bottom))]
