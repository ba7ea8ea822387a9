"""A table whose columns have their types already: a pandas DataFrame, or a file that was read into one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.errors import InputError
from gbgui.document.cells import Cells, cells_of
from gbgui.document.limits import MAX_MAGNITUDE, check_size
from gbgui.document.survey import survey
from gbgui.document.table import Column, Kind, Spelling, Table
from gbgui.formats.progress import Progress, part_of, unreported
from gbgui.formats.tables.body import RawTable
from gbgui.formats.tables.columns import typed_columns
from gbgui.formats.tables.names import check_chosen_names, distinct, respelled
from gbgui.formats.tables.options import Question, Reading, ReadOptions, Row
from gbgui.formats.tables.trimming import lines_text
from gbgui.text.dates import date_text
from gbgui.text.labels import in_order, label_key, one_line, shortened, tidy
from gbgui.text.numbers import HOURS, WHOLE_LIMIT, number_text
from gbgui.text.phrases import counted, listed

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series

_DAY = 86_400_000
_NO_ROWS = np.empty(0, np.int32)


def read_frame(
    frame: "DataFrame",
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
    progress: Progress = unreported,
    like: Table | None = None,
    doubts_codes: bool = False,
) -> Reading:
    """A copy of the frame, as `read_table` would give it. Its index labels the rows.

    With `doubts_codes`, a far-off code such as -999 is asked about, as it is in a CSV.
    """
    check_size(*frame.shape)
    notes: list[str] = []
    frame, lines = chosen_part(frame, options, notes)
    known = {column.name: column for column in like.columns} if like is not None else {}
    named = tuple(column_name(name) or f"unnamed {number}" for number, name in enumerate(frame.columns, 1))
    names = distinct(respelled(named, known), notes)
    check_chosen_names(names, options)
    kinds = {name: column.kind for name, column in known.items()} | dict(options.types)
    checks_numbers = doubts_codes or bool(known or options.missing or options.percent)
    parts: dict[str, Column | Cells] = {}
    for done, (name, (_, series)) in enumerate(zip(names, frame.items(), strict=True)):
        progress(0.7 * done / len(names))
        if not _is_nested(series):
            part = _column(series, kinds.get(name), known.get(name), _gap_words(name, options, known))
            parts[name] = _unless_in_doubt(part, kinds.get(name), checks_numbers)
    if nested := [shortened(name) for name in names if name not in parts]:
        notes.append(f"{listed(nested, 4)}: left out, as a cell holds several values.")
    if not parts or len(frame) == 0:
        raise InputError(f"The table has no {'rows' if parts else 'columns of single values'}.")
    if untyped := {name: part for name, part in parts.items() if isinstance(part, Cells)}:
        grid = RawTable(tuple(untyped), tuple(untyped.values()), lines)
        try:
            typed = typed_columns(grid, options, like, "row", part_of(progress, 0.7, 1))
        except Question as question:
            question.excerpt, question.typed = _excerpt(frame, names, lines, question.line or 1), True
            raise (question if like is None else question.for_rows_like(like)) from None
        parts |= {column.name: column for column in typed.columns}
        notes, options = notes + typed.notes, typed.options
    ready = ((name, part) for name, part in parts.items() if isinstance(part, Column))
    columns = tuple(replace(column, id=place, name=name) for place, (name, column) in enumerate(ready))
    if hours := [shortened(c.name) for c in columns if HOURS in c.spelling.units and c.name not in untyped]:
        notes.append(f"{listed(hours, 4)}: durations and clock times are read as numbers of hours.")
    table = Table(columns, np.arange(len(frame)), _row_labels(frame.index))
    return Reading(table, tuple(notes), options, typed=True)


def chosen_part(frame: "DataFrame", options: ReadOptions, notes: list[str]) -> tuple["DataFrame", Ints]:
    """The rows and columns that the options leave in, and the number of each row."""
    if options.columns:
        frame = frame.iloc[:, options.columns.start - 1 : options.columns.stop - 1]
    lines = np.arange(1, len(frame) + 1)
    kept = ~np.isin(lines, options.skip_lines) & (lines <= (options.last_line or len(frame)))
    if kept.all():
        return frame, lines
    dropped = lines[~kept].tolist()
    notes.append(f"Dropped {counted(len(dropped), 'chosen row')}: {lines_text(dropped, 'row')}.")
    return frame.iloc[kept], lines[kept]


def column_name(name: object) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return tidy(one_line(" ".join(label_text(part) for part in parts if part is not None)))


def _gap_words(name: str, options: ReadOptions, known: dict[str, Column]) -> tuple[str, ...]:
    fitted = known[name].spelling.missing if name in known else ()
    return tuple(dict.fromkeys((*fitted, *(text.removeprefix(f"{name}=") for text in options.missing))))


def _is_nested(series: "Series[Any]") -> bool:
    if series.dtype.kind != "O" or series.dtype.name in ("category", "str", "string"):
        return False
    return any(
        issubclass(t, list | tuple | set | dict | np.ndarray) for t in set(map(type, series.to_numpy()))
    )


def _column(
    series: "Series[Any]", kind: Kind | None, like: Column | None, gaps: tuple[str, ...]
) -> Column | Cells:
    """Cells are left for the reader of text to understand. `kind` is the one chosen or expected."""
    import pandas as pd

    known, dtype = like.levels if like else (), series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        # A scale with a label on only some of its values, such as 99 for Refused, is no list of categories.
        is_scale = dtype.categories.inferred_type.startswith("mixed")
        if kind is Kind.CATEGORY or not (kind or is_scale):
            texts = [label_text(level) for level in dtype.categories]
            return _labels(series.cat.codes.to_numpy(), texts, known, gaps, is_sorted=True)
        series = series.astype(object)
    series = series.infer_objects() if series.dtype == object else series
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    elif series.dtype.type is date:  # pyarrow's dates, which numpy cannot take
        series = series.astype(object)
    letter = series.dtype.kind
    if letter == "b" or (letter == "O" and pd.api.types.infer_dtype(series) == "boolean"):
        if kind is Kind.NUMBER:
            return Column(0, "", Kind.NUMBER, _floats(series))
        spelt = {level.casefold(): level for level in known}
        # As the fitted table wrote them, which may be TRUE or 1.
        texts = [
            spelt.get(word.casefold(), spelt.get(str(n), word)) for n, word in enumerate(["False", "True"])
        ]
        return _labels(np.nan_to_num(_floats(series), nan=-1).astype(int), texts, known, gaps, is_sorted=True)
    if letter == "M":
        column = Column(0, "", Kind.DATE, _days(series))
    elif letter == "m":
        hours = series.to_numpy() / np.timedelta64(1, "h")
        column = Column(0, "", Kind.NUMBER, hours.astype(float), spelling=Spelling(units=(HOURS,)))
    elif letter in "fiu":
        column = Column(0, "", Kind.NUMBER, _floats(series))
        if letter != "f" and not kind and (np.abs(column.values) >= WHOLE_LIMIT).any():
            kind = Kind.CATEGORY  # identifiers, whose last digits a float would lose
    else:
        return _from_objects(series, kind, known, gaps)
    if kind is not Kind.CATEGORY:
        return column
    codes, values = pd.factorize(series if letter in "iu" else column.values, sort=True)
    texts = [date_text(value) if letter == "M" else label_text(value) for value in values.tolist()]
    return _labels(codes, texts, known, gaps, is_sorted=True)


def _floats(series: "Series[Any]") -> Floats:
    return np.array(series.to_numpy(float, na_value=np.nan))


def _days(series: "Series[Any]") -> Floats:
    moments = series.to_numpy("datetime64[ms]", na_value=np.datetime64("NaT", "ms"))  # in UTC
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / _DAY)


def _from_objects(
    series: "Series[Any]", kind: Kind | None, known: tuple[str, ...], gaps: tuple[str, ...]
) -> Column | Cells:
    codes, uniques = series.factorize()
    values = [value if type(value) is str else _cell(value) for value in uniques.tolist()]
    if kind is Kind.CATEGORY:
        return _labels(codes, [label_text(value) for value in values], known, gaps)
    is_number = np.array([*(type(value) is float for value in values), False])
    # The last text is for the gaps, whose code is -1.
    each = cells_of([*(value if isinstance(value, str) else "" for value in values), ""])
    if is_number.any():
        numbers = np.array([*(value if isinstance(value, float) else np.nan for value in values), np.nan])
        rows = np.flatnonzero(~is_number[codes])
        return Cells(each.texts, each.codes[codes[rows]], numbers[codes], rows)
    cells = Cells(each.texts, each.codes[codes])
    return cells if kind or _are_surely_values(cells) else _labels(cells.codes, cells.texts, known, gaps)


def _are_surely_values(cells: Cells) -> bool:
    """Whether text holds nothing but dates or numbers. Bare digits that were kept as text are codes."""
    if "".join(cells.texts).isdecimal():
        return False
    found = survey(cells)
    return found is not None and bool(found.fitting) and not (found.stray.any() or found.disputed.any())


def _cell(value: object) -> str | float:
    if isinstance(value, bool) or (isinstance(value, int | np.integer) and abs(int(value)) >= WHOLE_LIMIT):
        return str(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, date) else str(value)


def label_text(value: object) -> str:
    cell = value if isinstance(value, str) else _cell(value)
    return cell if isinstance(cell, str) else number_text(cell)


def _labels(
    codes: Ints, texts: Sequence[str], known: tuple[str, ...], gaps: tuple[str, ...], is_sorted: bool = False
) -> Column:
    """A code of -1 is a gap. A typed table has gaps of its own, so a text such as NA is a label."""
    labels = ["" if text in gaps else tidy(text) for text in texts]
    keys = [label_key(label) for label in labels]
    levels = {label_key(level): level for level in known}
    fresh: dict[str, str] = {}
    for key, label in zip(keys, labels, strict=True):
        if key and key not in levels:
            fresh.setdefault(key, label)
    ordered = (*known, *(fresh.values() if is_sorted else in_order(fresh.values())))
    places = {level: place for place, level in enumerate(ordered)}
    levels |= fresh
    by_code = np.array([*(places[levels[key]] if key else np.nan for key in keys), np.nan])
    return Column(0, "", Kind.CATEGORY, by_code[codes], ordered, spelling=Spelling(missing=gaps))


def _unless_in_doubt(part: Column | Cells, kind: Kind | None, checks_numbers: bool) -> Column | Cells:
    """Values of another kind than is wanted, and numbers that may raise a question, become cells again."""
    if isinstance(part, Cells) or part.kind is Kind.CATEGORY:
        return part
    if part.kind is Kind.DATE:
        if kind is not Kind.NUMBER:
            return part
        return cells_of("" if np.isnan(days) else date_text(days) for days in part.values)
    is_vast = np.fmax.reduce(np.abs(part.values), initial=0) > MAX_MAGNITUDE
    if kind is Kind.DATE or is_vast or (checks_numbers and not part.spelling.units):
        part.values.flags.writeable = True
        return Cells([], _NO_ROWS, part.values, _NO_ROWS)
    return part


def _row_labels(index: "Index[Any]") -> Column | None:
    """None when they only count the rows, which the window does anyway."""
    import pandas as pd

    if isinstance(index, pd.MultiIndex):
        index = pd.Index([", ".join(map(label_text, parts)) for parts in index])
    series = pd.Series(index)
    labels = _column(series, None if series.dtype.kind in "iuM" else Kind.CATEGORY, None, ())
    assert isinstance(labels, Column)
    counts = labels.kind is Kind.NUMBER and labels.values[0] in (0, 1) and (np.diff(labels.values) == 1).all()
    return None if counts else replace(labels, id=-1)


def _excerpt(frame: "DataFrame", names: Sequence[str], lines: Ints, line: int) -> tuple[Row, ...]:
    """The names, and the rows around `line`."""
    start = max(int(np.searchsorted(lines, line)) - 3, 0)
    near = frame.iloc[start : start + 12].astype(object)
    rows = ([label_text(cell) for cell in row] for row in near.where(near.notna(), "").to_numpy())
    return (Row(0, names), *map(Row, lines[start : start + 12].tolist(), rows))
