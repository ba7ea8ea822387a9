"""A Parquet file as a DataFrame."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from arro3.core import Array, DataType, dictionary_dictionary, dictionary_indices, struct_field

from gbgui.document.limits import check_bytes, check_size
from gbgui.formats.parquet_batches import parquet_batches
from gbgui.formats.progress import Progress

_CELLS_A_BATCH, _MOST_ROWS_A_BATCH = 4_000_000, 100_000
_PANDAS_INDEX = "__index_level_"


def parquet_frame(data: bytes, progress: Progress) -> pd.DataFrame:
    schema, batches, rows, size = parquet_batches(data).schema, [], 0, 0
    check_size(0, len(schema))
    # A small file can hold any number of rows, so they are counted as they come.
    for batch in parquet_batches(data, min(_CELLS_A_BATCH // (len(schema) + 1), _MOST_ROWS_A_BATCH)):
        batches.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        check_size(rows, len(schema))
        check_bytes(size, "The file unpacks to over")
        progress(rows / (rows + 1e6) / 2)
    if rows == 0:
        return pd.DataFrame(columns=schema.names)
    described = json.loads(schema.metadata.get(b"pandas", b"{}")).get("columns", [])
    dtypes = {column.get("field_name"): column for column in described}
    columns = []
    for place, name in enumerate(schema.names):
        chunks = zip(*(_flattened(name, batch.column(place)) for batch in batches), strict=True)
        columns += [_as_pandas_had_it(_joined(parts), dtypes.get(name, {})) for parts in chunks]
        progress((1 + place / len(schema)) / 2)
    frame = pd.concat(columns, axis=1)
    index = [name for name in schema.names if name.startswith(_PANDAS_INDEX)]
    return frame.set_index(index) if index else frame


def _joined(parts: "Sequence[pd.Series[Any]]") -> "pd.Series[Any]":
    if isinstance(parts[0].dtype, pd.CategoricalDtype):
        return pd.Series(pd.api.types.union_categoricals(list(parts)), name=parts[0].name)
    return pd.concat(parts, ignore_index=True)


def _as_pandas_had_it(series: "pd.Series[Any]", described: dict[str, Any]) -> "pd.Series[Any]":
    """Parquet stores months, and categories that are numbers, as plain numbers."""
    if (dtype := str(described.get("numpy_type"))).startswith("period["):
        ordinals = series.to_numpy(np.int64, na_value=np.iinfo(np.int64).min)
        return pd.Series(pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype(dtype)), name=series.name)
    return series.astype("category") if described.get("pandas_type") == "categorical" else series


def _flattened(name: str, array: Array) -> Iterator["pd.Series[Any]"]:
    """Each field of a record is a column."""
    if DataType.is_struct(array.type):
        for place, field in enumerate(array.type.fields):
            yield from _flattened(f"{name}.{field.name}", struct_field(array, [place]))
    else:
        yield pd.Series(values := _values(array), dtype=values.dtype, name=name)


def _values(array: Array) -> Any:
    kind = array.type
    if DataType.is_dictionary(kind):
        codes, levels = pd.factorize(_values(dictionary_dictionary(array)))
        return pd.Categorical.from_codes(
            np.append(codes, -1)[_whole(dictionary_indices(array), -1)], pd.Index(levels, dtype="object")
        )
    if DataType.is_integer(kind):
        if not array.null_count:
            return array.to_numpy()
        return pd.array(array.to_pylist(), "UInt64" if DataType.is_unsigned_integer(kind) else "Int64")
    if DataType.is_decimal(kind):  # through its digits, which gives the nearest float
        return _values(array.cast(DataType.large_string()).cast(DataType.float64()))
    if DataType.is_floating(kind):
        array = array.cast(DataType.float64())
        return np.array(array.to_pylist(), float) if array.null_count else array.to_numpy()
    if DataType.is_boolean(kind):
        return pd.array(array.to_pylist(), "boolean") if array.null_count else array.to_numpy()
    if DataType.is_temporal(kind) and not DataType.is_interval(kind):
        is_moment = DataType.is_timestamp(kind) or DataType.is_date(kind)
        array = array.cast(DataType.timestamp("ms")) if DataType.is_date(kind) else array
        unit = array.type.time_unit
        ticks = _whole(
            array.cast(DataType.int32()) if DataType.is_time32(kind) else array, np.iinfo(np.int64).min
        )
        return ticks.view(f"{'datetime' if is_moment else 'timedelta'}64[{unit}]")
    if DataType.is_nested(kind):  # left out later, so its cells need not be read
        return np.fromiter([()] * len(array), object)
    return np.array(array.to_pylist(), object)


def _whole(array: Array, gap: int) -> Any:
    array = array.cast(DataType.int64())
    if not array.null_count:
        return array.to_numpy()
    return np.array([gap if value is None else value for value in array.to_pylist()], np.int64)
