"""How a number is written, and what a calculator makes of an expression as it is written."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache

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
from gbgui.text.digits import MINUS, show_number

DEFAULT_DIGITS = 4
DIGITS = range(2, 11)
# A float that agrees with a short decimal this closely differs from it by rounding noise alone.
_NOISE, _MOST_NOISE = 1e-13, 1e-4
# With more digits than these, a float agrees with its own rounding by chance.
_MOST_TRUSTED = 10
_PLAIN = str.maketrans(f"{MINUS}⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
_FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "log": math.log,
    "exp": math.exp,
    "abs": lambda value: max(value, -value),
    "sign": lambda value: (value > 0) - (value < 0),
}


class Form(Enum):
    DECIMAL = auto()
    FRACTION = auto()
    SHORTEST_EXACT = auto()


@dataclass(frozen=True)
class Written:
    """A number's text, and the value that the text stands for (None when it is not finite)."""

    text: str
    value: Fraction | None
    exact: bool


@lru_cache(maxsize=4096, typed=True)
def write_number(value: Value, digits: int, form: Form = Form.SHORTEST_EXACT) -> Written:
    """A number that one more digit would show exactly gets that digit."""
    text = show_number(float(value), digits)
    if not math.isfinite(value):
        return Written(text, None, exact=True)
    shown = read_number(text)
    if not agree(shown, value):
        whole_digits = 0 if "×" in text else len(str(int(math.fabs(value))))
        longer = show_number(float(value), max(digits, whole_digits) + 1)
        if max(digits, whole_digits) < _MOST_TRUSTED and agree(read_number(longer), value):
            text, shown = longer, read_number(longer)
    exact = agree(shown, value)
    if isinstance(value, float):
        return Written(text, shown, exact and len(text.strip(f"{MINUS}0.")) <= 13)
    if form is Form.DECIMAL or (exact and form is Form.SHORTEST_EXACT):
        return Written(text, shown, exact)
    return _write_exactly(Fraction(value), form) or Written(text, shown, exact)


def read_number(text: str) -> Fraction:
    """The value of what `show_number` wrote."""
    # Decimal parses many times faster than Fraction does.
    return Fraction(*Decimal(text.replace("×10", "e").translate(_PLAIN)).as_integer_ratio())


def agree(first: Value, second: Value) -> bool:
    """Whether they are equal: exactly as fractions, and but for rounding noise as floats."""
    if isinstance(first, float) or isinstance(second, float):
        return math.isclose(first, second, rel_tol=_NOISE) and math.fabs(first - second) <= _MOST_NOISE
    return first == second


def without_noise(value: Value, scale: Value) -> Value:
    """0 for a float that is only what rounding leaves when terms of size `scale` cancel."""
    return 0.0 if isinstance(value, float) and math.fabs(value) <= _NOISE * math.fabs(scale) else value


def subtractable(first: Value, second: Value) -> bool:
    """Whether their difference is more than rounding error, and so is worth working by hand."""
    return first == second or not math.isclose(first, second, rel_tol=1e-9)


def calculate(expression: Expression, read: Callable[[Value], Value | None]) -> Value | None:
    """The value when each number is taken as `read` gives it. None for symbols, vectors and 1/0."""
    try:
        value = _calculate(expression, read)
        return value if math.isfinite(value) else None
    except (ArithmeticError, ValueError):
        return None


def _calculate(expression: Expression, read: Callable[[Value], Value | None]) -> Value:
    match expression:
        case Sum(terms):
            return sum(_calculate(term, read) for term in terms)
        case Minus(term):
            return -_calculate(term, read)
        case Product(factors):
            return math.prod(_calculate(factor, read) for factor in factors)
        case Quotient(top, bottom):
            return _calculate(top, read) / _calculate(bottom, read)
        case Square(base):
            return _calculate(base, read) ** 2
        case Call(function, argument):
            value = _calculate(argument, read)
            return _FUNCTIONS[function](value)
        case str() | Symbol() | Vector():
            number: Value | None = Fraction(1, 2) if expression == HALF else None
        case _:
            number = read(expression)
    if number is None:
        raise ValueError("not a number")
    return number


def _write_exactly(value: Fraction, form: Form) -> Written | None:
    """As a fraction or a decimal in full, if either is short enough to help."""
    terminates = 10**6 % value.denominator == 0
    wants_fraction = value.denominator < 100 and form is Form.FRACTION if terminates else True
    if wants_fraction and 1 < value.denominator < 10**5 and abs(value.numerator) < 10**6:
        return Written(str(value).replace("-", MINUS), value, exact=True)
    if terminates and 1e-4 <= abs(value) < 10**6:
        return Written(show_number(float(value), 12), value, exact=True)
    return None
