import hashlib
import io
import sys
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
    machine.absent = {"libEGL.so.1", "xvfb-run"}
    assert launch.main(["test"]) == 0
    assert machine.calls[0].endswith("--no-install-recommends libegl1 xvfb")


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
    assert launch.locked("pip")["wheels"][0]["url"].endswith("py3-none-any.whl")
    source = tmp_path / "download"
    source.write_bytes(b"wheel")
    wheel = {"url": source.as_uri(), "hash": "sha256:" + hashlib.sha256(b"wheel").hexdigest()}
    monkeypatch.setattr(launch, "TOOLS", tmp_path / "tools")
    monkeypatch.setattr(launch, "locked", lambda name: {"wheels": [wheel]})
    monkeypatch.setattr(launch.importlib.util, "find_spec", lambda name: None)
    assert launch.pip_command()[1] == str(tmp_path / "tools" / "pip.whl" / "pip")
    source.write_bytes(b"damaged")
    with pytest.raises(SystemExit, match="does not match"):
        launch.pip_command()
