"""Dates as people write them. A date is held as days since 1970, to the millisecond."""

import math
import re
from datetime import date, datetime, timedelta
from functools import lru_cache, partial

DATE_ORDERS = ("dmy", "mdy", "ymd")
FIRST_SHORT_YEAR = 1950
FIRST_YEARS = range(1000, 9900)

_EPOCH = datetime(1970, 1, 1)
_SERIAL_OF_EPOCH = 25_569
_DAY = 86_400_000
_NOT_A_DATE = (math.nan, math.nan, math.nan)
# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_TIME = re.compile(
    r"(?:t|,? |(?<=\d{4}):)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt|(?P<zone>[+-]\d\d):?(?P<zone_minutes>\d\d)?))?$"
)
_USUAL_STAMP = re.compile(r"([\d/.-]{8,10})[ T]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{3}))?)?Z?")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?|年)(\d\d?)(?:[-/.] ?|月)(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
MONTH_AND_YEAR = re.compile(r"(0?[1-9]|1[0-2])[-/.]((?:19|20)\d\d)")
_MONTH = r"(?P<month>[^\W\d_]{3,10})\.?"
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_NAMED = [
    re.compile(pattern)
    for pattern in (
        rf"{_DAY_OF_MONTH}(?: de | of |[-/ ])?{_MONTH}(?: de |, |[-/ ])?(?P<year>\d{{4}}|\d\d)",
        rf"{_MONTH}[-/ ]{_DAY_OF_MONTH}(?:, ?|[-/ ])(?P<year>\d{{4}}|\d\d)",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY_OF_MONTH}",
    )
]


def date_readings(text: str, first_year: int = FIRST_SHORT_YEAR) -> tuple[float, float, float]:
    """The value under each of `DATE_ORDERS`, or NaN where the text cannot be read that way.

    A two-digit year falls in the hundred years from `first_year`.
    """
    if not 6 <= len(text) <= 60:
        return _NOT_A_DATE
    if usual := _USUAL_STAMP.fullmatch(text):
        text, hour, minute, second, fraction = usual.groups("0")
        time: float = (int(hour) * 3600 + int(minute) * 60 + int(second)) * 1000 + int(fraction)
    else:
        text, time = _split_time(text)
    dmy, mdy, ymd = _midnights(text, first_year)
    return (dmy + time) / _DAY, (mdy + time) / _DAY, (ymd + time) / _DAY


# A million timestamps fall on a few thousand days.
@lru_cache(maxsize=1 << 14)
def _midnights(text: str, first_year: int) -> tuple[float, float, float]:
    """In milliseconds, under each order."""
    midnight = partial(_midnight, first_year)
    if parts := _YEAR_FIRST.fullmatch(text):
        value = midnight(parts[1], int(parts[2]), parts[3])
        return value, value, value
    if parts := _YEAR_LAST.fullmatch(text):
        first, mark, second, last = parts.groups()
        padded = len(first) == len(second) == 2
        if mark == "." and len(last) == 2 and not padded:  # a version, such as 1.2.10
            return _NOT_A_DATE
        year_may_lead = padded and len(last) == 2 and mark != "."
        return (
            midnight(last, int(second), first),
            midnight(last, int(first), second),
            midnight(first, int(second), last) if year_may_lead else math.nan,
        )
    for pattern in _NAMED:
        if (parts := pattern.fullmatch(text)) and parts["month"] in _MONTHS:
            value = midnight(parts["year"], _MONTHS[parts["month"]], parts["day"])
            return value, value, value
    return _NOT_A_DATE


def date_or_serial_readings(text: str, first_year: int = FIRST_SHORT_YEAR) -> tuple[float, float, float]:
    """In a column known to hold dates, 20240131 is one, as are 01.2024 and a spreadsheet's count of days."""
    if month := MONTH_AND_YEAR.fullmatch(text):
        return date_readings(f"{month[2]}-{month[1]}-01")
    if re.fullmatch(r"[12]\d{7}", text):
        return date_readings(f"{text[:4]}-{text[4:6]}-{text[6:]}")
    if re.fullmatch(r"[1-7]\d{4}([.,]\d+)?", text):
        value = round((float(text.replace(",", ".")) - _SERIAL_OF_EPOCH) * _DAY) / _DAY
        return value, value, value
    return date_readings(text, first_year)


def has_short_year(text: str) -> bool:
    return re.search(r"\d{4}", _split_time(text)[0]) is None


def _split_time(text: str) -> tuple[str, float]:
    """The date's text, and the milliseconds since its midnight, in UTC when a zone is given."""
    text = _WEEKDAY.sub("", " ".join(text.lower().split()))
    parts = _TIME.search(text) if ":" in text else None
    if parts is None:
        return text, 0
    hour = int(parts["hour"])
    if hour > (12 if parts["half"] else 24):
        return text, math.nan
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    minutes = hour * 60 + int(parts["minute"])
    if zone := parts["zone"]:
        minutes -= int(zone) * 60 + int(zone[0] + (parts["zone_minutes"] or "0"))
    seconds = float((parts["second"] or "0").replace(",", "."))
    return text[: parts.start()], minutes * 60_000 + round(seconds * 1000)


def _midnight(first_year: int, year: str, month: int, day: str) -> float:
    full_year = int(year) if len(year) == 4 else first_year + (int(year) - first_year) % 100
    try:
        ordinal = date(full_year, month, int(day)).toordinal()
    except ValueError:
        return math.nan
    return (ordinal - _EPOCH.toordinal()) * _DAY


def date_in_words(days: float) -> str:
    day = _EPOCH + timedelta(days=math.floor(days))
    return f"{day.day} {day:%B %Y}"


def date_text(days: float) -> str:
    """ISO 8601, with a time only when it is not midnight. A value beyond the calendar shows its end."""
    first, last = ((moment - _EPOCH) // timedelta(milliseconds=1) for moment in (datetime.min, datetime.max))
    milliseconds = round(min(max(days * _DAY, first), last))
    moment = _EPOCH + timedelta(milliseconds=milliseconds)
    if milliseconds % _DAY == 0:
        return moment.date().isoformat()
    return moment.isoformat(" ", "milliseconds" if milliseconds % 1000 else "seconds")
