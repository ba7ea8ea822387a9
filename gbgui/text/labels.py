"""Labels, the words that mean "missing", and the apostrophe that keeps text as text."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable

from gbgui.text.dates import date_readings
from gbgui.text.numbers import is_number

# What programs write for a gap. No one means these as a label, so they are missing in any column.
_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NA #NV #WERT! #BEZUG! #ZAHL! "
    "#N/D #N/B #VALEUR! #NOM? #NOMBRE! #¡DIV/0! #¡VALOR! #¡REF! #VALORE! #VALOR! #DEEL/0! #WAARDE!"
)
GAPS = frozenset(["", "NA", "<NA>", "NaN", "NaT", "NULL", "\\N", *_ERRORS.split()])
# These may be labels, as None is among Low and High, so they are missing only among numbers and dates.
_WORDS = (
    "n/a n.a. n.a nan -nan nat null (null) none nil missing (blank) n/d n.d. k.a. ? . .. ... … - -- --- – — −"
)
MISSING_WORDS = frozenset([*_WORDS.split(), *(gap.lower() for gap in GAPS)])
# Accounts write these for zero.
DASHES = frozenset("-–—")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_SPACES = dict.fromkeys(map(ord, "\u00a0\u202f\u2007\u2009"), " ")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_TOTAL = r"(?:grand |sub-? ?|sous-)?(?:totals?|totale|totaal|totalt|totaux)"
TOTAL_LABEL = re.compile(
    rf"{_TOTAL}(?:\W.*)?|\w.*\W{_TOTAL}:?|(?:summe|gesamt|insgesamt|gesamtsumme|gesamtergebnis|合計|合计):?",
    re.IGNORECASE,
)
# The control record that ends an extract from another system.
TRAILER_LABEL = re.compile(
    r"\W*(?:trailer|trlr?|footer|eof|end of (?:file|data|report)|(?:record|row) ?count)(?:[\W\d].*)?",
    re.IGNORECASE,
)
# What a line drawn under a header is made of.
RULE = re.compile(r"[-=_:─–— ]*|[-+]{8,}|```\w*|\[-\]|\(-\)")
_MOST_SORTED = 50_000


def tidy(text: str) -> str:
    """Without surrounding spaces and invisible marks, and in one Unicode form."""
    if not text.isascii():
        if not text.isprintable():
            text = text.translate(_INVISIBLE).translate(_SPACES)
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, most: int = 40) -> str:
    text = one_line(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def label_key(label: str) -> str:
    """Equal for labels that differ only by their spaces, or by forms such as full-width letters."""
    return one_line(unicodedata.normalize("NFKC", label))


def means_missing(text: str) -> bool:
    """Among numbers or dates."""
    return text.lower() in MISSING_WORDS


def is_value(text: str) -> bool:
    """A number or a date, under any convention."""
    return is_number(text) or not all(map(math.isnan, date_readings(text)))


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run it. A lone sign and a negative number are safe."""
    if text[:1] in ("+", "-", "＋", "－"):
        return len(text) > 1 and re.fullmatch(r"[+-]\d+\.?\d*", text) is None
    return text[:1] in ("=", "@", "＝", "＠")


def can_be_mistaken(label: str) -> bool:
    """Whether a reader might take the label for anything else. Such a label may carry an apostrophe."""
    bare = label.lstrip("'")
    return bool(bare) and (is_formula(bare) or means_missing(bare) or is_value(bare) or marks_a_row(bare))


def marks_a_row(label: str) -> bool:
    """Whether its row might be taken for totals or for decoration."""
    return bool(TOTAL_LABEL.fullmatch(label) or TRAILER_LABEL.fullmatch(label) or RULE.fullmatch(label))


def protected(label: str, always: bool = False) -> str:
    """With an apostrophe if it would run as a formula or, with `always`, if it could be mistaken at all."""
    needed = (always or label.startswith("'") or is_formula(label)) and can_be_mistaken(label)
    return "'" + label if needed else label


def unprotected(text: str) -> str:
    """The label that `protected` was given, or that Excel's ="007" stands for. 't Hart stays as it is."""
    if text.startswith("'"):
        return text[1:] if can_be_mistaken(text) else text
    formula = _TEXT_FORMULA.fullmatch(text) if text.startswith("=") else None
    return tidy(formula[1]) if formula else text


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Alphabetical, with 2 before 10. So many labels that they must be identifiers stay as they come."""
    labels = tuple(labels)
    if len(labels) > _MOST_SORTED:
        return labels
    return tuple(
        sorted(
            labels,
            key=lambda label: re.sub(r"\d+", lambda n: n[0].zfill(20), label.casefold()) + "\0" + label,
        )
    )


def split_labels(text: str) -> tuple[str, ...]:
    """They are separated by commas, and quoted as in a CSV if they hold one."""
    return tuple(next(csv.reader([text], skipinitialspace=True)))


def joined_labels(labels: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(labels)
    return line.getvalue()
