import configparser
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gbgui.cli import desktop, main

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="writes a Linux desktop's files")


@on_linux
def test_the_entry_opens_documents_and_can_be_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/100% my $own/python")
    assert main(["desktop"]) == 0
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications" / "gbgui.desktop")
    command, kind = (entry["Desktop Entry"][key] for key in ("Exec", "MimeType"))
    assert command.startswith(r'"/100%% my \\$own/python" "') and command.endswith('main.py" %f')
    if shutil.which("update-mime-database"):
        assert f"{kind[:-1]}:*.gbgui" in (tmp_path / "mime" / "globs").read_text()
    assert len(list(tmp_path.rglob("gbgui.*"))) == 3
    assert main(["desktop", "--remove"]) == 0
    assert list(tmp_path.rglob("*gbgui*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_the_mac_bundle_starts_gbgui_and_can_be_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    contents = desktop._set_bundle(remove=False) / "Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    assert info["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["gbgui"]
    program = contents / "MacOS" / info["CFBundleExecutable"]
    assert "usage: gbgui solve" in subprocess.check_output([program, "solve", "--help"], text=True)
    desktop._set_bundle(remove=True)
    assert list((tmp_path / "Applications").iterdir()) == []
