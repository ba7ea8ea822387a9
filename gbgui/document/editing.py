"""The edit for each thing that a user does to the table. Bad input raises before anything changes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.core.errors import InputError
from gbgui.document.document import (
    Document,
    Role,
    assign_role,
    new_document,
    settings_for_target,
    suggested_target,
)
from gbgui.document.edits import (
    DeleteColumns,
    DeleteRows,
    Edit,
    InsertColumns,
    InsertRows,
    NewCells,
    RenameRows,
    ReplaceColumn,
    SetCells,
    SetLeftOut,
    SetRoles,
    SetRowLabels,
    SetSettings,
    Together,
)
from gbgui.document.limits import check_size
from gbgui.document.table import Column, Kind, Table
from gbgui.document.usable import why_not_a_feature
from gbgui.document.values import column_from_text, parse_cells, value_text
from gbgui.text.labels import tidy
from gbgui.text.phrases import counted


def enter_texts(
    document: Document,
    rows: Ints,
    places: Sequence[int],
    texts: Iterable[Sequence[str]],
    label: str,
    decimal: str | None = None,
) -> Edit:
    """`texts` has entries for the column at each place: one for each row, or one for them all.

    The table grows to take rows and places past its end, and an empty column takes the kind of its entries.
    `decimal` is the mark that the entries use, if that is known.
    """
    table = document.table
    height = max(len(table), int(rows.max()) + 1)
    width = max(len(table.columns), max(places) + 1)
    check_size(height, width)
    edits: list[Edit] = []
    if height > len(table):
        edits.append(InsertRows(np.arange(len(table), height)))
    if width > len(table.columns):
        grown, _ = Together(label, edits).apply(document)
        edits.append(insert_columns(grown, len(table.columns), width - len(table.columns)))
    document, _ = Together(label, edits).apply(document)

    cells, usual = {}, next((column.decimal for column in table.columns if column.decimal), None)
    for place, entries in zip(places, texts, strict=True):
        column = document.table.columns[place]
        if _is_undecided(column) and any(entries):
            typed = column_from_text(column.id, column.name, entries, decimal=decimal, usual=usual)
            cells[column.id] = NewCells(typed.values, typed.levels)
            if typed.kind is not column.kind:
                edits.append(ReplaceColumn(replace(column, kind=typed.kind)))
            edits += _loss_following(document, typed)
        else:
            cells[column.id] = NewCells(*parse_cells(replace(column, decimal=usual), entries, decimal))
    return Together(label, [*edits, SetCells(rows, cells)])


def fill_blank_table(document: Document, table: Table) -> Edit:
    """Puts `table` in the place of one that holds no values."""
    old, new = document.table, new_document(table, suggested_target(table))
    settings = document.settings
    if new.roles.target is not None:
        settings = settings_for_target(settings, table.column(new.roles.target))
    edits = (
        DeleteColumns({column.id for column in old.columns}),
        DeleteRows(np.arange(len(old))),
        InsertRows(np.arange(len(table))),
        InsertColumns(dict(enumerate(table.columns))),
        SetRowLabels(table.row_labels),
        SetRoles(new.roles),
        SetSettings(settings),
    )
    return Together("paste", edits)


def clear_cells(rows: Ints, columns: Sequence[Column]) -> Edit:
    blank = np.full(len(rows), np.nan)
    return SetCells(rows, {column.id: NewCells(blank, column.levels) for column in columns}, "clear cells")


def insert_rows(table: Table, place: int, number: int) -> Edit:
    check_size(len(table) + number, len(table.columns))
    return InsertRows(place + np.arange(number))


def insert_columns(document: Document, place: int, number: int) -> Edit:
    """They start as empty features, called x1, x2 and so on."""
    table, roles = document.table, document.roles
    check_size(len(table), len(table.columns) + number)
    taken = {column.name for column in table.columns}
    names = islice((name for n in count(1) if (name := f"x{n}") not in taken), number)
    first_id = max((column.id for column in table.columns), default=-1) + 1
    columns = {
        place + offset: Column(first_id + offset, name, Kind.NUMBER, np.full(len(table), np.nan))
        for offset, name in enumerate(names)
    }
    inserted = InsertColumns(columns)
    features = (*roles.features, *range(first_id, first_id + number))
    return Together(inserted.label, (inserted, SetRoles(replace(roles, features=features))))


def rename_column(column: Column, name: str) -> Edit:
    return ReplaceColumn(replace(column, name=tidy(name)), "rename column")


def rename_row(table: Table, row: int, name: str) -> Edit:
    labels = table.row_labels or Column(-1, "", Kind.CATEGORY, np.full(len(table), np.nan))
    if labels.kind is not Kind.CATEGORY:
        labels = _converted(labels, Kind.CATEGORY)
    renaming = RenameRows(np.array([row]), NewCells(*parse_cells(labels, [name])))
    return (
        renaming if labels is table.row_labels else Together(renaming.label, (SetRowLabels(labels), renaming))
    )


def change_kind(document: Document, column: Column, kind: Kind) -> Edit:
    """Reads the column's values again as `kind`. The loss follows a change to the target."""
    changed = _converted(column, kind)
    return Together("change type", (ReplaceColumn(changed), *_loss_following(document, changed)))


def change_role(document: Document, column_ids: Collection[int], role: Role) -> Edit:
    for column_id in column_ids:
        if document.model and role is (Role.IGNORED if column_id in document.model.columns else Role.FEATURE):
            raise InputError("A trained model has its own features. To choose others, fit this in gbgui.")
        if (
            role in (Role.WEIGHT, Role.EXPOSURE)
            and (column := document.table.column(column_id)).kind is not Kind.NUMBER
        ):
            raise InputError(f"{column.name} does not hold numbers. Choose another column as the {role}.")
        document = assign_role(document, column_id, role)
    label = "change features" if role in (Role.FEATURE, Role.IGNORED) else f"change {role}"
    return Together(label, (SetRoles(document.roles), SetSettings(document.settings)))


def leave_out(document: Document, rows: Ints, out: bool) -> Edit:
    """Takes `rows` out of the fit or, unless `out`, brings them back."""
    is_out = document.is_left_out(slice(None))
    is_out[rows] = out
    label = f"{'leave out' if out else 'bring back'} {counted(len(rows), 'row')}"
    return SetLeftOut(np.sort(document.table.row_ids[is_out]), label)


def _is_undecided(column: Column) -> bool:
    """A new column, or an emptied one. An empty column that the user gave another type keeps it."""
    return (column.kind is Kind.NUMBER or bool(column.levels)) and why_not_a_feature(column) == "empty"


def _converted(column: Column, kind: Kind) -> Column:
    """Each value is read again from its text, as if it had been typed into a column of that kind."""
    distinct, picks = np.unique(column.values, return_inverse=True)
    texts = [value_text(column, value) for value in distinct.tolist()]
    read = column_from_text(column.id, column.name, texts, kind, usual=column.decimal or ".")
    return replace(read, values=read.values[picks], decimal=column.decimal, spelling=column.spelling)


def _loss_following(document: Document, changed: Column) -> list[Edit]:
    is_target = changed.id == document.roles.target
    return [SetSettings(settings_for_target(document.settings, changed))] if is_target else []
