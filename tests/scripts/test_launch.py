import hashlib
import io
import re
import sys
import tomllib
from types import SimpleNamespace

import pytest

from scripts import launch

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="apt is used on Linux only")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def machine(monkeypatch):
    """A complete Debian, run by root from a script, that records commands instead of running them."""
    machine = SimpleNamespace(calls=[], absent=set(), failing=None, user=0)

    def call(command, **_):
        machine.calls.append(" ".join(command))
        return int(machine.failing in command)

    monkeypatch.setattr(launch.subprocess, "call", call)
    monkeypatch.setattr(
        launch.shutil, "which", lambda name, path=None: None if name in machine.absent else name
    )
    monkeypatch.setattr(launch, "loads", lambda library: library not in machine.absent)
    monkeypatch.setattr(launch.os, "geteuid", lambda: machine.user, raising=False)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    return machine


def test_the_window_gets_its_arguments_and_no_test_tools(machine):
    machine.absent = {"xvfb-run"}
    assert launch.main(["a.csv", "--target", "y"]) == 0
    [command] = machine.calls
    assert command.endswith("main.py a.csv --target y")
    assert "--group" not in command


@pytest.mark.parametrize("failing", ["check", "format", "mypy", "lint-imports", "pytest"])
def test_any_failed_check_fails_the_run_and_the_rest_still_run(machine, failing, capsys):
    machine.failing = failing
    assert launch.main(["test", "-k", "lab"]) == 1
    assert machine.calls[-1].endswith("-k lab")
    assert failing in capsys.readouterr().err


@on_linux
def test_only_what_is_missing_is_installed(machine):
    machine.absent = {"libEGL.so.1", "libgomp.so.1", "xvfb-run"}
    assert launch.main(["test"]) == 0
    assert machine.calls[0].endswith("--no-install-recommends libegl1 libgomp1 xvfb")


@on_linux
@pytest.mark.parametrize(("typed", "installs"), [("\n", True), ("Y\n", True), ("n\n", False), ("", False)])
def test_a_terminal_is_asked_first(machine, monkeypatch, typed, installs):
    machine.absent, machine.user = {"libEGL.so.1"}, 1000
    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    launch.main([])
    assert machine.calls[0].startswith("sudo env") == installs


@on_linux
@pytest.mark.parametrize(("absent", "failing"), [("sudo", None), (None, "sudo")])
def test_without_the_rights_the_command_is_printed(machine, absent, failing, capsys):
    machine.absent, machine.failing, machine.user = {"libEGL.so.1", absent}, failing, 1000
    launch.main([])
    assert "sudo apt-get install libegl1" in capsys.readouterr().err


def test_without_pip_its_locked_wheel_is_fetched_and_verified(monkeypatch, tmp_path):
    assert launch.locked("pip")["url"].endswith("py3-none-any.whl")
    source = tmp_path / "download"
    source.write_bytes(b"wheel")
    wheel = {"url": source.as_uri(), "hash": "sha256:" + hashlib.sha256(b"wheel").hexdigest()}
    monkeypatch.setattr(launch, "TOOLS", tmp_path / "tools")
    monkeypatch.setattr(launch, "locked", lambda name: wheel)
    monkeypatch.setattr(launch.importlib.util, "find_spec", lambda name: None)
    assert launch.pip_command()[1] == str(tmp_path / "tools" / "pip.whl" / "pip")
    source.write_bytes(b"damaged")
    with pytest.raises(SystemExit, match="does not match"):
        launch.pip_command()


@pytest.mark.parametrize(
    ("machine", "minor", "chosen"),
    [
        (("linux", "x86_64", "2.36"), 11, sys.executable),
        (("linux", "x86_64", "2.36"), 16, "cpython-3.13"),
        (("linux", "x86_64", "2.36"), None, "cpython-3.13"),
        (("darwin", "arm64", "15.1"), 9, "cpython-3.13"),
        (("darwin", "arm64", "14.0"), 14, sys.executable),
        (("darwin", "x86_64", "14.7.1"), 14, "cpython-3.13"),
        (("win32", "amd64", ""), 15, sys.executable),
        (("win32", "arm64", ""), 13, "cpython-3.13-windows-x86_64"),
        (("win32", "win32", ""), 13, "cpython-3.13-windows-x86_64"),
    ],
)
def test_a_python_with_wheels_is_chosen(monkeypatch, capsys, machine, minor, chosen):
    monkeypatch.setattr(launch, "this_machine", lambda: machine)
    monkeypatch.setattr(launch, "this_python", lambda: minor)
    assert launch.choose_python() == chosen
    assert ("find or download" in capsys.readouterr().err) == (chosen != sys.executable)


@pytest.mark.parametrize(
    ("machine", "reason"),
    [
        (("darwin", "arm64", "13.6"), "macOS 14.0 or newer, and this system has 13.6"),
        (("linux", "x86_64", "2.4"), "glibc 2.34 or newer"),
        (("linux", "x86_64", ""), "this system has none"),
        (("linux", "armv7l", "2.36"), "no wheel for linux on armv7l"),
    ],
)
def test_a_machine_without_wheels_is_told_why(monkeypatch, machine, reason):
    monkeypatch.setattr(launch, "this_machine", lambda: machine)
    with pytest.raises(SystemExit, match=reason):
        launch.choose_python()


def test_what_the_launcher_knows_of_wheels_is_what_the_lock_holds():
    packages = tomllib.loads((launch.ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
    wheels = [wheel["url"].rpartition("/")[2] for package in packages for wheel in package.get("wheels", [])]
    for (system, processor), (newest, least) in launch.WHEELS.items():
        tag = {"linux": "manylinux", "darwin": "macosx", "win32": "win"}[system]
        numba = re.findall(rf"^numba-.*-cp3(\d+)-{tag}.*{processor}", "\n".join(wheels), re.M)
        assert sorted(map(int, numba)) == list(range(launch.OLDEST, newest + 1))
        qt = "_".join(
            filter(None, [tag, least.replace(".", "_"), "universal2" if tag == "macosx" else processor])
        )
        assert any(name.startswith("pyside6") and qt in name for name in wheels)
    assert launch.locked("uv")["version"] == next(
        each["version"] for each in packages if each["name"] == "uv"
    )
