import errno
import io
import sys

import pytest

from gbgui.cli import main

SOLVE = ["solve", "--r=1,2", "--h=1,1"]


@pytest.mark.parametrize(("arguments", "status"), [(SOLVE, 0), (["table", "no such file.csv"], 2)])
def test_a_command_needs_no_console(monkeypatch, arguments, status):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(arguments) == status
    sys.stdout.close()
    sys.stderr.close()


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
def test_a_reader_that_stops_early_ends_the_command_quietly(monkeypatch, tmp_path, code):
    class Closed(io.TextIOWrapper):
        def write(self, text):
            raise OSError(code, "closed")

    with Closed((tmp_path / "out").open("wb")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(SOLVE) == 1
