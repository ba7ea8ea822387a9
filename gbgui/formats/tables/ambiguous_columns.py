"""Text that would pass for labels, numbers or dates, but may mean something else."""

import re
from datetime import date

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.cells import Cells
from gbgui.document.survey import Survey
from gbgui.document.table import Kind
from gbgui.formats.tables.options import Answer, Question, ReadOptions
from gbgui.formats.tables.raw_column import RawColumn
from gbgui.text.dates import FIRST_SHORT_YEAR, MONTH_AND_YEAR, date_text, has_short_year
from gbgui.text.labels import is_value, means_missing, shortened

_SAMPLE = 200
_MOST_CODES, _ROWS_A_CODE = 5_000, 8
_DOTTED = re.compile(r"\d+\.\d+")
_TRAILING_MINUS = re.compile(r"^\d+(?:[.,]\d)?[-−–]$", re.MULTILINE)
_OF_AN_AMOUNT = re.compile(r"[.,' ]\d\d|[^\d.,\n+−–-]")
_OFFSET = re.compile(r":\d\d(?:[.,]\d+)?(?: ?[AaPp][Mm])? ?[+-](?!00:?00|00\b)\d\d")
_ZONE = re.compile(r":.*(?:[+-]\d\d:?(?:\d\d)?|z|utc|gmt)$", re.IGNORECASE)
_DOUBTFUL_YEARS = [(date(year, 1, 1) - date(1970, 1, 1)).days for year in (2030, FIRST_SHORT_YEAR + 100)]


def may_be_codes(head: Cells) -> bool:
    """Whether `check_not_codes` should see how the rest of this column is spelt."""
    texts = [text for text in head.texts if not means_missing(text)]
    repeats = _ROWS_A_CODE * len(texts) <= len(head)
    return bool(texts) and all(map((_DOTTED if repeats else MONTH_AND_YEAR).fullmatch, texts))


def check_not_codes(raw: RawColumn, found: Survey) -> None:
    """As numbers, the grade 1- is negative, the month 01.2021 comes before 12.2020, and class 1.10 is 1.1."""
    texts, as_categories = found.texts[:_MOST_CODES], raw.read_as(Kind.CATEGORY)
    joined = "\n".join(texts)
    if (grade := _TRAILING_MINUS.search(joined)) and not _OF_AN_AMOUNT.search(joined):
        text = f"“{grade[0]}” may be a grade, or a negative number as accounts write it."
        negative = raw.read_as(Kind.NUMBER, f"It is −{grade[0][:-1]}")
        raise raw.question(raw.row_of(grade[0]), text, as_categories, negative)
    if raw.options.decimal == "," or not all(text.isdecimal() or _DOTTED.fullmatch(text) for text in texts):
        return
    answers = [as_categories, raw.read_as(Kind.NUMBER, "They are decimals")]
    dotted = {text: text.partition(".") for text in texts if "." in text}
    padded = next((text for text in dotted if text[0] == "0" and text[1] != "."), None)
    if (padded or len(texts) > 2) and all(map(MONTH_AND_YEAR.fullmatch, texts)):
        text = f"{shortened(raw.name)} seems to hold months, such as “{padded or texts[0]}”."
        raise Question(text, [raw.read_as(Kind.DATE, "They are months: read them as dates"), *answers])
    # Codes count up after the point, so they have no 0.5 or 1.05, and 1.20 comes only after 1.19.
    if any(whole == "0" or (part[0] == "0" and part != "0") for whole, _, part in dotted.values()):
        return
    for text, (whole, _, part) in dotted.items():
        if text[-1] == "0" and text[:-1] in dotted and (part == "10" or f"{whole}.{int(part) - 1}" in dotted):
            pair = f"“{shortened(text[:-1])}” and “{shortened(text)}”"
            raise Question(
                f"{shortened(raw.name)} has both {pair}, which are one number but two codes.", answers
            )


def check_dates(raw: RawColumn, found: Survey, values: Floats) -> None:
    """The year 45 may be of a birth or of a bond, and a time with no zone cannot be set beside one with."""
    late = np.flatnonzero((values >= _DOUBTFUL_YEARS[0]) & (values < _DOUBTFUL_YEARS[1]))[:_SAMPLE].tolist()
    row = next((row for row in late if has_short_year(raw.cells.text(row))), None)
    if row is not None and raw.spelling.first_year is None:
        year = int(date_text(values[row])[:4])
        firsts = {1930: f"{year - 100}: years are 1930 to 2029", 1950: f"{year}: years are 1950 to 2049"}
        firsts[1900] = "All are in the 1900s"
        answers = (Answer(label, ReadOptions(first_year=((raw.name, y),))) for y, label in firsts.items())
        raise raw.question(row, f"{raw.quoted(row)} could be in {year - 100} or {year}.", *answers)
    zoned = not raw.chosen and _OFFSET.search("\n".join(found.texts))
    if zoned and (bare := next((text for text in found.texts if not _ZONE.search(text)), None)):
        row = raw.row_of(bare)
        text = f"{raw.quoted(row)} has no time zone, where other times have one and become UTC."
        in_utc = raw.read_as(Kind.DATE, "Times with no zone are in UTC")
        raise raw.question(row, text, in_utc, raw.leave_out(row), raw.read_as(Kind.CATEGORY))


def check_split(raw: RawColumn) -> None:
    """A lone column with the same mark all down it, header included, is a table that was not split."""
    name, texts = raw.name, [text for text in raw.cells.texts[:_SAMPLE] if text]
    for mark in ",;|:~^":
        if texts and mark in name and all(text.count(mark) == name.count(mark) for text in texts):
            text = f"There is one column, but its name and each value have “{mark}” in them."
            answers = [raw.read_as(Kind.CATEGORY, "It is one column of categories")]
            if all(map(is_value, texts)):
                answers.append(raw.read_as(Kind.NUMBER, "It is one column of numbers"))
            if mark in ":~^":
                answers.insert(0, Answer(f"Split it at “{mark}”", ReadOptions(separator=mark)))
            else:
                text += " If a spreadsheet saved whole lines in single cells, use its Text to Columns first."
            raise Question(text, answers)
