"""The largest table that is accepted. Past these sizes the answer is a quick refusal."""

from gbgui.core.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 250_000_000
MAX_BYTES = 2_000_000_000
# A real table packs to a tenth or a hundredth. Past this, a large one is refused without unpacking the rest.
MAX_PACKING, ANY_PACKING_BYTES = 500, 50_000_000
# Squares of larger numbers, and sums of those squares, overflow.
MAX_MAGNITUDE = 1e150


def check_size(rows: int, columns: int) -> None:
    for count, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has more than {limit:,} {noun}, which is the limit. Use a part of it."
            )


def check_bytes(size: int, subject: str = "The file is") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{subject} {size / 1e9:,.1f} GB, and the limit is {MAX_BYTES / 1e9:g} GB. Use a part of it."
        )


def check_unpacked(size: int, packed_size: int) -> None:
    if size > max(ANY_PACKING_BYTES, MAX_PACKING * packed_size):
        raise InputError(
            f"The file unpacks to over {MAX_PACKING} times its size, which is the limit. "
            "If it is a real table, unpack it first."
        )
