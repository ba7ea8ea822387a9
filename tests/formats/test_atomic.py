import errno
import os
import subprocess
import sys

import pytest

from gbgui.core.errors import InputError
from gbgui.formats.atomic import write_atomically


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def test_a_full_disk_leaves_the_old_file_and_no_litter(old, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(InputError, match="No space left"), write_atomically(old) as file:
        file.write(b"new")
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], b"old")


def test_a_kill_in_mid_write_leaves_the_old_file(old):
    script = (
        "import os, sys; from gbgui.formats.atomic import write_atomically\n"
        "with write_atomically(sys.argv[1]) as file: file.write(b'new'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == 9
    assert old.read_bytes() == b"old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_and_the_permissions_survive(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with write_atomically(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "a.csv"):
        with pytest.raises(InputError, match=f"Could not write {path.name}"), write_atomically(path):
            pass
