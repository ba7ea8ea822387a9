"""What stands beside a number: a unit, a flag, a currency or a percent sign."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.document.survey import Survey, survey
from gbgui.document.table import Kind
from gbgui.formats.tables.options import Answer, ReadOptions
from gbgui.formats.tables.raw_column import RawColumn
from gbgui.text.labels import is_value, means_missing
from gbgui.text.numbers import HOURS, is_number, unit_of
from gbgui.text.phrases import listed

# Footnote marks, and the letters that statistical offices put after a break, an estimate and the like.
_FLAG = re.compile(r" (?:[bcdefprsu]{1,3}|[EFPR])| ?(?:[*†‡¹²³]+|\(\w\)|\[\w\])")
_SUFFIXED = re.compile(rf"(.*?\d)({_FLAG.pattern}| ?(?:[^\W\d_]|°)[^\d ]{{0,11}})")
# With fewer values, such as 36 months and 60 months, categories serve as well as numbers.
_FEWEST_MEASUREMENTS = 6
_SAMPLE = 200


def without_suffixes(raw: RawColumn, found: Survey | None) -> tuple[RawColumn, tuple[str, ...]]:
    """For 57 kg, or 77 b among 80 and 81 p: the bare numbers and their suffixes, once that is agreed."""
    if raw.kind not in (None, Kind.NUMBER) or (found and found.kind is Kind.DATE):
        return raw, ()
    texts = list(compress(raw.cells.texts, found.stray)) if found else raw.cells.texts[:_SAMPLE]
    matches = (_SUFFIXED.fullmatch(text) for text in texts if text not in raw.spelling.missing)
    marked = [parts for parts in matches if parts and is_number(parts[1]) and not is_value(parts[0])]
    suffixes = tuple(dict.fromkeys(parts[2].strip() for parts in marked))
    if len(suffixes) != 1 and not (marked and all(_FLAG.fullmatch(parts[2]) for parts in marked)):
        return raw, ()
    each = (
        (text, text not in raw.spelling.missing and _SUFFIXED.fullmatch(text)) for text in raw.cells.texts
    )
    bare = [parts[1] if parts and parts[2].strip() in suffixes else text for text, parts in each]
    stripped = replace(raw, cells=replace(raw.cells, texts=bare))
    if raw.chosen or set(suffixes) <= set(raw.spelling.units):
        return stripped, suffixes
    is_mixed = sum(map(is_number, texts)) > 2
    if not found and not ((len(marked) >= _FEWEST_MEASUREMENTS or is_mixed) and survey(stripped.cells)):
        return raw, ()
    row, shown = raw.row_of(marked[0][0]), listed([f"“{suffix}”" for suffix in suffixes], 3)
    gaps = Answer("Treat them as missing", ReadOptions(missing=tuple(f"{raw.name}={m[0]}" for m in marked)))
    raise raw.question(
        row,
        f"{raw.quoted(row)} is a number with a unit or a flag.",
        raw.read_as(Kind.NUMBER, f"Keep the numbers, without {shown}"),
        raw.read_as(Kind.CATEGORY),
        *[gaps] * (found is not None and len(marked) <= 3),
    )


def with_percent_signs(raw: RawColumn) -> RawColumn:
    """Adds % to each bare number, in a column that `--percent` names."""
    if raw.name not in raw.options.percent:
        return raw
    cells = raw.cells.as_text()
    is_bare = (
        not (unit_of(text) or means_missing(text) or text in raw.spelling.missing) for text in cells.texts
    )
    return replace(
        raw, cells=replace(cells, texts=[t + "%" * b for t, b in zip(cells.texts, is_bare, strict=True)])
    )


def checked_sign(raw: RawColumn, found: Survey, values: Floats) -> tuple[str, ...]:
    """The numbers' sign, if any. $5 cannot be compared with €5, and 7 among percentages may be 7%."""
    known, signs = raw.spelling.units, np.full(len(found.readable), "", object)
    if "".join(found.texts).strip("0123456789+-.,eE "):
        signs[found.readable] = [unit_of(text) for text in found.texts]
    rows = found.cells.rows_with(signs != "")
    own = (unit_of(found.cells.text(rows[0])),) if len(rows) else ()
    if raw.chosen or not (expected := known or own):
        return own
    odd = found.cells.rows_with(~np.isin(signs, ["", *expected]))
    answers = [raw.read_as(Kind.NUMBER, "Take each number as it stands"), raw.read_as(Kind.CATEGORY)]
    largest = np.fmax.reduce(np.abs(raw.like.values), initial=0) if raw.like else 1
    if len(odd) == 0 and "%" in expected:
        odd = np.setdiff1d(np.flatnonzero((np.abs(values) > largest) | (np.abs(values) >= 1)), rows)
        if len(odd):
            answers.insert(0, Answer(f"It means {raw.cells.text(odd[0])}%", ReadOptions(percent=(raw.name,))))
        elif raw.like and not known and largest > 2:
            odd, answers[0] = rows, raw.read_as(Kind.NUMBER, "Read 15% as 0.15")
    elif len(odd) == 0 and own == (HOURS,):
        odd = np.setdiff1d(np.flatnonzero(np.abs(values) > 0), rows)
    if len(odd) == 0:
        return own
    if known or odd is rows:
        others = f"the fitted table, which has {listed([f'“{unit}”' for unit in known], 3) or 'bare numbers'}"
    else:
        others = raw.quoted(rows[0])
    raise raw.question(odd[0], f"{raw.quoted(odd[0])} is not in the units of {others}.", *answers)
