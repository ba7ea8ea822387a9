import os
import shutil
import time

import numba
import pytest

from gbgui.core.kernels import cache_folder as folders
from gbgui.core.kernels.caching import cached_kernel

KERNELS = folders._SOURCES


def double(x):
    return 2 * x


def was_loaded():
    kernel = cached_kernel(double, (numba.int64,))
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """`launch(name)` is as if gbgui started from a copy of the sources, with an empty cache at first."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def start(name):
        if not (tmp_path / name).exists():
            shutil.copytree(KERNELS, tmp_path / name, copy_function=shutil.copy)
        monkeypatch.setattr(folders, "_SOURCES", tmp_path / name)
        monkeypatch.setattr(folders, "_IMPORTED", folders._digest())
        folders.cache_folder.cache_clear()
        return tmp_path / name

    yield start
    folders.cache_folder.cache_clear()


def test_equal_sources_share_their_kernels_and_a_change_to_any_file_does_not(launch):
    launch("one")
    assert not was_loaded()
    helpers = launch("two") / "jit.py"
    assert was_loaded()
    status = helpers.stat()
    helpers.write_bytes(helpers.read_bytes().replace(b"+= 1.0", b"+= 2.0"))
    os.utime(helpers, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not was_loaded(), "updated while running"
    launch("two")
    assert not was_loaded()
    launch("one")
    assert was_loaded()


def test_a_damaged_cache_is_made_again(launch):
    launch("one")
    was_loaded()
    for file in folders.cache_folder().iterdir():
        file.write_bytes(file.read_bytes()[:30])
    assert [was_loaded(), was_loaded()] == [False, True]


def test_a_cache_that_cannot_be_written_is_not_replaced_by_one_of_numbas(launch, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's way")
    launch("one")
    assert [was_loaded(), was_loaded()] == [False, False]
    folders.mark_filled()
    assert not folders.is_filled()


def test_only_versions_long_unused_are_deleted(launch):
    launch("one")
    own = folders.cache_folder()
    ages = {own.name: 30, "kernels-old": 8, "kernels-recent": 6, "other": 30}
    for name, days in ages.items():
        own.with_name(name).mkdir(parents=True)
        (own.with_name(name) / "ready").touch()
        os.utime(own.with_name(name), (time.time() - days * 86_400,) * 2)
    folders.mark_filled()
    assert {folder.name for folder in own.parent.iterdir()} == ages.keys() - {"kernels-old"}


def test_no_kernel_uses_numbas_own_cache():
    assert [file.name for file in KERNELS.glob("*.py") if b"cache=True" in file.read_bytes()] == []
