"""The table inside a saved document. Nothing that is loaded is trusted until it has been checked."""

import json
import zipfile
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Ints
from gbgui.document.limits import MAX_MAGNITUDE, MAX_ROWS, check_bytes, check_size
from gbgui.document.table import Column, Kind, Spelling, Table
from gbgui.formats.progress import Progress
from gbgui.text.dates import DATE_ORDERS, FIRST_YEARS
from gbgui.text.numbers import DECIMAL_MARKS

_KINDS = {"number": Kind.NUMBER, "category": Kind.CATEGORY, "date": Kind.DATE}
# A million labels in one call to json would keep the window waiting.
_LABELS_A_LINE = 10_000
_LARGEST_INDEX = 50_000_000
_CHUNK = 1 << 22


class Damage(Exception):
    """What is wrong with a document."""


def checked(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise Damage(f"{str(value)[:30]} is out of place")
    return value


def member(name: str) -> zipfile.ZipInfo:
    """Dated 1980, so that equal documents are equal files."""
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o644 << 16
    return info


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _LARGEST_INDEX:
        raise Damage(f"{name} is too large")
    with archive.open(name) as file:
        return file.read(_LARGEST_INDEX)


def save_table(archive: zipfile.ZipFile, table: Table, progress: Progress) -> dict[str, Any]:
    """Writes the table's members, and returns its entry in the index."""
    save_integers(archive, "row-ids.i64", table.row_ids)
    columns = []
    for position, column in enumerate(table.columns):
        columns.append(_save_column(archive, f"columns/{position}", column))
        progress(position / len(table.columns))
    labels = table.row_labels and _save_column(archive, "row-labels", table.row_labels)
    return {"rows": len(table), "columns": columns, "row-labels": labels}


def load_table(archive: zipfile.ZipFile, saved: dict[str, Any], progress: Progress) -> Table:
    rows, entries = checked(saved["rows"], int), checked(saved["columns"], list)
    check_size(rows, len(entries))
    label_bytes = sum(info.file_size for info in archive.infolist() if info.filename.endswith(".labels"))
    check_bytes(label_bytes, "The document's labels unpack to")
    row_ids = load_integers(archive, "row-ids.i64")
    if len(row_ids) != rows or (np.diff(np.sort(row_ids)) == 0).any():
        raise Damage("its row ids do not match its rows")
    columns = []
    for position, entry in enumerate(entries):
        columns.append(_load_column(archive, f"columns/{position}", checked(entry, dict), rows))
        progress(position / len(entries))
    if len({column.id for column in columns}) < len(columns):
        raise Damage("two columns have the same id")
    labels = saved.get("row-labels")
    labels = None if labels is None else _load_column(archive, "row-labels", checked(labels, dict), rows)
    return Table(tuple(columns), row_ids, labels)


def save_integers(archive: zipfile.ZipFile, name: str, values: Ints) -> None:
    _save_array(archive, name, values, "<i8")


def load_integers(archive: zipfile.ZipFile, name: str) -> Ints:
    return _load_array(archive, name, "<i8").astype(np.int64, copy=False)


def _save_column(archive: zipfile.ZipFile, stem: str, column: Column) -> dict[str, Any]:
    _save_array(archive, f"{stem}.f64", column.values, "<f8")
    if column.kind is Kind.CATEGORY:
        with archive.open(member(f"{stem}.labels"), "w", force_zip64=True) as file:
            for start in range(0, len(column.levels), _LABELS_A_LINE):
                file.write(json.dumps(column.levels[start : start + _LABELS_A_LINE]).encode() + b"\n")
    kind = next(key for key, kind in _KINDS.items() if kind is column.kind)
    written = {"decimal": column.decimal, **asdict(column.spelling)}
    known = {key.replace("_", "-"): value for key, value in written.items() if value}
    return {"id": column.id, "name": column.name, "type": kind, **known}


def _load_column(archive: zipfile.ZipFile, stem: str, saved: dict[str, Any], rows: int) -> Column:
    name, kind = checked(saved["name"], str), _KINDS[checked(saved["type"], str)]
    values = _load_array(archive, f"{stem}.f64", "<f8").astype(float, copy=False)
    present = values[~np.isnan(values)]
    levels: list[str] = []
    if kind is Kind.CATEGORY:
        with archive.open(f"{stem}.labels") as file:
            levels = [checked(label, str) for line in file for label in checked(json.loads(line), list)]
        fits = (present >= 0) & (present < len(levels)) & (present == np.floor(present))
    else:
        fits = np.abs(present) <= MAX_MAGNITUDE
    if len(values) != rows or not fits.all():
        raise Damage(f"the values of {name} are out of range")
    if (decimal := saved.get("decimal")) not in (None, *DECIMAL_MARKS):
        raise Damage(f"the decimal mark of {name} is neither a point nor a comma")
    return Column(checked(saved["id"], int), name, kind, values, tuple(levels), decimal, _spelling(saved))


def _spelling(saved: dict[str, Any]) -> Spelling:
    dates, first_year = saved.get("dates"), checked(saved.get("first-year"), int, type(None))
    if dates not in (None, *DATE_ORDERS) or not (first_year is None or first_year in FIRST_YEARS):
        raise Damage(f"the date order or first year of {saved['name']} is out of range")
    units, missing = (
        tuple(checked(text, str) for text in checked(saved.get(key, []), list))
        for key in ("units", "missing")
    )
    return Spelling(dates, first_year, units, missing, checked(saved.get("dash-is-zero", False), bool))


def _save_array(archive: zipfile.ZipFile, name: str, values: NDArray[Any], dtype: str) -> None:
    with archive.open(member(name), "w") as file:
        file.write(np.ascontiguousarray(values, dtype).view(np.uint8).data)


def _load_array(archive: zipfile.ZipFile, name: str, dtype: str) -> NDArray[Any]:
    size = archive.getinfo(name).file_size
    if size > 8 * MAX_ROWS:
        raise Damage(f"{name} is too large")
    data = np.empty(size, np.uint8)
    with archive.open(name) as file:
        for start in range(0, size, _CHUNK):
            data[start : start + _CHUNK] = np.frombuffer(file.read(_CHUNK), np.uint8)
    return data.view(dtype)
