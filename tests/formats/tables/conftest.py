import pytest

from gbgui.document.values import cell_text
from gbgui.formats.tables import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """`read(text or bytes, **options)` reads it as a file."""

    def read(content, like=None, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), like=like)

    return read


@pytest.fixture
def contents():
    """A table as {name: values}, with numbers as floats, other cells as text and gaps as None."""

    def cell(column, row):
        text = cell_text(column, row)
        return None if not text else float(column.values[row]) if column.kind == "number" else text

    return lambda table: {c.name: [cell(c, row) for row in range(len(table))] for c in table.columns}
