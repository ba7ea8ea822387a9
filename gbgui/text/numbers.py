"""Numbers as people write them."""

import math
import re

DECIMAL_MARKS = (".", ",")
# From here on a float cannot hold every whole number.
WHOLE_LIMIT = 2**53

_NOT_A_NUMBER = (math.nan, math.nan)
_PLAIN = {mark: re.compile(rf"[+-]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d+)?", re.ASCII) for mark in ".,"}
# The usual case, which needs no more thought: its point cannot be grouping thousands.
_ONLY_A_POINT = re.compile(r"-?\d+\.(\d\d?|\d{4,})")
# The usual amounts, whose cents show which mark is the decimal.
_WITH_CENTS = re.compile(
    r"(-?)[$£€]?(?:([1-9]\d{0,2}(?:,\d{3})+|\d+)\.|([1-9]\d{0,2}(?:\.\d{3})+|\d+),)(\d\d)", re.ASCII
)
_LOOK_ALIKES = str.maketrans(
    "−–—‐‑‒－\u00a0\u202f\u2009\u2007’ʼ％．，＋", "-------    ''%.,+", "\u200e\u200f\u200b"
)
_CURRENCY = (
    r"(?:[A-Z]{1,2}\$|[$£¤¥฿₠-₿￥]|(?i:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR)"
    r"|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?|円|元)"
)
_WITH_SIGNS = re.compile(
    rf"(?P<before>[(+\- ]*)(?:(?P<prefix>{_CURRENCY}|%) *)?(?P<between>[(+\- ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)(?:[eE](?P<exponent>[+-]?\d{1,4}))?"
    rf"(?P<inside>[)\- ]*)(?:(?P<suffix>{_CURRENCY}|%|‰)(?P<after>[)\- ]*))?"
)
# A dash that stands for no cents (450.-), for no francs (Fr. -.50), or for nothing at all ($ -).
_NO_CENTS = re.compile(r"(?<=\d)[.,:](?:--?|=)(?=\D*$)")
_NO_FRANCS = re.compile(r"(?:CHF|Fr\.) *--?(\.\d\d)")
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *-+|-+ *{_CURRENCY}")
# Groups of three digits or, as in India, twos before the last three.
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>\d*|(?!0)\d{{1,3}}(?P<group>[{other}' ])(?:(?:\d{{3}}(?P=group))*|"
        rf"(?:\d\d(?P=group))*)\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d*))?"
    )
    for mark, other in (".,", ",.")
}
_SIGNS = {"|": 1, "+|": 1, "-|": -1, "|-": -1, "(|)": -1}
_POWERS_OF_TEN = {"%": -2, "‰": -3}
_INFINITY = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)
_NOT_A_UNIT = re.compile(r"[\d+\-.,:='() ]+(?:[eE][+-]?\d+)?")
# A duration or a time of day, as spreadsheets, Python and pandas write them.
_CLOCK = re.compile(
    r"(?:(-?\d+) days?,? \+?)?(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\.?)?",
    re.IGNORECASE,
)
HOURS = "h:mm"
_LONGEST = 400


def number_readings(text: str) -> tuple[float, float]:
    """The value under each of `DECIMAL_MARKS`, or NaN where the text cannot be read that way."""
    if len(text) > _LONGEST:
        return _NOT_A_NUMBER
    if text.isdecimal():
        return float(text), float(text)
    if _ONLY_A_POINT.fullmatch(text):
        return float(text), math.nan
    if amount := _WITH_CENTS.fullmatch(text.removesuffix(" €") if text[:1].isdecimal() else text):
        minus, before_point, before_comma, fraction = amount.groups()
        if before_point:
            return float(f"{minus}{before_point.replace(',', '')}.{fraction}"), math.nan
        return math.nan, float(f"{minus}{before_comma.replace('.', '')}.{fraction}")
    text = _in_ascii(text).strip()
    if ":" in text and (clock := _CLOCK.fullmatch(text)):
        return (_hours(*clock.groups("0")),) * 2
    whole = 0
    if "-" in text or "=" in text:
        if _ACCOUNTING_ZERO.fullmatch(text):
            return 0.0, 0.0
        if cents := _NO_FRANCS.fullmatch(text):
            return float(cents[1]), math.nan
        text, whole = _NO_CENTS.subn("", text)
    parts = _WITH_SIGNS.fullmatch(text)
    if parts is None:
        infinity = -math.inf if text.startswith("-") else math.inf
        return (infinity, infinity) if _INFINITY.fullmatch(text) else _NOT_A_NUMBER
    signs = f"{parts['before']}{parts['between']}|{parts['inside']}{parts['after'] or ''}"
    sign = _SIGNS.get(signs.replace(" ", ""))
    if sign is None or (parts["prefix"] and parts["suffix"]):
        return _NOT_A_NUMBER
    # Moving the exponent keeps 57.1% at 0.571, where dividing by 100 would not.
    exponent = int(parts["exponent"] or 0) + _POWERS_OF_TEN.get(parts["prefix"] or parts["suffix"], 0)
    digits = parts["digits"]
    point, comma = (
        math.nan if whole and mark in digits else sign * _value(digits, mark, exponent)
        for mark in DECIMAL_MARKS
    )
    # Those who put a bare $ or £ in front write a decimal point.
    return (
        (point, math.nan)
        if parts["prefix"] in ("$", "£") and "," in text and abs(point) > abs(comma)
        else (point, comma)
    )


def is_number(text: str) -> bool:
    return not all(map(math.isnan, number_readings(text)))


def _hours(days: str, minus: str, hour: str, minute: str, second: str, half: str) -> float:
    hours = float(hour) if half == "0" else float(hour) % 12 + 12 * (half in "pP")
    seconds = 3600 * hours + 60 * int(minute) + float(second.replace(",", "."))
    return (86_400 * float(days) + (-seconds if minus else seconds)) / 3600


def _value(digits: str, mark: str, exponent: int) -> float:
    parts = _DIGITS[mark].fullmatch(digits)
    if parts is None:
        return math.nan
    whole = parts["whole"].replace(parts["group"] or " ", "")
    return float(f"{whole}.{parts['fraction'] or 0}e{exponent}")


def unit_of(text: str) -> str:
    """The currency or percent sign that a number carries, if any, or `HOURS`."""
    if ":" in text and _CLOCK.fullmatch(_in_ascii(text)):
        return HOURS
    unit = text.strip("0123456789-., ")
    return unit if unit in ("", "$", "£", "€", "%") else _NOT_A_UNIT.sub("", _in_ascii(text))


def _in_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_LOOK_ALIKES)


def is_plain_number(text: str, mark: str) -> bool:
    """Whether it has only digits, a sign, the decimal `mark` and an exponent."""
    return len(text) <= _LONGEST and _PLAIN[mark].fullmatch(text) is not None


def is_code(text: str) -> bool:
    """Digits that a number would not give back: 00123, or more of them than a float holds."""
    if not text.isdecimal() or len(text) < 2:
        return False
    return text[0] == "0" or len(text) > 30 or (len(text) > 15 and int(float(text)) != int(text))


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this value."""
    return repr(float(value) + 0.0).removesuffix(".0")
