import io

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from gbgui.core.errors import InputError
from gbgui.formats.models import read_model
from gbgui.formats.tables import ReadOptions, read_table
from tests.trained_models import unpack


def with_damaged_footer(data):
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    return data[:start] + b"\xff" * 8 + data[start + 8 :]


def test_a_damaged_table_prints_no_panic(tmp_path, capfd):
    write_parquet(Table.from_pydict({"x": Array([1.0, 2.0], DataType.float64())}), file := io.BytesIO())
    (path := tmp_path / "rows.parquet").write_bytes(with_damaged_footer(file.getvalue()))
    with pytest.raises(InputError, match="damaged"):
        read_table(path, ReadOptions())
    assert not capfd.readouterr().err


def test_a_damaged_spark_model_prints_no_panic(tmp_path, capfd):
    folder = unpack(tmp_path) / "spark-4.3.0" / "squared"
    for part in folder.glob("**/data/part-*"):
        part.write_bytes(with_damaged_footer(part.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        read_model(folder)
    assert not capfd.readouterr().err
