import errno
import os
import subprocess
import sys

import pytest

from gbgui.core.errors import InputError
from gbgui.formats.atomic import write_atomically

needs_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="gives files away")


def write(path):
    with write_atomically(path) as file:
        file.write(b"new")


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


def test_a_kill_in_mid_write_leaves_the_old_file_and_the_next_write_clears_up(old):
    script = (
        "import os, sys; from gbgui.formats.atomic import write_atomically\n"
        "with write_atomically(sys.argv[1]) as file: file.write(b'new'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == 9
    assert (old.read_bytes(), len(list(old.parent.iterdir()))) == (b"old", 2)
    write(old)
    assert list(old.parent.iterdir()) == [old]


def test_only_our_own_abandoned_drafts_are_removed(old):
    stale = [".old.csv.0123abcd.part", ".other.csv.0123abcd.gbgui.part"]
    foreign = ["old.csv.part", ".old.csv.part", ".old.csv.download.part", ".film.mp4.0123abcd.part"]
    for name in stale + foreign:
        old.with_name(name).touch()
        os.utime(old.with_name(name), (0, 0))
    (fresh := old.with_name(".new.csv.0123abcd.gbgui.part")).touch()
    write(old)
    assert {path.name for path in old.parent.iterdir()} == {old.name, fresh.name, *foreign}


def test_a_draft_that_is_still_being_written_stays(old):
    with write_atomically(old) as slow:
        slow.write(b"slow")
        write(old)
    assert old.read_bytes() == b"slow"


@needs_root
def test_another_user_s_draft_stays(old):
    (theirs := old.with_name(".old.csv.0123abcd.gbgui.part")).touch()
    os.chown(theirs, 1234, 1234)
    write(old)
    assert theirs.exists()


@needs_root
@pytest.mark.parametrize(
    ("may_give", "expected"),
    [("both", (1234, 4321, 0o664)), ("group", (0, 4321, 0o664)), ("neither", (0, 0, 0o644))],
)
def test_the_owner_and_group_survive_as_far_as_the_user_may_give_them(old, monkeypatch, may_give, expected):
    def limited(path, owner, group, chown=os.chown):
        if may_give == "neither" or (may_give == "group" and owner != -1):
            raise PermissionError
        chown(path, owner, group)

    os.chown(old, 1234, 4321)
    old.chmod(0o664)
    monkeypatch.setattr(os, "chown", limited)
    write(old)
    status = old.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_a_draft_is_private_a_new_file_is_as_usual_and_a_replaced_one_is_dated_now(old):
    usual, new = old.stat().st_mode, old.with_name("new.csv")
    os.utime(old, (0, 0))
    with write_atomically(old) as file:
        assert os.fstat(file.fileno()).st_mode & 0o077 == 0
    write(new)
    assert (old.stat().st_mode, new.stat().st_mode, old.stat().st_mtime > 0) == (usual, usual, True)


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


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_a_file_that_is_in_use_is_said_to_be(old):
    with old.open("rb"), pytest.raises(InputError, match="open in another program"):
        write(old)
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], b"old")
