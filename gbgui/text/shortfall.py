"""A number that falls short of a limit."""

from gbgui.text.digits import show_number


def shortfall(value: float, limit: float, digits: int = 4) -> str:
    """Such as 120.3 < 130, with as many more digits as tell the two apart."""
    while digits < 17 and show_number(value, digits) == show_number(limit, digits):
        digits += 1
    return f"{show_number(value, digits)} < {show_number(limit, digits)}"
