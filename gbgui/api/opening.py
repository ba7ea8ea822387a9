"""From a DataFrame or a path, and keywords, to a document that is ready to fit."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gbgui.api.keywords import Given, Keywords
from gbgui.core.arrays import Bools
from gbgui.core.errors import InputError
from gbgui.document.classes import classes_of
from gbgui.document.document import Document, suggested_target
from gbgui.document.fitting import Prepared
from gbgui.document.limits import check_size
from gbgui.document.position import Position
from gbgui.document.results import unused_name
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.saved.document_file import is_document, load_document
from gbgui.formats.tables import ReadOptions, read_frame, read_table
from gbgui.formats.tables.frames import chosen_part, column_name
from gbgui.scripting.choices import Choices
from gbgui.scripting.fitting import Say, document_to_fit, prepared_rows, table_document

Rows: TypeAlias = pd.DataFrame | str | PathLike[str]

_TWINS = {"False": "0", "True": "1", "0": "False", "1": "True"}


@dataclass(frozen=True)
class Read:
    """`frame` has the rows that were read, if they came from one."""

    table: Table
    name: str
    frame: pd.DataFrame | None = None

    @property
    def index(self) -> "pd.Index[Any]":
        return pd.RangeIndex(len(self.table)) if self.frame is None else self.frame.index


@dataclass(frozen=True)
class Opened:
    """`classes` has each of `prepared.classes` as the user's own table holds it."""

    document: Document
    position: Position
    prepared: Prepared
    options: ReadOptions
    title: str
    classes: list[Any]


def read_rows(data: object, options: ReadOptions, say: Say, like: Table | None = None) -> Read:
    if isinstance(data, str | PathLike):
        path = Path(data).expanduser()
        reading = read_table(path, options, like=like)
        read = Read(reading.table, path.name)
    elif isinstance(data, pd.DataFrame):
        reading = read_frame(data, options, like=like)
        read = Read(reading.table, "DataFrame", chosen_part(data, options, [])[0])
    else:
        remedy = "Pass its to_pandas()." if hasattr(data, "to_pandas") else "Name its columns in a DataFrame."
        raise InputError(f"Rows are a pandas DataFrame or a path, not {type(data).__name__}. {remedy}")
    for note in reading.notes:
        say(f"{read.name}: {note}")
    return read


def open_rows(data: Rows, keywords: Mapping[str, Any], say: Say, for_window: bool = False) -> Opened:
    given = Given(keywords, Keywords.__annotations__)
    choices, options, position = given.choices(), given.reading_options(), Position()
    path = Path(data).expanduser() if isinstance(data, str | PathLike) else None
    is_saved = path is not None and is_document(path)
    if path and is_saved:
        document, position = load_document(path)
        read = Read(document.table, path.name)
    else:
        read = read_rows(data, options, say)
        document = table_document(read.table, options)
    if given.mask is not None:
        document, choices = _holding_out(document, choices, _aligned(given.mask, read.index))
    if for_window and choices.target is None and choices.model is None and document.roles.target is None:
        choices = replace(choices, target=_suggested_target(document, choices, say))
    choices = _with_positive_as_held(choices, document)
    document, _ = document_to_fit(choices, document, is_saved, say, for_window)
    document, prepared = prepared_rows(document, given.switch("leave_out_refused"), say)
    return Opened(document, position, prepared, options, read.name, _own_classes(prepared, read.frame))


def _with_positive_as_held(choices: Choices, document: Document) -> Choices:
    """In Python False is 0 and True is 1, whichever the target holds."""
    twin = _TWINS.get(positive := str(choices.settings.get("positive")))
    for column in document.table.columns if twin else ():
        is_target = column.name == choices.target if choices.target else column.id == document.roles.target
        if is_target and positive not in classes_of(column) and twin in classes_of(column):
            return replace(choices, settings={**choices.settings, "positive": twin})
    return choices


def _suggested_target(document: Document, choices: Choices, say: Say) -> str | None:
    table, taken = document.table, (choices.weight, choices.exposure)
    free = tuple(c for c in table.columns if c.id in document.roles.features and c.name not in taken)
    if (target := suggested_target(replace(table, columns=free))) is None:
        return None
    say(f"The target is {table.column(target).name}. Choose another in the window, or with --target.")
    return table.column(target).name


def _aligned(mask: Any, index: "pd.Index[Any]") -> Bools:
    """A gap counts as False, as it does in pandas."""
    wanted = "--holdout-where takes text, such as 'year=2026', or True or False for each row"
    if not isinstance(mask, pd.Series):
        if not isinstance(mask, list | tuple) and np.ndim(mask) != 1:
            raise InputError(f"{wanted}.")
        if len(mask) != len(index):
            raise InputError(f"{wanted}. It has {len(mask):,} values, for {len(index):,} rows.")
        mask = pd.Series(mask, index)
    if pd.api.types.infer_dtype(mask) != "boolean":
        raise InputError(f"{wanted}, not {mask.dtype} values. Compare them, as in frame.year == 2026.")
    if not mask.index.equals(index):
        if not (mask.index.is_unique and index.isin(mask.index).all()):
            raise InputError(
                "The Series in --holdout-where must have each label of the table's index once. "
                "To go by position, pass its to_numpy()."
            )
        mask = mask.reindex(index)
    return np.asarray(mask.astype("boolean").to_numpy(bool, na_value=False))


def _holding_out(document: Document, choices: Choices, mask: Bools) -> tuple[Document, Choices]:
    """The mask becomes a column, so that the window and a saved document hold out the same rows."""
    if mask.all() or not mask.any():
        which = "every" if mask.any() else "no"
        raise InputError(f"--holdout-where is True for {which} row. It must hold out some rows, and not all.")
    table = document.table
    check_size(len(table), len(table.columns) + 1)
    name = unused_name("held out", [column.name for column in table.columns])
    column_id = max(column.id for column in table.columns) + 1
    column = Column(column_id, name, Kind.CATEGORY, mask.astype(float), ("False", "True"))
    table = replace(table, columns=(*table.columns, column))
    return replace(document, table=table), replace(choices, holdout_where=f"{name}=True")


def _own_classes(prepared: Prepared, frame: pd.DataFrame | None) -> list[Any]:
    """So that predictions compare equal to the target, be its classes 1, 2 and 3 or " a" and "b"."""
    if not prepared.classes:
        return []
    target, own = prepared.target, dict[str, Any]()
    names = [] if frame is None else [column_name(name) for name in frame.columns]
    for label, stored in classes_of(target).items():
        if frame is not None and target.name in names:
            own[label] = frame.iloc[int(np.argmax(target.values == stored)), names.index(target.name)]
        elif target.kind is Kind.NUMBER:
            own[label] = stored
    return [own.get(label, label) for label in prepared.classes]
