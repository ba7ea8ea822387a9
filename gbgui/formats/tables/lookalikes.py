"""Text that would pass for labels or numbers, but is probably something else."""

import re
from dataclasses import replace

import numpy as np

from gbgui.document.cells import Cells
from gbgui.document.dates import MONTH_AND_YEAR
from gbgui.document.labels import DASHES, is_value, means_missing, shortened
from gbgui.document.survey import Survey
from gbgui.document.table import Kind
from gbgui.formats.tables.body import Grid
from gbgui.formats.tables.options import Answer, Question, ReadOptions

_MEASUREMENT = re.compile(r"(.*\d) ?((?:[^\W\d_]|°)[^\d ]{0,11})")
# With fewer values, such as 36 months and 60 months, categories serve as well as numbers.
_FEWEST_MEASUREMENTS = 6
_SAMPLE = 200
_MOST_CODES, _ROWS_A_CODE = 5_000, 8
_DOTTED = re.compile(r"\d+\.\d+")
# With cents, a thousands mark, brackets or a currency.
_AMOUNT = re.compile(r".*\d[.,]\d\d|.*\d[,' ]\d{3}|-?\d+|.*[^\d.,%eE+-].*")


def as_categories(name: str) -> Answer:
    return Answer(f"Read {shortened(name, 24)} as categories", ReadOptions(types=((name, Kind.CATEGORY),)))


def without_unit(name: str, cells: Cells, kind: Kind | None) -> tuple[Cells, str]:
    """For a column such as 57 kg, 60 kg: the bare numbers and their unit, if numbers were asked for."""
    written = [text for text in cells.texts[:_SAMPLE] if not means_missing(text)]
    parts = _MEASUREMENT.fullmatch(written[0]) if written and kind in (None, Kind.NUMBER) else None
    if parts is None or is_value(written[0]):
        return cells, ""
    unit = parts[2]
    if not all(is_value(text.removesuffix(unit)) for text in written):
        return cells, ""
    if kind is Kind.NUMBER:
        return replace(cells, texts=[text.removesuffix(unit) for text in cells.texts]), unit
    if sum(text.endswith(unit) for text in written) >= _FEWEST_MEASUREMENTS:
        as_numbers = Answer(
            f"Read them as numbers, without “{unit}”", ReadOptions(types=((name, Kind.NUMBER),))
        )
        text = f"{shortened(name)} holds numbers with a unit, such as “{shortened(written[0])}”."
        raise Question(text, [as_numbers, as_categories(name)])
    return cells, ""


def may_be_codes(head: Cells) -> bool:
    """Whether `check_not_codes` should see how the rest of this column is spelt."""
    texts = [text for text in head.texts if not means_missing(text)]
    repeats = _ROWS_A_CODE * len(texts) <= len(head)
    return bool(texts) and all(map((_DOTTED if repeats else MONTH_AND_YEAR).fullmatch, texts))


def check_not_codes(name: str, found: Survey) -> None:
    """As decimals, the months 12.2020 and 01.2021 lose their order, and classes 1.1 and 1.10 become one."""
    if found.kind is not Kind.NUMBER:
        return
    texts = [found.cells.texts[code] for code in np.flatnonzero(found.readable)[:_MOST_CODES]]
    if not all(text.isdecimal() or _DOTTED.fullmatch(text) for text in texts):
        return
    answers = [as_categories(name), Answer("They are decimals", ReadOptions(types=((name, Kind.NUMBER),)))]
    dotted = [text for text in texts if "." in text]
    padded = next((text for text in dotted if text[0] == "0" and text[1] != "."), None)
    if (padded or len(texts) > 2) and all(map(MONTH_AND_YEAR.fullmatch, texts)):
        as_dates = Answer("They are months: read them as dates", ReadOptions(types=((name, Kind.DATE),)))
        text = f"{shortened(name)} seems to hold months, such as “{padded or texts[0]}”."
        raise Question(text, [as_dates, *answers])
    spellings: dict[str, str] = {}
    for text in dotted:
        if (other := spellings.setdefault(text.rstrip("0"), text)) != text:
            pair = f"“{shortened(other)}” and “{shortened(text)}”"
            raise Question(f"{shortened(name)} has both {pair}, which are one number but two codes.", answers)


def with_dashes_settled(name: str, found: Survey, options: ReadOptions) -> Survey:
    """Accounts write a dash for zero. So in amounts that have no other zero, it may not be a gap."""
    texts = found.cells.texts
    if found.kind is not Kind.NUMBER or not (
        dashes := DASHES.intersection(texts).difference(options.missing)
    ):
        return found
    if options.dash_is_zero:
        is_dash = np.array([text in dashes for text in texts])
        readings = np.where(is_dash[:, None], 0.0, found.readings)
        return replace(found, readings=readings, missing=found.missing & ~is_dash)
    amounts = [texts[code] for code in np.flatnonzero(found.readable)[:_SAMPLE]]
    is_dressed = not all(text.lstrip("-").isdecimal() for text in amounts)
    if is_dressed and all(map(_AMOUNT.fullmatch, amounts)) and not (found.readings == 0).any():
        answers = [
            Answer("A dash is zero", ReadOptions(dash_is_zero=True)),
            Answer("A dash is a missing value", ReadOptions(missing=tuple(sorted(dashes)))),
        ]
        text = f"{shortened(name)} has “{min(dashes)}” among amounts such as “{shortened(amounts[0])}”."
        raise Question(f"{text} Accounts write that for zero.", answers)
    return found


def check_split(grid: Grid, options: ReadOptions) -> None:
    """A lone column with the same mark all down it, header included, is a table that was not split."""
    if len(grid.columns) > 1 or options.types:
        return
    name, texts = grid.names[0], [text for text in grid.columns[0].texts[:_SAMPLE] if text]
    for mark in ",;|:~^":
        if texts and mark in name and all(text.count(mark) == name.count(mark) for text in texts):
            text = f"There is one column, but its name and each value have “{mark}” in them."
            answers = [Answer("It is one column of categories", as_categories(name).changes)]
            if all(map(is_value, texts)):
                answers.append(
                    Answer("It is one column of numbers", ReadOptions(types=((name, Kind.NUMBER),)))
                )
            if mark in ":~^":
                answers.insert(0, Answer(f"Split it at “{mark}”", ReadOptions(separator=mark)))
            else:
                text += " If a spreadsheet saved whole lines in single cells, use its Text to Columns first."
            raise Question(text, answers)
