"""Numbers rounded for reading."""

import math

MINUS = "−"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def leaf_name(leaf: int) -> str:
    """R₁ for leaf 0."""
    return "R" + subscript(leaf + 1)


def show_number(value: float, digits: int = 4) -> str:
    """`digits` significant figures, without trailing zeros.

    A whole part is kept if it has at most two more, or if those figures are all that it has.
    """
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else MINUS + "∞"
    if value == 0:
        return "0"
    nudged = half_up(value, digits)
    if "e" not in (plain := f"{nudged:.{digits}g}") and abs(nudged) < 9000:
        return plain.replace("-", MINUS)  # As below, in a third of the time.
    is_short = math.isclose(float(f"{value:.{digits - 1}e}"), value, rel_tol=1e-14)
    mantissa, exponent = f"{nudged:.{digits - 1}e}".split("e")
    if -5 < int(exponent) < (12 if is_short else _longest_whole_part(digits)):
        return _trimmed(f"{nudged:,.{max(digits - 1 - int(exponent), 0)}f}", grouped=int(exponent) > 3)
    return f"{_trimmed(mantissa, grouped=False)}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def half_up(value: float, digits: int) -> float:
    """Nudged so that a 5 rounds away from zero, as on a calculator, and not by the binary digits after it."""
    return value * (1 + 2e-15) if digits < 14 and abs(value) < 1e13 else value


def relation(value: float, digits: int = 4) -> str:
    """'=' when `show_number` loses nothing but floating-point noise, and '≈' otherwise."""
    shown = float(f"{value:.{digits - 1}e}")
    if 10 ** (digits - 1) <= abs(shown) < 10 ** _longest_whole_part(digits):
        shown = round(value, 0)
    return "=" if abs(shown - value) <= min(1e-12 * abs(value), 1e-4) and abs(value) < 1e12 else "≈"


def equation(name: str, value: float, digits: int = 4) -> str:
    """Such as "F₁ = 30" or "F₁ ≈ 4.802"."""
    return f"{name} {relation(value, digits)} {show_number(value, digits)}"


def _longest_whole_part(digits: int) -> int:
    """Up to here a power of ten would be no shorter."""
    return min(digits + 2, 12)


def _trimmed(text: str, grouped: bool) -> str:
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return (text if grouped else text.replace(",", "")).replace("-", MINUS)
