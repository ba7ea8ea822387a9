"""Opens Parquet data, for tables and for Spark's models."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arro3.core import RecordBatchReader

_STANDARD_ERROR = 2
_hushing = Lock()


def parquet_batches(data: bytes, rows_a_batch: int | None = None) -> "RecordBatchReader":
    from arro3.io import read_parquet

    with _hushed():
        return read_parquet(data, batch_size=rows_a_batch)


@contextmanager
def _hushed() -> Iterator[None]:
    """On a damaged footer arro3 panics, and Rust prints pages of it before Python can say what is wrong."""
    with _hushing, ExitStack() as undo:
        with suppress(OSError):  # A program with no console has no standard error.
            kept = os.dup(_STANDARD_ERROR)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, _STANDARD_ERROR)
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
