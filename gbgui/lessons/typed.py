"""Lists of numbers as people type or paste them, read as exact fractions."""

import re
from collections.abc import Iterable
from fractions import Fraction

from gbgui.core.errors import InputError

MOST_ENTRIES = 200
_LONGEST_NUMBER = 50
_LARGEST = 10**30
_BRACKETS = "()[]{}⟨⟩"
_DASHES = str.maketrans("−–—‐⁄", "----/")
_WRAPPING = re.compile(
    r"^\s*(?:[a-z]+\s*(?:=|<-))?\s*(?:(?:c|(?:np\.)?array)(?=\())?|(?<=[)\]])(?:ᵀ|\^?T|')\s*$"
)
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"([-+]?)\s*({_DECIMAL})(?:\s*/\s*([-+]?{_DECIMAL}))?")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d/])")


def parse_fraction(text: str) -> Fraction:
    """A decimal or a fraction: 1.6, 1,6, −8/5 or 2e-3."""
    entry = text.strip()
    if _THOUSANDS.search(entry):
        raise InputError(f"“{entry}” could hold thousands or decimals. Leave the comma out, or use a point.")
    match = _NUMBER.fullmatch(entry.translate(_DASHES).replace(",", ".").strip(_BRACKETS + " "))
    if match is None or len(entry) > _LONGEST_NUMBER:
        shown = entry if len(entry) <= 20 else entry[:20] + "…"
        raise InputError(f"“{shown}” is not a number. Write it like 3, −1.5 or 2/3.")
    sign, top, bottom = match.groups()
    if not Fraction(bottom or 1):
        raise InputError(f"“{entry}” divides by zero. Change the number under the bar.")
    value = Fraction(sign + top) / Fraction(bottom or 1)
    if value and not 1 <= abs(value) * _LARGEST <= _LARGEST**2:
        raise InputError(f"“{entry}” is out of range. Use 0, or a size from 1e-30 to 1e30.")
    return value


def parse_vector(text: str, name: str) -> tuple[Fraction, ...]:
    values = []
    for place, entry in enumerate(split_entries(text, name), start=1):
        try:
            values.append(parse_fraction(entry))
        except InputError as error:
            raise InputError(f"Entry {place} of {name}: {error}") from None
    return tuple(values)


def split_entries(text: str, name: str) -> list[str]:
    """Entries are parted by semicolons, tabs or lines if there are any, else by commas, else by spaces."""
    body = _WRAPPING.sub("", text).lstrip(_BRACKETS + " \t\r\n").rstrip(_BRACKETS + ",; \t\r\n")
    if not body:
        raise InputError(f"{name} is empty. Give it one entry for each row, with commas between.")
    if re.search(r",\s", body):
        if ambiguous := _THOUSANDS.search(body):
            raise InputError(
                f"“{ambiguous[0]}” in {name} could be one number or two. "
                "Leave the comma out, or put a space after it."
            )
        entries = re.split(r"\s*[,;]\s*|\s*[\t\n]\s*", body)
    elif re.search(r"[;\t\n]", body):
        entries = re.split(r" *(?:;\s*|\t|\r?\n) *", body)
    elif "," in body:
        entries = body.split(",")
    else:
        entries = re.sub(r"\s*/\s*", "/", body).split()
    if len(entries) > MOST_ENTRIES:
        raise InputError(f"{name} has {len(entries):,} entries. Keep it to {MOST_ENTRIES} or fewer.")
    for place, entry in enumerate(entries, start=1):
        if not entry.strip():
            raise InputError(f"Entry {place} of {name} is empty. Fill it in, or remove its separator.")
        if re.match(r"0\d\d", entry) and "," in body:
            raise InputError(f"Entry {place} of {name} is “{entry}”. Write thousands without a comma.")
    return [entry.strip() for entry in entries]


def vector_text(values: Iterable[Fraction]) -> str:
    """Text that `parse_vector` reads back exactly."""
    return ", ".join(_fraction_text(value) for value in values)


def _fraction_text(value: Fraction) -> str:
    decimal = repr(float(value)).removesuffix(".0")
    return decimal if Fraction(decimal) == value else str(value)
