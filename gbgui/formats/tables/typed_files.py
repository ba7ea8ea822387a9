"""Files that record the type of each column: Parquet, Stata and SAS."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gbgui.core.errors import InputError
from gbgui.document.limits import check_bytes, check_size
from gbgui.formats.progress import Progress
from gbgui.formats.tables.file_kinds import FileKind, damage_reported

if TYPE_CHECKING:
    from pandas import DataFrame

# What pandas makes of a zero in a transport file: the least number of that format.
_TRANSPORT_ZERO = 16.0**-65
_SAS_ENCODING_AT = 70
_SAS_EPOCH = "1960-01-01"


def _parquet(data: bytes, encoding: str | None, progress: Progress) -> "DataFrame":
    from gbgui.formats.tables.parquet import parquet_frame

    return parquet_frame(data, progress)


def _stata(data: bytes, encoding: str | None, progress: Progress) -> "DataFrame":
    import pandas as pd
    from arro3.core import Array, DataType

    try:
        frame = pd.read_stata(io.BytesIO(data))
    except ValueError as error:
        if "not unique" not in str(error):
            raise
        raise InputError(
            "This Stata file gives one label to two values of a column. "
            "Run “numlabel, add” in Stata, and save it again."
        ) from error
    # Stata keeps a typed 5.1 in 32 bits. Its shortest digits give 5.1 again, and not 5.099999904632568.
    for name in frame.select_dtypes("float32"):
        digits = Array.from_numpy(frame[name].to_numpy(copy=True)).cast(DataType.string())
        frame[name] = digits.cast(DataType.float64()).to_numpy()
    return frame


def _sas(data: bytes, encoding: str | None, progress: Progress) -> "DataFrame":
    import pandas as pd
    from pandas.io.sas.sas_constants import encoding_names  # type: ignore

    # An old file does not record its encoding.
    encoding = encoding or encoding_names.get(data[_SAS_ENCODING_AT], "latin-1")
    reader: Any = pd.read_sas(io.BytesIO(data), format="sas7bdat", encoding=encoding, iterator=True)
    with reader:
        check_size(reader.row_count, reader.column_count)
        check_bytes(reader.row_count * reader.row_length, "The file unpacks to")
        frame: DataFrame = reader.read()
    return frame


def _sas_transport(data: bytes, encoding: str | None, progress: Progress) -> "DataFrame":
    import pandas as pd
    from pandas.io.sas.sas_constants import sas_date_formats, sas_datetime_formats

    if data.count(b"HEADER RECORD*******MEMBER ") > 1:
        raise InputError("This SAS transport file holds several tables. Save one of them alone.")
    reader: Any = pd.read_sas(io.BytesIO(data), format="xport", encoding=None, iterator=True)
    with reader:
        # pandas takes blank text in the last rows for the padding that follows them.
        body, width = data[reader.record_start :], reader.record_length
        reader.nobs = max(-(-len(body.rstrip(b" ")) // width), (len(body) - 80) // width + 1)
        check_size(reader.nobs, len(reader.fields))
        frame: DataFrame = reader.read().replace(_TRANSPORT_ZERO, 0.0)
    units = dict.fromkeys(sas_date_formats, "D") | dict.fromkeys(sas_datetime_formats, "s")
    for name, field in zip(frame.columns, reader.fields, strict=True):
        if field["ntype"] == "char":
            frame[name] = frame[name].str.decode(encoding or "utf-8", "backslashreplace")
        elif unit := units.get(field["nform"].decode()):
            ticks = (frame[name] * (86_400_000 if unit == "D" else 1000)).round().to_numpy()
            frame[name] = pd.Timestamp(_SAS_EPOCH).as_unit("ms").to_datetime64() + ticks.astype("m8[ms]")
    return frame


READERS: dict[FileKind, Callable[[bytes, str | None, Progress], "DataFrame"]] = {
    FileKind.PARQUET: _parquet,
    FileKind.STATA: _stata,
    FileKind.SAS: _sas,
    FileKind.SAS_TRANSPORT: _sas_transport,
}


def frame_in(data: bytes, kind: FileKind, encoding: str | None, progress: Progress) -> "DataFrame":
    with damage_reported(kind, progress) as guarded:
        return READERS[kind](data, encoding, guarded)
