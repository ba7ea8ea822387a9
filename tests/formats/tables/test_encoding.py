"""A large file's encoding is detected in another process, with the same result."""

import subprocess

import pytest

from gbgui.core.errors import InputError
from gbgui.formats.tables import read_table, reader

TEXT = "name,x\n" + "plain,1\n" * 30_000 + "Muñoz €,2\n"


class Cancelled(Exception):
    pass


@pytest.fixture
def processes(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr(reader, "APART_BYTES", 1000)
    return started


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accent_in_the_last_row_is_read_alike_in_both_processes(tmp_path, processes, encoding):
    path = tmp_path / "a.csv"
    path.write_bytes(TEXT.encode(encoding))
    here = read_table(path)
    assert not processes
    apart = read_table(path, progress=lambda share: None)
    assert len(processes) == 1
    assert set(apart.table.columns[0].levels) == {"plain", "Muñoz €"}
    assert (apart.notes, apart.options) == (here.notes, here.options)


def test_a_binary_file_is_refused(tmp_path, processes):
    path = tmp_path / "a.csv"
    path.write_bytes(bytes(range(256)) * 10)
    with pytest.raises(InputError, match="it is binary"):
        read_table(path, progress=lambda share: None)
    assert len(processes) == 1


def test_cancelling_ends_the_process(tmp_path, processes):
    def cancel(share):
        raise Cancelled

    path = tmp_path / "a.csv"
    path.write_bytes(TEXT.encode())
    with pytest.raises(Cancelled):
        read_table(path, progress=cancel)
    assert processes[0].returncode not in (None, 0)


def test_a_script_beside_the_table_is_not_run(tmp_path, processes, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chardet.py").write_text("raise SystemExit(1)")
    (tmp_path / "a.csv").write_bytes(TEXT.encode())
    assert read_table(tmp_path / "a.csv", progress=lambda share: None).options.encoding == "utf-8"
