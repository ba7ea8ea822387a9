"""A number typed into a box."""

from gbgui.document.values import parse_number
from gbgui.lessons.typed import parse_fraction


def typed_number(text: str) -> float:
    """As in a cell, or as a fraction, which in a cell could be a date."""
    return float(parse_fraction(text)) if "/" in text else parse_number(text)
